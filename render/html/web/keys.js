/* A panel under the keyboard. The keys move from point to point, as the pointer would. */
/* global announce, copyTooltip, hitsBeside, makeScale, middleOf, nearestPoint, stretchSpan,
   tooltipText */
/* exported Keys, KEYS_HINT */

const KEYS_HINT =
  "Arrows: read · + −: zoom · 0: reset · Enter: pin · C: copy · S: series alone · Esc: close";
/** Of the window: how far an arrow goes with Shift held. */
const LEAP = 0.1;

class Keys {
  /** @param {LivePanel} panel */
  constructor(panel) {
    this.panel = panel;
    this.chart = panel.chart;
    panel.surface.addEventListener("keydown", (event) => {
      const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
      const action = isPlain ? this.actionFor(event) : undefined;
      if (action !== undefined) {
        event.preventDefault();
        action();
      }
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {(() => void) | undefined}
   */
  actionFor({ key, shiftKey }) {
    const [back, on, previous, next] = this.panel.plots[0]?.horizontal
      ? ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"]
      : ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
    /** @type {Record<string, () => void>} */
    const actions = {
      [back]: () => this.step(-1, shiftKey),
      [on]: () => this.step(1, shiftKey),
      [previous]: () => this.read(this.place(), -1),
      [next]: () => this.read(this.place(), 1),
      Home: () => this.read(this.chart.extent[0]),
      End: () => this.read(this.chart.extent[1]),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      0: () => this.chart.resetZoom(),
      Enter: () => this.read(this.place(), 0, true),
      c: () => this.panel.hit && copyTooltip(null),
      s: () => this.panel.hit && this.chart.showAlone(this.panel.hit.series),
    };
    return actions[key.length === 1 ? key.toLowerCase() : key];
  }

  /** @returns {number} The x that is being read, or else the middle of the window. */
  place() {
    const { hit } = this.panel;
    const [from, to] = this.chart.window;
    return hit === undefined
      ? makeScale(this.chart.window, this.chart.data.x.log, [0, 1]).value(0.5)
      : Math.max(from, Math.min(middleOf(hit.point), to));
  }

  /**
   * @param {number} x
   * @param {number} [turn] How many series on from the one that is being read.
   * @param {boolean} [pins]
   * @param {Series} [present]
   */
  read(x, turn = 0, pins = false, present = this.panel.hit?.series) {
    const all = this.panel.plots.flatMap((plot) =>
      plot.series.filter((series) => !series.guide).map((series) => ({ plot, series })));
    const index = Math.max(all.findIndex(({ series }) => series.name === present?.name), 0);
    const chosen = all.at((index + (present ? turn : 0)) % all.length);
    const point = chosen && nearestPoint(chosen.series, x);
    if (chosen && point) {
      this.show({ ...chosen, point }, pins);
    }
  }

  /**
   * @param {Hit} hit The window moves if that lies outside it.
   * @param {boolean} pins
   */
  show({ plot, series, point }, pins) {
    const { window, data } = this.chart;
    const layer = this.panel.plots.indexOf(plot);
    if (point.end < window[0] || point.x > window[1]) {
      const at = makeScale(window, data.x.log, [0, 1]).place(middleOf(point));
      this.chart.zoomTo(stretchSpan(window, data.x.log, [at - 0.5, at + 0.5]));
    }
    const { plots } = this.panel;
    this.panel.showHits(hitsBeside(plots, { plot: plots[layer], series, point }), pins);
    announce(tooltipText());
  }

  /**
   * @param {number} sense
   * @param {boolean} leaps
   */
  step(sense, leaps) {
    const { hit } = this.panel;
    const scale = makeScale(this.chart.window, this.chart.data.x.log, [0, 1]);
    if (hit === undefined || leaps) {
      this.read(scale.value(hit ? scale.place(this.place()) + sense * LEAP : Number(sense < 0)));
      return;
    }
    const points = hit.series.points.filter((point) => !Number.isNaN(point.y));
    this.show({ ...hit, point: points[points.indexOf(hit.point) + sense] ?? hit.point }, false);
  }

  /** @param {number} factor Of the window's size, around what is being read. */
  zoom(factor) {
    const { window, data } = this.chart;
    const [x, series] = [this.place(), this.panel.hit?.series];
    const at = makeScale(window, data.x.log, [0, 1]).place(x);
    this.chart.zoomTo(stretchSpan(window, data.x.log, [at - factor / 2, at + factor / 2]));
    this.read(x, 0, false, series);
  }
}
