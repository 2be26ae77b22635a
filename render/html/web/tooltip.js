/* The values at one place of a chart, in words. There is one tooltip, which may be pinned. */
/* global copyText, exactTime, hasLanes, make, makeButton, makeSwatch, middleOf, preciseFigure,
   seriesColorName */
/* exported copyTooltip, hideTooltip, isTooltipPinned, showTooltip, tooltipText */

const MOST_TOOLTIP_ROWS = 12;
const MOST_LISTED_OUTLIERS = 6;
const TOOLTIP_OFFSET = 14;
const BOX_MARKS = ["Lower whisker", "Lower quartile", "Median", "Upper quartile", "Upper whisker"];

/** @type {HTMLElement | undefined} */
let tooltip;

/**
 * @param {ChartData} chart
 * @param {Hit} hit
 * @returns {string}
 */
function describeX({ x: axis, offsets, zone }, { series, point }) {
  if (axis.categories.length > 0) {
    return axis.categories[Math.round(middleOf(point))];
  }
  const isSpan = point.end > point.x && series.width > 0 && (point.isBin || !series.folded);
  const ends = isSpan ? [point.x, point.end] : [point.x];
  if (offsets.length === 0) {
    return `${axis.label} ${ends.map((x) => preciseFigure(axis, x)).join(" to ")}`.trim();
  }
  const [from, to] = ends.map((time) => exactTime(offsets, time));
  const day = from.slice(0, from.indexOf(" ") + 1);
  return `${from}${to === undefined ? "" : ` to ${to.replace(day, "")}`} ${zone}`;
}

/**
 * @param {Hit} hit
 * @returns {[string, string]} The value, and what else there is to say of it.
 */
function describeY({ plot: { layer }, series, point }) {
  const { y, low, high, isBin } = point;
  if (layer.mark === "state") {
    const percent = Number((y * 100).toPrecision(3));
    const share = `on ${percent === y * 100 ? "" : "≈"}${percent}% of the time`;
    return [layer.states[Math.round(y)] ?? { 0: "off", 1: "on" }[y] ?? share, ""];
  }
  const isRounded = isBin && (low === high ? series.rounded.ends : series.rounded.y);
  const value = preciseFigure(layer.y, y, { isRounded, withHandier: true });
  if (point.box !== undefined) {
    return [value, "median"];
  }
  if (!(low < high)) {
    return [value, isBin && layer.mark === "heatmap" ? "mean" : ""];
  }
  const range = [low, high].map((end) =>
    preciseFigure(layer.y, end, { isRounded: series.rounded.ends })).join(" to ");
  return [value, isBin ? `mean; from ${range}` : range];
}

/**
 * @param {string} className
 * @param {(Node | string)[]} name
 * @param {string} value
 * @param {string} detail
 * @returns {HTMLElement}
 */
function makeRow(className, name, value, detail) {
  return make("tr", className, make("td", "", ...name), make("td", "value", value),
    make("td", "detail", detail));
}

/**
 * @param {AxisData} axis
 * @param {BoxOf<number[]>} box
 * @returns {HTMLElement[]}
 */
function describeBox(axis, { marks, outliers }) {
  const figures = outliers.map((value) => preciseFigure(axis, value));
  const listed = figures.length > MOST_LISTED_OUTLIERS
    ? `from ${figures[0]} to ${figures[figures.length - 1]}`
    : figures.join(", ");
  const rows = marks.map((value, i) => makeRow("", [BOX_MARKS[i]], preciseFigure(axis, value), ""));
  return [make("table", "box", ...rows.reverse()),
    ...(listed ? [make("div", "detail", `Outliers: ${listed}`)] : [])];
}

/**
 * @param {Hit[]} hits
 * @returns {HTMLElement[]} A row for the height of their stack, if they are in one.
 */
function describeStack(hits) {
  const parts = hits.filter(({ plot, series }) =>
    plot.layer.stacked && !series.guide && !series.dots)
    .filter(({ plot, point }, _, [first]) => plot === first.plot && point.x === first.point.x);
  if (parts.length < 2) {
    return [];
  }
  const [{ plot }] = parts;
  const total = parts.reduce((sum, { point }) => sum + point.y, 0);
  const isRounded = parts.some(({ series, point }) => point.isBin && series.rounded.y);
  return [makeRow("total", ["Total"],
    preciseFigure(plot.layer.y, total, { isRounded, withHandier: true }),
    plot.series.length < plot.layer.series.length ? "of those shown" : "")];
}

