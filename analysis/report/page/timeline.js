// The timeline: the chip as a whole, every core in brief, and the selected core in full, all on one axis.
import { hideTip, html, keys, refill, section, showTip, swatch } from "./dom.js";
import { firstAfter, spansAt, unpackSpans } from "./lanes.js";
import { Pane } from "./pane.js";
import { chipRows, coreRows, describeSpans, GRID_HEIGHT, gridRows, streamRows } from "./rows.js";
import { excerpt } from "./source.js";
import { clamp, counted, rounded, whole } from "./text.js";

const LEAST_CYCLES = 16;
const DRAG_PIXELS = 4;

function readPalette(program) {
  const style = getComputedStyle(document.documentElement);
  const known = new Map();
  const css = (name) => known.get(name) || known.set(name, style.getPropertyValue(`--${name}`).trim()).get(name);
  const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return { css, kinds: program.time.kinds.map((kind) => channels(css(kind.activity.key))) };
}

class Timeline {
  constructor(program) {
    this.program = program;
    this.path = unpackSpans(program.time.path, program.time.pathStart, true);
    this.view = { start: 0, end: program.time.cycles };
    this.showsPath = program.completed;
    this.range = html("span.faint.range");
    this.inspector = html("div.inspector.pair", { "aria-live": "polite" });
    this.panes = [Infinity, GRID_HEIGHT, 420].map((height) => new Pane(this, height));
    const [chip, grid, core] = this.panes;
    chip.setRows(chipRows(program, this.path));
    grid.setRows(program.running.length > 1 ? gridRows(program) : []);
    const showCore = () => {
      core.setRows(coreRows(program, program.selected));
      grid.reveal(program.selected);
      this.repaint();
    };
    program.on("core", showCore);
    program.on("shown", showCore);
    program.on("repaint", () => {
      this.palette = readPalette(program);
      this.paint();
    });
    for (const pane of this.panes) this.listenTo(pane);
  }

  paint() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { start, end } = this.view;
    const microseconds = rounded((end - start) / this.program.chip.ghz / 1000);
    this.range.textContent = `cycles ${whole(start)} to ${whole(end)}, ${microseconds} µs`;
    for (const pane of this.panes) pane.paint();
  }

  repaint() {
    this.frame = this.frame || requestAnimationFrame(() => this.paint());
  }

  get length() {
    return this.view.end - this.view.start;
  }

  timeAt(along) {
    return this.view.start + along * this.length;
  }

  /** Shows so many cycles, with a time that far along the view. */
  show(time, cycles, along) {
    const total = this.program.time.cycles;
    const length = Math.min(total, Math.max(LEAST_CYCLES, cycles));
    const start = clamp(time - along * length, 0, total - length);
    this.view = { start, end: start + length };
    this.repaint();
  }

  zoom(factor, along = 0.5) {
    this.show(this.timeAt(along), this.length / factor, along);
  }

  pan(part) {
    this.show(this.timeAt(part), this.length, 0);
  }

  fit(stretch, margin) {
    if (stretch) this.show((stretch.start + stretch.end) / 2, (stretch.end - stretch.start) * margin, 0.5);
  }

  inspect(item) {
    this.marked = item && "start" in item ? item : null;
    const lines =
      this.marked &&
      html(
        "div",
        item.lines.map((line) => html("p", line)),
      );
    refill(this.inspector, lines, lines && item.place.line > 0 && excerpt(this.program, item.place, ""));
    this.repaint();
  }

  /** Goes to the next or the previous step of the critical path. */
  follow(direction) {
    const { path, marked } = this;
    const time = marked ? (direction > 0 ? marked.end : marked.start - 1) : this.view.start;
    const index = firstAfter(path.ends, time);
    if (!this.program.completed || time < 0 || index >= path.ends.length) return;
    const step = describeSpans(this.program, path, spansAt(path, Math.max(time, path.starts[index])), null);
    this.program.select(step.core);
    this.inspect(step);
    if (step.end <= this.view.start || step.start >= this.view.end) this.show(step.start, this.length, 0.5);
  }

  stepCore(direction) {
    const { running, selected } = this.program;
    this.program.select(running[running.indexOf(selected) + direction]);
  }

  itemAt({ row, along, width }) {
    return along >= 0 && row && row.describe && row.describe(this.timeAt(along), (2 * this.length) / width);
  }

  hover(event, spot) {
    const item = this.itemAt(spot);
    if (!item) return hideTip();
    const place = item.place && item.place.line > 0 && item.place;
    const source = place && html("code", `${this.program.placeText(place)}  ${this.program.lineText(place)}`);
    return showTip(event, [...item.lines, source]);
  }

  dragTo(event, spot) {
    const { drag } = this;
    drag.moved = drag.moved || Math.abs(event.clientX - drag.x) > DRAG_PIXELS;
    if (!drag.moved) return;
    hideTip();
    if (drag.selects) {
      const [start, end] = [drag.time, this.timeAt(clamp(spot.along, 0, 1))].sort((a, b) => a - b);
      this.marked = { start, end };
      this.repaint();
    } else {
      this.show(drag.time, this.length, spot.along);
    }
  }

  release(spot) {
    const { drag } = this;
    this.drag = null;
    if (drag && !drag.moved) {
      const item = this.itemAt(spot);
      this.program.select(item ? item.core : spot.row && spot.row.core);
      this.inspect(item);
    } else if (drag && drag.selects) {
      this.fit(this.marked, 1);
      this.inspect(null);
    }
  }

  wheel(event, spot) {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.ctrlKey || event.metaKey)
      this.zoom(Math.exp(clamp(-unit * event.deltaY, -40, 40) / 100), clamp(spot.along, 0, 1));
    else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      this.pan((unit * (event.deltaX || event.deltaY)) / spot.width);
    else return;
    event.preventDefault();
  }

  listenTo(pane) {
    const on = (type, listener) =>
      pane.canvas.addEventListener(type, (event) => listener(event, pane.locate(event)), { passive: false });
    on("pointerdown", (event, { row, along }) => {
      if (event.button !== 0) return;
      pane.canvas.setPointerCapture(event.pointerId);
      this.drag = { x: event.clientX, time: this.timeAt(along), selects: event.shiftKey || (row && row.isRuler) };
    });
    on("pointermove", (event, spot) => (this.drag ? this.dragTo(event, spot) : this.hover(event, spot)));
    on("pointerup", (_, spot) => this.release(spot));
    on("pointercancel", () => (this.drag = null));
    on("pointerleave", hideTip);
    on("dblclick", () => this.fit(this.marked, 1.5));
    on("wheel", (event, spot) => this.wheel(event, spot));
  }
}

