// A table's interval column: bounds and bars on a common scale, for the current sort column.

/**
 * Returns the mean, low and high that `cell` has for the column `key`, if any.
 * @param {HTMLElement} cell
 * @param {string} key
 */
function parseInterval(cell, key) {
  return cell.dataset[key] ? cell.dataset[key].split(" ").map(Number) : undefined;
}

/**
 * @param {HTMLElement} header the interval column's header cell
 * @param {HTMLElement[]} cells the interval column's visible cells
 * @param {{key: string, label: string}} column the column whose intervals are displayed
 */
function renderIntervals(header, cells, { key, label }) {
  const decimals = Number(header.dataset.decimals ?? 1);
  const [min, max] = computeDomain([0, ...cells.flatMap((cell) => parseInterval(cell, key) ?? [])]);
  const toOffset = (/** @type {number} */ value) =>
    `${((100 * (value - min)) / (max - min)).toFixed(1)}%`;
  const ticks = computeTicks([min, max], 4).map((tick) =>
    createElement("b", { style: `left:${toOffset(tick.value)}` }, tick.label),
  );
  const title = createElement("span", {}, `${label}:`, createElement("br"), "95% interval");
  const axis = createElement("i", { "aria-hidden": "true" }, ...ticks);
  header.replaceChildren(createElement("div", { class: "scale" }, title, axis));

  for (const cell of cells) {
    const [mean, low, high] = parseInterval(cell, key) ?? [];
    if (mean === undefined) {
      cell.replaceChildren();
      continue;
    }
    const isFavorable = "lower" in header.dataset ? mean <= 0 : mean >= 0;
    const style =
      `--zero:${toOffset(0)};--mean:${toOffset(mean)};` +
      `--low:${toOffset(low)};--high:${toOffset(high)}`;
    const boundsText = `${formatSigned(low, decimals)} to ${formatSigned(high, decimals)}`;
    const bar = createElement("i", { class: isFavorable ? "up" : "down", style });
    cell.replaceChildren(
      createElement("div", { class: "range" }, createElement("span", {}, boundsText), bar),
    );
  }
}
