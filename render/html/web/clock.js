/* Times on the report's clock, whatever the browser's zone. They are seconds since 1970. */
/* exported exactTime, timeTicks */

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const WEEK = 7 * DAY;
const USUAL_MONTH = 30 * DAY;
const FIRST_MONDAY = 4 * DAY;
const MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const TIME_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((count) => count / 1000),
  ...[1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14].map((count) => count * DAY),
];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000];

/**
 * @param {Offsets} offsets
 * @param {number} time
 * @returns {number}
 */
function offsetAt(offsets, time) {
  return (offsets.filter(([from]) => from <= time).pop() ?? offsets[0])[1];
}

/**
 * @param {number} wall
 * @returns {Date} To be read with the UTC methods.
 */
function wallDate(wall) {
  return new Date(Math.round(wall * 1000));
}

/**
 * "2026-03-09 08:00:05", with milliseconds if it has any.
 * @param {Offsets} offsets
 * @param {number} time
 * @returns {string}
 */
function exactTime(offsets, time) {
  const iso = wallDate(time + offsetAt(offsets, time)).toISOString();
  return iso.replace("T", " ").replace(/(\.000)?Z$/, "");
}

/**
 * @param {number} wall
 * @param {number} step
 * @returns {string}
 */
function timeLabel(wall, step) {
  const date = wallDate(wall);
  const month = MONTH_NAMES[date.getUTCMonth()];
  if (step >= USUAL_MONTH) {
    return date.getUTCMonth() === 0 ? String(date.getUTCFullYear()) : month;
  }
  if (wall % DAY === 0) {
    return `${month} ${date.getUTCDate()}`;
  }
  const clock = date.toISOString().replace(/.*T|Z/g, "");
  if (step < 1) {
    return clock;
  }
  return clock.slice(0, step < MINUTE ? "00:00:00".length : "00:00".length);
}

/**
 * The wall-clock times in a span that are whole steps.
 * @param {Span} span
 * @param {number} step
 * @returns {number[]}
 */
function wholeSteps([from, to], step) {
  const walls = [];
  if (step < USUAL_MONTH) {
    const origin = step >= WEEK ? FIRST_MONDAY : 0;
    for (let i = Math.ceil((from - origin) / step); origin + i * step <= to; i++) {
      walls.push(origin + i * step);
    }
    return walls;
  }
  const months = step / USUAL_MONTH;
  const year = wallDate(from).getUTCFullYear();
  for (let month = -((year * 12) % months); Date.UTC(year, month) / 1000 <= to; month += months) {
    walls.push(Date.UTC(year, month) / 1000);
  }
  return walls.filter((wall) => wall >= from);
}

/**
 * @param {Offsets} offsets
 * @param {Span} span
 * @param {number} most
 * @param {number} barWidth Bars that stand for whole days get no hours, unless one fills the view.
 * @returns {Tick[]}
 */
function timeTicks(offsets, [from, to], most, barWidth) {
  const least = Math.min(barWidth, to - from) >= DAY - HOUR ? DAY : 0;
  const steps = [...TIME_STEPS, ...MONTH_STEPS.map((count) => count * USUAL_MONTH)];
  const step = steps.find((size) => size >= least && (to - from) / size <= most);
  if (step === undefined) {
    return [];
  }
  // Each stretch of one offset has its own ticks, so a repeated hour is marked twice.
  return offsets.flatMap(([start, offset], i) => {
    const end = offsets[i + 1]?.[0] ?? Infinity;
    const first = i === 0 ? from : Math.max(from, start);
    return wholeSteps([first + offset, Math.min(to, end) + offset], step)
      .filter((wall) => wall - offset < end)
      .map((wall) => ({ v: wall - offset, label: timeLabel(wall, step) }));
  });
}
