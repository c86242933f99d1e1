// The player comparison page: a shared rating chart and pairwise probabilities.

/**
 * @typedef {[id: number, net: number, offense: number, defense: number][]} CurrentRatings
 *   data/today.js
 */

const MAX_COMPARED_PLAYERS = 5;

/**
 * @param {Career[]} careers
 * @param {CurrentRatings} currentRatings
 * @param {string} horizonLabel "today", or "in SEASON" between seasons
 */
function createProbabilityTable(careers, currentRatings, horizonLabel) {
  const findRatingIndex = (/** @type {Career} */ career) =>
    currentRatings.findIndex(([id]) => id === career.id);
  const formatProbability = (/** @type {Career} */ career, /** @type {Career} */ other) => {
    const percent = career === other ? undefined : career.better[findRatingIndex(other)];
    if (percent === undefined) return "";
    if (percent > 99) return "over 99%";
    return percent < 1 ? "under 1%" : `${percent}%`;
  };
  const createRow = (/** @type {Career} */ career) => {
    const [, ...ratings] = currentRatings[findRatingIndex(career)] ?? [];
    const link = createElement("a", { href: `${ROOT_URL}players/${career.id}.html` }, career.name);
    const nameCell = createElement("th", { scope: "row" }, link);
    if (!ratings.length) {
      const attributes = { class: "text muted", colspan: 3 + careers.length };
      return createElement("tr", {}, nameCell, createElement("td", attributes, "No longer rated"));
    }
    const texts = [
      ...ratings.map((rating) => formatSigned(rating)),
      ...careers.map((other) => formatProbability(career, other)),
    ];
    return createElement("tr", {}, nameCell, ...texts.map((text) => createElement("td", {}, text)));
  };
  const labels = ["Net", "Offense", "Defense", ...careers.map(({ name }) => `Better than ${name}`)];
  const headerRow = createElement(
    "tr",
    {},
    createElement("th", { scope: "col", class: "text name" }, "Player"),
    ...labels.map((label) => createElement("th", { scope: "col" }, label)),
  );
  const table = createElement(
    "table",
    {},
    createElement("thead", {}, headerRow),
    createElement("tbody", {}, ...careers.map(createRow)),
  );

  const getNetRating = (/** @type {Career} */ career) => currentRatings[findRatingIndex(career)][1];
  const [first, second] = careers
    .filter((career) => findRatingIndex(career) >= 0)
    .sort((a, b) => getNetRating(b) - getNetRating(a));
  const summary = second
    ? `The probability that ${first.name} is better than ${second.name} ${horizonLabel} ` +
      `is ${formatProbability(first, second)}.`
    : "Add another current player for a probability.";
  const scrollRegion = createElement(
    "div",
    { class: "scroll", role: "region", "aria-label": "Ratings today", tabindex: 0 },
    table,
  );
  return [
    createElement("h2", {}, `Who is better ${horizonLabel}`),
    createElement("p", { id: "verdict" }, summary),
    createElement("div", { class: "table" }, scrollRegion),
  ];
}

/** @param {HTMLElement} container */
async function initPlayerComparison(container) {
  const currentRatings = /** @type {CurrentRatings} */ (await loadData("today"));
  const chips = createElement("div", { class: "chips" });
  const chart = createElement("div", { class: "card" });
  const probabilities = createElement("section");
  container.append(chips, chart, probabilities);
  const form = queryAll("form", container)[0];
  const { input, panel } = initAutocomplete(form, searchPlayers);
  /** @type {Career[]} */
  let careers = [];

  /** @param {(string | number)[]} playerIds */
  async function setPlayers(playerIds) {
    const uniqueIds = [...new Set(playerIds.map(String))].slice(-MAX_COMPARED_PLAYERS);
    const loadedCareers = await Promise.all(uniqueIds.map(loadCareer));
    careers = loadedCareers.filter((career) => career !== undefined);
    setQueryParameter("players", careers.map(({ id }) => id).join(","));
    chips.replaceChildren(...careers.map(createChip));
    chart.hidden = probabilities.hidden = !careers.length;
    renderHistories(chart, careers);
    probabilities.replaceChildren(
      ...createProbabilityTable(careers, currentRatings, container.dataset.when ?? ""),
    );
  }

  /**
   * Creates the button that removes a player from the comparison.
   * @param {Career} career
   * @param {number} seriesIndex
   */
  function createChip({ id, name }, seriesIndex) {
    const style = `color:var(--series-${seriesIndex})`;
    const attributes = { type: "button", class: "chip", style, "aria-label": `Remove ${name}` };
    const button = createElement("button", attributes, name);
    button.onclick = () => {
      input.focus();
      void setPlayers(careers.map((career) => career.id).filter((otherId) => otherId !== id));
    };
    return button;
  }

  /** @param {string | number | undefined} playerId */
  function addPlayer(playerId) {
    if (playerId === undefined) return;
    input.value = "";
    panel.hidden = true;
    input.focus();
    void setPlayers([...careers.map(({ id }) => id), playerId]);
  }

  panel.onclick = (event) => {
    event.preventDefault();
    addPlayer(/** @type {Element} */ (event.target).closest("a")?.dataset.id);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    addPlayer((await searchPlayers(input.value))[0]?.id);
  };
  await setPlayers((getQueryParameter("players") ?? container.dataset.first ?? "").split(","));
}
