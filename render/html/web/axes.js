/* The ticks of a panel's axes, and their labels, which are text over the canvas. */
/* global lengthOf, logTicks, make, numberTicks, timeTicks */
/* exported labelsAcross, labelsBeside, laneTicks, textWidth, valueTicks, xTicks */

const TICK_SPACING = { across: 95, beside: 30, name: 13 };
const FEWEST_TICKS = 3;
const LABEL_GAP = 6;
const CHARACTER_WIDTH = 6.9;

/**
 * @param {string[]} texts
 * @returns {number} About what the longest needs, in pixels.
 */
function textWidth(texts) {
  const longest = texts.reduce((most, text) => Math.max(most, text.length), 0);
  return Math.ceil(longest * CHARACTER_WIDTH) + LABEL_GAP;
}

/**
 * As many names as have room, and always the marked ones.
 * @param {Tick[]} ticks
 * @param {number} pixels
 * @returns {Tick[]}
 */
function thinNames(ticks, pixels) {
  const every = Math.ceil((ticks.length * TICK_SPACING.name) / pixels);
  /** @param {number} i */
  const isByMarked = (i) =>
    ticks.slice(Math.max(i - every + 1, 0), i + every).some((near) => near.isMarked);
  return ticks.filter((tick, i) => tick.isMarked || (i % every === 0 && !isByMarked(i)));
}

/**
 * @param {AxisData} axis
 * @param {Scale} scale
 * @param {boolean} isAcross
 * @returns {Tick[]}
 */
function valueTicks(axis, { span, pixels }, isAcross) {
  const ticksOf = axis.log ? logTicks : numberTicks;
  const room = lengthOf(pixels);
  const most = Math.max(3, Math.floor(room / TICK_SPACING[isAcross ? "across" : "beside"]));
  const ticks = ticksOf(axis, span, most);
  const closer = [1.5, 2, 2.5].map((times) => ticksOf(axis, span, times * most))
    .find((more) => more.length >= FEWEST_TICKS) ?? ticks;
  const each = isAcross ? textWidth(closer.map((tick) => tick.label)) : TICK_SPACING.name;
  return ticks.length < FEWEST_TICKS && closer.length * each <= room ? closer : ticks;
}

/**
 * @param {ChartData} chart
 * @param {Plot} plot
 * @param {number[]} marked Categories.
 * @returns {Tick[]}
 */
function xTicks({ x: axis, offsets }, { x, horizontal, layer, series }, marked) {
  if (axis.categories.length > 0) {
    const ticks = axis.categories.map((label, v) => ({ v, label, isMarked: marked.includes(v) }));
    return thinNames(ticks.filter(({ v }) => v > x.span[0] && v < x.span[1]), lengthOf(x.pixels));
  }
  const most = Math.max(4, Math.floor(lengthOf(x.pixels) / TICK_SPACING.across));
  if (offsets.length === 0) {
    return valueTicks(axis, x, !horizontal);
  }
  return timeTicks(offsets, x.span, most, layer.mark === "bar" ? series[0]?.width ?? 0 : 0);
}

/**
 * @param {Plot} plot
 * @returns {Tick[]} With lanes counted from the top, so that the middle of the first is at 0.5.
 */
function laneTicks({ series, emphasis, y }) {
  return thinNames(series.map(({ name, highlighted }, i) =>
    ({ v: i + 0.5, label: name, isMarked: highlighted || emphasis.has(name) })),
  lengthOf(y.pixels));
}

/**
 * @param {Tick} tick
 * @param {string} className
 * @param {Record<string, number>} pixels Properties of its style.
 * @returns {HTMLElement}
 */
function makeLabel(tick, className, pixels) {
  const label = make("span", `tick ${className}${tick.isMarked ? " highlighted" : ""}`, tick.label);
  Object.entries(pixels).forEach(([name, size]) => label.style.setProperty(name, `${size}px`));
  return label;
}

/**
 * @param {Tick[]} ticks
 * @param {Scale} scale
 * @param {"left" | "right"} side
 * @param {number} gutter The room on that side.
 * @returns {HTMLElement[]}
 */
function labelsBeside(ticks, scale, side, gutter) {
  return ticks.map((tick) =>
    makeLabel(tick, side, { top: scale.place(tick.v), width: gutter - LABEL_GAP }));
}

/**
 * Upright labels move in from the panel's edges. One that would touch the one before is left out.
 * @param {Tick[]} ticks
 * @param {Scale} scale
 * @param {{top: number, width: number, isTurned: boolean}} room
 * @returns {HTMLElement[]}
 */
function labelsAcross(ticks, scale, { top, width, isTurned }) {
  let free = -Infinity;
  return ticks.flatMap((tick) => {
    const x = scale.place(tick.v);
    const half = (textWidth([tick.label]) - LABEL_GAP) / 2;
    const left = isTurned ? x : Math.max(half, Math.min(x, width - half));
    if (!isTurned && left - half < free) {
      return [];
    }
    free = left + half;
    return makeLabel(tick, isTurned ? "across turned" : "across", { top, left });
  });
}
