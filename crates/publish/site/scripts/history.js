// Charts of daily ratings for one or more players.

/** @typedef {[date: string, net: number, low: number, high: number]} RatingHistoryPoint */
/**
 * @typedef {object} Career data/players/ID.js
 * @property {number} id
 * @property {string} name
 * @property {[season: string, ratings: RatingHistoryPoint[]][]} seasons
 * @property {number[]} better the probability, in percent, that this player's net rating exceeds
 *   that of each player in data/today.js; empty unless this player is in that file
 */

/**
 * @param {string | number} playerId
 * @returns {Promise<Career | undefined>}
 */
async function loadCareer(playerId) {
  if (!/^-?\d+$/.test(String(playerId))) return undefined;
  return /** @type {Career | undefined} */ (await loadData(`players/${playerId}`));
}

/** @param {RatingHistoryPoint} rating */
function getTimestamp([date]) {
  return Date.parse(date);
}

/**
 * Builds an x axis with one unit per season, so that off-seasons have no width and a missed
 * season leaves a gap.
 * @param {Career["seasons"]} seasons
 * @returns {{toAxisValue: (season: string, timestamp: number) => number, ticks: Tick[]}}
 */
function createTimeAxis(seasons) {
  const collectTimestamps = (/** @type {string} */ target) =>
    seasons.flatMap(([season, ratings]) => (season === target ? ratings.map(getTimestamp) : []));
  const domains = new Map(
    seasons.map(([season]) => [season, computeDomain(collectTimestamps(season))]),
  );
  const durations = [...domains.values()].map(([start, end]) => end - start).sort((a, b) => a - b);
  const medianDuration = durations[Math.floor(durations.length / 2)];
  const toAxisValue = (/** @type {string} */ season, /** @type {number} */ timestamp) => {
    const [start, end] = domains.get(season) ?? [timestamp, timestamp];
    const offset = (timestamp - (start + end) / 2) / Math.max(medianDuration, end - start);
    return parseInt(season) + offset;
  };
  if (domains.size > 1) {
    const ticks = [...domains.keys()].sort().map((label) => ({ value: parseInt(label), label }));
    return { toAxisValue, ticks };
  }

  const [[season, [start, end]]] = domains;
  const ticks = [];
  for (const date = new Date(start); date.setUTCMonth(date.getUTCMonth() + 1, 1) <= end;) {
    const label = MONTH_NAMES[date.getUTCMonth()].slice(0, 3);
    ticks.push({ value: toAxisValue(season, date.getTime()), label });
  }
  return { toAxisValue, ticks };
}

/**
 * Plots one path per player and season, so that no line crosses an off-season or a missed season.
 * @param {Career[]} careers
 * @param {number} width
 */
function createHistoryChart(careers, width) {
  const allSeasons = careers.flatMap((career) => career.seasons);
  const allRatings = allSeasons.flatMap(([, ratings]) => ratings);
  const { toAxisValue, ticks } = createTimeAxis(allSeasons);
  const years = allSeasons.map(([season]) => parseInt(season));
  const plot = new Plot({
    label: `Net rating after each game: ${careers.map(({ name }) => name).join(", ")}`,
    width,
    height: width < 600 ? 240 : 320,
    xDomain: [Math.min(...years) - 0.5, Math.max(...years) + 0.5],
    yDomain: computeDomain([0, ...allRatings.flatMap(([, , low, high]) => [low, high])]),
    leftMargin: 32,
  });
  plot.addYAxis(computeTicks(plot.yDomain, 7));
  plot.addXAxis(ticks);
  for (const [index, career] of careers.entries()) {
    const style = `color:var(--series-${index})`;
    for (const [season, ratings] of career.seasons) {
      const toPoints = (/** @type {1 | 2 | 3} */ fieldIndex) =>
        ratings.map(
          (rating) =>
            /** @type {Point} */ ([toAxisValue(season, getTimestamp(rating)), rating[fieldIndex]]),
        );
      plot.addPath([...toPoints(2), ...toPoints(3).reverse()], { class: "band", style });
      plot.addPath(toPoints(1), { class: "line", style });
    }
  }

  const readout = createElement("p", { class: "readout" });
  const updateReadout = (/** @type {number} */ axisValue) => {
    const entries = careers.flatMap(({ name, seasons }, index) => {
      const latestRating = seasons
        .flatMap(([season, ratings]) =>
          ratings.filter((rating) => toAxisValue(season, getTimestamp(rating)) <= axisValue),
        )
        .at(-1);
      if (!latestRating) return [];
      const [date, net, low, high] = latestRating;
      const interval = `${formatSigned(low)} to ${formatSigned(high)}`;
      const text = ` ${formatSigned(net)} (${interval}) after ${formatDate(date)}`;
      const nameElement = createElement("b", { style: `color:var(--series-${index})` }, name);
      return createElement("span", {}, nameElement, text);
    });
    readout.replaceChildren(...entries);
  };
  updateReadout(Infinity);
  plot.trackPointer(updateReadout);
  return [plot.element, readout];
}

/**
 * Renders a chart of `careers` below a season selector.
 * @param {HTMLElement} container
 * @param {Career[]} careers
 */
function renderHistories(container, careers) {
  const seasonNames = careers.flatMap(({ seasons }) => seasons.map(([season]) => season));
  if (!seasonNames.length) {
    container.replaceChildren(
      createElement("p", { class: "aside" }, "These games have no dates to draw by."),
    );
    return;
  }
  const selectedSeason = getQueryParameter("season");
  const options = ["", ...[...new Set(seasonNames)].sort().reverse()].map((value) =>
    createElement("option", { value, selected: value === selectedSeason }, value || "All"),
  );
  const select = createElement("select", { autocomplete: "off" }, ...options);
  const toolbar = createElement(
    "div",
    { class: "tools" },
    createElement("label", {}, "Season", select),
  );
  container.replaceChildren(toolbar, createElement("div"));
  const filterSeasons = (/** @type {Career} */ career) => ({
    ...career,
    seasons: career.seasons.filter(([season]) => !select.value || season === select.value),
  });
  const renderChart = () => {
    const chart = createElement("div");
    container.lastChild?.replaceWith(chart);
    renderOnResize(chart, (width) => createHistoryChart(careers.map(filterSeasons), width));
  };
  select.onchange = () => {
    setQueryParameter("season", select.value || null);
    renderChart();
  };
  renderChart();
}

/** @param {HTMLElement} container */
async function renderPlayerHistory(container) {
  const career = await loadCareer(container.dataset.player ?? "");
  if (career) renderHistories(container, [career]);
}
