/* exported logTicks, numberTicks, preciseFigure, shortFigure */

const PLAIN_RANGE = [1e-6, 1e15];
/** Enough to be exact, and few enough to hide the noise of scaling a ratio. */
const EXACT_DIGITS = 15;
const PRECISE_DIGITS = 7;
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
 * @param {number} value
 * @param {number} least
 * @returns {number} Significant digits: never so few that a whole number is rounded.
 */
function digitsFor(value, least) {
  const whole = Math.floor(Math.log10(Math.abs(value))) + 1;
  return whole > least && whole <= EXACT_DIGITS ? whole : least;
}

/**
 * About three digits, in the handiest unit.
 * @param {AxisData} axis
 * @param {number} value
 * @returns {string}
 */
function shortFigure(axis, value) {
  const { size, name } = value === 0 && axis.unit !== "ratio"
    ? { size: 1, name: axis.unit }
    : scaleFor(axis, Math.abs(value));
  return formatFigure(value / size, digitsFor(value / size, FIGURE_DIGITS), name);
}

/**
 * The value in its own unit, after "≈" unless that is exact.
 * @param {AxisData} axis
 * @param {number} value
 * @param {{isRounded?: boolean, withHandier?: boolean}} [options] Whether the value was rounded
 *   before; whether to repeat it in a handier unit, if there is one.
 * @returns {string}
 */
function preciseFigure(axis, value, { isRounded = false, withHandier = false } = {}) {
  const scale = scaleFor(axis, Math.abs(value));
  const isRatio = axis.unit === "ratio";
  const shown = isRatio ? value / scale.size : value;
  const digits = digitsFor(shown, PRECISE_DIGITS);
  const isCut = Number(shown.toPrecision(digits)) !== Number(shown.toPrecision(EXACT_DIGITS));
  const figure = formatFigure(shown, digits, isRatio ? scale.name : axis.unit);
  const hasHandier = withHandier && !isRatio && value !== 0 && scale.size !== 1;
  return (isRounded || isCut ? "≈" : "") + figure +
    (hasHandier ? ` (${shortFigure(axis, value)})` : "");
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
 * Powers of ten, each in its handiest unit; and if they are few, twice and five times each.
 * @param {AxisData} axis
 * @param {Span} span
 * @param {number} most
 * @returns {Tick[]}
 */
function logTicks(axis, [low, high], most) {
  const decades = Math.log10(high / low);
  if (decades < 1) {
    return numberTicks(axis, [low, high], most - 1).filter((tick) => tick.v > 0);
  }
  const factors = decades * 3 <= most + 1 ? [1, 2, 5] : [1];
  const ticks = [];
  const stride = Math.ceil(decades / most);
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power += stride) {
    const scale = scaleFor(axis, 10 ** power);
    const unit = 10 ** Math.round(Math.log10(10 ** power / scale.size));
    ticks.push(...factors.map((factor) => ({ v: factor * unit * scale.size,
      label: formatFigure(factor * unit, TICK_DIGITS, scale.name) })));
  }
  return ticks.filter((tick) => tick.v >= low && tick.v <= high);
}
