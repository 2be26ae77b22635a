/* Sorting, filtering and downloading tables. A cell's data-value is what is stored, where that
   is not what is shown; a heading's data-type is "number", "time" or "text". */
/* global make, makeButton */
/* exported enlivenTable */

const FEWEST_ROWS_TO_FILTER = 8;
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

/**
 * @param {HTMLTableCellElement} cell
 * @returns {string} Empty for a missing value.
 */
function storedValue(cell) {
  return cell.dataset.value ?? cell.textContent ?? "";
}

/**
 * @param {string | undefined} type
 * @returns {(a: string, b: string) => number}
 */
function comparisonFor(type) {
  if (type === "text") {
    return NATURAL_ORDER.compare;
  }
  /** @param {string} text */
  const read = (text) =>
    type === "time" ? Date.parse(text) : Number(text.replace(/inf$/, "Infinity"));
  return (a, b) => read(a) - read(b) || 0;
}

/**
 * Each click takes the next order: ascending, descending, as written. Missing values stay last.
 * @param {HTMLTableElement} table
 * @param {HTMLTableRowElement[]} rows As written.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, rows, heading) {
  const orders = ["ascending", "descending", "none"];
  const present = orders.indexOf(heading.getAttribute("aria-sort") ?? "none");
  const order = orders[(present + 1) % orders.length];
  table.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order);
  const compare = comparisonFor(heading.dataset.type);
  const sign = order === "descending" ? -1 : 1;
  const keyed = rows.map((row) => ({ row, key: storedValue(row.cells[heading.cellIndex]) }));
  if (order !== "none") {
    keyed.sort((a, b) =>
      Number(a.key === "") - Number(b.key === "") || sign * compare(a.key, b.key));
  }
  keyed.forEach(({ row }) => table.tBodies[0].append(row));
}

/**
 * Shows the rows that hold every word of `query`.
 * @param {HTMLTableRowElement[]} rows
 * @param {string} query
 * @returns {number} How many.
 */
function filterRows(rows, query) {
  const words = query.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  return rows.filter((row) => !row.hidden).length;
}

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
 * The rows in view, in their present order, at full precision.
 * @param {HTMLTableElement} table
 * @param {string} name
 */
function download(table, name) {
  const headings = [...table.rows[0].cells];
  const lines = [...table.rows].filter((row) => !row.hidden).map((row) =>
    [...row.cells].map((cell, i) =>
      csvCell(storedValue(cell), row.rowIndex === 0 || headings[i].dataset.type === "text")));
  // Without the byte-order mark, Excel guesses another encoding.
  const text = `\ufeff${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * @param {HTMLTableRowElement[]} rows
 * @returns {HTMLElement[]}
 */
function makeFilter(rows) {
  const count = make("span", "count");
  count.setAttribute("role", "status");
  const input = document.createElement("input");
  input.type = "search";
  input.placeholder = "Filter rows";
  input.setAttribute("aria-label", input.placeholder);
  input.addEventListener("input", () => {
    const shown = filterRows(rows, input.value);
    count.textContent = shown < rows.length ? `${shown} of ${rows.length}` : "";
  });
  return [count, input];
}

/** @param {HTMLElement} figure */
function enlivenTable(figure) {
  const table = figure.querySelector("table");
  const rows = [...(table?.tBodies[0].rows ?? [])];
  if (table === null || rows.length === 0) {
    return;
  }
  for (const heading of rows.length > 1 ? table.rows[0].cells : []) {
    heading.append(makeButton("sort", () => sortBy(table, rows, heading), ...heading.childNodes));
  }
  const filter = rows.length >= FEWEST_ROWS_TO_FILTER ? makeFilter(rows) : [];
  const save = makeButton("download", () => download(table, figure.dataset.name ?? "table"), "CSV");
  save.title = "Download the rows in view";
  figure.querySelector("figcaption")?.append(make("div", "tools", ...filter, save));
}
