/* A live chart in place of a picture: panels that zoom together, under one legend. */
/* global hasLanes, hideTooltip, make, makeButton, makeSwatch, seriesColorName, widen, LivePanel,
   THEME_CHANGED */
/* exported enlivenChart */

const PANEL_HEIGHT = { alone: 270, several: 130 };
const EXTENT_MARGIN = 0.012;
/** Seconds to either side of a lone moment. */
const LONE_TIME_MARGIN = 1800;
/** Charts are drawn when they come this close to the window. */
const DRAW_AHEAD = "800px";
/** Stands for all the muted series. No name can equal it: names hold no NUL. */
const OTHERS = "\0";

class LiveChart {
  /**
   * @param {ChartData} data
   * @param {string} title
   */
  constructor(data, title) {
    this.data = data;
    this.title = title;
    /** @type {Set<string>} */
    this.hidden = new Set();
    /** @type {Map<string, HTMLElement>} */
    this.toggles = new Map();
    this.isRedrawing = false;
    const usual = data.panels.length > 1 ? PANEL_HEIGHT.several : PANEL_HEIGHT.alone;
    /** @type {LivePanel[]} */
    this.panels = data.panels.map((panel) => new LivePanel(this, panel, data.height || usual));
    this.extent = this.measureExtent();
    this.window = this.extent;
    this.reset = makeButton("reset", () => this.show(this.extent), "Reset zoom");
    const grid = make("div", "panels", ...this.panels.map((panel) => panel.element));
    grid.style.setProperty("--columns", String(data.columns));
    const isTime = data.offsets.length > 0;
    const footer = make("div", "chart-foot",
      make("span", "", isTime ? `Times in ${data.zone}` : data.x.label),
      make("span", "hint", "Drag to zoom · Shift-drag to pan · Double-click to reset"));
    this.element = make("div", "live", make("div", "chart-bar", this.makeLegend(), this.reset),
      grid, footer);
    this.offerReset(false);
  }

  /**
   * @param {SeriesStyle} series
   * @returns {string} The legend's entry for it.
   */
  keyOf(series) {
    return series.muted ? OTHERS : series.name;
  }

  /** @returns {Span} */
  measureExtent() {
    /** @type {Span} */
    const extent = [Infinity, -Infinity];
    const all = this.panels.flatMap((panel) => panel.allSeries);
    for (const series of all) {
      widen(extent, series.x[0]);
      widen(extent, series.x[series.x.length - 1] + series.width);
    }
    const lone = this.data.offsets.length > 0 ? LONE_TIME_MARGIN : Math.abs(extent[0]) / 10 || 1;
    const margin = (extent[1] - extent[0]) * EXTENT_MARGIN || lone;
    return [this.data.x.min ?? extent[0] - margin, this.data.x.max ?? extent[1] + margin];
  }

  /** @returns {HTMLElement} */
  makeLegend() {
    const all = this.panels.filter((panel) => !hasLanes(panel.data))
      .flatMap((panel) => panel.allSeries).filter((series) => this.keyOf(series) !== "");
    all.sort((a, b) => Number(a.muted) - Number(b.muted));
    const crowd = new Set(all.filter((series) => series.muted).map((series) => series.name));
    for (const series of all) {
      const key = this.keyOf(series);
      if (!this.toggles.has(key)) {
        const toggle = makeButton("toggle", (event) => this.toggle(key, event.detail > 1),
          makeSwatch(seriesColorName(series)),
          series.muted && crowd.size > 1 ? `${crowd.size} others` : series.name);
        toggle.classList.toggle("highlighted", series.highlighted);
        toggle.title = "Click to hide or show; double-click to show alone";
        this.toggles.set(key, toggle);
      }
    }
    const isNeeded = this.panels.some((panel) => panel.series.length > 1) ||
      new Set(all.map((series) => series.color)).size > 1;
    return make("div", "legend", ...(isNeeded ? this.toggles.values() : []));
  }

  /**
   * @param {string} key
   * @param {boolean} isDouble The second click of two: shows it alone, or all again.
   */
  toggle(key, isDouble) {
    if (isDouble) {
      const others = [...this.toggles.keys()].filter((other) => other !== key);
      this.hidden = new Set(others.every((other) => this.hidden.has(other)) ? [] : others);
    } else if (!this.hidden.delete(key)) {
      this.hidden.add(key);
    }
    this.select();
    this.show(this.window);
  }

  select() {
    this.toggles.forEach((toggle, key) =>
      toggle.setAttribute("aria-pressed", String(!this.hidden.has(key))));
    this.panels.forEach((panel) => panel.select(this.hidden));
  }

  /** Fits each y axis to what the window shows. A heat map keeps its colours. */
  fitRanges() {
    /** @type {Span} */
    const shared = [Infinity, -Infinity];
    const extents = this.panels.map((panel) => {
      const isShared = this.data.shareY && panel.data.mark !== "state";
      /** @type {Span} */
      const extent = isShared ? shared : [Infinity, -Infinity];
      panel.measure(extent, hasLanes(panel.data) ? this.extent : this.window);
      return extent;
    });
    this.panels.forEach((panel, i) => panel.fitRange(extents[i]));
  }

  /** @param {Span} span */
  show(span) {
    this.window = span;
    this.fitRanges();
    this.isRedrawing = true;
    this.panels.forEach((panel) => panel.redraw());
    this.isRedrawing = false;
    this.offerReset(span !== this.extent);
    this.pointAt(NaN);
  }

  /** @param {Span} span What one panel now shows, perhaps after a gesture. */
  follow(span) {
    if (!this.isRedrawing && span.some((end, i) => end !== this.window[i])) {
      this.show([...span]);
    }
  }

  /** @param {boolean} isZoomed */
  offerReset(isZoomed) {
    this.reset.style.visibility = isZoomed ? "visible" : "hidden";
  }

  /** @param {number} x Where every panel's cursor goes; NaN hides them and the tooltip. */
  pointAt(x) {
    this.panels.forEach((panel) => panel.moveCursor(x));
    if (Number.isNaN(x)) {
      hideTooltip();
    }
  }

  start() {
    this.select();
    this.fitRanges();
    const labelWidth = Math.max(...this.panels.map((panel) => panel.labelWidth()));
    this.panels.forEach((panel) => panel.start(labelWidth));
    this.show(this.extent);
    document.addEventListener(THEME_CHANGED, () => this.show(this.window));
  }
}

/**
 * The chart takes its room at once, so that links land where they should.
 * @param {Element} figure
 */
function enlivenChart(figure) {
  const source = figure.querySelector("script");
  const picture = figure.querySelector("img");
  if (source === null || picture === null) {
    return;
  }
  const title = figure.querySelector("h3")?.textContent ?? "";
  const chart = new LiveChart(JSON.parse(source.text), title);
  chart.element.setAttribute("role", "group");
  chart.element.setAttribute("aria-label", picture.alt);
  figure.append(chart.element);
  figure.classList.add("is-live");
  const observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) {
      observer.disconnect();
      chart.start();
    }
  }, { rootMargin: DRAW_AHEAD });
  observer.observe(figure);
}
