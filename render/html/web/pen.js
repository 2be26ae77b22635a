/* What marks are drawn with. Places are along x and then y, even if x runs down the page. */
/* global seriesColorName, themeColor */
/* exported backToFront, drawDot, drawText, drawWhisker, pathThrough, takePen, LABEL_FONT */

const LABEL_FONT = "11px Inter, system-ui, sans-serif";
const FADED_OPACITY = 0.3;

/**
 * @param {Span[]} spots
 * @returns {Path2D}
 */
function pathThrough(spots) {
  const path = new Path2D();
  spots.forEach(([x, y]) => path.lineTo(x, y));
  return path;
}

/**
 * @param {Plot} plot
 * @returns {Series[]}
 */
function backToFront(plot) {
  /** @param {Series} series */
  const depth = (series) => Number(series.muted) * 2 + Number(series.guide) -
    Number(series.highlighted) / 2 - Number(plot.emphasis.has(series.name)) * 4;
  return [...plot.series].sort((a, b) => depth(b) - depth(a));
}

/**
 * Takes the series' colour, faded if others are to stand out.
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 * @param {number} [opacity]
 */
function takePen(canvas, plot, series, opacity = 1) {
  const isFaded = plot.emphasis.size > 0 && !plot.emphasis.has(series.name);
  const isLifted = series.muted && plot.emphasis.has(series.name);
  canvas.strokeStyle = canvas.fillStyle = themeColor(isLifted ? "text" : seriesColorName(series));
  canvas.globalAlpha = opacity * (isFaded ? FADED_OPACITY : 1);
  canvas.lineWidth = 1;
}

/**
 * @param {Canvas} canvas
 * @param {Span} spot
 * @param {number} radius
 */
function drawDot(canvas, [x, y], radius) {
  canvas.beginPath();
  canvas.arc(x, y, radius, 0, 2 * Math.PI);
  canvas.fill();
}

/**
 * @param {Canvas} canvas
 * @param {number} x
 * @param {Span} ends
 * @param {number} cap The length of the stroke across each end.
 */
function drawWhisker(canvas, x, [from, to], cap) {
  canvas.stroke(pathThrough([[x, from], [x, to]]));
  [from, to].forEach((y) => canvas.stroke(pathThrough([[x - cap / 2, y], [x + cap / 2, y]])));
}

/**
 * Upright, whichever way the plot lies.
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {string} text
 * @param {Span} spot The middle of the line, and the part of it that `textAlign` says.
 */
function drawText(canvas, plot, text, [x, y]) {
  canvas.save();
  canvas.resetTransform();
  canvas.scale(devicePixelRatio, devicePixelRatio);
  canvas.textBaseline = "middle";
  canvas.fillText(text, plot.horizontal ? y : x, plot.horizontal ? x : y);
  canvas.restore();
}
