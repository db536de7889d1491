// A command from its first launch to its last: which operation runs, and how much L1 and DRAM are in use.
import { openView, tensorsText } from "./command.js";
import { choice, hideTip, html, keys, refill, section, showTip, swatch } from "./dom.js";
import { bytesText, clamp, counted, percent, whole } from "./text.js";

const CHART = { left: 76, ruler: 22, height: 300 };
const BANDS = {
  operations: { top: 24, height: 30 },
  l1: { top: 72, height: 108 },
  dram: { top: 198, height: 96 },
};
const AXES = { cycles: "By device time", launches: "By launch" };

/** The least of 1, 2 and 5 times a power of ten that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

class CourseChart {
  constructor(command) {
    Object.assign(this, { command, axis: "cycles", dragged: null, range: html("span.faint.range") });
    this.tops = { l1: command.l1Capacity, dram: 2 ** Math.ceil(Math.log2(Math.max(command.peak("dram").dram, 1024))) };
    this.canvas = html("canvas", {
      style: `height: ${CHART.height}px`,
      pointerdown: (event) => this.press(event),
      pointermove: (event) => this.move(event),
      pointerup: (event) => this.lift(event),
      pointerleave: hideTip,
    });
    const actions = { w: [0.25, 0.75], s: [-0.5, 1.5], a: [-0.25, 0.75], d: [0.25, 1.25], 0: [-1e12, 1e12] };
    const zooms = Object.entries(actions).map(([key, [from, to]]) => [key, () => this.zoom(from, to)]);
    const label = "Operations and memory in order. W and S zoom, A and D pan, and 0 shows all.";
    const keydown = keys(Object.fromEntries(zooms));
    this.element = html("div.plot", { keydown, tabindex: 0, role: "application", "aria-label": label }, this.canvas);
    this.showAll("cycles");
  }

  showAll(axis) {
    this.axis = this.command.cycles > 0 ? axis : "launches";
    [this.start, this.span] = [0, this.command[this.axis]];
    this.paint();
  }

  /** To the stretch between two parts of the present view. */
  zoom(from, to) {
    const total = this.command[this.axis];
    const span = clamp((to - from) * this.span, Math.min(total, this.axis === "cycles" ? 100 : 4), total);
    [this.start, this.span] = [clamp(this.start + from * this.span, 0, total - span), span];
    this.paint();
  }

  get width() {
    return this.canvas.clientWidth - CHART.left;
  }

  x(position) {
    return ((position - this.start) / this.span) * this.width;
  }

  along(event) {
    return clamp((event.clientX - this.canvas.getBoundingClientRect().left - CHART.left) / this.width, 0, 1);
  }

  /** For each pixel: the longest point under it, and the most memory of any, so that no peak is lost. */
  findColumns() {
    const { width, axis } = this;
    const columns = new Array(width);
    for (const point of this.command.points) {
      const [left, right] = [this.x(point.starts[axis]), this.x(point.starts[axis] + point[axis])];
      const end = Math.min(width, Math.max(Math.round(right), Math.floor(left) + 1));
      for (let x = Math.max(0, Math.min(Math.round(left), end - 1)); x < end; x++) {
        const column = columns[x] || (columns[x] = { longest: point, l1: point, dram: point });
        if (point[axis] > column.longest[axis]) column.longest = point;
        for (const key of ["l1", "dram"]) if (point[key] > column[key][key]) column[key] = point;
        column.begins = column.longest === point ? x === Math.round(left) && right - left >= 4 : column.begins;
      }
    }
    return columns;
  }

  paintColumn(box, column, x) {
    const { operation } = column.longest;
    const bar = (colour, key, from, to) => {
      const scale = BANDS[key].height / this.tops[key];
      box(colour, x, BANDS[key].top + BANDS[key].height - to * scale, 1, (to - from) * scale);
    };
    const { top, height } = BANDS.operations;
    if (!column.begins) box(this.command.isPicked(operation) ? operation.colour : "line", x, top, 1, height);
    const { tensors, l1 } = column.l1;
    bar("tensor", "l1", 0, Math.min(tensors, this.tops.l1));
    bar("cb", "l1", Math.min(tensors, this.tops.l1), Math.min(l1, this.tops.l1));
    bar("firmware", "dram", 0, column.dram.dram);
  }

  positionText(position) {
    return this.axis === "cycles" ? this.command.timeText(position) : whole(position);
  }

  paintScales(box, text) {
    text("faint", "Operation", -CHART.left, BANDS.operations.top + BANDS.operations.height / 2);
    for (const [key, label] of Object.entries({ l1: "L1", dram: "DRAM" })) {
      const { top, height } = BANDS[key];
      text("ink", label, -CHART.left, top + height / 2);
      text("faint", bytesText(this.tops[key]), -CHART.left, top + 5);
      text("faint", "0", -CHART.left, top + height - 5);
      box("sunken", 0, top, this.width, height);
    }
    const perUnit = this.axis === "cycles" ? this.command.ghz : 1;
    const step = Math.max(1, roundStep((this.span / perUnit / this.width) * 110)) * perUnit;
    const first = Math.ceil(this.start / step) * step;
    for (let tick = first; this.x(tick) < this.width - 60; tick += step) {
      box("line", Math.round(this.x(tick)), 4, 1, CHART.ruler - 4);
      // Three digits would not tell neighbouring ticks apart.
      const isRelative = this.axis === "cycles" && step < tick / 100 && tick > first;
      text("faint", isRelative ? `+${this.positionText(tick - first)}` : this.positionText(tick), this.x(tick) + 4, 11);
    }
  }

  paint() {
    const { canvas, width } = this;
    refill(this.range, `${this.positionText(this.span)} of ${this.positionText(this.command[this.axis])}`);
    if (width <= 0) return;
    Object.assign(canvas, { width: canvas.clientWidth * devicePixelRatio, height: CHART.height * devicePixelRatio });
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(CHART.left, 0);
    Object.assign(context, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
    const style = getComputedStyle(canvas);
    const use = (colour) => Object.assign(context, { fillStyle: style.getPropertyValue(`--${colour}`) });
    const box = (colour, ...rectangle) => use(colour).fillRect(...rectangle);
    this.paintScales(box, (colour, ...rest) => use(colour).fillText(...rest));
    this.columns = this.findColumns();
    this.columns.forEach((column, x) => this.paintColumn(box, column, x));
    if (!this.dragged) return;
    context.globalAlpha = 0.2;
    box("accent", this.dragged[0] * width, 0, (this.dragged[1] - this.dragged[0]) * width, CHART.height);
  }

  columnAt(event) {
    return this.columns[Math.min(this.width - 1, Math.floor(this.along(event) * this.width))];
  }

  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.dragged = [this.along(event), this.along(event)];
  }

  move(event) {
    const column = this.columnAt(event);
    if (this.dragged) {
      this.dragged[1] = this.along(event);
      this.paint();
    }
    if (this.dragged || !column) return hideTip();
    const { command } = this;
    const { operation, starts, launches, cycles } = column.longest;
    const which = launches > 1 ? `${counted(launches, "launch", "launches")} from` : "Launch";
    showTip(event, [
      `${operation.name} at ${command.placeText(operation)}`,
      tensorsText(operation),
      `${which} ${whole(starts.launches + 1)}: ${command.timeText(cycles)}`,
      `L1: ${bytesText(column.l1.tensors)} of tensors, ${bytesText(column.l1.l1 - column.l1.tensors)} of buffers`,
      `DRAM: ${bytesText(column.dram.dram)}`,
      operation.view && "Click for this operation's costliest launch.",
    ]);
  }

  lift(event) {
    if (!this.dragged) return;
    const [from, to] = [this.dragged[0], this.along(event)].sort((a, b) => a - b);
    const column = this.columnAt(event);
    this.dragged = null;
    if ((to - from) * this.width > 4) return this.zoom(from, to);
    this.paint();
    if (column && column.longest.operation.view) openView(column.longest.operation.view);
  }
}

export function courseSection(command) {
  if (command.points.length === 0) return null;
  const chart = new CourseChart(command);
  for (const type of ["pick", "repaint"]) command.on(type, () => chart.paint());
  const controls = [
    chart.range,
    html("div.buttons", html("button", { click: () => chart.showAll(chart.axis) }, "Show all")),
    choice(Object.values(AXES), (index) => chart.showAll(Object.keys(AXES)[index])),
  ];
  const dramPart = percent(command.peak("dram").dram / command.dramCapacity);
  const merged = command.points.length < command.launches;
  return section(
    "course",
    "Over time",
    controls,
    chart.element,
    html(
      "div.row.legend",
      html("span", swatch("tensor"), "L1 of the fullest core: tensors"),
      html("span", swatch("cb"), "circular buffers"),
      html("span", swatch("firmware"), `DRAM, whose peak is ${dramPart} of ${bytesText(command.dramCapacity)}`),
      html("span.grow"),
      html("span.faint", "Drag to zoom.", merged && " Neighbouring launches are merged."),
    ),
  );
}
