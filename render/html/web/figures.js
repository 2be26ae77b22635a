/* exported exactFigure, numberTicks, logTicks */

const PLAIN_RANGE = [1e-6, 1e15];
/** Enough to be exact, and few enough to hide the noise of scaling a ratio. */
const EXACT_DIGITS = 15;
const FIGURE_DIGITS = 3;
const TICK_DIGITS = 12;

/**
 * @param {number} value
 * @param {number} digits Significant ones, at most.
 * @param {string} unit
 * @returns {string}
 */
function formatFigure(value, digits, unit) {
  const magnitude = Math.abs(value);
  const plain = magnitude === 0 || (magnitude >= PLAIN_RANGE[0] && magnitude < PLAIN_RANGE[1]);
  const number = plain
    ? (value || 0).toLocaleString("en-US", { maximumSignificantDigits: digits })
    : Number(value.toPrecision(digits)).toExponential();
  const money = /^([A-Z]*\p{Sc})(\/.*)?$/u.exec(unit);
  if (money) {
    return (value < 0 ? "−" : "") + money[1] + number.replace(/^-/, "") + (money[2] ?? "");
  }
  const attached = ["", "%", "×", "x", "°"].includes(unit) || unit.startsWith("/");
  return number.replace(/-/g, "−") + (attached ? "" : " ") + unit;
}

/**
 * @param {AxisData} axis
 * @param {number} magnitude
 * @returns {UnitScale}
 */
function scaleFor(axis, magnitude) {
  return axis.scales.filter((scale) => scale.from <= magnitude).pop() ?? axis.scales[0];
}

/**
 * The value in its own unit, and in a handier one if there is one.
 * @param {AxisData} axis
 * @param {number} value
 * @param {boolean} [bare] Without the handier one.
 * @returns {string}
 */
function exactFigure(axis, value, bare = false) {
  const scale = scaleFor(axis, Math.abs(value));
  if (axis.unit === "ratio") {
    return formatFigure(value / scale.size, EXACT_DIGITS, scale.name);
  }
  const exact = formatFigure(value, EXACT_DIGITS, axis.unit);
  return bare || value === 0 || scale.size === 1
    ? exact
    : `${exact} (${formatFigure(value / scale.size, FIGURE_DIGITS, scale.name)})`;
}

/**
 * 1, 2 or 5 times a power of ten, and no less than `least`.
 * @param {number} least
 * @returns {number}
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * @param {AxisData} axis
 * @param {Span} span
 * @param {number} most
 * @returns {Tick[]}
 */
function numberTicks(axis, [low, high], most) {
  const scale = scaleFor(axis, Math.max(Math.abs(low), Math.abs(high)));
  let step = roundStep((high - low) / scale.size / most);
  if (axis.whole && scale.size === 1) {
    step = Math.max(1, step);
  }
  const first = Math.ceil(low / scale.size / step);
  const ticks = [];
  for (let i = 0; i <= most && (first + i) * step * scale.size <= high; i++) {
    const shown = (first + i) * step;
    ticks.push({ v: shown * scale.size, label: formatFigure(shown, TICK_DIGITS, scale.name) });
  }
  return ticks;
}

/**
 * Powers of ten, each in its handiest unit.
 * @param {AxisData} axis
 * @param {Span} span
 * @param {number} most
 * @returns {Tick[]}
 */
function logTicks(axis, [low, high], most) {
  const first = Math.ceil(Math.log10(low));
  const last = Math.floor(Math.log10(high));
  if (last - first < 1) {
    return numberTicks(axis, [low, high], most - 1).filter((tick) => tick.v > 0);
  }
  const ticks = [];
  for (let power = first; power <= last; power += Math.ceil((last - first) / most)) {
    const scale = scaleFor(axis, 10 ** power);
    const shown = 10 ** Math.round(Math.log10(10 ** power / scale.size));
    ticks.push({ v: shown * scale.size, label: formatFigure(shown, TICK_DIGITS, scale.name) });
  }
  return ticks.filter((tick) => tick.v >= low && tick.v <= high);
}
