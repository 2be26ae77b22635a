/* The series of one mark and one y axis. */
/* global hasLanes, lengthOf, pointsWithin, readDetail, readSeries, stackSeries, widen */
/* exported Layer */

/** In pixels: once its bins are as wide, a series shows its detail instead. */
const UNFOLDED_BIN = 3;

class Layer {
  /**
   * @param {LiveChart} chart
   * @param {LayerData} data
   * @param {number} barWidth Lines and dots go through the middle of bars that share their x.
   */
  constructor(chart, data, barWidth) {
    this.chart = chart;
    this.data = data;
    const { categories, log } = chart.data.x;
    this.all = data.series.map((series) => {
      /** @type {number | undefined} The first bin of a histogram on a log axis gives the ratio. */
      let ratio;
      return readSeries(series, (x) => {
        if (categories.length > 0) {
          return [x - 0.5, x + 0.5];
        }
        ratio ??= (x + series.width) / x;
        return [x, log && data.mark === "histogram" ? x * ratio : x + (series.width || barWidth)];
      });
    });
    this.chosen = this.all;
    /** @type {Map<Series, Series>} */
    this.details = new Map();
  }

  /** @param {(series: Series) => boolean} isShown */
  choose(isShown) {
    this.chosen = this.all.filter(isShown);
    if (this.data.stacked) {
      stackSeries(this.chosen);
    }
  }

  /**
   * @param {number} pixels The length of the x axis.
   * @returns {Series[]} The chosen ones, as finely as the chart's window calls for.
   */
  shown(pixels) {
    return this.chosen.map((series) => {
      const isClose = (series.width / lengthOf(this.chart.window)) * pixels >= UNFOLDED_BIN;
      const detail = isClose ? this.chart.detail(series.detail) : undefined;
      if (detail === undefined) {
        return series;
      }
      const fine = this.details.get(series) ?? readDetail(series, detail, hasLanes(this.data));
      this.details.set(series, fine);
      return fine;
    });
  }

  /**
   * A heat map keeps its colours, whatever is in view.
   * @param {Span} extent Is widened to take in the values that are in view.
   * @param {number} pixels
   */
  measure(extent, pixels) {
    const { y: axis, mark, stacked } = this.data;
    const isFixed = hasLanes(this.data);
    /** @param {number} value */
    const take = (value) => widen(extent, axis.log && value <= 0 ? NaN : value);
    for (const series of isFixed ? this.all : this.shown(pixels)) {
      for (const point of isFixed ? series.points : pointsWithin(series, this.chart.window)) {
        take(point.base + point.y);
        take(stacked ? NaN : point.low);
        take(stacked ? NaN : point.high);
      }
    }
    take(["area", "bar", "histogram", "ecdf"].includes(mark) ? 0 : NaN);
  }
}
