/* What is under the pointer. */
/* global canLieDown, firstFrom, hasLanes, laneOf, lengthOf, middleOf, pointsWithin, slotsOf */
/* exported findHits, hitsBeside, nearestPoint, spotOf */

/** In pixels: how far to either side the nearest point is looked for. */
const REACH = 6;

/**
 * @param {Plot} plot
 * @param {Point} point
 * @param {number} pixel Along x.
 * @returns {number} In pixels. It is 0 all along a bin, a bar or a cell.
 */
function distanceAlong(plot, point, pixel) {
  return Math.max(plot.x.place(point.x) - pixel, pixel - plot.x.place(point.end), 0);
}

/**
 * @param {Series} series
 * @param {number} x
 * @returns {Point | undefined} The nearest that has a value, however far off.
 */
function nearestPoint({ points }, x) {
  let after = firstFrom(points, x);
  let before = after - 1;
  while (before >= 0 && Number.isNaN(points[before].y)) {
    before--;
  }
  while (after < points.length && Number.isNaN(points[after].y)) {
    after++;
  }
  const isAfter = before < 0 || points[after]?.x - x <= Math.max(x - points[before].end, 0);
  return points[isAfter ? after : before];
}

/**
 * @param {Plot} plot
 * @returns {(series: Series, point: Point) => Span} Where it is drawn, along x and then y.
 */
function spotsOf(plot) {
  const slotOf = canLieDown(plot.layer) ? slotsOf(plot) : undefined;
  return (series, point) => {
    // The middle of what is in view of it.
    const [from, to] = (slotOf?.(series, point) ?? [point.x, point.end].map(plot.x.place))
      .map((end) => Math.max(plot.x.pixels[0], Math.min(end, plot.x.pixels[1])));
    const [top, height] = laneOf(plot, series);
    const y = hasLanes(plot.layer) ? top + height / 2 : plot.y.place(point.base + point.y);
    return [(from + to) / 2, y];
  };
}

/**
 * @param {Hit} hit
 * @returns {Span}
 */
function spotOf({ plot, series, point }) {
  return spotsOf(plot)(series, point);
}

/**
 * @param {Plot} plot
 * @param {Span} pointer
 * @returns {{hit: Hit, distance: number}[]} Nearness along x counts before all else.
 */
function candidatesIn(plot, [pointerX, pointerY]) {
  const spotOfPoint = spotsOf(plot);
  const isCloud = plot.layer.mark === "scatter";
  const reach = isCloud ? 4 * REACH : REACH;
  /** @type {Span} */
  const span = [plot.x.value(pointerX - reach), plot.x.value(pointerX + reach)];
  return plot.series.filter((series) => !series.guide).flatMap((series) =>
    [...pointsWithin(series, span), nearestPoint(series, plot.x.value(pointerX)) ?? []].flat()
      .filter((point) => !Number.isNaN(point.y)).map((point) => {
        const [x, y] = spotOfPoint(series, point);
        const along = distanceAlong(plot, point, pointerX);
        const isSolid = plot.layer.stacked || canLieDown(plot.layer);
        const isInside = isSolid && (pointerY - y) * (pointerY - plot.y.place(point.base)) <= 0;
        const across = isInside || (isSolid && !plot.layer.stacked && !plot.isShared)
          ? 0
          : y - pointerY;
        const beyond = Math.max(along - (point.end > point.x ? 0 : reach), 0);
        const distance = beyond * lengthOf(plot.y.pixels) +
          Math.hypot(isSolid ? x - pointerX : along, across);
        return { hit: { plot, series, point }, distance };
      }));
}

/**
 * @param {Plot[]} plots
 * @param {Hit} first
 * @param {number} x A place within its point.
 * @returns {Hit[]} That, and what the other series have there.
 */
function hitsBeside(plots, first, x = middleOf(first.point)) {
  const { layer } = first.plot;
  const isAlone = hasLanes(layer) || (layer.mark === "scatter" && plots.length === 1);
  const others = (isAlone ? [] : plots).flatMap((plot) => plot.series.flatMap((series) => {
    const isHeld = series.guide || plot.layer.mark === "ecdf";
    const point = isHeld
      ? series.points.filter((one) => one.x <= x).pop()
      : nearestPoint(series, x);
    const isThere = point !== undefined && !Number.isNaN(point.y) &&
      (isHeld || distanceAlong(plot, point, plot.x.place(x)) <= REACH);
    return series !== first.series && isThere ? { plot, series, point } : [];
  }));
  return [first, ...others];
}

/**
 * @param {Plot[]} plots A panel's.
 * @param {Span} pointer Along x and then y.
 * @returns {Hit[]} The nearest first.
 */
function findHits(plots, pointer) {
  const [plot] = plots;
  const x = plot.x.value(pointer[0]);
  if (hasLanes(plot.layer)) {
    const series = plot.series.filter((one) => laneOf(plot, one)[0] <= pointer[1]).pop();
    const point = series && nearestPoint(series, x);
    return series && point && distanceAlong(plot, point, pointer[0]) <= 1
      ? [{ plot, series, point }]
      : [];
  }
  const [nearest] = plots.flatMap((one) => candidatesIn(one, pointer))
    .sort((a, b) => a.distance - b.distance);
  if (nearest === undefined) {
    return [];
  }
  const { point } = nearest.hit;
  return hitsBeside(plots, nearest.hit, x > point.x && x < point.end ? x : middleOf(point));
}
