/* Heat maps and timelines, in which each series has a lane. The y scale is one of colours. */
/* global drawText, lengthOf, makeScale, pointsWithin, shortFigure, themeColor */
/* exported drawLanes, hasLanes, laneOf, PALETTE_SIZE */

const PALETTE_SIZE = 10;
const RAMP_STEPS = 16;
const FAINTEST_FLAG = 0.45;
const LANE_GAP = 1;
/** In pixels: a cell as wide as this stands apart, and one as large may hold its figure. */
const FRAMED_CELL = 12;
const LABELLED_CELL = { width: 28, height: 13 };

/**
 * @param {LayerData} layer
 * @returns {boolean}
 */
function hasLanes(layer) {
  return layer.mark === "state" || layer.mark === "heatmap";
}

/**
 * @param {Plot} plot
 * @param {Series} series
 * @returns {Span} Its top and its height.
 */
function laneOf(plot, series) {
  const height = lengthOf(plot.y.pixels) / plot.series.length;
  return [plot.y.pixels[1] + plot.series.indexOf(series) * height, height];
}

/**
 * @param {Plot} plot
 * @returns {(series: Series, value: number) => [string, number]} A cell's colour and opacity.
 */
function cellPainter(plot) {
  if (plot.layer.mark === "heatmap") {
    const steps = makeScale(plot.y.span, plot.layer.y.log, [0, RAMP_STEPS - 1]);
    return (_, value) => {
      const step = Math.min(Math.max(Math.round(steps.place(value)) || 0, 0), RAMP_STEPS - 1);
      return [themeColor(`ramp-${step}`), 1];
    };
  }
  if (plot.layer.states.length > 0) {
    return (_, state) => [themeColor(`series-${Math.round(state) % PALETTE_SIZE}`), 1];
  }
  return (series, share) => share > 0
    ? [themeColor(`series-${series.color}`), FAINTEST_FLAG + share * (1 - FAINTEST_FLAG)]
    : [themeColor("grid"), 1];
}

/**
 * @param {string} color "#rrggbb"
 * @returns {string} What can be read on it.
 */
function inkOn(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 125 ? "#000" : "#fff";
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawLanes(canvas, plot) {
  const paint = cellPainter(plot);
  /** @type {{text: string, spot: Span, room: number, ink: string}[]} */
  const figures = [];
  const hasPlainLane = plot.series.some((series) => !plot.emphasis.has(series.name));
  let figuresFit = plot.layer.mark === "heatmap";
  for (const series of plot.series) {
    const [top, pitch] = laneOf(plot, series);
    const height = pitch > 4 * LANE_GAP ? pitch - LANE_GAP : pitch;
    const cells = pointsWithin(series, plot.x.span).filter((point) => !Number.isNaN(point.y));
    // However brief, a flag that was on lies over its neighbours.
    const isFlags = plot.layer.mark === "state" && plot.layer.states.length === 0;
    for (const point of isFlags ? cells.sort((a, b) => a.y - b.y) : cells) {
      const [color, opacity] = paint(series, point.y);
      const left = Math.round(plot.x.place(point.x));
      const room = Math.round(plot.x.place(point.end)) - left;
      const isFramed = plot.layer.mark === "heatmap" && room >= FRAMED_CELL;
      [canvas.fillStyle, canvas.globalAlpha] = [color, opacity];
      canvas.fillRect(left, top, Math.max(1, room - Number(isFramed)), height);
      figuresFit &&= room >= LABELLED_CELL.width && height >= LABELLED_CELL.height;
      if (figuresFit) {
        const text = shortFigure(plot.layer.y, point.y);
        figures.push({ text, spot: [left + room / 2, top + height / 2], room, ink: inkOn(color) });
      }
    }
    if (plot.emphasis.has(series.name) && hasPlainLane) {
      [canvas.strokeStyle, canvas.globalAlpha, canvas.lineWidth] = [themeColor("text"), 1, 1.5];
      canvas.strokeRect(plot.x.pixels[0] + 1, top + 0.75, lengthOf(plot.x.pixels) - 2, height - 1);
    }
  }
  // Figures in only some cells would look like emphasis.
  figuresFit &&= figures.every(({ text, room }) => canvas.measureText(text).width + 6 <= room);
  canvas.textAlign = "center";
  for (const { text, spot, ink } of figuresFit ? figures : []) {
    canvas.fillStyle = ink;
    drawText(canvas, plot, text, spot);
  }
}
