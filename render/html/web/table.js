/* A table that sorts, filters and downloads all the rows that the page carries. Those past the
   first few lie in its template. */
/* global addBlock, downloadRows, filterRows, make, makeButton, makeLinkButton, sortRows,
   viewChanged */
/* exported enlivenTable */

const FEWEST_ROWS_TO_FILTER = 8;
/** So many matches are shown at once, even in a table that shows fewer rows at first. */
const MATCHES_SHOWN = 100;
const ORDERS = ["ascending", "descending"];

/**
 * @param {number} count
 * @returns {string}
 */
function counted(count) {
  return count.toLocaleString("en-US");
}

class LiveTable {
  /**
   * @param {HTMLElement} figure
   * @param {HTMLTableElement} table
   */
  constructor(figure, table) {
    this.figure = figure;
    this.table = table;
    this.headings = [...table.rows[0].cells];
    this.written = [...table.tBodies[0].rows];
    this.rows = [...this.written, ...table.querySelector("template")?.content
      .querySelectorAll("tr") ?? []];
    this.matches = this.rows;
    /** Its `filter`, `sort` with a column's number, `order`, `all`, and the `row` of a finding. */
    this.view = new URLSearchParams();
    this.input = Object.assign(document.createElement("input"), { type: "search",
      className: "control", placeholder: "Filter rows", ariaLabel: "Filter rows" });
    this.input.addEventListener("input", () => this.change({ filter: this.input.value }));
    this.status = make("span", "count");
    this.status.role = "status";
    this.more = makeButton("unfold",
      () => this.change({ all: this.view.has("all") ? "" : "yes" }));
    const foot = figure.querySelector(".foot");
    this.writtenFoot = foot?.textContent ?? "";
    foot?.remove();
    figure.append(make("p", "note foot", this.status, this.more));
    for (const heading of this.rows.length > 1 ? this.headings : []) {
      heading.dataset.label = heading.textContent ?? "";
      heading.append(makeButton("sort", () => this.sortBy(heading), ...heading.childNodes));
    }
  }

  /** @returns {HTMLElement} */
  makeTools() {
    const name = this.figure.dataset.name || "table";
    const save = makeButton("control download",
      () => downloadRows(this.headings, this.matches, name), "CSV");
    save.title = "Download all the rows that match";
    return make("div", "tools", ...(this.rows.length >= FEWEST_ROWS_TO_FILTER ? [this.input] : []),
      save, makeLinkButton(this.figure));
  }

  /** @param {Record<string, string>} changes An empty value removes its key. */
  change(changes) {
    for (const [key, value] of Object.entries(changes)) {
      this.view.delete(key);
      if (value !== "") {
        this.view.set(key, value);
      }
    }
    this.draw();
  }

  /** @param {HTMLTableCellElement} heading Each click takes the next order, and then none. */
  sortBy(heading) {
    const order = ORDERS[ORDERS.indexOf(heading.ariaSort ?? "") + 1] ?? "";
    this.change({ sort: order && String(heading.cellIndex), order });
  }

  /**
   * @param {number} shown
   * @returns {string}
   */
  describe(shown) {
    const [count, carried] = [this.matches.length, this.rows.length];
    const total = Math.max(Number(this.figure.dataset.rows), carried);
    const filter = this.view.get("filter");
    const isAsWritten = !filter && !this.view.has("sort") && !this.view.has("all");
    const first = shown < count ? `First ${counted(shown)} of ${counted(count)} rows` : "";
    return [
      filter && `Filtered by “${filter}”: ${counted(count)} of ${counted(carried)} rows`,
      isAsWritten ? this.writtenFoot : first,
      total > carried && `This page holds only the first ${counted(carried)} of ${counted(total)}`,
    ].filter(Boolean).join(". ");
  }

  draw() {
    const { view, headings } = this;
    const sorted = headings[parseInt(view.get("sort") ?? "")];
    const order = view.get("order") === ORDERS[1] ? ORDERS[1] : ORDERS[0];
    headings.forEach((heading) => (heading.ariaSort = heading === sorted ? order : null));
    const matches = filterRows(this.rows, view.get("filter") ?? "");
    this.matches = sorted ? sortRows(matches, sorted, order === ORDERS[0] ? 1 : -1) : matches;
    const few = Math.max(this.written.length, view.has("filter") ? MATCHES_SHOWN : 0);
    const shown = view.has("all") ? this.matches : this.matches.slice(0, few);
    const pointed = view.getAll("row").map((index) => this.rows[Number(index)]);
    for (const row of shown) {
      row.classList.toggle("pointed", pointed.includes(row));
      headings.forEach((heading, i) => (row.cells[i].dataset.label = heading.textContent ?? ""));
    }
    this.table.tBodies[0].replaceChildren(...shown);
    this.status.textContent = this.describe(shown.length);
    this.table.parentElement?.setAttribute("data-status", this.status.textContent);
    this.more.hidden = this.matches.length <= few;
    this.more.textContent = view.has("all") ? "Show fewer" : `Show all ${counted(matches.length)}`;
    this.figure.classList.toggle("is-filtered", view.has("filter"));
    this.fit();
    viewChanged();
  }

  /** On a phone, a table that is too wide becomes a list. Elsewhere it scrolls, by keys too. */
  fit() {
    const frame = /** @type {HTMLElement} */ (this.table.parentElement);
    this.figure.classList.remove("is-wide");
    const isWide = frame.scrollWidth > frame.clientWidth;
    this.figure.classList.toggle("is-wide", isWide);
    frame.tabIndex = isWide ? 0 : -1;
  }

  /** @returns {URLSearchParams} */
  readView() {
    return this.view;
  }

  /**
   * @param {URLSearchParams} view
   * @returns {Element | undefined}
   */
  showView(view) {
    this.view = view;
    this.input.value = view.get("filter") ?? "";
    this.draw();
    return this.table.querySelector(".pointed") ?? undefined;
  }
}

/** @param {HTMLElement} figure */
function enlivenTable(figure) {
  const table = figure.querySelector("table");
  if (table !== null && table.tBodies[0].rows.length > 0) {
    const live = new LiveTable(figure, table);
    figure.querySelector("figcaption")?.append(live.makeTools());
    addBlock(figure, live);
    live.draw();
    addEventListener("resize", () => live.fit());
  }
}
