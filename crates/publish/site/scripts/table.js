// Sorting, filtering and CSV export of a static table. See `render_table` in macros.html.

/** @typedef {{element: HTMLTableRowElement, values: CellValue[], rank: number}} TableRow */
/** @typedef {{key: string, label: string, index: number, header: HTMLElement}} TableColumn */

const MINUTES_OPTIONS = ["0", "10", "25", "50", "100", "250", "500", "1000", "1500", "2000"];
const RANK_OPTIONS = ["", "10", "25", "50", "100"];

/**
 * Returns the value by which `cell` is sorted and exported.
 * @param {HTMLElement} cell
 * @param {boolean} isText
 * @returns {CellValue}
 */
function parseCellValue(cell, isText) {
  const text = cell.dataset.value ?? cell.textContent.trim();
  if (text === "") return undefined;
  return isText ? text : Number(text.replace("−", "-").replaceAll(",", ""));
}

/**
 * Colors `cell` blue if `value` is positive and orange if it is negative.
 * @param {HTMLElement} cell
 * @param {number} value
 * @param {number} maxMagnitude the magnitude at which the color saturates
 */
function shadeCell(cell, value, maxMagnitude) {
  const opacity = Math.round(30 * Math.min(1, Math.abs(value) / maxMagnitude));
  const color = value < 0 ? "--down" : "--up";
  cell.style.background = `color-mix(in srgb, var(${color}) ${opacity}%, transparent)`;
}

/**
 * Orders two cell values. An empty value sorts last in both directions.
 * @param {CellValue} a
 * @param {CellValue} b
 * @param {boolean} isAscending
 */
function compareCellValues(a, b, isAscending) {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const order =
    typeof a === "string" ? a.localeCompare(String(b), "en", { numeric: true }) : a - Number(b);
  return isAscending ? order : -order;
}

class DataTable {
  /** @param {HTMLElement} container */
  constructor(container) {
    const {
      table: id,
      file = "",
      sort = "",
      filters = "",
      minutes = "0",
      limit,
    } = container.dataset;
    this.fileStem = file;
    this.parameterPrefix = id === "main" ? "" : `${id}.`;
    this.filterNames = filters.split(" ");
    this.rowLimit = Number(limit) || Infinity;
    /** @type {Record<string, string>} */
    this.defaultOptions = { sort, reverse: "", name: "", team: "", minutes, rank: "", all: "" };
    this.body = queryAll("tbody", container)[0];
    this.headers = queryAll("thead th", container);
    this.hasRankColumn = "rank" in this.headers[0].dataset;
    /** @type {TableColumn[]} */
    this.columns = this.headers.flatMap((header, index) =>
      header.dataset.key
        ? [{ key: header.dataset.key, label: header.textContent, index, header }]
        : [],
    );
    /** @type {TableRow[]} */
    this.rows = Array.from(this.body.querySelectorAll("tr"), (element) => this.initRow(element));
    /** @type {TableRow[]} The rows that pass the filters, in sort order. */
    this.filteredRows = [];
    this.statusLine = createElement("p", { role: "status" });
    this.expandButton = createElement("button", { type: "button" });
    this.addFilterControls(container);
    this.addFooter(container);
    this.addSortButtons();
    this.render();
    // Headers can stick to the viewport only while the table has no scroll container of its own.
    const table = queryAll("table", container)[0];
    const observer = new ResizeObserver(() =>
      container.classList.toggle("fits", table.offsetWidth <= container.clientWidth),
    );
    observer.observe(container);
    observer.observe(table);
  }

  /**
   * Parses the cells of `element` and shades those in heat-map columns.
   * @param {HTMLTableRowElement} element
   * @returns {TableRow}
   */
  initRow(element) {
    const values = this.headers.map((header, index) =>
      header.dataset.key
        ? parseCellValue(element.cells[index], header.classList.contains("text"))
        : undefined,
    );
    for (const { header, index } of this.columns) {
      const value = values[index];
      if (header.dataset.heat && typeof value === "number") {
        shadeCell(element.cells[index], value, Number(header.dataset.heat));
      }
    }
    return { element, values, rank: 0 };
  }

  /**
   * Returns the option `name` from the URL, or its default.
   * @param {string} name
   */
  getOption(name) {
    return getQueryParameter(this.parameterPrefix + name) ?? this.defaultOptions[name];
  }

