/* One panel of a live chart. dygraphs gives it axes and the gestures that zoom and pan. */
/* global Dygraph, drawPlot, escapeHtml, exactFigure, findHits, hasLanes, hideTooltip,
   indexesWithin, logTicks, make, makeSwatch, middleOf, numberTicks, readSeries, seriesColorName,
   showTooltip, stackSeries, timeTicks, PALETTE_SIZE */
/* exported LivePanel, widen */

const LABEL_WIDTH = { figures: 66, most: 170, perCharacter: 6.5 };
const X_AXIS_HEIGHT = 20;
const TICK_SPACING = { x: 95, y: 30, lane: 13 };
const LANE_HEIGHT = { usual: 15, mostInAll: 480 };
const RANGE_MARGIN = 0.05;

/**
 * @param {Span} span Is changed to take in `value`, unless that is NaN.
 * @param {number} value
 */
function widen(span, value) {
  span[0] = value < span[0] ? value : span[0];
  span[1] = value > span[1] ? value : span[1];
}

/**
 * @param {SeriesStyle} series
 * @returns {string} With a pointer if a finding is about it.
 */
function laneName(series) {
  return series.highlighted ? `▸ ${series.name}` : series.name;
}

class LivePanel {
  /**
   * @param {LiveChart} chart
   * @param {PanelData} data
   * @param {number} height
   */
  constructor(chart, data, height) {
    this.chart = chart;
    this.data = data;
    this.allSeries = data.series.map(readSeries);
    this.series = this.allSeries;
    /** @type {Span} The y axis, or a heat map's colours. */
    this.range = [0, 1];
    /** @type {Dygraph | undefined} */
    this.graph = undefined;
    this.surface = make("div", "surface");
    const lanes = Math.min(data.series.length * LANE_HEIGHT.usual, LANE_HEIGHT.mostInAll);
    this.surface.style.height = `${(hasLanes(data) ? lanes : height) + X_AXIS_HEIGHT}px`;
    this.cursor = make("div", "cursor");
    this.key = make("span", "key");
    const title = data.title || (data.y.label === chart.title ? "" : data.y.label);
    this.element = make("div", "panel", make("h4", "", title, this.key),
      make("div", "frame", this.surface, this.cursor));
    this.surface.addEventListener("mousemove", (event) => this.hover(event));
    this.surface.addEventListener("mouseleave", () => chart.pointAt(NaN));
  }

  /** @returns {number} What its y labels need. */
  labelWidth() {
    const names = hasLanes(this.data) ? this.allSeries.map(laneName) : [];
    const unit = this.data.y.scales.length === 1 ? [`10,000 ${this.data.y.scales[0].name}`] : [];
    const longest = Math.max(0, ...[...names, ...unit].map((name) => name.length));
    const wanted = Math.max(longest * LABEL_WIDTH.perCharacter, LABEL_WIDTH.figures);
    return Math.min(wanted, LABEL_WIDTH.most, this.surface.clientWidth / 3);
  }

  /** @param {Set<string>} hidden Names of series. */
  select(hidden) {
    const isFixed = hasLanes(this.data);
    this.series = this.allSeries
      .filter((series) => isFixed || !hidden.has(this.chart.keyOf(series)));
    if (this.data.stacked) {
      stackSeries(this.series);
    }
  }

  /**
   * @param {Span} extent Is widened to take in what the panel shows of `span`.
   * @param {Span} span
   */
  measure(extent, span) {
    const { y: axis, mark, stacked, thresholds } = this.data;
    /** @param {number} value */
    const take = (value) => widen(extent, axis.log && value <= 0 ? NaN : value);
    for (const series of this.series) {
      for (const i of indexesWithin(series, span)) {
        take(series.base[i] + series.y[i]);
        if (!stacked && mark !== "heatmap") {
          take(series.low[i]);
          take(series.high[i]);
        }
      }
    }
    thresholds.forEach((rule) => take(rule.at));
    take(mark === "area" || mark === "bar" ? 0 : NaN);
  }

  /** @param {Span} extent From measure. */
  fitRange([least, most]) {
    const axis = this.data.y;
    const [into, back] = axis.log ? [Math.log, Math.exp] : [Number, Number];
    const [low, high] = least <= most ? [into(least), into(most)] : [0, 1];
    const share = hasLanes(this.data) ? 0 : RANGE_MARGIN;
    const margin = high > low ? (high - low) * share : Math.abs(high) / 10 || 1;
    const from = axis.min ?? (least === 0 ? 0 : back(low - margin));
    const to = axis.max ?? back(high + margin);
    this.range = from < to ? [from, to] : [back(low - margin), back(high + margin)];
  }

  /**
   * @param {Span} span
   * @param {number} pixels
   * @returns {Tick[]}
   */
  yTicks(span, pixels) {
    if (!hasLanes(this.data)) {
      const ticks = this.data.y.log ? logTicks : numberTicks;
      return ticks(this.data.y, span, Math.max(3, Math.floor(pixels / TICK_SPACING.y)));
    }
    const count = this.series.length;
    const every = Math.ceil((count * TICK_SPACING.lane) / pixels);
    /** @param {number} i */
    const isByHighlight = (i) =>
      this.series.slice(Math.max(i - every + 1, 0), i + every).some((near) => near.highlighted);
    return this.series.map((series, i) => ({ v: 1 - (i + 0.5) / count, label: laneName(series) }))
      .filter((_, i) => this.series[i].highlighted || (i % every === 0 && !isByHighlight(i)));
  }

