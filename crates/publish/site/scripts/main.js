// The entry point: runs each component's initializer on the elements that match its selector.

/** @type {Record<string, (element: HTMLElement) => unknown>} */
const INITIALIZERS = {
  "#theme": initThemeToggle,
  "#finder": initSearchForm,
  // The game page initializes its own table once the rows are loaded.
  "[data-table]:not(#game *)": (container) => new DataTable(container),
  "#search-results": renderSearchResults,
  "#player-history": renderPlayerHistory,
  "#compare": initPlayerComparison,
  "#game": renderGame,
  "[data-scatter]": renderScatterPlot,
  "[data-chains]": renderTracePlot,
};

restoreTheme();
document.addEventListener("DOMContentLoaded", async () => {
  await Promise.all(
    Object.entries(INITIALIZERS).flatMap(([selector, initialize]) =>
      queryAll(selector).map(initialize),
    ),
  );
  // Browser tests wait for this attribute.
  document.documentElement.dataset.ready = "true";
});