  /**
   * Stores `options` in the URL and renders the table again.
   * @param {Record<string, string>} options
   */
  setOptions(options) {
    for (const [name, value] of Object.entries(options)) {
      const isDefault = value === this.defaultOptions[name];
      setQueryParameter(this.parameterPrefix + name, isDefault ? null : value);
    }
    this.render();
  }

  /**
   * Returns the values of `row` in the columns `keys`, separated by spaces.
   * @param {TableRow} row
   * @param {string[]} keys
   */
  getRowText(row, keys) {
    return this.columns
      .flatMap(({ key, index }) => (keys.includes(key) ? (row.values[index] ?? []) : []))
      .join(" ");
  }

  /** @param {TableRow} row */
  getRowTeams(row) {
    return this.getRowText(row, ["team", "away", "home"]).split(" ").filter(Boolean);
  }

  /**
   * Creates a drop-down for the option `name`. The URL's value is added if `values` lacks it, so
   * that the drop-down always agrees with the table.
   * @param {string} name
   * @param {string[]} values
   * @param {(value: string) => string} formatLabel
   */
  createSelect(name, values, formatLabel) {
    const currentValue = this.getOption(name);
    const options = [...new Set([...values, currentValue])].map((value) =>
      createElement("option", { value, selected: value === currentValue }, formatLabel(value)),
    );
    const select = createElement("select", { autocomplete: "off" }, ...options);
    select.onchange = () => this.setOptions({ [name]: select.value });
    return select;
  }

  /** @param {HTMLElement} container */
  addFilterControls(container) {
    const nameInput = createElement("input", {
      type: "search",
      value: this.getOption("name"),
      autocomplete: "off",
    });
    nameInput.oninput = () => this.setOptions({ name: nameInput.value });
    const teams = [...new Set(this.rows.flatMap((row) => this.getRowTeams(row)))].sort();
    const controls = {
      Name: nameInput,
      Team: this.createSelect("team", ["", ...teams], (team) => team || "All"),
      Minutes: this.createSelect("minutes", MINUTES_OPTIONS, (min) =>
        min === "0" ? "Any" : `${min} or more`,
      ),
      Rank: this.createSelect("rank", RANK_OPTIONS, (max) => (max ? `Top ${max}` : "Any")),
    };
    const labels = Object.entries(controls)
      .filter(([label]) => this.filterNames.includes(label.toLowerCase()))
      .map(([label, control]) => createElement("label", {}, label, control));
    if (labels.length) container.prepend(createElement("div", { class: "tools" }, ...labels));
  }

  /** @param {HTMLElement} container */
  addFooter(container) {
    const downloadButton = createElement("button", { type: "button" }, "Download CSV");
    downloadButton.onclick = () => this.downloadRows();
    this.expandButton.onclick = () => this.setOptions({ all: this.getOption("all") ? "" : "1" });
    const children = [this.statusLine, this.expandButton, downloadButton];
    container.append(createElement("div", { class: "tools under" }, ...children));
  }

  addSortButtons() {
    for (const { key, label, header } of this.columns) {
      const button = createElement("button", { type: "button" }, label);
      button.onclick = () => {
        const shouldReverse = this.getOption("sort") === key && !this.getOption("reverse");
        this.setOptions({ sort: key, reverse: shouldReverse ? "1" : "" });
      };
      header.replaceChildren(button);
    }
    const rowHeader = this.rows[0]?.element.querySelector("th");
    if (rowHeader) this.headers[rowHeader.cellIndex].classList.add("name");
  }

  /** Returns the rows that pass the minutes filter, sorted, and updates their ranks. */
  sortRows() {
    const minMinutes = this.filterNames.includes("minutes") ? Number(this.getOption("minutes")) : 0;
    const hasMinMinutes = (/** @type {TableRow} */ row) =>
      !minMinutes || Number(this.getRowText(row, ["minutes"])) >= minMinutes;
    // A search by name bypasses the minutes filter.
    const rows = this.getOption("name") ? [...this.rows] : this.rows.filter(hasMinMinutes);
    const sortColumn = this.columns.find(({ key }) => key === this.getOption("sort"));
    const isAscendingByDefault = Boolean(sortColumn && "lower" in sortColumn.header.dataset);
    const isAscending = isAscendingByDefault !== Boolean(this.getOption("reverse"));
    const direction = isAscending ? "ascending" : "descending";
    for (const { header } of this.columns) {
      header.ariaSort = header === sortColumn?.header ? direction : null;
    }
    if (sortColumn) {
      const { index } = sortColumn;
      rows.sort((a, b) => compareCellValues(a.values[index], b.values[index], isAscending));
    }
    let rank = 0;
    for (const row of rows) row.rank = hasMinMinutes(row) ? ++rank : Infinity;
    return rows;
  }

