/* A live chart in place of a picture: panels that zoom together, under one legend. */
/* global addBlock, fitSpan, hideTooltip, lengthOf, make, makeLinkButton, makeScale, stretchSpan,
   viewChanged, widen, KEYS_HINT, Legend, LivePanel, THEME_CHANGED */
/* exported enlivenChart, clearPointers */

const PANEL_HEIGHT = { alone: 270, several: 130 };
const EXTENT_MARGIN = 0.012;
/** Seconds to either side of a lone moment. */
const LONE_TIME_MARGIN = 1800;
/** Of a window's ends: a narrower one would run out of digits. */
const NARROWEST_WINDOW = 5e-12;
/** Charts are drawn when they come this close to the window. */
const DRAW_AHEAD = "800px";
const POINTER_HINT = "Drag to zoom · Shift-drag to pan · Click to pin · Double-click to reset";

/** @type {LiveChart[]} */
const liveCharts = [];

function clearPointers() {
  hideTooltip();
  for (const panel of liveCharts.flatMap((chart) => chart.panels)) {
    panel.hit = undefined;
    panel.moveCursor(NaN);
  }
}

/**
 * @param {URLSearchParams} view
 * @param {string} from
 * @param {string} to
 * @returns {Span | undefined} Between the values of those keys, if they are in order.
 */
function spanIn(view, from, to) {
  const [low, high] = [from, to].map((key) => parseFloat(view.get(key) ?? ""));
  return low < high && Number.isFinite(high - low) ? [low, high] : undefined;
}

class LiveChart {
  /**
   * @param {HTMLScriptElement[]} sources Its data, and perhaps its details.
   * @param {string} title
   */
  constructor([source, detailSource], title) {
    /** @type {ChartData} */
    const data = this.data = JSON.parse(source.text);
    this.title = title;
    this.detailSource = detailSource;
    /** @type {DetailData[] | undefined} */
    this.details = undefined;
    /** What a finding's link points out: `series`, `panel`, and a time from `start` to `end`. */
    this.pointed = new URLSearchParams();
    this.isStarted = false;
    const usual = data.panels.length > 1 ? PANEL_HEIGHT.several : PANEL_HEIGHT.alone;
    /** @type {LivePanel[]} */
    this.panels = data.panels.map((panel) => new LivePanel(this, panel, data.height || usual));
    this.layers = this.panels.flatMap((panel) => panel.layers);
    this.legend = new Legend(this.layers, () => this.draw());
    this.extent = this.measureExtent();
    this.window = this.extent;
    const grid = make("div", "panels", ...this.panels.map((panel) => panel.element));
    grid.style.setProperty("--columns", String(data.columns));
    this.footnote = make("span", "");
    this.element = make("div", "live", this.legend.element, grid, make("div", "chart-foot",
      this.footnote, make("span", "hint", POINTER_HINT), make("span", "hint keys", KEYS_HINT)));
  }

  /** @returns {Span} */
  measureExtent() {
    const { x: axis, offsets } = this.data;
    if (axis.categories.length > 0) {
      return [-0.5, axis.categories.length - 0.5];
    }
    /** @type {Span} */
    const extent = [Infinity, -Infinity];
    for (const series of this.layers.flatMap((layer) => layer.all)) {
      for (const point of series.points.filter(({ x }) => !axis.log || x > 0)) {
        widen(extent, point.x);
        widen(extent, point.end);
      }
    }
    const lone = offsets.length > 0 && extent[0] === extent[1] ? LONE_TIME_MARGIN : 0;
    return fitSpan(axis, [extent[0] - lone, extent[1] + lone], EXTENT_MARGIN);
  }

  /**
   * @param {number | undefined} index
   * @returns {DetailData | undefined}
   */
  detail(index) {
    if (index === undefined) {
      return undefined;
    }
    this.details ??= JSON.parse(this.detailSource.text);
    return this.details?.[index];
  }

