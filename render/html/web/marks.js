/* Drawing a panel. dygraphs plots one table of rows; these series each have their own x values,
   and may be lanes or bars, so they are drawn here on dygraphs' canvas and scales. */
/* global indexesWithin, middleOf, seriesColorName, themeColor */
/* exported drawPlot, hasLanes, laneOf, PALETTE_SIZE, RAMP_STEPS */

const PALETTE_SIZE = 10;
const RAMP_STEPS = 16;
const RANGE_OPACITY = 0.22;
const AREA_OPACITY = { alone: 0.2, stacked: 0.75 };
const FAINTEST_FLAG = 0.45;
const DOT_RADIUS = 2.75;
const BAR_SHARE = 0.85;
const LANE_GAP = 1;
const RULE_FONT = "11px Inter, system-ui, sans-serif";
const RULE_LABEL_HEIGHT = 14;

/** @typedef {CanvasRenderingContext2D} Canvas */

/**
 * @param {PanelData} panel
 * @returns {boolean}
 */
function hasLanes(panel) {
  return panel.mark === "state" || panel.mark === "heatmap";
}

/**
 * @param {Plot} plot
 * @param {Series} series
 * @returns {Span} Its top and its height.
 */
function laneOf(plot, series) {
  const height = plot.area.h / plot.series.length;
  return [plot.area.y + plot.series.indexOf(series) * height, height];
}

/**
 * The stretches between gaps.
 * @param {Plot} plot
 * @param {Series} series
 * @param {number[]} values
 * @returns {number[][]} Indexes.
 */
function runsOf(plot, series, values) {
  /** @type {number[][]} */
  const runs = [[]];
  for (const i of indexesWithin(series, plot.window)) {
    if (plot.data.y.log ? values[i] + series.base[i] > 0 : !Number.isNaN(values[i])) {
      runs[runs.length - 1].push(i);
    } else {
      runs.push([]);
    }
  }
  return runs.filter((run) => run.length > 0);
}

/**
 * @param {Plot} plot
 * @param {Series} series
 * @param {number[]} run
 * @param {(index: number) => number} valueAt
 * @returns {Span[]} Places on the canvas.
 */
function trace(plot, series, run, valueAt) {
  /** @type {Span[]} */
  const spots = [];
  for (const i of run) {
    const x = plot.toX(middleOf(series, i));
    if ((plot.data.step || series.guide) && spots.length > 0) {
      spots.push([x, spots[spots.length - 1][1]]);
    }
    spots.push([x, plot.toY(valueAt(i))]);
  }
  return spots;
}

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
 * @param {Canvas} canvas
 * @param {Span[]} top
 * @param {Span[]} bottom
 * @param {number} opacity
 */
