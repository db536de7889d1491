// The rows of the timeline. A row has a height and a label, paints itself with a brush, and says what is at a time.
import { swatch } from "./dom.js";
import { firstAfter, shadeSpans, spansAt, unpackLevels, unpackSpans, unpackZones, valueAt } from "./lanes.js";
import { kindText } from "./program.js";
import { clamp, counted, percent, rounded, whole } from "./text.js";

const ROW_HEIGHT = 17;
const THIN_HEIGHT = 4;
const LEAST_LABEL_WIDTH = 32;
const LEAST_LETTERS = 12;
export const GRID_HEIGHT = 300;

/** Paints in CSS pixels, with time running from x = 0 to width. */
export class Brush {
  constructor(context, width, view, palette) {
    Object.assign(this, { context, width, view, palette });
    this.strip = Object.assign(document.createElement("canvas"), {
      width: Math.ceil(width * devicePixelRatio),
      height: 1,
    });
    this.stripContext = this.strip.getContext("2d", { willReadFrequently: true });
    this.pixels = this.stripContext.createImageData(this.strip.width, 1);
  }

  x(time) {
    return ((time - this.view.start) * this.width) / (this.view.end - this.view.start);
  }

  /** The left edge and the width of a stretch of time, cut to the view. */
  extent(start, end) {
    const left = Math.max(0, this.x(start));
    return [left, Math.min(this.width, this.x(end)) - left];
  }

  box(colour, ...rectangle) {
    this.context.fillStyle = this.palette.css(colour);
    this.context.fillRect(...rectangle);
  }

  text(colour, text, x, y, room = Infinity) {
    const fits = Math.floor((text.length * room) / this.context.measureText(text).width);
    if (fits < Math.min(text.length, LEAST_LETTERS)) return;
    this.context.fillStyle = this.palette.css(colour);
    this.context.fillText(fits >= text.length ? text : `${text.slice(0, Math.max(0, fits - 2))}…`, x, y);
  }

  spans(lane, y, height) {
    shadeSpans(lane, this.view, this.palette.kinds, this.pixels.data);
    this.stripContext.putImageData(this.pixels, 0, 0);
    this.context.drawImage(this.strip, 0, y, this.width, height);
  }

  /** Calls back for each item of a lane that is in view. */
  each(lane, visit) {
    for (let i = firstAfter(lane.ends, this.view.start - 1); lane.starts[i] <= this.view.end; i++) {
      visit(i, ...this.extent(lane.starts[i], lane.ends[i]));
    }
  }
}

export function rulerRow(label) {
  const paint = (brush, y) => {
    const least = Math.max(1, ((brush.view.end - brush.view.start) * 100) / brush.width);
    const step = [1, 2, 5, 10]
      .map((factor) => factor * 10 ** Math.floor(Math.log10(least)))
      .find((size) => size >= least);
    for (let time = Math.ceil(brush.view.start / step) * step; time < brush.view.end; time += step) {
      brush.box("line", Math.round(brush.x(time)), y + 6, 1, 16);
      brush.text("faint", whole(time), brush.x(time) + 4, y + 13, brush.width - brush.x(time) - 4);
    }
  };
  return { height: 24, label, paint, isRuler: true };
}

export function describeSpans(program, lane, indices, core) {
  const [first] = indices;
  const kind = program.time.kinds[lane.kinds[first]];
  const [start, end] = [lane.starts[first], lane.ends[first]];
  const owner = core || program.cores[lane.cores[first]];
  const line = (index) => {
    const part = program.time.kinds[lane.kinds[index]];
    const share = lane.merged[index] ? `${percent(lane.cycles[index] / (end - start))} ` : "";
    return [swatch(part.activity.key), share + kindText(part, !core)];
  };
  const thread = `${core ? "" : "critical path, "}${program.streams[kind.stream]} on ${owner.name}`;
  const when = `${counted(end - start, "cycle")} from ${whole(start)}${lane.merged[first] ? ", merged" : ""}`;
  return { start, end, core: owner, place: kind, lines: [...indices.map(line), thread, when] };
}

function briefText(kind) {
  const label = kind.activity.label.replace(/^waiting for (a |the )?/, "");
  const subject = kind.word || ("cb" in kind ? label.replace("CB", `CB ${kind.cb}`) : label);
  return kind.activity.waits ? `wait: ${subject}` : label;
}

/** With no core, the lane is the critical path. */
function spanRow(program, getLane, core, label, height = ROW_HEIGHT) {
  const paint = (brush, y) => {
    const lane = getLane();
    brush.spans(lane, y, label ? height - 2 : height);
    if (!label) return;
    brush.each(lane, (index, left, width) => {
      if (width < LEAST_LABEL_WIDTH || lane.merged[index]) return;
      const kind = program.time.kinds[lane.kinds[index]];
      brush.box("card", left, y, 1, ROW_HEIGHT);
      brush.text(
        kind.activity.waits ? "ink" : "card",
        core ? briefText(kind) : kindText(kind, true),
        left + 5,
        y + 8,
        width - 8,
      );
    });
  };
  const describe = (time) => {
    const indices = spansAt(getLane(), time);
    return indices.length > 0 && describeSpans(program, getLane(), indices, core);
  };
  return { height, label, paint, describe, core };
}

/** A track is unpacked when it is first needed. */
const laneOf = (track) => (track.lane = track.lane || unpackSpans(track.spans, track.start, false));

