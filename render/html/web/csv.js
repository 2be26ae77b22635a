/* A table's rows as a file for a spreadsheet. */
/* global storedValue */
/* exported downloadRows */

/**
 * @param {string} value
 * @param {boolean} isText Text that a spreadsheet would run as a formula gets an apostrophe.
 * @returns {string}
 */
function csvCell(value, isText) {
  const inert = isText && /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replace(/"/g, '""')}"` : inert;
}

/**
 * Shares are percentages, as on the page, however they are stored.
 * @param {string} value
 * @param {string} unit
 * @returns {[string, string]}
 */
function inShownUnit(value, unit) {
  if (unit !== "ratio") {
    return [value, unit];
  }
  const [digits, power = "0"] = value.split("e");
  const percent = Number(`${digits}e${Number(power) + 2}`);
  return [Number.isFinite(percent) ? String(percent) : value, "%"];
}

/**
 * A unit goes in the heading, or in a column of its own if each row has its own.
 * @param {HTMLTableCellElement} heading
 * @param {HTMLTableRowElement[]} rows
 * @returns {string[][]} The cells of each line, the heading's first.
 */
function csvColumn(heading, rows) {
  const name = heading.textContent ?? "";
  const cells = rows.map((row) => row.cells[heading.cellIndex]);
  const hasOwnUnits = cells.some((cell) => cell.dataset.unit !== undefined);
  const [, unit] = inShownUnit("", heading.dataset.unit ?? "");
  const isSaid = unit === "" || name === unit || name.endsWith(`(${unit})`);
  const names = hasOwnUnits ? [name, `${name} unit`] : [isSaid ? name : `${name} (${unit})`];
  return [names.map((text) => csvCell(text, true)), ...cells.map((cell) => {
    const [value, own] = inShownUnit(storedValue(cell),
      cell.dataset.unit ?? heading.dataset.unit ?? "");
    return [csvCell(value, heading.dataset.type === "text"), csvCell(own, true)]
      .slice(0, names.length);
  })];
}

/**
 * At full precision.
 * @param {HTMLTableCellElement[]} headings
 * @param {HTMLTableRowElement[]} rows
 * @param {string} name
 */
function downloadRows(headings, rows, name) {
  const columns = headings.map((heading) => csvColumn(heading, rows));
  const lines = columns[0].map((_, line) => columns.flatMap((column) => column[line]).join(","));
  const link = document.createElement("a");
  // Without the byte-order mark, Excel guesses another encoding.
  const text = `\ufeff${lines.join("\r\n")}\r\n`;
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
