/* Lines, areas, dots and staircases. A bin is drawn as what it is: flat, from its start to its
   end. */
/* global backToFront, drawDot, drawWhisker, lengthOf, middleOf, pathThrough, pointsWithin, takePen,
   themeColor */
/* exported drawLines, drawStroke */

const RANGE_OPACITY = 0.22;
const AREA_OPACITY = { alone: 0.2, stacked: 0.75 };
const DOT_RADIUS = { usual: 2.75, crowded: 1.75 };
const MANY_DOTS = 1500;
const ERROR_CAP = 7;
/** In pixels. A narrower bin is one spot. */
const FLAT_BIN = 3;
/** In multiples of the range of a quiet bin. */
const SPIKE = 3;

/**
 * The stretches between gaps.
 * @param {Plot} plot
 * @param {Series} series
 * @param {"y" | "high"} member
 * @returns {Point[][]}
 */
function runsOf(plot, series, member) {
  /** @type {Point[][]} */
  const runs = [[]];
  for (const point of pointsWithin(series, plot.x.span)) {
    if (plot.layer.y.log ? point[member] + point.base > 0 : !Number.isNaN(point[member])) {
      runs[runs.length - 1].push(point);
    } else if (runs[runs.length - 1].length > 0) {
      runs.push([]);
    }
  }
  return runs.filter((run) => run.length > 0);
}

/**
 * Means alone would make equal dips look unequal, as they fall differently across the bins.
 * @param {Series} series
 * @returns {number} A narrow bin whose range is wider has its line go to both extremes.
 */
function spikeRange(series) {
  const ranges = series.points.filter((point) => point.isBin && point.low <= point.high)
    .map((point) => point.high - point.low).sort((a, b) => a - b);
  return series.detail === undefined ? Infinity : SPIKE * ranges[ranges.length >> 2];
}

/**
 * @param {Plot} plot
 * @param {Series} series
 * @param {Point[]} run
 * @param {(point: Point) => number} valueOf
 * @param {number} [spike] From spikeRange.
 * @returns {Span[]} Places on the canvas.
 */
function trace(plot, series, run, valueOf, spike = Infinity) {
  const isEcdf = plot.layer.mark === "ecdf";
  const isStepped = plot.layer.step || series.guide || isEcdf;
  /** @type {Span[]} */
  const spots = isEcdf && run[0] === series.points[0]
    ? [[plot.x.place(run[0].x), plot.y.place(0)]]
    : [];
  for (const point of run) {
    const [left, right] = [plot.x.place(point.x), plot.x.place(point.end)];
    const xs = point.isBin && right - left >= FLAT_BIN ? [left, right] : [(left + right) / 2];
    if (isStepped && spots.length > 0) {
      spots.push([xs[0], spots[spots.length - 1][1]]);
    }
    const y = plot.y.place(valueOf(point));
    if (xs.length === 1 && point.high - point.low > spike) {
      spots.push([xs[0], plot.y.place(point.high)], [xs[0], plot.y.place(point.low)]);
    }
    xs.forEach((x) => spots.push([x, y]));
  }
  return spots;
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawArea(canvas, plot, series) {
  takePen(canvas, plot, series, plot.layer.stacked ? AREA_OPACITY.stacked : AREA_OPACITY.alone);
  for (const run of runsOf(plot, series, "y")) {
    const top = trace(plot, series, run, (point) => point.base + point.y);
    const bottom = trace(plot, series, run, (point) => point.base);
    canvas.fill(pathThrough([...top, ...bottom.reverse()]));
  }
}

/**
 * The lowest to the highest value of each bin, on whole pixels so that neighbours leave no seam.
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawEnvelope(canvas, plot, series) {
  const path = new Path2D();
  for (const point of pointsWithin(series, plot.x.span).filter((one) => one.low < one.high)) {
    const left = Math.floor(plot.x.place(point.x));
    const top = plot.y.place(point.high);
    const width = Math.max(1, Math.ceil(plot.x.place(point.end)) - left);
    path.rect(left, top, width, plot.y.place(point.low) - top);
  }
  canvas.fill(path);
}

/**
 * Tinted envelopes turn to mud where they overlap, so those of several series are one grey shape.
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawEnvelopes(canvas, plot) {
  const folded = plot.series.filter((series) => series.folded && !series.guide);
  const tinted = folded.filter((series) =>
    folded.length === 1 || (plot.emphasis.size === 1 && plot.emphasis.has(series.name)));
  canvas.globalAlpha = 1;
  canvas.fillStyle = themeColor("grid");
  folded.filter((series) => !tinted.includes(series))
    .forEach((series) => drawEnvelope(canvas, plot, series));
  for (const series of tinted) {
    takePen(canvas, plot, series, RANGE_OPACITY);
    drawEnvelope(canvas, plot, series);
  }
}

/**
 * A band or error bars, of a series that is not folded.
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawRange(canvas, plot, series) {
  takePen(canvas, plot, series, series.errorBars ? 1 : RANGE_OPACITY);
  for (const run of runsOf(plot, series, "high")) {
    if (series.errorBars) {
      run.forEach((point) => drawWhisker(canvas, plot.x.place(middleOf(point)),
        [plot.y.place(point.low), plot.y.place(point.high)], ERROR_CAP));
    } else {
      const top = trace(plot, series, run, (point) => point.high);
      const bottom = trace(plot, series, run, (point) => point.low);
      canvas.fill(pathThrough([...top, ...bottom.reverse()]));
    }
  }
}

/**
 * The line, and its dots where they were asked for or no line reaches.
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawStroke(canvas, plot, series) {
  const dotsOnly = series.dots || (plot.layer.mark === "scatter" && !series.guide);
  const runs = runsOf(plot, series, "y");
  const count = runs.reduce((sum, run) => sum + run.length, 0);
  const isRoomy = count * 2 < lengthOf(plot.x.pixels);
  const isCrowded = count * plot.series.length > MANY_DOTS;
  /** @param {Point} point */
  const valueOf = (point) => point.base + point.y;
  takePen(canvas, plot, series, dotsOnly && isCrowded ? 0.55 : 1);
  const width = series.muted || series.guide || !isRoomy ? 1 : 1.6;
  const isBold = !series.guide && (series.highlighted || plot.emphasis.has(series.name));
  canvas.lineWidth = isBold ? width * (isRoomy ? 1.7 : 1.25) : width;
  canvas.setLineDash(series.guide ? [4, 3] : []);
  const spike = spikeRange(series);
  for (const run of runs) {
    const spots = trace(plot, series, run, valueOf, spike);
    if (!dotsOnly) {
      canvas.stroke(pathThrough(spots));
    }
    const isMarked = dotsOnly || spots.length === 1 || (plot.layer.markers && isRoomy);
    for (const point of isMarked && !series.guide ? run : []) {
      if (!point.isBin || dotsOnly || spots.length === 1) {
        drawDot(canvas, [plot.x.place(middleOf(point)), plot.y.place(valueOf(point))],
          isCrowded ? DOT_RADIUS.crowded : DOT_RADIUS.usual);
      }
    }
  }
  canvas.setLineDash([]);
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawLines(canvas, plot) {
  const ordered = backToFront(plot);
  if (!plot.layer.stacked) {
    drawEnvelopes(canvas, plot);
    ordered.filter((series) => !series.folded).forEach((series) => drawRange(canvas, plot, series));
  }
  ordered.filter((series) => plot.layer.mark === "area" && !series.guide && !series.dots)
    .forEach((series) => drawArea(canvas, plot, series));
  ordered.forEach((series) => drawStroke(canvas, plot, series));
}
