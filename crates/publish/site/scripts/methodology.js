// The charts of the model comparison and convergence pages.

/**
 * @typedef {[predicted: number, actual: number, possessions: number, label: string | null]}
 *   ScatterPoint
 */

/**
 * Labels each point on its right, or else on its left. A label that fits on neither is omitted.
 * @param {Plot} plot
 * @param {ScatterPoint[]} points
 */
function addPointLabels(plot, points) {
  const occupiedBoxes = points.map(([x, y]) => ({
    x: plot.scaleX(x),
    y: plot.scaleY(y),
    halfWidth: 4,
  }));
  for (const [predicted, actual, , label] of points) {
    const y = plot.scaleY(actual);
    const halfWidth = 4 * String(label).length;
    const isUnoccupied = (/** @type {number} */ x) =>
      x + halfWidth < plot.bounds.right &&
      occupiedBoxes.every(
        (box) => Math.abs(box.x - x) >= box.halfWidth + halfWidth || Math.abs(box.y - y) > 11,
      );
    const candidates = [1, -1].map((sign) => plot.scaleX(predicted) + sign * (halfWidth + 7));
    const x = candidates.find(isUnoccupied);
    if (x === undefined) continue;
    occupiedBoxes.push({ x, y, halfWidth });
    plot.addElement(
      "text",
      { class: "label", x, y: y + 4, "text-anchor": "middle" },
      String(label),
    );
  }
}

/** @param {HTMLElement} container */
function renderScatterPlot(container) {
  /** @type {ScatterPoint[]} */
  const points = JSON.parse(container.dataset.scatter ?? "[]");
  const domain = computeDomain(points.flatMap(([predicted, actual]) => [predicted, actual]));
  const maxPossessions = Math.max(...points.map(([, , possessions]) => possessions));
  renderOnResize(container.appendChild(createElement("div")), (width) => {
    const plot = new Plot({
      label: "Teams' predicted and actual net ratings",
      width,
      height: Math.min(width, 400),
      xDomain: domain,
      yDomain: domain,
      leftMargin: 32,
    });
    plot.addYAxis(computeTicks(domain, 7));
    plot.addXAxis(computeTicks(domain, 7));
    const diagonal = domain.map((bound) => /** @type {Point} */ ([bound, bound]));
    plot.addPath(diagonal, { class: "zero" });
    for (const [predicted, actual, possessions, label] of points) {
      const radius = 1.5 + 3 * Math.sqrt(possessions / maxPossessions);
      plot.addElement("circle", {
        class: `dot ${label ? "up" : "muted"}`,
        cx: plot.scaleX(predicted),
        cy: plot.scaleY(actual),
        r: radius,
      });
    }
    const labeledPoints = points.filter(([, , , label]) => label);
    addPointLabels(plot, labeledPoints);
    const caption = "Predicted net rating across, and actual up the side.";
    return [plot.element, createElement("p", { class: "aside" }, caption)];
  });
}

/** @param {HTMLElement} container */
function renderTracePlot(container) {
  /** @type {number[][]} */
  const chains = JSON.parse(container.dataset.chains ?? "[]");
  /** @type {Domain} */
  const xDomain = [0, chains[0].length - 1];
  const yDomain = computeDomain(chains.flat());
  renderOnResize(container, (width) => {
    const plot = new Plot({
      label: "Each chain's draws in turn",
      width,
      height: 180,
      xDomain,
      yDomain,
    });
    plot.addYAxis(computeTicks(yDomain, 5, false));
    plot.addXAxis(computeTicks(xDomain, 5, false));
    for (const [chainIndex, draws] of chains.entries()) {
      const points = draws.map((value, drawIndex) => /** @type {Point} */ ([drawIndex, value]));
      plot.addPath(points, { class: "line thin", style: `color:var(--series-${chainIndex})` });
    }
    return [plot.element];
  });
}