function fillBetween(canvas, top, bottom, opacity) {
  canvas.globalAlpha = opacity;
  canvas.fill(pathThrough([...top, ...bottom.reverse()]));
  canvas.globalAlpha = 1;
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawFill(canvas, plot, series) {
  const { y, low, high, base } = series;
  if (plot.data.mark === "area" && !series.guide && !series.dots) {
    const opacity = plot.data.stacked ? AREA_OPACITY.stacked : AREA_OPACITY.alone;
    for (const run of runsOf(plot, series, y)) {
      const top = trace(plot, series, run, (i) => base[i] + y[i]);
      fillBetween(canvas, top, trace(plot, series, run, (i) => base[i]), opacity);
    }
  }
  for (const run of plot.data.stacked ? [] : runsOf(plot, series, high)) {
    const top = trace(plot, series, run, (i) => high[i]);
    fillBetween(canvas, top, trace(plot, series, run, (i) => low[i]), RANGE_OPACITY);
  }
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawLine(canvas, plot, series) {
  const dotsOnly = series.dots || (plot.data.mark === "scatter" && !series.guide);
  /** @param {number} i */
  const valueAt = (i) => series.base[i] + series.y[i];
  const width = series.muted || series.guide || series.folded ? 1 : 1.6;
  canvas.lineWidth = series.highlighted && !series.guide ? width + 1.2 : width;
  canvas.setLineDash(series.guide ? [4, 3] : []);
  for (const run of runsOf(plot, series, series.y)) {
    if (!dotsOnly) {
      canvas.stroke(pathThrough(trace(plot, series, run, valueAt)));
    }
    const marked = dotsOnly || run.length === 1 || (plot.data.markers && !series.folded);
    for (const i of marked && !series.guide ? run : []) {
      canvas.beginPath();
      canvas.arc(plot.toX(middleOf(series, i)), plot.toY(valueAt(i)), DOT_RADIUS, 0, 2 * Math.PI);
      canvas.fill();
    }
  }
  canvas.setLineDash([]);
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Series} series
 */
function drawBars(canvas, plot, series) {
  const group = plot.data.stacked ? [series] : plot.series.filter((one) => !one.guide && !one.dots);
  for (const i of runsOf(plot, series, series.y).flat()) {
    const left = plot.toX(series.x[i]);
    const room = plot.toX(series.x[i] + series.width) - left;
    const width = (room * BAR_SHARE) / group.length;
    const x = left + (room * (1 - BAR_SHARE)) / 2 + group.indexOf(series) * width;
    const foot = plot.toY(series.base[i]);
    canvas.fillRect(x, foot, Math.max(1, width), plot.toY(series.base[i] + series.y[i]) - foot);
  }
}

/**
 * @param {Plot} plot
 * @returns {(series: Series, value: number) => [string, number]} A cell's colour and opacity.
 */
function cellPainter(plot) {
  /** @type {(name: string, count: number) => string[]} */
  const colors = (name, count) =>
    Array.from({ length: count }, (_, i) => themeColor(`${name}-${i}`));
  const palette = colors("series", PALETTE_SIZE);
  if (plot.data.mark === "heatmap") {
    const ramp = colors("ramp", RAMP_STEPS);
    const measure = plot.data.y.log ? Math.log : Number;
    const [low, high] = plot.range.map((value) => measure(value));
    return (_, value) => {
      const step = Math.round(((measure(value) - low) / (high - low)) * (RAMP_STEPS - 1)) || 0;
      return [ramp[Math.min(Math.max(step, 0), RAMP_STEPS - 1)], 1];
    };
  }
  if (plot.data.states.length > 0) {
    return (_, state) => [palette[Math.round(state) % PALETTE_SIZE], 1];
  }
  return (series, share) => [
    palette[series.color],
    share > 0 ? FAINTEST_FLAG + share * (1 - FAINTEST_FLAG) : 0,
  ];
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawLanes(canvas, plot) {
  const paint = cellPainter(plot);
  const ground = themeColor("surface");
  for (const series of plot.series) {
    const [top, pitch] = laneOf(plot, series);
    const height = pitch > 4 * LANE_GAP ? pitch - LANE_GAP : pitch;
    canvas.globalAlpha = 1;
    canvas.fillStyle = ground;
    canvas.fillRect(plot.area.x, top, plot.area.w, height);
    for (const i of indexesWithin(series, plot.window).filter((j) => !Number.isNaN(series.y[j]))) {
      [canvas.fillStyle, canvas.globalAlpha] = paint(series, series.y[i]);
      const left = Math.round(plot.toX(series.x[i]));
      const right = Math.round(plot.toX(series.x[i] + series.width));
      canvas.fillRect(left, top, Math.max(1, right - left), height);
    }
  }
  canvas.globalAlpha = 1;
}

/**
 * Dashed lines. A label that would cover an earlier one is left out until the reader zooms in.
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawRules(canvas, plot) {
  const { x: left, y: top, w: width, h: height } = plot.area;
  /** @type {[number, number, number][]} */
  const taken = [];
  /** @type {(text: string, wanted: number, y: number) => void} */
  const label = (text, wanted, y) => {
    const size = canvas.measureText(text).width;
    const x = Math.max(left, Math.min(wanted, left + width - size - 2));
    const sameLine = taken.filter(([, , at]) => Math.abs(y - at) < RULE_LABEL_HEIGHT);
    if (sameLine.every(([from, to]) => x > to || x + size < from)) {
      taken.push([x, x + size, y]);
      canvas.strokeText(text, x, y);
      canvas.fillText(text, x, y);
    }
  };
  const ys = (hasLanes(plot.data) ? [] : plot.data.thresholds).map((rule) => plot.toY(rule.at));
  const xs = plot.data.annotations.map((rule) => plot.toX(rule.at));
  canvas.lineWidth = 1;
  canvas.strokeStyle = canvas.fillStyle = themeColor("soft-text");
  canvas.setLineDash([5, 4]);
  ys.forEach((y) => canvas.stroke(pathThrough([[left, y], [left + width, y]])));
  xs.forEach((x) => canvas.stroke(pathThrough([[x, top], [x, top + height]])));
  canvas.setLineDash([]);
  canvas.font = RULE_FONT;
  canvas.lineWidth = 3;
  canvas.strokeStyle = themeColor("background");
  ys.forEach((y, i) => {
    if (y >= top && y <= top + height) {
      const above = y - top > RULE_LABEL_HEIGHT;
      label(plot.data.thresholds[i].label, Infinity, above ? y - 4 : y + RULE_LABEL_HEIGHT - 2);
    }
  });
  xs.forEach((x, i) => {
    if (x >= left && x <= left + width) {
      // The lanes that matter most are at the top.
      const y = top + (hasLanes(plot.data) ? height - 4 : RULE_LABEL_HEIGHT - 2);
      label(plot.data.annotations[i].label, x + 4, y);
    }
  });
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 */
function drawSeries(canvas, plot) {
  /** @param {Series} series */
  const depth = (series) => Number(series.muted) * 2 + Number(series.guide);
  const backToFront = [...plot.series].sort((a, b) => depth(b) - depth(a));
  for (const draw of [drawFill, drawLine]) {
    for (const series of backToFront) {
      canvas.strokeStyle = canvas.fillStyle = themeColor(seriesColorName(series));
      if (plot.data.mark !== "bar" || series.guide || series.dots) {
        draw(canvas, plot, series);
      } else if (draw === drawFill) {
        drawBars(canvas, plot, series);
      }
    }
  }
}

/**
 * @param {Canvas} canvas
 * @param {Plot} plot
 * @param {Tick[]} grid
 */
function drawPlot(canvas, plot, grid) {
  const { x, y, w, h } = plot.area;
  canvas.save();
  canvas.lineJoin = "round";
  canvas.fillStyle = themeColor("grid");
  grid.forEach((tick) => canvas.fillRect(x, Math.round(plot.toY(tick.v)), w, 1));
  canvas.fillStyle = themeColor("border");
  canvas.fillRect(x, Math.round(y + h) - 1, w, 1);
  canvas.beginPath();
  canvas.rect(x, y, w, h);
  canvas.clip();
  if (hasLanes(plot.data)) {
    drawLanes(canvas, plot);
  } else {
    drawSeries(canvas, plot);
  }
  drawRules(canvas, plot);
  canvas.restore();
}
