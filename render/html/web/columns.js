/* Columns of numbers, as numbers.c packs them. */
/* exported isRounded, readColumn */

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
  const power = Number(`1e${column.decimals}`);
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
        values.push(level / power);
      }
    }
  }
  return values;
}

/**
 * @param {Column | undefined} column
 * @returns {boolean}
 */
function isRounded(column) {
  return column !== undefined && !Array.isArray(column) && column.rounded === true;
}
