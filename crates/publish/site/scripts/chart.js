// SVG axes and marks. A chart is rendered at its container's width, so its text is never scaled.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {[low: number, high: number]} Domain */
/** @typedef {{value: number, label: string}} Tick */
/**
 * @typedef {object} PlotOptions
 * @property {string} label the accessible name
 * @property {number} width
 * @property {number} height
 * @property {Domain} xDomain
 * @property {Domain} yDomain
 * @property {number} [leftMargin]
 */

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
function createSvgElement(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return populateElement(element, attributes, children);
}

/**
 * Returns ticks within `domain`: at most `maxStepCount` steps of 1, 2 or 5 times a power of ten.
 * @param {Domain} domain
 * @param {number} maxStepCount
 * @returns {Tick[]}
 */
function computeTicks([low, high], maxStepCount, isSigned = true) {
  const minStep = (high - low) / maxStepCount || 1;
  const magnitude = 10 ** Math.floor(Math.log10(minStep));
  const candidates = [1, 2, 5, 10].map((factor) => factor * magnitude);
  const step = candidates.find((candidate) => candidate >= minStep) ?? magnitude;
  const decimals = Math.max(0, -Math.floor(Math.log10(step)));
  const ticks = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) {
    const value = index * step;
    ticks.push({
      value,
      label: isSigned ? formatSigned(value, decimals) : value.toFixed(decimals),
    });
  }
  return ticks;
}

/**
 * Returns the extent of `values`, padded by 4% at each end.
 * @param {number[]} values
 * @returns {Domain}
 */
function computeDomain(values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const padding = 0.04 * (high - low) || 1;
  return [low - padding, high + padding];
}

class Plot {
  /** @param {PlotOptions} options */
  constructor({ label, width, height, xDomain, yDomain, leftMargin = 40 }) {
    this.bounds = { left: leftMargin, right: width, top: 6, bottom: height - 22 };
    this.xDomain = xDomain;
    this.yDomain = yDomain;
    this.element = createSvgElement("svg", {
      class: "chart",
      width,
      height,
      role: "img",
      "aria-label": label,
    });
  }

  /**
   * Converts an x value to pixels.
   * @param {number} value
   */
  scaleX(value) {
    const [low, high] = this.xDomain;
    const { left, right } = this.bounds;
    return left + ((value - low) / (high - low)) * (right - left);
  }

  /**
   * Converts a y value to pixels.
   * @param {number} value
   */
  scaleY(value) {
    const [low, high] = this.yDomain;
    const { top, bottom } = this.bounds;
    return bottom - ((value - low) / (high - low)) * (bottom - top);
  }

  /**
   * @param {keyof SVGElementTagNameMap} tag
   * @param {Attributes} attributes
   * @param {(Node | string)[]} children
   */
  addElement(tag, attributes, ...children) {
    return this.element.appendChild(createSvgElement(tag, attributes, ...children));
  }

  /**
   * @param {Point[]} points
   * @param {Attributes} attributes
   */
  addPath(points, attributes) {
    const coordinates = points.map(
      ([x, y]) => `${this.scaleX(x).toFixed(1)} ${this.scaleY(y).toFixed(1)}`,
    );
    // The zero-length final segment makes a single point visible as a dot.
    return this.addElement("path", { d: `M${coordinates.join("L")}h0`, ...attributes });
  }

  /**
   * Adds a horizontal grid line and a label for each tick.
   * @param {Tick[]} ticks
   */
  addYAxis(ticks) {
    const { left, right } = this.bounds;
    for (const { value, label } of ticks) {
      const y = this.scaleY(value);
      this.addElement("line", {
        class: value === 0 ? "zero" : "grid",
        x1: left,
        x2: right,
        y1: y,
        y2: y,
      });
      this.addElement("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, label);
    }
  }

  /**
   * Adds a label for each tick, omitting any that would overlap the previous label.
   * @param {Tick[]} ticks
   */
  addXAxis(ticks) {
    let minLabelStart = 0;
    for (const { value, label } of ticks) {
      const halfWidth = 3.4 * label.length;
      const x = Math.min(this.scaleX(value), this.bounds.right - halfWidth);
      if (x - halfWidth < minLabelStart) continue;
      this.addElement("text", { x, y: this.bounds.bottom + 16, "text-anchor": "middle" }, label);
      minLabelStart = x + halfWidth + 6;
    }
  }

  /**
   * Draws a vertical line at the pointer, and calls `onMove` with the x value there.
   * @param {(value: number) => void} onMove
   */
  trackPointer(onMove) {
    const { left, right, top, bottom } = this.bounds;
    const line = this.addElement("line", {
      class: "zero",
      y1: top,
      y2: bottom,
      visibility: "hidden",
    });
    const [low, high] = this.xDomain;
    this.element.onpointermove = this.element.onpointerdown = (event) => {
      const offset = event.clientX - this.element.getBoundingClientRect().left;
      const x = Math.max(left, Math.min(right, offset));
      populateElement(line, { x1: x, x2: x, visibility: "visible" }, []);
      onMove(low + ((x - left) / (right - left)) * (high - low));
    };
  }
}

/**
 * Fills `container` with the result of `render`, now and whenever the container's width changes.
 * @param {HTMLElement} container
 * @param {(width: number) => Node[]} render
 */
function renderOnResize(container, render) {
  let renderedWidth = 0;
  const updateContent = () => {
    if (container.clientWidth === renderedWidth) return;
    renderedWidth = container.clientWidth;
    container.replaceChildren(...render(renderedWidth));
  };
  updateContent();
  new ResizeObserver(() => requestAnimationFrame(updateContent)).observe(container);
}