  /**
   * Returns the rows that pass the rank, team and name filters.
   * @param {TableRow[]} rows
   */
  filterRows(rows) {
    const nameTokens = tokenizeText(this.getOption("name"));
    const team = this.getOption("team");
    const maxRank = Number(this.getOption("rank")) || Infinity;
    const matchesName = (/** @type {TableRow} */ row) => {
      const name = tokenizeText(this.getRowText(row, ["player"])).join(" ");
      return nameTokens.every((token) => name.includes(token));
    };
    return rows.filter(
      (row) =>
        row.rank <= maxRank && (!team || this.getRowTeams(row).includes(team)) && matchesName(row),
    );
  }

  /** Returns the index of the interval column, and the column whose intervals it displays. */
  findIntervalColumn() {
    const index = this.headers.findIndex((header) => header.dataset.interval);
    const keys = this.headers[index]?.dataset.interval?.split(" ") ?? [];
    const sourceKey = keys.includes(this.getOption("sort")) ? this.getOption("sort") : keys[0];
    const source = this.columns.find(({ key }) => key === sourceKey);
    return source && { index, source };
  }

  render() {
    this.filteredRows = this.filterRows(this.sortRows());
    const visibleRows = this.getOption("all")
      ? this.filteredRows
      : this.filteredRows.slice(0, this.rowLimit);
    this.body.replaceChildren(...visibleRows.map((row) => row.element));

    if (this.hasRankColumn) {
      for (const { element, rank } of visibleRows) {
        const text = isFinite(rank) ? String(rank) : "";
        element.cells[0].replaceChildren(createElement("span", { class: "place" }, text));
      }
    }
    const interval = this.findIntervalColumn();
    if (interval) {
      const cells = visibleRows.map((row) => row.element.cells[interval.index]);
      renderIntervals(this.headers[interval.index], cells, interval.source);
    }
    this.updateFooter(visibleRows.length);
  }

  /** @param {number} visibleCount */
  updateFooter(visibleCount) {
    const filteredCount = this.filteredRows.length;
    const excludedCount = this.rows.length - filteredCount;
    const limitText =
      visibleCount < filteredCount ? `The first ${visibleCount} of ${filteredCount}. ` : "";
    const filterText = excludedCount
      ? `The filters leave out ${filteredCount ? "" : "all "}${excludedCount}.`
      : "";
    this.statusLine.textContent = limitText + filterText;
    this.expandButton.hidden = filteredCount <= this.rowLimit;
    this.expandButton.textContent = this.getOption("all")
      ? `Show the first ${this.rowLimit}`
      : "Show all";
  }

  /** Downloads every row that passes the filters, in sort order, as CSV. */
  downloadRows() {
    const interval = this.findIntervalColumn();
    const headerRow = this.columns.map(({ key }) => key);
    if (this.hasRankColumn) headerRow.unshift("rank");
    if (interval) headerRow.push(`${interval.source.key}_low`, `${interval.source.key}_high`);
    const dataRows = this.filteredRows.map(({ element, values, rank }) => {
      const cells = this.columns.map(({ index }) => values[index]);
      if (this.hasRankColumn) cells.unshift(isFinite(rank) ? rank : undefined);
      if (interval) {
        const [, low, high] =
          parseInterval(element.cells[interval.index], interval.source.key) ?? [];
        cells.push(low, high);
      }
      return cells;
    });
    const minutes = this.getOption("minutes");
    const rank = this.getOption("rank");
    const sort = this.getOption("sort");
    const nameParts = [
      this.fileStem,
      this.getOption("team"),
      this.getOption("name"),
      Number(minutes) ? `min ${minutes}` : "",
      rank && `top ${rank}`,
      sort && `by ${sort}`,
    ];
    downloadCsv(nameParts, [headerRow, ...dataRows]);
  }
}
