/* Series as lists of points. */
/* global isRounded, readColumn */
/* exported firstFrom, middleOf, pointsWithin, readDetail, readSeries, seriesColorName,
   stackSeries */

/**
 * @param {number} x
 * @param {number} end
 * @param {number} y
 * @returns {Point}
 */
function makePoint(x, end, y) {
  return { x, end, y, low: NaN, high: NaN, base: 0, isBin: false };
}

/**
 * Where all the rows agree, the extremes say more exactly what the mean is.
 * @param {Point} point
 * @param {number} low
 * @param {number} high
 * @param {boolean} isBin
 * @returns {Point}
 */
function withRange(point, low, high, isBin) {
  return Object.assign(point, { low, high, isBin, y: isBin && low === high ? low : point.y });
}

/**
 * @param {SeriesData} data
 * @param {(x: number) => Span} reachOf What a point at x takes up.
 * @returns {Series}
 */
function readSeries(data, reachOf) {
  const [y, low, high] = [data.y, data.low ?? [], data.high ?? []].map(readColumn);
  const points = readColumn(data.x).map((x, i) => {
    const point = withRange(makePoint(...reachOf(x), y[i]), low[i] ?? NaN, high[i] ?? NaN,
      data.folded);
    point.hover = data.hover?.[i];
    return point;
  });
  for (const { x, ...columns } of data.boxes ?? []) {
    const [marks, outliers, values, widths] =
      [columns.marks, columns.outliers, columns.values, columns.widths].map(readColumn);
    const all = [...marks, ...outliers];
    const point = withRange(makePoint(...reachOf(x), marks[2]), Math.min(...all),
      Math.max(...all), false);
    points.push({ ...point, box: { marks, outliers, values, widths } });
  }
  return {
    ...data,
    points: points.filter((point) => !Number.isNaN(point.x)).sort((a, b) => a.x - b.x),
    rounded: { y: isRounded(data.y), ends: isRounded(data.low) || isRounded(data.high) },
  };
}

/**
 * A folded series from close up.
 * @param {Series} series
 * @param {DetailData} detail
 * @param {boolean} areCells Each row then lasts until the next.
 * @returns {Series}
 */
function readDetail(series, detail, areCells) {
  const columns = detail.measures[series.measure ?? 0];
  const [y, mean, low, high, to] =
    [columns.y, columns.mean, columns.low, columns.high, detail.to].map(readColumn);
  const pieces = [
    ...readColumn(detail.x).map((x, i) => makePoint(x, x, y[i])),
    ...readColumn(detail.from).map((x, i) =>
      withRange(makePoint(x, to[i], mean[i]), low[i], high[i], true)),
  ].sort((a, b) => a.x - b.x || a.end - b.end);
  const points = pieces.flatMap((point, i) => {
    const next = pieces[i + 1]?.x ?? point.end + detail.step;
    const isJoined = next - point.end <= (detail.gap ?? Infinity);
    if (areCells) {
      const isRegular = next - point.end <= 2 * detail.step;
      return { ...point, end: isRegular ? next : point.end + detail.step };
    }
    return isJoined ? point : [point, makePoint(point.end, point.end, NaN)];
  });
  const ends = isRounded(columns.low) || isRounded(columns.high);
  return { ...series, points, rounded: { y: isRounded(columns.mean), ends } };
}

/**
 * Stands each value on those of the earlier series that have its x and its sign.
 * @param {Series[]} stack
 */
function stackSeries(stack) {
  const above = new Map();
  const below = new Map();
  for (const series of stack.filter((one) => !one.guide && !one.dots)) {
    for (const point of series.points) {
      const tops = point.y < 0 ? below : above;
      point.base = tops.get(point.x) ?? 0;
      tops.set(point.x, point.base + (point.y || 0));
    }
  }
}

/**
 * @param {Point[]} points
 * @param {number} x
 * @returns {number} The index of the first that starts at x or later, or else the length.
 */
function firstFrom(points, x) {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (points[middle].x < x) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/**
 * The points in a span, and one beyond each end so that lines reach the edges.
 * @param {Series} series
 * @param {Span} span
 * @returns {Point[]}
 */
function pointsWithin({ points }, [from, to]) {
  return points.slice(Math.max(0, firstFrom(points, from) - 1), firstFrom(points, to) + 1);
}

/**
 * @param {Point} point
 * @returns {number}
 */
function middleOf(point) {
  return (point.x + point.end) / 2;
}

/**
 * @param {SeriesStyle} series
 * @returns {string} For themeColor.
 */
function seriesColorName(series) {
  if (series.guide) {
    return "soft-text";
  }
  return series.muted ? "muted" : `series-${series.color}`;
}
