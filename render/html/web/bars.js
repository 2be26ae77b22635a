/* Bars, histograms, boxes and violins. */
/* global drawDot, drawStroke, drawText, drawWhisker, lengthOf, pathThrough, pointsWithin,
   shortFigure, takePen, themeColor */
/* exported canLieDown, drawBars, drawBoxes, slotsOf */

const BAR_SHARE = 0.76;
const THICKEST = { bar: 72, box: 44, violin: 110 };
const OPACITY = { sharedBar: 0.6, wash: 0.16, box: 0.3, outlier: 0.6 };
const VIOLIN_CORE = 5;
const MOST_FIGURES = 120;
const FIGURE_HEIGHT = 11;

/**
 * @param {LayerData} layer
 * @returns {boolean}
 */
function canLieDown(layer) {
  return ["bar", "box", "violin"].includes(layer.mark);
}

/**
 * @param {Plot} plot
 * @returns {Series[]}
 */
function solidSeries(plot) {
  return plot.series.filter((series) => !series.guide && !series.dots);
}

/**
 * Series stand side by side if any two have the same x.
 * @param {Plot} plot
 * @returns {(series: Series, point: Point) => Span} The pixels along x of a bar or box.
 */
function slotsOf(plot) {
  const solid = solidSeries(plot);
  const xs = solid.flatMap((series) => series.points.map((point) => point.x));
  const isHistogram = plot.layer.mark === "histogram";
  const abreast = plot.layer.stacked || isHistogram || new Set(xs).size === xs.length
    ? 1
    : solid.length;
  const thickest = plot.layer.mark === "violin" ? THICKEST.violin : THICKEST.bar;
  return (series, point) => {
    const [from, to] = [plot.x.place(point.x), plot.x.place(point.end)];
    const room = to - from;
    const group = isHistogram || room < 5
      ? Math.max(room - Number(room >= 3), 1)
      : Math.min(room * BAR_SHARE, thickest * abreast);
    const pitch = group / abreast;
    const start = (from + to - group) / 2 + pitch * (Math.max(solid.indexOf(series), 0) % abreast);
    return [start, start + pitch - Number(abreast > 1 && pitch >= 5)];
  };
}

/**
 * The figures at the ends of bars or stacks. All are shown, or none.
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {{slot: Span, point: Point}[]} bars
 */
function drawFigures(canvas, plot, bars) {
  /** @type {Map<number, {slot: Span, value: number, reach: number}>} */
  const piles = new Map();
  for (const { slot, point } of bars) {
    const pile = piles.get(slot[0]) ?? { slot, value: 0, reach: 0 };
    pile.value += point.y;
    pile.reach = Math.max(pile.reach, point.base + point.y, point.high || 0);
    piles.set(slot[0], pile);
  }
  const figures = [...piles.values()]
    .map((pile) => ({ ...pile, text: shortFigure(plot.layer.y, pile.value) }));
  const fit = figures.every(({ slot, text }) => lengthOf(slot) / BAR_SHARE >=
    (plot.horizontal ? FIGURE_HEIGHT : canvas.measureText(text).width));
  canvas.globalAlpha = 1;
  canvas.fillStyle = themeColor("soft-text");
  canvas.textAlign = plot.horizontal ? "left" : "center";
  for (const { slot, reach, text } of fit ? figures : []) {
    const y = plot.y.place(Math.max(reach, plot.y.span[0])) + (plot.horizontal ? 5 : -8);
    drawText(canvas, plot, text, [(slot[0] + slot[1]) / 2, y]);
  }
}

