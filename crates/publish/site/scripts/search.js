// The combined search for players, teams and games.

/** @typedef {{label: string, note: string, href: string, id?: number}} SearchResult */
/**
 * @typedef {object} SearchIndex data/people.js; players are sorted by minutes, descending
 * @property {[id: number, name: string, aliases: string, note: string][]} players
 * @property {[code: string, names: string[], seasons: string[]][]} teams
 */
/**
 * @typedef {[id: string, date: string | null, away: string, home: string, score: string]}
 *   GameIndexEntry
 */

const STOP_WORDS = ["at", "v", "vs", "versus", "on", "the"];
const MAX_SUGGESTIONS = 8;
const MAX_RESULTS_PER_GROUP = 100;

/**
 * Returns 2 if every query token is in `tokens`, 1 if each is a prefix of one, and otherwise 0.
 * @param {string[]} queryTokens
 * @param {string[]} tokens
 */
function scoreMatch(queryTokens, tokens) {
  const isPrefix = (/** @type {string} */ queryToken) =>
    tokens.some((token) => token.startsWith(queryToken));
  if (!queryTokens.length || !queryTokens.every(isPrefix)) return 0;
  return queryTokens.every((queryToken) => tokens.includes(queryToken)) ? 2 : 1;
}

/** @param {string} query */
async function searchPlayers(query) {
  const { players } = /** @type {SearchIndex} */ (await loadData("people"));
  const queryTokens = tokenizeText(query);
  return players
    .map(([id, label, aliases, note]) => {
      const tokens = tokenizeText(`${label} ${aliases} ${id}`);
      // Fall back to ignoring spaces, for queries such as "vanexel" and "de aaron".
      const joinedSuffixes = tokens.map((_, index) => tokens.slice(index).join(""));
      const score =
        scoreMatch(queryTokens, tokens) ||
        (queryTokens.length && scoreMatch([queryTokens.join("")], joinedSuffixes));
      return { id, label, note, href: `${ROOT_URL}players/${id}.html`, score };
    })
    .filter((player) => player.score)
    .sort((a, b) => b.score - a.score);
}

/**
 * Returns the results for `query`, keyed by their section headings.
 * @param {string} query
 * @returns {Promise<{Players: SearchResult[], Teams: SearchResult[], Games: SearchResult[]}>}
 */
async function searchSite(query) {
  const { remainder, matchesDate } = extractDate(query);
  const querySeason = remainder.match(/\b\d{4}(-\d\d)?\b/)?.[0] ?? "";
  const queryTokens = tokenizeText(remainder.replace(querySeason, " ")).filter(
    (token) => !STOP_WORDS.includes(token),
  );
  // A four-digit year selects the season that ends in that year.
  const matchesSeason = (/** @type {string} */ season) =>
    !querySeason ||
    (querySeason.length === 4 ? season.endsWith(querySeason.slice(2)) : season === querySeason);

  const { teams } = /** @type {SearchIndex} */ (await loadData("people"));
  const tokensByTeam = new Map(
    teams.map(([code, names]) => [code, tokenizeText(`${code} ${names.join(" ")}`)]),
  );
  const teamResults = teams.flatMap(([code, names, seasons]) => {
    const season = seasons.findLast(matchesSeason);
    if (!season || matchesDate || !scoreMatch(queryTokens, tokensByTeam.get(code) ?? [])) return [];
    const href = `${ROOT_URL}teams/${code}-${season}.html`;
    return [{ label: names[0], note: `${code} · ${season}`, href }];
  });

  // The game index is the larger file, so it is loaded only if the query can match a game.
  const isGameId = /^\d{8,10}$/.test(query.trim()) && !matchesDate;
  const matchesAnyTeam = scoreMatch(queryTokens, [...tokensByTeam.values()].flat()) > 0;
  const gamesBySeason =
    matchesDate || isGameId || matchesAnyTeam
      ? /** @type {[string, GameIndexEntry[]][]} */ (await loadData("games"))
      : [];
  const matchesGame = (/** @type {GameIndexEntry} */ [id, date, away, home]) => {
    if (isGameId) return Number(id) === Number(query);
    if (matchesDate && (date === null || !matchesDate(date))) return false;
    const teamTokens = [away, home].flatMap((code) => tokensByTeam.get(code) ?? tokenizeText(code));
    return !queryTokens.length || scoreMatch(queryTokens, teamTokens) > 0;
  };
  const gameResults = gamesBySeason
    .flatMap(([season, games]) => (matchesSeason(season) ? games.filter(matchesGame) : []))
    .map(([id, date, away, home, score]) => ({
      label: `${away} at ${home}, ${score}`,
      note: date ? formatDate(date) : id,
      href: `${ROOT_URL}game.html?id=${id}`,
    }));
  const playerResults = matchesDate ? [] : await searchPlayers(query);
  return { Teams: teamResults, Players: playerResults, Games: gameResults };
}

