/* exported readSeries, stackSeries, firstAtOrAfter, indexesWithin, middleOf, seriesColorName */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_BASE = 32;
const TOKEN_GAP = 0;
const TOKEN_REPEAT = 1;
const TOKEN_FIRST_STEP = 2;

/**
 * Arithmetic, not shifts: tokens have up to 53 bits.
 * @param {string} packed
 * @returns {number[]}
 */
function readTokens(packed) {
  const tokens = [];
  let token = 0;
  let weight = 1;
  for (const character of packed) {
    const digit = DIGITS.indexOf(character);
    token += (digit % DIGIT_BASE) * weight;
    weight *= DIGIT_BASE;
    if (digit < DIGIT_BASE) {
      tokens.push(token);
      token = 0;
      weight = 1;
    }
  }
  return tokens;
}

/**
 * The reverse of numbers.c.
 * @param {Column} column
 * @returns {number[]}
 */
function readColumn(column) {
  if (Array.isArray(column)) {
    return column.map((value) => value ?? NaN);
  }
  const power = Number(`1e${Math.abs(column.decimals)}`);
  const tokens = readTokens(column.packed);
  const values = [];
  let level = 0;
  for (let i = 0; i < tokens.length; i++) {
    const repeats = tokens[i] === TOKEN_REPEAT;
    const token = repeats ? tokens[i - 1] : tokens[i];
    const zigzag = token - TOKEN_FIRST_STEP;
    for (let left = repeats ? tokens[++i] : 1; left > 0; left--) {
      if (token === TOKEN_GAP) {
        values.push(NaN);
      } else {
        level += zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
        values.push(column.decimals >= 0 ? level / power : level * power);
      }
    }
  }
  return values;
}

/**
 * @param {SeriesData} data
 * @returns {Series}
 */
function readSeries(data) {
  const x = readColumn(data.x);
  const order = [...x.keys()].filter((i) => !Number.isNaN(x[i])).sort((a, b) => x[a] - x[b]);
  /** @param {Column | undefined} column */
  const inOrder = (column) => {
    const values = readColumn(column ?? []);
    return order.map((i) => values[i] ?? NaN);
  };
  return {
    ...data,
    x: order.map((i) => x[i]),
    y: inOrder(data.y),
    low: inOrder(data.low),
    high: inOrder(data.high),
    base: order.map(() => 0),
    hover: order.map((i) => data.hover?.[i] ?? ""),
  };
}

/**
 * Stands each value on those of the earlier series that have its x and its sign.
 * @param {Series[]} stack
 */
function stackSeries(stack) {
  const above = new Map();
  const below = new Map();
  for (const series of stack.filter((one) => !one.guide && !one.dots)) {
    series.x.forEach((x, i) => {
      const tops = series.y[i] < 0 ? below : above;
      series.base[i] = tops.get(x) ?? 0;
      tops.set(x, series.base[i] + (series.y[i] || 0));
    });
  }
}

/**
 * @param {number[]} ascending
 * @param {number} value
 * @returns {number} An index, or the length.
 */
function firstAtOrAfter(ascending, value) {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/**
 * The points in a window, and one beyond each end so that lines reach the edges.
 * @param {Series} series
 * @param {Span} span
 * @returns {number[]}
 */
function indexesWithin(series, [from, to]) {
  const first = Math.max(0, firstAtOrAfter(series.x, from - series.width) - 1);
  const end = Math.min(series.x.length, firstAtOrAfter(series.x, to) + 1);
  return Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
}

/**
 * Where a point is drawn: one that has a width starts at its x.
 * @param {Series} series
 * @param {number} index
 * @returns {number}
 */
function middleOf(series, index) {
  return series.x[index] + series.width / 2;
}

/**
 * @param {SeriesStyle} series
 * @returns {string} For themeColor.
 */
function seriesColorName(series) {
  return series.muted ? "muted" : `series-${series.color}`;
}
