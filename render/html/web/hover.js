/* What is under the pointer, and the tooltip that says so. */
/* global exactFigure, exactTime, firstAtOrAfter, hasLanes, laneOf, make, middleOf,
   seriesColorName */
/* exported findHits, showTooltip, hideTooltip, makeSwatch */

const MOST_TOOLTIP_ROWS = 12;
const TOOLTIP_OFFSET = 14;
/** In pixels: how far to either side the nearest point is looked for. */
const REACH = 6;

/**
 * The points near `x` that have a value, and at least the one on each side.
 * @param {Series} series
 * @param {number} x
 * @param {number} reach
 * @returns {Hit[]}
 */
function hitsAround(series, x, reach) {
  const start = x - series.width / 2;
  const first = Math.max(0, firstAtOrAfter(series.x, start - reach) - 1);
  const end = Math.min(series.x.length, firstAtOrAfter(series.x, start + reach) + 1);
  return Array.from({ length: Math.max(0, end - first) }, (_, i) => ({ series, index: first + i }))
    .filter((hit) => !Number.isNaN(series.y[hit.index]));
}

/**
 * @param {Hit[]} hits
 * @param {(hit: Hit) => number} distance
 * @returns {Hit[]} Nearest first.
 */
function byDistance(hits, distance) {
  return hits.sort((a, b) => distance(a) - distance(b));
}

/**
 * The point nearest to the pointer, then those of other series at the same place on the x axis.
 * @param {Plot} plot
 * @param {Span} pointer On the canvas.
 * @returns {Hit[]}
 */
function findHits(plot, [pointerX, pointerY]) {
  const pixel = (plot.window[1] - plot.window[0]) / plot.area.w;
  const x = plot.window[0] + (pointerX - plot.area.x) * pixel;
  /** @param {Hit} hit */
  const xOf = (hit) => middleOf(hit.series, hit.index);
  if (hasLanes(plot.data)) {
    const lane = plot.series.filter((series) => laneOf(plot, series)[0] <= pointerY).slice(-1);
    const cells = lane.flatMap((series) => hitsAround(series, x, 0))
      .filter((hit) => Math.abs(xOf(hit) - x) <= hit.series.width / 2 + pixel);
    return byDistance(cells, (hit) => Math.abs(xOf(hit) - x)).slice(0, 1);
  }
  /** @param {Hit} hit */
  const distance = (hit) => {
    const y = plot.toY(hit.series.base[hit.index] + hit.series.y[hit.index]);
    const across = Math.max(0, Math.abs(xOf(hit) - x) / pixel - REACH);
    return across * plot.area.h + Math.hypot((xOf(hit) - x) / pixel, y - pointerY);
  };
  const shown = plot.series.flatMap((series) => hitsAround(series, x, REACH * pixel))
    .filter((hit) => !hit.series.guide && xOf(hit) >= plot.window[0] && xOf(hit) <= plot.window[1]);
  const [nearest] = byDistance(shown, distance);
  if (nearest === undefined) {
    return [];
  }
  /** @param {Hit} hit */
  const offset = (hit) => Math.abs(xOf(hit) - xOf(nearest));
  const others = plot.series.filter((series) => series !== nearest.series)
    .flatMap((series) => byDistance(hitsAround(series, xOf(nearest), 0), offset).slice(0, 1))
    .filter((hit) => offset(hit) <= Math.max(pixel, hit.series.width / 2));
  return [nearest, ...byDistance(others, distance)];
}

/**
 * @param {string} colorName
 * @returns {HTMLElement}
 */
function makeSwatch(colorName) {
  const swatch = make("span", "swatch");
  swatch.style.background = `var(--${colorName})`;
  return swatch;
}

/**
 * @param {ChartData} chart
 * @param {Hit} hit
 * @returns {string}
 */
function describeX(chart, { series, index }) {
  const start = series.x[index];
  const ends = series.width > 0 ? [start, start + series.width] : [start];
  if (chart.offsets.length === 0) {
    return `${chart.x.label} ${ends.map((x) => exactFigure(chart.x, x, true)).join(" to ")}`.trim();
  }
  const [from, to] = ends.map((time) => exactTime(chart.offsets, time));
  const day = from.slice(0, from.indexOf(" ") + 1);
  return `${from}${to === undefined ? "" : ` to ${to.replace(day, "")}`} ${chart.zone}`;
}

/**
 * @param {PanelData} panel
 * @param {Hit} hit
 * @returns {[string, string]} The value, and its range.
 */
function describeY(panel, { series, index }) {
  const value = series.y[index];
  if (panel.mark === "state") {
    const share = `on ${Number((value * 100).toPrecision(3))}% of the time`;
    return [panel.states[Math.round(value)] ?? { 0: "off", 1: "on" }[value] ?? share, ""];
  }
  const [low, high] = [series.low[index], series.high[index]];
  if (!(low < high)) {
    return [exactFigure(panel.y, value), ""];
  }
  const range = `${exactFigure(panel.y, low, true)} to ${exactFigure(panel.y, high, true)}`;
  return [exactFigure(panel.y, value), series.folded ? `mean; from ${range}` : range];
}

/**
 * @param {ChartData} chart
 * @param {Plot} plot
 * @param {Hit[]} hits
 * @returns {HTMLElement[]}
 */
function describeHits(chart, plot, hits) {
  const [nearest] = hits;
  const place = describeX(chart, nearest);
  const listed = hits.slice(0, MOST_TOOLTIP_ROWS)
    .sort((a, b) => plot.series.indexOf(a.series) - plot.series.indexOf(b.series));
  const rows = listed.map((hit) => {
    const [value, range] = describeY(plot.data, hit);
    const own = describeX(chart, hit);
    const swatch = hasLanes(plot.data) ? "" : makeSwatch(seriesColorName(hit.series));
    return make("tr", hit === nearest ? "nearest" : "",
      make("td", "", swatch, hit.series.name),
      make("td", "value", value),
      make("td", "detail", range || (own === place ? "" : `at ${own.replace(/^\S+ /, "")}`)));
  });
  const more = hits.length > listed.length ? [`and ${hits.length - listed.length} more`] : [];
  const lines = [...more, ...nearest.series.hover[nearest.index].split("\n")].filter(Boolean);
  return [
    make("div", "place", place),
    make("table", "", ...rows),
    ...lines.map((line) => make("div", "detail", line)),
  ];
}

function hideTooltip() {
  document.querySelector(".tooltip")?.remove();
}

/**
 * Beside the pointer, on whichever side has room.
 * @param {ChartData} chart
 * @param {Plot} plot
 * @param {Hit[]} hits
 * @param {MouseEvent} pointer
 */
function showTooltip(chart, plot, hits, pointer) {
  hideTooltip();
  const tooltip = make("div", "tooltip", ...describeHits(chart, plot, hits));
  document.body.append(tooltip);
  /** @type {(at: number, size: number, room: number) => string} */
  const place = (at, size, room) => {
    const fitsAfter = at + TOOLTIP_OFFSET + size <= room;
    return `${Math.max(0, fitsAfter ? at + TOOLTIP_OFFSET : at - TOOLTIP_OFFSET - size)}px`;
  };
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth, offsetHeight } = tooltip;
  tooltip.style.left = place(pointer.clientX, offsetWidth, clientWidth);
  tooltip.style.top = place(pointer.clientY, offsetHeight, clientHeight);
}
