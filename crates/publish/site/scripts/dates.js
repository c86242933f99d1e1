// Parsing of dates in search queries.

/** @typedef {(string | number | undefined)[]} PartialDate year, month and day, if specified */

/**
 * Returns the number, from 1, of the month whose name starts with `prefix`.
 * @param {string} prefix
 */
function parseMonth(prefix) {
  return MONTH_NAMES.findIndex((name) => name.toLowerCase().startsWith(prefix.toLowerCase())) + 1;
}

/**
 * Extracts a date from `query`: 2023-01-15, 1/15/23, 15.1.2023, Jan 15, 15th January 2023 or
 * March 2023. If the order of day and month is ambiguous, `matchesDate` accepts both.
 * @param {string} query
 * @returns {{remainder: string, matchesDate?: (isoDate: string) => boolean}}
 */
function extractDate(query) {
  const monthAlternatives = MONTH_NAMES.map((name) => name.replace(/^(...)(.*)/, "$1(?:$2)?"));
  const monthPattern = `(${monthAlternatives.join("|")}|sept)\\.?`;
  const dayPattern = "(\\d\\d?)(?:st|nd|rd|th)?";
  const yearPattern = "(?:,? +(\\d{4}))?";
  /** @type {[pattern: string, parseGroups: (groups: string[]) => PartialDate[]][]} */
  const formats = [
    ["(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)", (groups) => [groups]],
    ["((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)", (groups) => [groups]],
    [
      "(\\d\\d?)[-/.](\\d\\d?)(?:[-/.](\\d{4}|\\d\\d))?",
      ([first, second, year]) => [
        [year, first, second],
        [year, second, first],
      ],
    ],
    [
      `${dayPattern}[ -]+(?:of +)?${monthPattern}${yearPattern}`,
      ([day, month, year]) => [[year, parseMonth(month), day]],
    ],
    [
      `${monthPattern} +${dayPattern}${yearPattern}`,
      ([month, day, year]) => [[year, parseMonth(month), day]],
    ],
    [`${monthPattern},? +(\\d{4})`, ([month, year]) => [[year, parseMonth(month), undefined]]],
  ];
  for (const [pattern, parseGroups] of formats) {
    const match = query.match(new RegExp(`(?<![\\w/.-])${pattern}(?![\\w/-])`, "i"));
    if (!match) continue;
    const candidates = parseGroups(match.slice(1));
    const matchesDate = (/** @type {string} */ isoDate) => {
      const components = isoDate.split("-").map((component) => Number(component) % 100);
      return candidates.some((candidate) =>
        candidate.every(
          (value, index) => value === undefined || Number(value) % 100 === components[index],
        ),
      );
    };
    return { remainder: query.replace(match[0], " "), matchesDate };
  }
  return { remainder: query };
}
