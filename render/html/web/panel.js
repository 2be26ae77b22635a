/* One panel of a live chart: where its parts lie, and what the reader points at. */
/* global canLieDown, clearPointers, drawPanel, findHits, hasLanes, isTooltipPinned, labelsAcross,
   labelsBeside, laneTicks, lengthOf, make, makeButton, makeScale, makeSwatch, seriesColorName,
   shortFigure, showTooltip, spotOf, textWidth, valueTicks, xTicks, Gestures, Keys, Layer,
   PALETTE_SIZE */
/* exported LivePanel */

const GUTTER = { least: 52, most: 220, share: 0.4, bare: 8, figures: 60 };
const AXIS_HEIGHT = { upright: 20, turned: 78 };
const HEADROOM = { bare: 6, figures: 16 };
const ROW_HEIGHT = { lane: 15, cell: 24, bar: 14, box: 24, gap: 10 };
const MOST_ROWS_HEIGHT = 1000;

class LivePanel {
  /**
   * @param {LiveChart} chart
   * @param {PanelData} data
   * @param {number} height Of its plot, unless it has rows.
   */
  constructor(chart, data, height) {
    this.chart = chart;
    this.data = data;
    this.height = height;
    /** The plot's edges, and whether the names below it are at a slant. */
    this.top = 0;
    this.bottom = height;
    this.isTurned = false;
    const barWidth = data.layers.find(canLieDown)?.series[0]?.width ?? 0;
    this.layers = data.layers.map((layer) => new Layer(chart, layer, barWidth));
    this.first = data.layers[0];
    this.second = data.layers.find((layer) => layer.second);
    /** @type {Span[]} Of the first y axis or a heat map's colours, and of the second axis. */
    this.ranges = [];
    /** @type {Span | undefined} Of the first axis, if the reader has zoomed that. */
    this.zoom = undefined;
    /** @type {Plot[]} */
    this.plots = [];
    /** @type {Hit | undefined} */
    this.hit = undefined;
    this.canvas = document.createElement("canvas");
    this.labels = make("div", "ticks");
    this.labels.ariaHidden = "true";
    this.cursor = make("div", "cursor");
    this.key = make("span", "key");
    const title = data.title || (this.first.y.label === chart.title ? "" : this.first.y.label);
    this.surface = make("div", "surface", this.canvas, this.labels, this.cursor);
    Object.assign(this.surface, { tabIndex: 0, role: "application",
      ariaLabel: `${title || chart.title || "Chart"}: read the values with the arrow keys` });
    this.frame = make("div", "frame", this.surface);
    this.title = title;
    this.heading = document.createTextNode(title);
    this.element = make("div", "panel", make("div", "panel-head", this.heading, this.key),
      this.frame);
    new Gestures(this);
    new Keys(this);
    this.surface.addEventListener("blur", () => this.leave());
  }

  /** @returns {boolean} Whether the names of the categories are too long to stand side by side. */
  isCramped() {
    const { categories } = this.chart.data.x;
    return categories.length > 0 &&
      textWidth(categories) * categories.length > this.surface.clientWidth - GUTTER.least;
  }

  /** @returns {boolean} */
  liesDown() {
    return this.data.horizontal || (this.data.layers.every(canLieDown) && !this.second &&
      this.isCramped() && this.chart.data.x.categories.length * ROW_HEIGHT.cell < MOST_ROWS_HEIGHT);
  }

  /** @returns {number} Of the plot. */
  plotHeight() {
    const { categories } = this.chart.data.x;
    const { chosen } = this.layers[0];
    if (hasLanes(this.first)) {
      const pitch = categories.length > 0 ? ROW_HEIGHT.cell : ROW_HEIGHT.lane;
      return Math.min(Math.max(chosen.length, 1) * pitch, MOST_ROWS_HEIGHT);
    }
    if (!this.liesDown() || categories.length === 0) {
      return this.height;
    }
    const count = chosen.reduce((sum, series) => sum + series.points.length, 0);
    const abreast = this.first.stacked || count <= categories.length ? 1 : chosen.length;
    const pitch = abreast * ROW_HEIGHT[this.first.mark === "bar" ? "bar" : "box"] + ROW_HEIGHT.gap;
    return Math.min(categories.length * pitch, MOST_ROWS_HEIGHT);
  }