/**
 * @param {ChartData} chart
 * @param {Hit[]} hits
 * @returns {HTMLElement[]}
 */
function describeHits(chart, hits) {
  const [nearest] = hits;
  const place = describeX(chart, nearest);
  /** @param {Hit} hit */
  const order = ({ plot, series }) => Number(plot.layer.second) * 1e6 + plot.series.indexOf(series);
  const listed = hits.slice(0, MOST_TOOLTIP_ROWS).sort((a, b) => order(a) - order(b));
  const rows = listed.map((hit) => {
    const { name, guide, guideLabel } = hit.series;
    const [value, detail] = describeY(hit);
    const own = describeX(chart, hit);
    const isElsewhere = own !== place && !guide && hit.plot.layer.mark !== "ecdf" &&
      hit.point.x !== nearest.point.x;
    const where = chart.offsets.length > 0 ? own.split(" ")[1] : own;
    return makeRow(hit === nearest ? "nearest" : "",
      [hasLanes(hit.plot.layer) ? "" : makeSwatch(seriesColorName(hit.series)),
        guide ? [name, guideLabel].filter(Boolean).join(": ") : name || hit.plot.layer.y.label],
      value, detail || (isElsewhere ? `at ${where}` : ""));
  });
  const { box, hover = "" } = nearest.point;
  const more = hits.length > listed.length ? [`and ${hits.length - listed.length} more`] : [];
  return [
    make("div", "place", place),
    make("table", "", ...rows, ...describeStack(hits)),
    ...(box === undefined ? [] : describeBox(nearest.plot.layer.y, box)),
    ...[...more, ...hover.split("\n")].filter(Boolean).map((line) => make("div", "detail", line)),
  ];
}

/** @returns {string} A line for each of its lines, with tabs between the cells. */
function tooltipText() {
  return [...tooltip?.querySelectorAll(".place, tr, div.detail") ?? []].map((line) =>
    (line instanceof HTMLTableRowElement ? [...line.cells] : [line])
      .map((cell) => cell.textContent).join("\t").trimEnd()).join("\n");
}

/** @param {EventTarget | null} button */
function copyTooltip(button) {
  copyText(tooltipText(), button);
}

/** @returns {boolean} */
function isTooltipPinned() {
  return tooltip?.classList.contains("pinned") ?? false;
}

function hideTooltip() {
  tooltip?.remove();
  tooltip = undefined;
}

/**
 * Beside the spot, on whichever side has room. In a narrow window it goes below the frame.
 * @param {HTMLElement} element
 * @param {HTMLElement} frame
 * @param {Span} spot
 */
function placeTooltip(element, frame, [x, y]) {
  const corner = frame.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth: width, offsetHeight: height } = element;
  const sides = [x + TOOLTIP_OFFSET, x - TOOLTIP_OFFSET - width];
  const left = sides.find((at) => corner.left + at >= 0 && corner.left + at + width <= clientWidth);
  const lowest = clientHeight - corner.top - height - TOOLTIP_OFFSET;
  const top = Math.min(left === undefined ? corner.height : y + TOOLTIP_OFFSET, lowest);
  element.style.left = `${left ?? (clientWidth - width) / 2 - corner.left}px`;
  element.style.top = `${Math.max(top, -corner.top)}px`;
}

/**
 * @param {ChartData} chart
 * @param {Hit[]} hits
 * @param {{frame: HTMLElement, spot: Span}} where
 * @param {{actions: HTMLElement[], close: () => void}} [pin] If given, it stays until it is closed.
 */
function showTooltip(chart, hits, { frame, spot }, pin) {
  hideTooltip();
  tooltip = make("div", pin ? "tooltip pinned" : "tooltip", ...describeHits(chart, hits));
  if (pin) {
    tooltip.append(make("div", "tools",
      makeButton("control copy", (event) => copyTooltip(event.currentTarget), "Copy"),
      ...pin.actions, makeButton("control close", pin.close, "Close")));
  }
  frame.append(tooltip);
  placeTooltip(tooltip, frame, spot);
}