function thinningText({ grain, zoneGrain, levelGrain, sketched }) {
  if (sketched) {
    return (
      `This run is very long, so spans under ${counted(grain, "cycle")} are merged, CBs and source lines are ` +
      "sampled, and zones and transfer rates are left out. The critical path and the threads' totals are exact."
    );
  }
  const notes = [
    grain > 0 && `spans under ${counted(grain, "cycle")} are merged`,
    zoneGrain > 0 && `zones under ${counted(zoneGrain, "cycle")} are sampled`,
    levelGrain > 0 && `CBs show their extremes in each ${counted(levelGrain, "cycle")}`,
  ].filter(Boolean);
  return notes.length > 0 && `To keep the page small, ${notes.join(", and ")}. Totals are exact.`;
}

function threadPicker({ program, panes }, changed) {
  const streams = [...program.streams.keys()].filter((stream) => program.running.some((core) => core.tracks[stream]));
  const change = ({ target: { selectedIndex } }) => {
    panes[1].setRows(selectedIndex === 0 ? gridRows(program) : streamRows(program, streams[selectedIndex - 1]));
    changed();
  };
  const labels = ["All threads", ...streams.map((stream) => `Only ${program.streams[stream]}`)];
  return html(
    "select",
    { change, "aria-label": "Threads" },
    labels.map((label) => html("option", label)),
  );
}

function timelineLegend({ time: { activities, tracks }, completed, waits }) {
  const used = activities.filter((_, index) => tracks.some((track) => track.cycles[index] > 0));
  const entries = [
    ...used,
    completed && { key: "path", label: "on the critical path" },
    waits.length > 0 && { key: "cause", label: "the cause of the hang" },
    waits.length > 0 && { key: "blocked", label: "blocked by it" },
  ].filter(Boolean);
  return html(
    "div.row.legend",
    entries.map(({ key, label }) => html("span", swatch(key), label)),
  );
}

export function timelineSection(program) {
  if (!program.time || program.time.cycles === 0) return null;
  const timeline = new Timeline(program);
  const [zoomIn, zoomOut, reset] = [2, 0.5, 0].map((factor) => () => timeline.zoom(factor));
  const [left, right] = [-0.15, 0.15].map((part) => () => timeline.pan(part));
  const togglePath = () => {
    timeline.showsPath = program.completed && !timeline.showsPath;
    pathButton.setAttribute("aria-pressed", timeline.showsPath);
    timeline.repaint();
  };
  const pathButton = html("button", { click: togglePath, "aria-pressed": true }, "Critical path");
  const keydown = keys({
    w: zoomIn,
    "+": zoomIn,
    "=": zoomIn,
    s: zoomOut,
    "-": zoomOut,
    0: reset,
    a: left,
    ArrowLeft: left,
    d: right,
    ArrowRight: right,
    ArrowUp: () => timeline.stepCore(-1),
    ArrowDown: () => timeline.stepCore(1),
    n: () => timeline.follow(1),
    p: () => timeline.follow(-1),
    f: () => timeline.fit(timeline.marked, 1.5),
    c: togglePath,
    Escape: () => timeline.inspect(null),
  });
  const buttons = html(
    "div.buttons",
    html("button", { click: zoomOut, "aria-label": "Zoom out" }, "−"),
    html("button", { click: zoomIn, "aria-label": "Zoom in" }, "+"),
    html("button", { click: reset }, "Whole run"),
    program.completed && pathButton,
    program.running.length > 1 && threadPicker(timeline, () => timeline.repaint()),
  );
  const hint =
    "Drag to pan. Ctrl+wheel, or a drag along the ruler, zooms. Click a span for its source. " +
    "Keys: W S zoom, A D pan, ↑ ↓ core, N P along the critical path, F fit the span, 0 whole run.";
  const thinning = thinningText(program.time);
  const element = section(
    "timeline",
    "Timeline",
    [timeline.range, buttons],
    html(
      "div.plot",
      { tabindex: 0, role: "application", "aria-label": hint },
      timeline.panes.map((pane) => pane.element),
    ),
    timelineLegend(program),
    html("p.hint", hint),
    thinning && html("p.hint.thinning", thinning),
    timeline.inspector,
  );
  element.addEventListener("keydown", (event) => event.target.matches("select") || keydown(event));
  return element;
}
