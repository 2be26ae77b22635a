/* Sorting and searching rows. A cell's data-value is what is stored, where that is not what is
   shown; a heading's data-type is "number", "time" or "text". */
/* exported filterRows, sortRows, storedValue */

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

/** @type {WeakMap<HTMLTableRowElement, string>} */
const rowTexts = new WeakMap();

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
 * Missing values stay last.
 * @param {HTMLTableRowElement[]} rows
 * @param {HTMLTableCellElement} heading
 * @param {number} sign
 * @returns {HTMLTableRowElement[]}
 */
function sortRows(rows, heading, sign) {
  const compare = comparisonFor(heading.dataset.type);
  return rows.map((row) => ({ row, key: storedValue(row.cells[heading.cellIndex]) }))
    .sort((a, b) => Number(a.key === "") - Number(b.key === "") || sign * compare(a.key, b.key))
    .map(({ row }) => row);
}

/**
 * @param {string} text
 * @returns {string} As a keyboard would type it.
 */
function plainly(text) {
  return text.toLowerCase().replace(/[−–]/g, "-").replace(/\s/g, " ");
}

/**
 * What is shown, with and without separators, and what is stored.
 * @param {HTMLTableRowElement} row
 * @returns {string}
 */
function textOf(row) {
  const text = rowTexts.get(row) ?? plainly([...row.cells].map((cell) => {
    const shown = cell.textContent ?? "";
    return `${shown} ${shown.replace(/,/g, "")} ${cell.dataset.value ?? ""}`;
  }).join(" "));
  rowTexts.set(row, text);
  return text;
}

/**
 * A commit's full hash finds the row that shows its first seven digits or more.
 * @param {HTMLTableRowElement[]} rows
 * @param {string} query
 * @returns {HTMLTableRowElement[]} Those that hold every word of it.
 */
function filterRows(rows, query) {
  const tests = plainly(query).split(" ").filter(Boolean).map((word) => {
    const isHash = /^[0-9a-f]{8,}$/.test(word) && /[a-f]/.test(word);
    return (/** @type {string} */ text) => text.includes(word) ||
      (isHash && (text.match(/\b[0-9a-f]{7,}\b/g) ?? []).some((start) => word.startsWith(start)));
  });
  return rows.filter((row) => tests.every((test) => test(textOf(row))));
}
