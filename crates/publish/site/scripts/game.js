// The game page: the lead after every score, above each player's shifts. Times are seconds since
// tip-off.

/** @typedef {[start: number, end: number, margin: number]} Shift */
/**
 * @typedef {[
 *   id: number, name: string, shortName: string, isStarter: number, shifts: Shift[],
 *   boxScore: number[]
 * ]} GamePlayer
 */
/**
 * @typedef {object} GameTeam
 * @property {string} code
 * @property {string} name
 * @property {string | null} page the path of the team's page, if it has one
 * @property {number} points
 * @property {GamePlayer[]} players
 */
/**
 * @typedef {object} GameData one entry of a file under data/games/
 * @property {string | null} date
 * @property {string} what the season and season type
 * @property {string} overtime
 * @property {{away: GameTeam, home: GameTeam}} teams
 * @property {[name: string, start: number, end: number, isDropped: number][]} periods
 * @property {Point[]} leads the time and the home team's lead, after each score
 * @property {number | null} predicted the predicted home margin
 * @property {string} status
 * @property {string[]} findings
 */

/**
 * Formats `seconds` as "M:SS".
 * @param {number} seconds
 */
function formatClock(seconds) {
  const rounded = Math.round(seconds);
  return `${Math.floor(rounded / 60)}:${String(rounded % 60).padStart(2, "0")}`;
}

/**
 * Formats `time` as a period and a game clock, such as "Q2 7:31".
 * @param {GameData} game
 * @param {number} time
 */
function formatGameTime({ periods }, time) {
  const [name, , periodEnd] =
    periods.find(([, , end]) => time <= end) ?? periods[periods.length - 1];
  return `${name} ${formatClock(Math.max(0, periodEnd - time))}`;
}

/** @param {GameData} game */
function getDuration({ periods }) {
  return periods[periods.length - 1][2];
}

/**
 * Returns a tick at the start of each period and, unless `isNarrow`, every three minutes.
 * @param {GameData} game
 * @param {boolean} isNarrow
 * @returns {Tick[]}
 */
function computeClockTicks({ periods }, isNarrow) {
  const step = 180;
  return periods.flatMap(([name, start, end]) => {
    if (isNarrow) return [{ value: start, label: name }];
    const ticks = [{ value: start, label: `${name} ${formatClock(end - start)}` }];
    for (let clock = Math.ceil((end - start) / step - 1) * step; clock > 0; clock -= step) {
      ticks.push({ value: end - clock, label: formatClock(clock) });
    }
    return ticks;
  });
}

/**
 * @param {GameData} game
 * @param {number} width
 * @param {number} leftMargin the width of the rotation chart's name column
 */
function createLeadChart(game, width, leftMargin) {
  const { periods, leads, teams } = game;
  const duration = getDuration(game);
  const yDomain = computeDomain([-5, 5, ...leads.map(([, lead]) => lead)]);
  const plot = new Plot({
    label: "The lead after every score",
    width,
    height: 210,
    xDomain: [0, duration],
    yDomain,
    leftMargin,
  });
  const formatLead = (/** @type {number} */ lead) =>
    lead ? `${lead > 0 ? teams.home.code : teams.away.code} by ${Math.abs(lead)}` : "Tied";
  plot.addYAxis(computeTicks(yDomain, 6).map(({ value }) => ({ value, label: formatLead(value) })));
  for (const [, , end] of periods) {
    const x = plot.scaleX(end);
    plot.addElement("line", {
      class: "grid",
      x1: x,
      x2: x,
      y1: plot.bounds.top,
      y2: plot.bounds.bottom,
    });
  }
  plot.addXAxis(computeClockTicks(game, width < 800));

  // The lead is constant between scores, so the path is a step function.
  const changes = /** @type {Point[]} */ ([[0, 0], ...leads]);
  const steps = changes.flatMap(
    ([time, lead], index) =>
      /** @type {Point[]} */ ([
        [time, lead],
        [changes[index + 1]?.[0] ?? duration, lead],
      ]),
  );
  for (const [colorClass, clamp] of /** @type {const} */ ([
    ["up", Math.max],
    ["down", Math.min],
  ])) {
    const outline = steps.map(([time, lead]) => /** @type {Point} */ ([time, clamp(lead, 0)]));
    plot.addPath([...outline, [duration, 0]], { class: `area ${colorClass}` });
  }
  plot.addPath(steps, { class: "line thin" });

  const readout = createElement(
    "p",
    { class: "readout muted", style: `padding-left:${leftMargin}px` },
    "Point at the chart for any moment's lead.",
  );
  plot.trackPointer((time) => {
    const lead = changes.findLast(([changeTime]) => changeTime <= time)?.[1] ?? 0;
    readout.textContent = `${formatGameTime(game, time)}: ${formatLead(lead)}`;
  });
  return [plot.element, readout];
}

/**
 * @param {GameData} game
 * @param {GameTeam} team
 * @param {boolean} isNarrow
 */
