// Shared helpers: DOM construction, formatting, query parameters and data files.
//
// The scripts are concatenated into one file and share one scope, because browsers do not load
// modules from file://. Text from data files is only ever inserted as text nodes.

/** The relative URL of the site's root directory. */
const ROOT_URL = document.documentElement.dataset.root ?? "";

const MONTH_NAMES =
  "January February March April May June July August September October November December".split(
    " ",
  );

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Sets `attributes` on `element` and appends `children` to it.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes values that are false or undefined are omitted
 * @param {(Node | string)[]} children
 */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
function createElement(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

/**
 * @param {string} selector
 * @param {ParentNode} [parent]
 * @returns {HTMLElement[]}
 */
function queryAll(selector, parent = document) {
  return Array.from(parent.querySelectorAll(selector));
}

/**
 * Formats `value` with an explicit sign, unless it rounds to zero.
 * @param {number} value
 */
function formatSigned(value, decimals = 1) {
  const digits = Math.abs(value).toFixed(decimals);
  return Number(digits) === 0 ? digits : (value < 0 ? "−" : "+") + digits;
}

/**
 * Formats an ISO date such as 2023-01-15 as "15 Jan 2023".
 * @param {string} isoDate
 */
function formatDate(isoDate) {
  const [year, month, day] = isoDate.split("-").map(Number);
  return `${day} ${MONTH_NAMES[month - 1].slice(0, 3)} ${year}`;
}

/**
 * Splits `text` into lowercase tokens without diacritics, periods or apostrophes, so that
 * "deaaron" matches "De’Aaron" and "pj" matches "P.J.".
 * @param {string} text
 */
function tokenizeText(text) {
  const normalized = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\p{M}.'’‘`´]/gu, "");
  return normalized.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}

/** @param {string} name */
function getQueryParameter(name) {
  return new URLSearchParams(location.search).get(name);
}

/**
 * Stores view state in the URL, so that history navigation, reloads and shared links restore it.
 * @param {string} name
 * @param {string | null} value null removes the parameter
 */
function setQueryParameter(name, value) {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, value);
  history.replaceState(null, "", url.href.replaceAll("%2C", ","));
}

/** @type {Record<string, unknown>} Each script under data/ assigns its content to one key. */
const DATA = {};
/** @type {Map<string, Promise<unknown>>} */
const dataRequests = new Map();

/**
 * Resolves to the content of a data file, or undefined if the file does not exist. The file is
 * loaded as a script because `fetch` is unavailable under file://.
 * @param {string} name the path under data/, without .js
 */
function loadData(name) {
  const request =
    dataRequests.get(name) ??
    new Promise((resolve) => {
      const script = createElement("script", { src: `${ROOT_URL}data/${name}.js` });
      script.onload = script.onerror = () => resolve(DATA[name]);
      document.head.append(script);
    });
  dataRequests.set(name, request);
  return request;
}
