/* A panel under the mouse and under fingers. Moving a finger up or down scrolls the page. */
/* global clearPointers, lengthOf, make */
/* exported Gestures */

/** In pixels: a press that moves less is a click. */
const LEAST_DRAG = 6;

class Gestures {
  /** @param {LivePanel} panel */
  constructor(panel) {
    this.panel = panel;
    /** @type {Map<number, Span>} Where each pressed pointer was last. */
    this.pointers = new Map();
    /** @type {Span} */
    this.start = [0, 0];
    /** @type {"click" | "select" | "move"} */
    this.kind = "click";
    this.band = make("div", "band");
    const { surface } = panel;
    surface.addEventListener("pointerdown", (event) => this.press(event));
    surface.addEventListener("pointermove", (event) => this.move(event));
    surface.addEventListener("pointerup", (event) => this.release(event));
    surface.addEventListener("pointercancel", (event) => this.forget(event));
    surface.addEventListener("pointerleave", () => panel.leave());
    surface.addEventListener("dblclick", () => panel.chart.resetZoom());
  }

  /**
   * @param {PointerEvent} event
   * @returns {Span} From the panel's corner.
   */
  spotOf(event) {
    const corner = this.panel.surface.getBoundingClientRect();
    return [event.clientX - corner.left, event.clientY - corner.top];
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button === 0) {
      this.panel.surface.setPointerCapture(event.pointerId);
      this.start = this.spotOf(event);
      this.pointers.set(event.pointerId, this.start);
      this.kind = this.pointers.size > 1 ? "move" : "click";
      this.band.remove();
    }
  }

  /** @param {PointerEvent} event */
  move(event) {
    const spot = this.spotOf(event);
    const last = this.pointers.get(event.pointerId);
    if (last === undefined) {
      this.panel.pointAt(spot, false);
      return;
    }
    if (this.kind === "click") {
      if (Math.hypot(spot[0] - this.start[0], spot[1] - this.start[1]) < LEAST_DRAG) {
        return;
      }
      const pans = event.shiftKey || (event.pointerType === "touch" && this.panel.isZoomed());
      this.kind = pans ? "move" : "select";
      clearPointers();
    }
    this.pointers.set(event.pointerId, spot);
    if (this.kind === "select") {
      this.showBand(spot);
    } else {
      const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
      this.drag(last[0], spot[0], other?.[0]);
    }
  }

  /**
   * What lay under a pointer follows it, and what lies under another stays there.
   * @param {number} from
   * @param {number} to
   * @param {number | undefined} anchor
   */
  drag(from, to, anchor) {
    const isPinch = anchor !== undefined;
    const ratio = isPinch ? (from - anchor) / (to - anchor) : 1;
    if (ratio > 0 && (!isPinch || Math.abs(to - anchor) > LEAST_DRAG)) {
      const [left, right] = this.panel.edges(false).map((edge) => from + (edge - to) * ratio);
      this.panel.zoomTo([left, right], false);
    }
  }

  /**
   * @param {Span} spot
   * @returns {{pixels: Span, isDown: boolean}} From the start, the way that it mostly runs.
   */
  selection(spot) {
    const [across, down] = [0, 1].map((i) => Math.abs(spot[i] - this.start[i]));
    const isDown = down > across && this.panel.canZoomDown();
    const [least, most] = this.panel.edges(isDown);
    const [from, to] = [this.start, spot].map((end) => end[Number(isDown)])
      .map((pixel) => Math.max(least, Math.min(pixel, most))).sort((a, b) => a - b);
    return { pixels: [from, to], isDown };
  }

  /** @param {Span} spot */
  showBand(spot) {
    const { pixels, isDown } = this.selection(spot);
    const whole = this.panel.edges(!isDown);
    const [across, down] = isDown ? [whole, pixels] : [pixels, whole];
    this.band.style.cssText = `left:${across[0]}px;width:${lengthOf(across)}px;` +
      `top:${down[0]}px;height:${lengthOf(down)}px`;
    this.panel.surface.append(this.band);
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (this.pointers.has(event.pointerId)) {
      const spot = this.spotOf(event);
      const { pixels, isDown } = this.selection(spot);
      if (this.kind === "click") {
        this.panel.pointAt(spot, true);
      } else if (this.kind === "select" && lengthOf(pixels) >= LEAST_DRAG) {
        this.panel.zoomTo(pixels, isDown);
      }
    }
    this.forget(event);
  }

  /** @param {PointerEvent} event */
  forget(event) {
    this.pointers.delete(event.pointerId);
    this.band.remove();
  }
}