/** @param {SearchResult[]} results */
function createResultList(results) {
  const items = results.map(({ label, note, href, id }) => {
    const noteElement = createElement("span", {}, note);
    const link = createElement("a", { href, "data-id": id }, label, " ", noteElement);
    return createElement("li", {}, link);
  });
  return createElement("ul", { class: "found" }, ...items);
}

/**
 * Displays suggestions below the input of `form` on each edit. The arrow keys move the focus.
 * @param {HTMLElement} form
 * @param {(query: string) => Promise<SearchResult[]>} getSuggestions
 */
function initAutocomplete(form, getSuggestions) {
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const panel = createElement("div", { class: "suggestions", "aria-live": "polite", hidden: true });
  form.append(panel);
  input.oninput = async () => {
    const query = input.value;
    const results = await getSuggestions(query);
    if (query !== input.value) return;
    panel.replaceChildren(
      results.length
        ? createResultList(results.slice(0, MAX_SUGGESTIONS))
        : createElement("p", {}, "Nothing is found."),
    );
    panel.hidden = !query.trim();
  };
  form.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const focusTargets = [input, ...(panel.hidden ? [] : queryAll("a", panel))];
      const index = focusTargets.findIndex((target) => target === document.activeElement);
      focusTargets.at((index + step) % focusTargets.length)?.focus();
      event.preventDefault();
    } else if (event.key === "Escape") {
      input.focus();
      event.preventDefault();
      panel.hidden = true;
    }
  };
  for (const eventType of ["click", "focusin"]) {
    document.addEventListener(eventType, (event) => {
      if (!event.composedPath().includes(form)) panel.hidden = true;
    });
  }
  return { input, panel };
}

/** @param {HTMLElement} form */
function initSearchForm(form) {
  const { input } = initAutocomplete(form, async (query) =>
    Object.values(await searchSite(query)).flat(),
  );
  input.defaultValue = getQueryParameter("q") ?? "";
}

/**
 * @param {string} title
 * @param {SearchResult[]} results
 */
function createResultSection(title, results) {
  const visibleResults = results.slice(0, MAX_RESULTS_PER_GROUP);
  const countText =
    visibleResults.length < results.length
      ? `the first ${visibleResults.length} of ${results.length}`
      : String(results.length);
  const heading = createElement("h2", {}, title, " ", createElement("small", {}, countText));
  return createElement("section", { class: "card" }, heading, createResultList(visibleResults));
}

/** @param {HTMLElement} container */
async function renderSearchResults(container) {
  const query = getQueryParameter("q") ?? "";
  const sections = Object.entries(await searchSite(query))
    .filter(([, results]) => results.length)
    .map(([title, results]) => createResultSection(title, results));
  const emptyMessage = query.trim()
    ? `Nothing is found for “${query}”.`
    : "Type in the box at the top of the page.";
  container.replaceChildren(
    ...(sections.length ? sections : [createElement("p", {}, emptyMessage)]),
  );
}