function createRotationChart(game, team, isNarrow) {
  const duration = getDuration(game);
  const formatPosition = (/** @type {number} */ start, /** @type {number} */ end) =>
    `left:${(100 * start) / duration}%;width:${(100 * (end - start)) / duration}%`;
  const createShiftBar = (/** @type {Shift} */ [start, end, margin]) => {
    const color = margin > 0 ? "--up" : margin < 0 ? "--down" : "--muted";
    const opacity = 16 + 2.2 * Math.min(12, Math.abs(margin));
    const style = `${formatPosition(start, end)};--tone:var(${color});--strength:${opacity}%`;
    const label = formatSigned(margin, 0);
    const title = `${formatGameTime(game, start + 0.1)} to ${formatGameTime(game, end)}: ${label}`;
    return createElement("b", { style, title }, createElement("span", {}, label));
  };
  const createPeriodMarkers = () =>
    game.periods.map(([, start, end, isDropped]) =>
      createElement("i", {
        class: isDropped ? "dropped" : undefined,
        style: formatPosition(start, end),
      }),
    );
  const rows = team.players.flatMap(([id, name, shortName, isStarter, shifts]) => {
    if (!shifts.length) return [];
    const href = `${ROOT_URL}players/${id}.html`;
    const link = createElement(
      "a",
      { href, class: isStarter ? "starter" : undefined },
      isNarrow ? shortName : name,
    );
    const marks = [...createPeriodMarkers(), ...shifts.map(createShiftBar)];
    return [link, createElement("div", { class: "track" }, ...marks)];
  });
  if (!rows.length) return [];
  return [createElement("h3", {}, team.name), createElement("div", { class: "rotation" }, ...rows)];
}

/**
 * Describes each team's largest lead, and the predicted margin.
 * @param {GameData} game
 */
function summarizeGame({ teams, leads, predicted }) {
  const describeMaxLead = (/** @type {GameTeam} */ team, /** @type {number} */ sign) => {
    const maxLead = Math.max(0, ...leads.map(([, lead]) => sign * lead));
    return maxLead ? `${team.code} led by as many as ${maxLead}.` : `${team.code} never led.`;
  };
  const sentences = [describeMaxLead(teams.away, -1), describeMaxLead(teams.home, 1)];
  if (predicted !== null) {
    const favorite = predicted < 0 ? teams.away : teams.home;
    const margin = Math.abs(predicted).toFixed(1);
    sentences.push(`The day before, the forecast had ${favorite.code} by ${margin}.`);
  }
  return sentences.join(" ");
}

/** @param {GameData} game */
function renderFindings({ status, findings }) {
  const [section] = queryAll("#game-audit");
  section.hidden = !findings.length;
  for (const paragraph of queryAll("[data-status]", section)) {
    paragraph.hidden = paragraph.dataset.status !== status;
  }
  const items = findings.map((text) =>
    createElement("li", {}, text[0].toUpperCase() + text.slice(1)),
  );
  queryAll("ul", section)[0].append(...items);
}

/**
 * @param {HTMLElement} container
 * @param {GameData} game
 */
function renderBoxScore(container, { teams, date }) {
  const [body] = queryAll("tbody", container);
  for (const { code, players } of [teams.away, teams.home]) {
    for (const [id, name, , , , [seconds, plusMinus, ...counts]] of players) {
      const link = createElement("a", { href: `${ROOT_URL}players/${id}.html` }, name);
      const texts = [(seconds / 60).toFixed(1), formatSigned(plusMinus, 0), ...counts.map(String)];
      const cells = [
        createElement("th", { scope: "row" }, link),
        createElement("td", { class: "text" }, code),
        ...texts.map((text) => createElement("td", {}, text)),
      ];
      body.append(createElement("tr", {}, ...cells));
    }
  }
  container.dataset.file = `box-score-${teams.away.code}-at-${teams.home.code}-${date ?? ""}`;
  return new DataTable(container);
}

/**
 * @param {string} gameId
 * @returns {Promise<GameData | undefined>}
 */
async function loadGame(gameId) {
  if (!/^\d{8}[\d.]/.test(gameId)) return undefined;
  // Games are sharded by the first nine characters of their ids.
  const shard = await loadData(`games/${gameId.slice(0, 9).replace(".", "")}`);
  return /** @type {Record<string, GameData> | undefined} */ (shard)?.[gameId];
}

/** @param {HTMLElement} container */
async function renderGame(container) {
  const [dateline, title, summary] = queryAll("#game-when, #game-title, #game-lede");
  const gameId = getQueryParameter("id") ?? "";
  const game = await loadGame(gameId);
  if (!game) {
    title.textContent = "No such game";
    summary.textContent =
      "This site has no game of that id. Search for one by its date or its teams.";
    return;
  }
  const { away, home } = game.teams;
  const createTeamLabel = (/** @type {GameTeam} */ { name, page, points }) => [
    page ? createElement("a", { href: ROOT_URL + page }, name) : name,
    ` ${points}`,
  ];
  dateline.textContent = `${game.date ? formatDate(game.date) : gameId} · ${game.what}`;
  title.replaceChildren(
    ...createTeamLabel(away),
    " at ",
    ...createTeamLabel(home),
    game.overtime && ` (${game.overtime})`,
  );
  const score = `${away.code} ${away.points} at ${home.code} ${home.points}`;
  document.title = `${score}, ${dateline.textContent} · onfloor`;
  summary.textContent = summarizeGame(game);
  container.hidden = false;
  renderFindings(game);
  const [charts] = queryAll("#game-flow");
  renderOnResize(charts, (width) => {
    const nameColumnWidth = parseFloat(getComputedStyle(charts).getPropertyValue("--names"));
    return [
      ...createLeadChart(game, width, nameColumnWidth),
      ...[away, home].flatMap((team) => createRotationChart(game, team, width < 600)),
    ];
  });
  renderBoxScore(queryAll("[data-table]", container)[0], game);
}