  /**
   * @param {string} name
   * @returns {boolean}
   */
  isEmphasized(name) {
    const { pointed } = this.legend;
    return (pointed.length > 0 ? pointed : this.pointed.getAll("series")).includes(name);
  }

  /** @returns {number[]} Those that a link names, or else those that any finding does. */
  markedCategories() {
    const { categories, highlights } = this.data.x;
    const named = this.pointed.getAll("series").map((name) => categories.indexOf(name))
      .filter((index) => index >= 0);
    return named.length > 0 ? named : highlights;
  }

  /**
   * @param {string} name A panel's or a series'.
   * @returns {string} Any statistic in it is marked as one of all rows, if some are out of view.
   */
  qualify(name) {
    const isWhole = this.window === this.extent && this.legend.hidden.size === 0;
    const title = this.panels.flatMap((panel) => panel.data.summedTitles)
      .find(([text]) => ` · ${name} · `.includes(` · ${text} · `));
    return isWhole || title === undefined ? name : name.replace(title[0], () => title[1]);
  }

  /** @returns {Span[]} What to tint along x. A time that covers all would say nothing. */
  shades() {
    const during = spanIn(this.pointed, "start", "end");
    const isPart = during !== undefined && lengthOf(during) < 0.9 * lengthOf(this.extent);
    return isPart ? [during] : this.markedCategories().map((index) => [index - 0.5, index + 0.5]);
  }

  /** Fits each y axis to what the window shows. */
  fitRanges() {
    /** @type {() => Span[]} */
    const empty = () => [[Infinity, -Infinity], [Infinity, -Infinity]];
    const shared = empty();
    const extents = this.panels.map((panel) => {
      const own = this.data.shareY && panel.first.mark !== "state" ? shared : empty();
      panel.layers.forEach((layer) =>
        layer.measure(own[Number(layer.data.second)], panel.surface.clientWidth));
      panel.data.thresholds.filter(({ at }) => at > 0 || !panel.first.y.log)
        .forEach(({ at }) => widen(own[0], at));
      return own;
    });
    this.panels.forEach((panel, i) => {
      const margin = panel.first.mark === "heatmap" ? 0 : undefined;
      panel.ranges = [panel.zoom ?? fitSpan(panel.first.y, extents[i][0], margin),
        fitSpan((panel.second ?? panel.first).y, extents[i][1])];
    });
  }

  /** Takes its room, even before it is started, so that links land where they should. */
  draw() {
    this.layers.forEach((layer) => layer.choose(({ name }) => !this.legend.hidden.has(name)));
    this.legend.reword((name) => this.qualify(name));
    this.panels.forEach((panel) => panel.layOut());
    if (this.panels.some((panel) => panel.hit)) {
      clearPointers();
    }
    if (this.isStarted && this.element.clientWidth > 0) {
      this.fitRanges();
      const wanted = this.panels.map((panel) => panel.gutters());
      const [left, right] = [0, 1].map((side) => Math.max(...wanted.map((pair) => pair[side])));
      this.panels.forEach((panel) => panel.draw([left, right]));
    }
    const hasBins = this.layers.some(({ data, chosen }) => !data.stacked &&
      ["line", "area"].includes(data.mark) && chosen.some((series) => series.folded));
    this.footnote.textContent = [
      this.data.offsets.length > 0 ? `Times in ${this.data.zone}` : this.data.x.label,
      hasBins && "Where rows are too many to draw, a line is their mean and the shade their range",
    ].filter(Boolean).join(" · ");
    viewChanged();
  }

  /** @param {Span} span Is moved or cut to lie within the extent. */
  zoomTo(span) {
    const { log, categories } = this.data.x;
    const narrowest = categories.length > 0 ? 1 : Math.abs(span[1]) * NARROWEST_WINDOW;
    const [from, to] = span.map(makeScale(this.extent, log, [0, 1]).place);
    const start = Math.max(0, Math.min(from, 1 - (to - from)));
    if (to - from >= 1 - 1e-9) {
      this.window = this.extent;
    } else if (lengthOf(span) >= narrowest && to > from) {
      this.window = start === from
        ? span
        : stretchSpan(this.extent, log, [start, start + to - from]);
    }
    this.draw();
  }