/**
 * Histograms that overlap are outlines over a wash.
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawOutline(canvas, plot, series) {
  const foot = plot.y.place(0);
  /** @type {Span[]} */
  const spots = series.points.flatMap((point) => [point.x, point.end].map(
    /** @returns {Span} */ (x) => [plot.x.place(x), plot.y.place(point.y)]));
  const path = pathThrough([[spots[0][0], foot], ...spots, [spots[spots.length - 1][0], foot]]);
  takePen(canvas, plot, series, OPACITY.wash);
  canvas.fill(path);
  takePen(canvas, plot, series);
  canvas.lineWidth = 1.5;
  canvas.stroke(path);
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawBars(canvas, plot) {
  const { mark, stacked, y: axis } = plot.layer;
  const solid = solidSeries(plot);
  if (mark === "histogram" && !stacked && solid.length > 1) {
    solid.forEach((series) => drawOutline(canvas, plot, series));
    return;
  }
  const slotOf = slotsOf(plot);
  const bars = solid.flatMap((series) => pointsWithin(series, plot.x.span)
    .filter((point) => !Number.isNaN(point.y))
    .map((point) => ({ series, point, slot: slotOf(series, point) })));
  for (const { series, point, slot } of bars) {
    const foot = plot.y.place(point.base);
    takePen(canvas, plot, series, plot.isShared ? OPACITY.sharedBar : 1);
    canvas.fillRect(slot[0], foot, lengthOf(slot), plot.y.place(point.base + point.y) - foot);
    if (point.low <= point.high && !stacked) {
      canvas.strokeStyle = themeColor("text");
      drawWhisker(canvas, (slot[0] + slot[1]) / 2,
        [plot.y.place(point.low), plot.y.place(point.high)], Math.min(lengthOf(slot) / 2, 9));
    }
  }
  plot.series.filter((series) => !solid.includes(series))
    .forEach((series) => drawStroke(canvas, plot, series));
  // Shares that make a whole have no total worth showing.
  const isWhole = stacked && ["%", "ratio"].includes(axis.unit);
  if (mark === "bar" && !plot.isShared && !isWhole && bars.length <= MOST_FIGURES) {
    drawFigures(canvas, plot, bars);
  }
}

/**
 * @param {Plot} plot
 * @param {BoxOf<number[]>} box
 * @param {Span} slot
 * @returns {Path2D} A violin's outline, or else the box from quartile to quartile.
 */
function bodyOf(plot, { marks, values, widths }, slot) {
  const middle = (slot[0] + slot[1]) / 2;
  const isViolin = values.length > 0;
  const reach = Math.min(lengthOf(slot), isViolin ? THICKEST.violin : THICKEST.box) / 2;
  const levels = isViolin ? values : [marks[1], marks[3]];
  /** @type {(side: number) => Span[]} */
  const edge = (side) =>
    levels.map((value, i) => [middle + side * reach * (widths[i] ?? 1), plot.y.place(value)]);
  const path = pathThrough([...edge(1), ...edge(-1).reverse()]);
  path.closePath();
  return path;
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawBoxes(canvas, plot) {
  const slotOf = slotsOf(plot);
  for (const series of plot.series) {
    for (const point of series.points) {
      const box = /** @type {BoxOf<number[]>} */ (point.box);
      const slot = slotOf(series, point);
      const x = (slot[0] + slot[1]) / 2;
      const [low, q1, median, q3, high] = box.marks.map(plot.y.place);
      const isViolin = box.values.length > 0;
      const thickness = isViolin ? VIOLIN_CORE : Math.min(lengthOf(slot), THICKEST.box);
      takePen(canvas, plot, series, OPACITY.box);
      canvas.fill(bodyOf(plot, box, slot));
      takePen(canvas, plot, series);
      canvas.stroke(bodyOf(plot, box, slot));
      canvas.fillRect(x - 0.5, low, 1, q1 - low);
      canvas.fillRect(x - 0.5, q3, 1, high - q3);
      if (isViolin) {
        canvas.fillRect(x - thickness / 2, q1, thickness, q3 - q1);
        canvas.fillStyle = themeColor("background");
      } else {
        [low, high].forEach((y) => canvas.fillRect(x - thickness / 5, y - 0.5, thickness * 0.4, 1));
      }
      canvas.fillRect(x - thickness / 2, median - 1, thickness, 2);
      takePen(canvas, plot, series, OPACITY.outlier);
      (isViolin ? [] : box.outliers).forEach((value) =>
        drawDot(canvas, [x, plot.y.place(value)], 2));
    }
  }
}
