// One program's data, as the C files beside this folder write it, and what the reader has selected in it.
import { baseName, counted, grouped, xyText } from "./text.js";

const ROLE_COLOURS = 8;

function numberLines(lines) {
  const numbered = new Map();
  let next = 1;
  for (const line of lines) {
    if (typeof line === "number") next = line;
    else numbered.set(next++, line);
  }
  return numbered;
}

export class Program {
  constructor(data) {
    Object.assign(this, data);
    this.cores.forEach((core, index) => {
      const xy = [index % this.chip.grid[0], Math.floor(index / this.chip.grid[0])];
      Object.assign(core, { index, xy, name: xyText(xy), tracks: [], levels: new Map() });
      core.kernels = core.kernels.map((kernel) => this.kernels[kernel]);
    });
    this.running = this.cores.filter((core) => core.kernels.some(Boolean));
    for (const file of this.files) file.lines = numberLines(file.lines);
    if (this.time) {
      for (const track of this.time.tracks) this.cores[track.core].tracks[track.stream] = track;
      for (const level of this.time.levels) this.cores[level.core].levels.set(level.cb, level);
      for (const kind of this.time.kinds) kind.activity = this.time.activities[kind.activity];
    }
    this.roles = this.findRoles();
    const blamed = this.findings.find((finding) => finding.level !== "note" && finding.cores.length > 0);
    this.selected = blamed ? this.cores[blamed.cores[0]] : this.running[0] || this.cores[0];
    this.events = new EventTarget();
  }

  /** A role is a set of source files. It is named by those that not every role has. */
  findRoles() {
    const sourcesOf = (core) => core.kernels.map((kernel) => kernel && kernel.source);
    const groups = grouped(this.running, sourcesOf);
    const isCommon = (source, processor) => groups.every(([core]) => sourcesOf(core)[processor] === source);
    return groups.map((cores, index) => {
      const sources = sourcesOf(cores[0]);
      const own = sources.filter((source, processor) => source && !isCommon(source, processor));
      const name = (own.length > 0 ? own : sources.filter(Boolean)).map(baseName).join(" + ");
      const role = { name, cores, colour: `role${index % ROLE_COLOURS}` };
      for (const core of cores) core.role = role;
      return role;
    });
  }

  /** The events are "shown", "core", "place", and "repaint" for a change of size or colours. */
  on(type, listener) {
    this.events.addEventListener(type, (event) => listener(event.detail));
  }

  emit(type, detail) {
    this.events.dispatchEvent(new CustomEvent(type, { detail }));
  }

  select(core) {
    if (!core || core === this.selected) return;
    this.selected = core;
    this.emit("core");
  }

  kernelOf(track) {
    return this.cores[track.core].kernels[Math.min(track.stream, this.processors.length - 1)];
  }

  partOfRun(cycles) {
    return this.time.cycles > 0 ? cycles / this.time.cycles : 0;
  }

  placeText({ file, line }) {
    return file < 0 ? "" : baseName(this.files[file].path) + (line ? `:${line}` : "");
  }

  lineText({ file, line }) {
    return ((file >= 0 && this.files[file].lines.get(line)) || "").trim();
  }

  coresText(indices) {
    const names = indices.map((index) => this.cores[index].name);
    if (names.length > 3) return `${counted(names.length, "core")}, from ${names[0]}`;
    return `${names.length > 1 ? "cores" : "core"} ${names.join(", ")}`;
  }
}

export function kindText(kind, critical) {
  if (critical) return kind.activity.criticalLabel;
  return kind.activity.label + (kind.word ? `: ${kind.word}` : "cb" in kind ? `: CB ${kind.cb}` : "");
}
