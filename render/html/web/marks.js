/* Drawing a panel: its grid, each layer's mark, and the rules over them. */
/* global drawBars, drawBoxes, drawLanes, drawLines, hasLanes, lengthOf, pathThrough, themeColor,
   LABEL_FONT */
/* exported drawPanel */

const RULE_LABEL_HEIGHT = 14;
const SHADE_OPACITY = 0.13;

/** @type {Record<LayerData["mark"], (canvas: Canvas, plot: Plot) => void>} */
const MARKS = {
  line: drawLines,
  area: drawLines,
  scatter: drawLines,
  ecdf: drawLines,
  bar: drawBars,
  histogram: drawBars,
  box: drawBoxes,
  violin: drawBoxes,
  heatmap: drawLanes,
  state: drawLanes,
};

/**
 * Dashed lines. A label that would cover an earlier one is left out until the reader zooms in.
 * @param {Canvas} canvas Upright.
 * @param {Plot} plot
 * @param {PanelData} panel
 */
function drawRules(canvas, plot, panel) {
  const [across, down] = plot.horizontal ? [plot.y, plot.x] : [plot.x, plot.y];
  const [left, right] = across.pixels;
  const [top, bottom] = [...down.pixels].sort((a, b) => a - b);
  const thresholds = hasLanes(plot.layer) ? [] : panel.thresholds;
  const [level, upright] = plot.horizontal
    ? [panel.annotations, thresholds]
    : [thresholds, panel.annotations];
  /** @type {[number, number, number][]} */
  const taken = [];
  /** @type {(ends: Span[], text: string, spot: Span) => void} */
  const rule = (ends, text, [wanted, y]) => {
    [canvas.strokeStyle, canvas.lineWidth] = [themeColor("soft-text"), 1];
    canvas.setLineDash([5, 4]);
    canvas.stroke(pathThrough(ends));
    canvas.setLineDash([]);
    const size = canvas.measureText(text).width;
    const x = Math.max(left, Math.min(wanted, right - size - 2));
    const sameLine = taken.filter(([, , at]) => Math.abs(y - at) < RULE_LABEL_HEIGHT);
    if (sameLine.every(([from, to]) => x > to || x + size < from)) {
      taken.push([x, x + size, y]);
      [canvas.strokeStyle, canvas.lineWidth] = [themeColor("background"), 3];
      canvas.strokeText(text, x, y);
      canvas.fillText(text, x, y);
    }
  };
  canvas.fillStyle = themeColor("soft-text");
  for (const { at, label } of level.filter((one) => one.at >= down.span[0] &&
      one.at <= down.span[1])) {
    const y = down.place(at);
    const isAbove = y - top > RULE_LABEL_HEIGHT;
    rule([[left, y], [right, y]], label, [Infinity, isAbove ? y - 4 : y + RULE_LABEL_HEIGHT - 2]);
  }
  for (const { at, label } of upright.filter((one) => one.at >= across.span[0] &&
      one.at <= across.span[1])) {
    const x = across.place(at);
    // The lanes that matter most are at the top.
    const y = hasLanes(plot.layer) ? bottom - 4 : top + RULE_LABEL_HEIGHT - 2;
    rule([[x, top], [x, bottom]], label, [x + 4, y]);
  }
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Tick[]} grid Along y.
 * @param {Span[]} shades Along x.
 */
function drawGround(canvas, { x, y }, grid, shades) {
  canvas.fillStyle = themeColor("grid");
  grid.forEach((tick) =>
    canvas.fillRect(x.pixels[0], Math.round(y.place(tick.v)), lengthOf(x.pixels), 1));
  canvas.fillStyle = themeColor("border");
  canvas.fillRect(x.pixels[0], Math.round(y.pixels[0]), lengthOf(x.pixels), 1);
  [canvas.fillStyle, canvas.globalAlpha] = [themeColor("warning"), SHADE_OPACITY];
  for (const shade of shades) {
    const [from, to] = shade.map((end) =>
      Math.max(x.pixels[0], Math.min(x.place(end), x.pixels[1])));
    canvas.fillRect(from, y.pixels[0], to - from, y.pixels[1] - y.pixels[0]);
  }
}

/**
 * @param {Canvas} canvas Blank.
 * @param {PanelData} panel
 * @param {Plot[]} plots
 * @param {{grid: Tick[], shades: Span[], overhang: number}} extras Marks may reach `overhang`
 *   pixels beyond the end of the y axis.
 */
function drawPanel(canvas, panel, plots, { grid, shades, overhang }) {
  const [{ x, y, horizontal }] = plots;
  /** @param {() => void} draw */
  const inPlot = (draw) => {
    canvas.save();
    if (horizontal) {
      canvas.transform(0, 1, 1, 0, 0, 0);
    }
    draw();
    canvas.restore();
  };
  canvas.scale(devicePixelRatio, devicePixelRatio);
  canvas.font = LABEL_FONT;
  canvas.lineJoin = "round";
  inPlot(() => drawGround(canvas, plots[0], grid, shades));
  // Bars go first, so that they hide no line.
  const isBars = (/** @type {Plot} */ plot) => Number(plot.layer.mark === "bar");
  for (const plot of [...plots].sort((a, b) => isBars(b) - isBars(a))) {
    inPlot(() => {
      const sense = Math.sign(y.pixels[1] - y.pixels[0]);
      canvas.beginPath();
      canvas.rect(x.pixels[0], y.pixels[0] - sense, lengthOf(x.pixels),
        sense * (lengthOf(y.pixels) + overhang + 1));
      canvas.clip();
      MARKS[plot.layer.mark](canvas, plot);
    });
  }
  drawRules(canvas, plots[0], panel);
}