  /** Takes the room that it needs. */
  layOut() {
    this.isTurned = this.isCramped() && !this.liesDown();
    this.top = this.first.mark === "bar" && !this.liesDown() ? HEADROOM.figures : HEADROOM.bare;
    this.bottom = this.top + this.plotHeight();
    const below = this.isTurned ? AXIS_HEIGHT.turned : AXIS_HEIGHT.upright;
    this.surface.style.height = `${this.bottom + below}px`;
  }

  /** @returns {Span} What its labels need to the left and to the right. */
  gutters() {
    /** @type {(layer: LayerData) => string[]} */
    const figures = ({ y, second }) => valueTicks(y,
      makeScale(this.ranges[Number(second)], y.log, [0, this.height]), false)
      .map((tick) => tick.label);
    const lanes = hasLanes(this.first) && this.first.series.map((series) => `▸ ${series.name}`);
    const names = this.liesDown() && this.chart.data.x.categories.map((name) => `▸ ${name}`);
    const most = Math.min(GUTTER.most, this.surface.clientWidth * GUTTER.share);
    const left = Math.max(textWidth(lanes || names || figures(this.first)), GUTTER.least);
    const right = this.liesDown() && this.first.mark === "bar" ? GUTTER.figures : GUTTER.bare;
    return [Math.min(left, most), this.second ? textWidth(figures(this.second)) : right];
  }

  /** @param {Span} gutters The chart's. */
  place([left, right]) {
    const horizontal = this.liesDown();
    const { top, bottom, chart } = this;
    /** @type {Span} */
    const across = [left, this.surface.clientWidth - right];
    const x = makeScale(chart.window, chart.data.x.log, horizontal ? [top, bottom] : across);
    const names = this.layers.flatMap((layer) => layer.chosen.map((series) => series.name));
    this.plots = this.layers.map((layer) => ({
      layer: layer.data,
      series: layer.shown(this.surface.clientWidth),
      x,
      y: makeScale(this.ranges[Number(layer.data.second)], layer.data.y.log,
        horizontal ? across : [bottom, top]),
      horizontal,
      isShared: this.layers.length > 1,
      emphasis: new Set(names.filter((name) => chart.isEmphasized(name))),
    }));
  }

  /** @param {Span} gutters */
  draw(gutters) {
    this.place(gutters);
    const [plot] = this.plots;
    const { clientWidth: width, clientHeight: height } = this.surface;
    const isLaned = hasLanes(this.first);
    const grid = isLaned ? [] : valueTicks(this.first.y, plot.y, plot.horizontal);
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    const room = plot.horizontal ? gutters[1] : this.top;
    drawPanel(/** @type {Canvas} */ (this.canvas.getContext("2d")), this.data, this.plots,
      { grid, shades: this.chart.shades(), overhang: this.zoom ? 0 : room });

    const xs = xTicks(this.chart.data, plot, this.chart.markedCategories());
    const lanes = makeScale([plot.series.length, 0], false, plot.y.pixels);
    const beside = isLaned
      ? labelsBeside(laneTicks(plot), lanes, "left", gutters[0])
      : labelsBeside(plot.horizontal ? xs : grid, plot.horizontal ? plot.x : plot.y, "left",
        gutters[0]);
    const across = labelsAcross(plot.horizontal ? grid : xs, plot.horizontal ? plot.y : plot.x,
      { top: this.bottom, width, isTurned: this.isTurned });
    const other = this.plots.find((one) => one.layer.second);
    this.labels.replaceChildren(...beside, ...across, ...(other
      ? labelsBeside(valueTicks(other.layer.y, other.y, false), other.y, "right", gutters[1])
      : []));
    this.heading.data = this.chart.qualify(this.title);
    this.drawKey();
  }

  drawKey() {
    const { mark, states, y } = this.first;
    const [low, high] = this.ranges[0].map((end) => shortFigure(y, end));
    this.key.replaceChildren(...(mark === "heatmap"
      ? [low, make("span", "ramp"), high]
      : states.map((state, i) =>
        make("span", "", makeSwatch(`series-${i % PALETTE_SIZE}`), state))),
    this.second?.y.label ?? "");
  }

