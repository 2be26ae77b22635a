/* Which of a chart's series are shown, in all its panels. */
/* global hasLanes, make, makeButton, makeSwatch, seriesColorName */
/* exported Legend */

/** Stands for all the muted series. No name can equal it: names hold no NUL. */
const OTHERS = "\0";

class Legend {
  /**
   * @param {Layer[]} layers
   * @param {() => void} changed
   */
  constructor(layers, changed) {
    this.changed = changed;
    const all = layers.flatMap((layer) => layer.all);
    this.names = new Set(all.map((series) => series.name).filter(Boolean));
    /** @type {Set<string>} */
    this.hidden = new Set();
    /** @type {string[]} The names whose entry the pointer is on. */
    this.pointed = [];
    /** @type {Map<string, {button: HTMLElement, names: string[]}>} */
    this.entries = new Map();
    const lines = layers.filter((layer) => !hasLanes(layer.data));
    const listed = lines.flatMap((layer) => layer.all).filter((one) => one.name && !one.guide)
      .sort((a, b) => Number(a.muted) - Number(b.muted));
    const crowd = [...new Set(listed.filter((one) => one.muted).map((one) => one.name))];
    for (const series of listed) {
      const key = series.muted ? OTHERS : series.name;
      if (!this.entries.has(key)) {
        this.entries.set(key, this.makeEntry(series, series.muted ? crowd : [series.name]));
      }
    }
    const buttons = [...this.entries.values()].map((entry) => entry.button);
    const isNeeded = lines.some((layer) => layer.all.length > 1) || buttons.length > 1;
    const hasBold = isNeeded && listed.some((series) => series.highlighted);
    this.element = make("div", "legend", ...(isNeeded ? buttons : []),
      ...(hasBold ? [make("span", "note", "A name in bold has a finding")] : []));
    this.hide([]);
  }

  /**
   * @param {Series} series
   * @param {string[]} names
   * @returns {{button: HTMLElement, names: string[]}}
   */
  makeEntry(series, names) {
    /** @type {string[]} What was hidden before the first click of two. */
    let before = [];
    const button = makeButton("toggle", (event) => {
      before = event.detail > 1 ? before : [...this.hidden];
      this.hide(before);
      if (event.detail > 1 || event.shiftKey) {
        this.toggleAlone(names);
      } else {
        const rest = before.filter((name) => !names.includes(name));
        this.hide(rest.length < before.length ? rest : [...rest, ...names]);
      }
      this.changed();
    }, makeSwatch(seriesColorName(series)), names.length > 1 ? `${names.length} others` : names[0]);
    button.classList.toggle("highlighted", series.highlighted);
    button.title = "Click to hide or show; double-click or Shift-click to show alone";
    for (const type of ["pointerenter", "pointerleave"]) {
      button.addEventListener(type, () => {
        this.pointed = type === "pointerenter" ? names : [];
        this.changed();
      });
    }
    return { button, names };
  }

  /** @param {(name: string) => string} word How a series' name is to be printed now. */
  reword(word) {
    for (const { button, names } of this.entries.values()) {
      if (names.length === 1 && button.lastChild !== null) {
        button.lastChild.textContent = word(names[0]);
      }
    }
  }

  /** @param {string[]} hidden All others are shown. */
  hide(hidden) {
    this.hidden = new Set(hidden.filter((name) => this.names.has(name)));
    this.entries.forEach(({ button, names }) =>
      button.setAttribute("aria-pressed", String(names.some((name) => !this.hidden.has(name)))));
  }

  /** @param {string[]} names */
  showOnly(names) {
    this.hide([...this.names].filter((name) => !names.includes(name)));
  }

  /** @returns {string[]} */
  shown() {
    return [...this.names].filter((name) => !this.hidden.has(name));
  }

  /** @param {string[]} names Are shown alone; or if they are already, all are shown again. */
  toggleAlone(names) {
    const shown = this.shown();
    const areAlone = shown.length === names.length && names.every((name) => shown.includes(name));
    this.showOnly(areAlone ? [...this.names] : names);
  }
}
