// CSV export.

/** @typedef {string | number | undefined} CellValue */

/** @param {CellValue} value */
function formatCsvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  // The apostrophe stops a spreadsheet from evaluating the text as a formula.
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * @param {string[]} nameParts joined with hyphens to form the file name
 * @param {CellValue[][]} rows the header row, then the data rows
 */
function downloadCsv(nameParts, rows) {
  // The byte-order mark makes Excel decode the file as UTF-8.
  const text = `\ufeff${rows.map((row) => row.map(formatCsvCell).join(",")).join("\n")}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  const fileName = `${tokenizeText(nameParts.join(" ")).join("-")}.csv`;
  createElement("a", { href, download: fileName }).click();
}