  /**
   * @param {Span} span
   * @param {number} pixels
   * @returns {Tick[]}
   */
  xTicks(span, pixels) {
    const { offsets, x } = this.chart.data;
    const most = Math.max(3, Math.floor(pixels / TICK_SPACING.x));
    return offsets.length > 0 ? timeTicks(offsets, span, most) : numberTicks(x, span, most);
  }

  /**
   * @param {Dygraph} graph
   * @returns {Plot}
   */
  plot(graph) {
    const area = graph.getArea();
    const [floor] = graph.yAxisRange();
    const isLog = this.data.y.log;
    return {
      data: this.data,
      series: this.series,
      area,
      window: graph.xAxisRange(),
      range: this.range,
      toX: (x) => graph.toDomXCoord(x),
      toY: (y) => graph.toDomYCoord(isLog && y <= 0 ? floor : y),
    };
  }

  /** @returns {object} The gestures. One finger is left to scroll the page. */
  gestures() {
    const usual = Dygraph.defaultInteractionModel;
    /** @type {(name: string) => Gesture} */
    const pinch = (name) => (event, graph, context) => {
      if (event.touches.length > 1) {
        usual[name](event, graph, context);
      }
    };
    return {
      mousedown: usual.mousedown,
      willDestroyContextMyself: true,
      dblclick: () => this.chart.show(this.chart.extent),
      touchstart: pinch("touchstart"),
      touchmove: pinch("touchmove"),
    };
  }

  /**
   * @param {"xTicks" | "yTicks"} method
   * @returns {(from: number, to: number, pixels: number) => Tick[]}
   */
  ticker(method) {
    return (from, to, pixels) => this[method]([from, to], pixels)
      .map((tick) => ({ v: tick.v, label: escapeHtml(tick.label) }));
  }

  /** @returns {object} The options of dygraphs that change. */
  view() {
    return {
      dateWindow: [...this.chart.window],
      valueRange: hasLanes(this.data) ? [0, 1] : [...this.range],
    };
  }

  /** @param {number} labelWidth */
  start(labelWidth) {
    const isLog = this.data.y.log && !hasLanes(this.data);
    this.graph = new Dygraph(this.surface, this.chart.extent.map((x) => [x, 1]), {
      ...this.view(),
      labels: ["x", "y"],
      legend: "never",
      drawGrid: false,
      highlightCircleSize: 0,
      plotter: () => {},
      axisLabelFontSize: 11,
      axisLineColor: "transparent",
      xAxisHeight: X_AXIS_HEIGHT,
      rightGap: 0,
      interactionModel: this.gestures(),
      axes: {
        x: { ticker: this.ticker("xTicks"), axisLabelWidth: 76 },
        y: { ticker: this.ticker("yTicks"), axisLabelWidth: labelWidth, logscale: isLog },
      },
      /** @type {(canvas: CanvasRenderingContext2D, area: PlotArea, graph: Dygraph) => void} */
      underlayCallback: (canvas, area, graph) => {
        const grid = hasLanes(this.data) ? [] : this.yTicks(graph.yAxisRange(), area.h);
        drawPlot(canvas, this.plot(graph), grid);
      },
      drawCallback: (/** @type {Dygraph} */ graph) => this.chart.follow(graph.xAxisRange()),
      zoomCallback: () => this.chart.offerReset(true),
    });
  }

  redraw() {
    this.graph?.updateOptions(this.view());
    const { mark, states, y } = this.data;
    if (mark === "heatmap") {
      const [low, high] = this.range.map((end) => exactFigure(y, Number(end.toPrecision(3)), true));
      this.key.replaceChildren(low, make("span", "ramp"), high);
    } else {
      this.key.replaceChildren(...states.map((state, i) =>
        make("span", "", makeSwatch(`series-${i % PALETTE_SIZE}`), state)));
    }
  }

  /** @param {MouseEvent} event */
  hover(event) {
    if (this.graph === undefined || event.buttons !== 0) {
      hideTooltip();
      return;
    }
    const plot = this.plot(this.graph);
    const corner = this.surface.getBoundingClientRect();
    const x = event.clientX - corner.left;
    const hits = x < plot.area.x ? [] : findHits(plot, [x, event.clientY - corner.top]);
    this.chart.pointAt(hits.length > 0 ? middleOf(hits[0].series, hits[0].index) : NaN);
    if (hits.length > 0) {
      showTooltip(this.chart.data, plot, hits, event);
      this.markPoints(plot, hasLanes(this.data) ? [] : hits);
    }
  }

  /**
   * @param {Plot} plot
   * @param {Hit[]} hits
   */
  markPoints(plot, hits) {
    for (const { series, index } of hits) {
      const y = plot.toY(series.base[index] + series.y[index]);
      if (y >= plot.area.y && y <= plot.area.y + plot.area.h) {
        const dot = makeSwatch(seriesColorName(series));
        dot.style.top = `${y}px`;
        this.cursor.append(dot);
      }
    }
  }

  /** @param {number} x NaN hides the cursor. */
  moveCursor(x) {
    this.cursor.replaceChildren();
    this.cursor.style.display = Number.isNaN(x) ? "none" : "block";
    if (this.graph !== undefined && !Number.isNaN(x)) {
      this.cursor.style.left = `${this.graph.toDomXCoord(x)}px`;
      this.cursor.style.height = `${this.graph.getArea().h}px`;
    }
  }
}
