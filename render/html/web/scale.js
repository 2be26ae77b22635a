/* From values to pixels and back. */
/* exported fitSpan, lengthOf, makeScale, stretchSpan, widen */

const RANGE_MARGIN = 0.05;
/** In pixels. A canvas draws what lies much further off in the wrong direction. */
const FARTHEST = 1e6;

/**
 * @param {Span} span
 * @returns {number}
 */
function lengthOf([from, to]) {
  return Math.abs(to - from);
}

/**
 * @param {Span} span Is changed to take in `value`, unless that is NaN.
 * @param {number} value
 */
function widen(span, value) {
  span[0] = value < span[0] ? value : span[0];
  span[1] = value > span[1] ? value : span[1];
}

/**
 * On a log scale, zero and less lie far below the start.
 * @param {Span} span
 * @param {boolean} isLog
 * @param {Span} pixels
 * @returns {Scale}
 */
function makeScale(span, isLog, pixels) {
  /** @type {(value: number) => number} */
  const into = isLog ? (value) => Math.log(Math.max(value, 0)) : (value) => value;
  const start = into(span[0]);
  const slope = (pixels[1] - pixels[0]) / (into(span[1]) - start);
  return {
    span,
    pixels,
    place: (value) =>
      pixels[0] + Math.max(-FARTHEST, Math.min((into(value) - start) * slope, FARTHEST)),
    value: (pixel) => (isLog ? Math.exp : Number)(start + (pixel - pixels[0]) / slope),
  };
}

/**
 * @param {Span} span
 * @param {boolean} isLog
 * @param {Span} shares Where the new ends lie, with the old ones at 0 and 1.
 * @returns {Span}
 */
function stretchSpan(span, isLog, [from, to]) {
  const scale = makeScale(span, isLog, [0, 1]);
  return [scale.value(from), scale.value(to)];
}

/**
 * What an axis shows of values that lie in `extent`, which may be empty.
 * @param {AxisData} axis
 * @param {Span} extent
 * @param {number} [share] Of the extent, to be left free at each end.
 * @returns {Span}
 */
function fitSpan(axis, [least, most], share = RANGE_MARGIN) {
  const [into, back] = axis.log ? [Math.log, Math.exp] : [Number, Number];
  const [low, high] = least <= most ? [into(least), into(most)] : [0, 1];
  const margin = high > low ? (high - low) * share : Math.abs(high) / 10 || 1;
  const from = axis.min ?? (least === 0 ? 0 : back(low - margin));
  const to = axis.max ?? back(high + margin);
  return from < to ? [from, to] : [back(low - margin), back(high + margin)];
}