/** A wait that never ended is the last span of its track, or else follows it. */
function blockedRow(program, row, wait) {
  const lane = laneOf(row.track);
  const last = program.time.kinds[lane.kinds[lane.kinds.length - 1]];
  const isLast = last && last.activity.waits && last.file === wait.file && last.line === wait.line;
  const [start, end] = [isLast ? lane.starts[lane.starts.length - 1] : row.track.end, program.time.cycles];
  const text = `${wait.cause ? "the cause: " : ""}blocked for good on ${wait.subject}`;
  const paint = (brush, y) => {
    row.paint(brush, y);
    const [left, width] = brush.extent(start, end);
    if (width <= 0) return;
    brush.box(wait.cause ? "cause" : "blocked", left, y, width, row.label ? ROW_HEIGHT - 2 : row.height);
    if (row.label) brush.text("ink", text, left + 5, y + 8, width - 8);
  };
  const blocked = { start, end, core: row.core, place: wait, lines: [text, `from cycle ${whole(start)}`] };
  return { ...row, paint, describe: (time) => (time < start ? row.describe(time) : blocked) };
}

function trackRow(program, track, label, height) {
  const row = { ...spanRow(program, () => laneOf(track), program.cores[track.core], label, height), track };
  const wait = program.waits.find(({ core, stream }) => core === track.core && stream === track.stream);
  return wait ? blockedRow(program, row, wait) : row;
}

function zoneRow(program, lane, label) {
  const paint = (brush, y) =>
    brush.each(lane, (index, left, width) => {
      brush.box("firmware", left, y, Math.max(1, width - 1), ROW_HEIGHT - 2);
      if (width >= LEAST_LABEL_WIDTH)
        brush.text("ink", program.time.zoneKinds[lane.kinds[index]].name, left + 5, y + 8, width - 8);
    });
  const describe = (time, slack) => {
    const index = [time, time - slack].map((from) => firstAfter(lane.ends, from)).find((i) => lane.starts[i] <= time);
    if (index === undefined) return null;
    const [start, end, kind] = [lane.starts[index], lane.ends[index], program.time.zoneKinds[lane.kinds[index]]];
    return { start, end, place: kind, lines: [kind.name, `${counted(end - start, "cycle")} from ${whole(start)}`] };
  };
  return { height: ROW_HEIGHT, label, paint, describe };
}

function seriesRow(label, series, top, colour, valueText) {
  const height = ROW_HEIGHT - 2;
  const paint = (brush, y) => {
    const { context, view } = brush;
    brush.box("sunken", 0, y, brush.width, height);
    context.fillStyle = brush.palette.css(colour);
    context.beginPath();
    for (let i = Math.max(0, firstAfter(series.times, view.start) - 1); series.times[i] < view.end; i++) {
      const [left, width] = brush.extent(series.times[i], i + 1 < series.times.length ? series.times[i + 1] : view.end);
      if (series.values[i] > 0) context.rect(left, y + height, width, -height * Math.min(1, series.values[i] / top));
    }
    context.fill();
  };
  return {
    height: ROW_HEIGHT,
    label,
    paint,
    describe: (time) => ({ lines: [valueText(valueAt(series, time)), `cycle ${whole(time)}`] }),
  };
}

function rateRow(program, label, rates) {
  const series = { times: rates.map((_, slice) => slice * program.time.sliceCycles), values: rates };
  const top = Math.max(0, ...rates);
  const text = (rate) =>
    `${label}: ${rounded(rate * program.chip.ghz)} GB/s, of a peak of ${rounded(top * program.chip.ghz)}`;
  return top > 0 && seriesRow(label, series, top, "dram", text);
}

export function chipRows(program, path) {
  return [
    rulerRow("cycles"),
    program.completed && spanRow(program, () => path, null, "critical path"),
    rateRow(program, "DRAM", program.time.dramRates),
    rateRow(program, "core to core", program.time.l1Rates),
    { height: 4 },
  ].filter(Boolean);
}

/** A row with a block starts a core, and labels so many pixels below it. */
export function gridRows(program) {
  return program.running.flatMap((core) => {
    const tracks = core.tracks.filter(Boolean);
    const height = Math.max(THIN_HEIGHT, Math.ceil(12 / tracks.length));
    return [
      { height: 3, core, block: height * tracks.length },
      ...tracks.map((track) => trackRow(program, track, "", height)),
    ];
  });
}

/** One thread of every core, thin enough that all are seen at once. */
export function streamRows(program, stream) {
  const cores = program.running.filter((core) => core.tracks[stream]);
  const height = clamp(Math.floor(GRID_HEIGHT / cores.length), 2, ROW_HEIGHT);
  return cores.flatMap((core) => [
    { height: 0, core, block: height },
    trackRow(program, core.tracks[stream], "", height),
  ]);
}

export function coreRows(program, core) {
  const threads = core.tracks
    .filter(Boolean)
    .flatMap((track) => [
      trackRow(program, track, program.streams[track.stream]),
      ...unpackZones(track.zones).map((lane, depth) => zoneRow(program, lane, depth === 0 ? "    zones" : "")),
    ]);
  const cbs = core.cbs
    .filter((cb) => core.levels.has(cb.index))
    .map((cb) => {
      const text = (pages) => `CB ${cb.index} holds ${pages} of ${counted(cb.pages, "page")}`;
      return seriesRow(`CB ${cb.index}`, unpackLevels(core.levels.get(cb.index).points), cb.pages, "cb", text);
    });
  return [{ ...rulerRow(`Core ${core.name}`), bold: true }, ...threads, { height: 4 }, ...cbs];
}