  /**
   * @param {boolean} isDown
   * @returns {Scale} The one that runs down the page, or else across.
   */
  scaleRunning(isDown) {
    const [{ x, y, horizontal }] = this.plots;
    return isDown === horizontal ? x : y;
  }

  /**
   * @param {boolean} isDown
   * @returns {Span} Of the plot, ascending.
   */
  edges(isDown) {
    const { pixels } = this.scaleRunning(isDown);
    return [Math.min(...pixels), Math.max(...pixels)];
  }

  /** @returns {boolean} Lanes have no axis to zoom, and two axes would part. */
  canZoomDown() {
    return !hasLanes(this.first) && !this.second;
  }

  /** @returns {boolean} Across the page. */
  isZoomed() {
    return this.liesDown() ? this.zoom !== undefined : this.chart.window !== this.chart.extent;
  }

  /**
   * @param {Span} pixels
   * @param {boolean} isDown
   */
  zoomTo(pixels, isDown) {
    const scale = this.scaleRunning(isDown);
    const [from, to] = pixels.map(scale.value).sort((a, b) => a - b);
    if (scale === this.plots[0].x) {
      this.chart.zoomTo([from, to]);
    } else if (to - from > Math.abs(to) * 1e-9) {
      this.zoom = [from, to];
      this.chart.draw();
    }
  }

  /**
   * @param {Span} spot From the panel's corner.
   * @param {boolean} pins
   */
  pointAt(spot, pins) {
    if (this.plots.length > 0 && (pins || !isTooltipPinned())) {
      /** @type {Span} */
      const along = this.plots[0].horizontal ? [spot[1], spot[0]] : spot;
      const [from, to] = this.plots[0].x.pixels;
      const isWithin = along[0] >= from && along[0] <= to;
      this.showHits(isWithin ? findHits(this.plots, along) : [], pins, spot);
    }
  }

  leave() {
    if (!isTooltipPinned()) {
      clearPointers();
    }
  }

  /**
   * @param {Hit[]} hits The nearest first.
   * @param {boolean} pins
   * @param {Span} [pointer]
   */
  showHits(hits, pins, pointer) {
    const { chart } = this;
    clearPointers();
    const [hit] = hits;
    if (hit === undefined) {
      return;
    }
    this.hit = hit;
    const [x, y] = spotOf(hit);
    chart.panels.forEach((panel) => panel.moveCursor(hit.plot.x.value(x)));
    this.markPoints(hits);
    const actions = chart.hasChoice()
      ? [makeButton("control alone", () => chart.showAlone(hit.series), "Show alone")]
      : [];
    const close = () => {
      clearPointers();
      this.surface.focus({ preventScroll: true });
    };
    const spot = pointer ?? (hit.plot.horizontal ? [y, x] : [x, y]);
    showTooltip(chart.data, hits, { frame: this.frame, spot },
      pins ? { actions, close } : undefined);
  }

  /** @param {Hit[]} hits */
  markPoints(hits) {
    const [top, bottom] = this.edges(true);
    for (const hit of hits.filter(({ plot }) => !canLieDown(plot.layer))) {
      const [, y] = spotOf(hit);
      if (y >= top && y <= bottom && !hit.plot.horizontal) {
        const dot = makeSwatch(hasLanes(hit.plot.layer) ? "text" : seriesColorName(hit.series));
        dot.style.top = `${y - top}px`;
        this.cursor.append(dot);
      }
    }
  }

  /** @param {number} x NaN hides the cursor. */
  moveCursor(x) {
    const [plot] = this.plots;
    this.cursor.replaceChildren();
    this.cursor.style.cssText = "";
    if (plot !== undefined && !Number.isNaN(x)) {
      const [start, end] = this.edges(!plot.horizontal);
      const [at, from, size] =
        plot.horizontal ? ["top", "left", "width"] : ["left", "top", "height"];
      this.cursor.style.cssText = `display:block;${at}:${plot.x.place(x)}px;${from}:${start}px;` +
        `${size}:${lengthOf([start, end])}px`;
    }
  }
}