  resetZoom() {
    this.panels.forEach((panel) => (panel.zoom = undefined));
    clearPointers();
    this.zoomTo(this.extent);
  }

  /** @returns {boolean} Whether there are series to choose among. */
  hasChoice() {
    return this.legend.names.size > 1;
  }

  /** @param {Series} series */
  showAlone({ name }) {
    this.legend.toggleAlone([name]);
    this.draw();
  }

  /** @returns {URLSearchParams} */
  readView() {
    const view = new URLSearchParams(this.pointed);
    if (this.window !== this.extent) {
      view.set("from", String(this.window[0]));
      view.set("to", String(this.window[1]));
    }
    this.panels.forEach(({ zoom }, i) =>
      zoom?.forEach((end, side) => view.set(`${["low", "high"][side]}${i}`, String(end))));
    const [hidden, shown] = [[...this.legend.hidden], this.legend.shown()];
    const isFewShown = shown.length > 0 && shown.length <= hidden.length;
    (isFewShown ? shown : hidden)
      .forEach((name) => view.append(isFewShown ? "only" : "hide", name));
    return view;
  }

  /**
   * @param {URLSearchParams} view
   * @returns {Element | undefined}
   */
  showView(view) {
    this.pointed = new URLSearchParams([...view]
      .filter(([key]) => ["series", "panel", "start", "end"].includes(key)));
    const only = view.getAll("only").filter((name) => this.legend.names.has(name));
    if (only.length > 0) {
      this.legend.showOnly(only);
    } else {
      this.legend.hide(view.getAll("hide"));
    }
    this.panels.forEach((panel, i) => {
      panel.zoom = panel.canZoomDown() ? spanIn(view, `low${i}`, `high${i}`) : undefined;
      panel.element.classList.toggle("pointed", view.get("panel") === String(i));
    });
    // A short episode among bins would be too small to see.
    const during = spanIn(view, "start", "end");
    const isFolded = this.layers.some((layer) => layer.all.some((series) => series.folded));
    const around = during && isFolded && lengthOf(during) < lengthOf(this.extent) / 10
      ? stretchSpan(during, false, [-1, 2])
      : this.extent;
    this.window = this.extent;
    this.zoomTo(spanIn(view, "from", "to") ?? around);
    return this.element.querySelector(".pointed") ?? undefined;
  }
}

/** @param {HTMLElement} figure */
function enlivenChart(figure) {
  const sources = [...figure.querySelectorAll("script")];
  const caption = /** @type {HTMLElement} */ (figure.querySelector("figcaption"));
  caption.replaceChildren(make("div", "", ...caption.childNodes),
    make("div", "tools", makeLinkButton(figure)));
  const chart = new LiveChart(sources, figure.querySelector("h3")?.textContent ?? "");
  liveCharts.push(chart);
  Object.assign(chart.element, { role: "group", ariaLabel: figure.querySelector("img")?.alt });
  figure.append(chart.element);
  figure.classList.add("is-live");
  addBlock(figure, chart);
  chart.draw();
  const nearby = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) {
      start();
    }
  }, { rootMargin: DRAW_AHEAD });
  const start = () => {
    nearby.disconnect();
    if (!chart.isStarted) {
      chart.isStarted = true;
      chart.draw();
    }
  };
  nearby.observe(figure);
  figure.addEventListener("focusin", start);
  document.addEventListener(THEME_CHANGED, () => chart.draw());
  let width = figure.clientWidth;
  addEventListener("resize", () => {
    // A phone's address bar comes and goes, which changes only the height.
    if (width !== figure.clientWidth) {
      width = figure.clientWidth;
      chart.draw();
    }
  });
}
