// A whole command's data, as client/metal/run/command_report.c writes it, and what the reader has picked in it.
import { baseName, grouped, rounded, sum } from "./text.js";

const KIND_COLOURS = 7;
const byCycles = (a, b) => b.cycles - a.cycles;

function groupsOf(operations, keyOf) {
  const group = (members) => ({
    first: members[0],
    members: new Set(members),
    launches: sum(members.map((member) => member.launches)),
    cycles: sum(members.map((member) => member.cycles)),
  });
  return grouped(operations, keyOf).map(group).sort(byCycles);
}

export class Command {
  /** An operation is the launches that have one name, Python line and set of tensors. A view shows one launch. */
  constructor(data, viewBlocks) {
    Object.assign(this, data);
    for (const operation of this.operations) operation.name = operation.name.replace(/(.)(Device)?Operation$/, "$1");
    this.views = new Map();
    for (const block of viewBlocks) {
      const [id, index, cycles] = ["view", "operation", "cycles"].map((key) => Number(block.dataset[key]));
      const view = { id, block, cycles, operation: this.operations[index] };
      this.views.set(id, view);
      if (!view.operation.view || cycles > view.operation.view.cycles) view.operation.view = view;
    }
    for (const finding of this.findings) {
      Object.assign(finding, { operation: this.operations[finding.operation], view: this.views.get(finding.view) });
    }
    this.launches = this.cycles = 0;
    this.points = this.points.map(([index, launches, cycles, tensors, cbs, dram]) => {
      const starts = { launches: this.launches, cycles: this.cycles };
      this.launches += launches;
      this.cycles += cycles;
      return { operation: this.operations[index], starts, launches, cycles, tensors, l1: tensors + cbs, dram };
    });
    this.ranked = this.operations.filter((operation) => operation.launches > 0).sort(byCycles);
    this.kinds = groupsOf(this.ranked, (operation) => operation.name);
    this.lines = groupsOf(this.ranked, (operation) => [operation.file, operation.line]);
    this.kinds.forEach((kind, index) => {
      for (const operation of kind.members) operation.colour = index < KIND_COLOURS ? `kind${index}` : "kinds";
    });
    this.picked = null;
    this.events = new EventTarget();
  }

  /** The events are "pick", and "repaint" for a change of size or colours. */
  on(type, listener) {
    this.events.addEventListener(type, listener);
  }

  emit(type) {
    this.events.dispatchEvent(new Event(type));
  }

  /** Narrows the page to a kind or a line. The same one again, or null, widens it. */
  pick(group) {
    this.picked = group === this.picked ? null : group;
    this.emit("pick");
  }

  isPicked(operation) {
    return !this.picked || this.picked.members.has(operation);
  }

  peak(key) {
    return this.points.reduce((highest, point) => (point[key] > highest[key] ? point : highest), this.points[0]);
  }

  partOfRun(cycles) {
    return this.cycles > 0 ? cycles / this.cycles : 0;
  }

  timeText(cycles) {
    const microseconds = cycles / this.ghz / 1000;
    if (microseconds < 1000) return `${rounded(microseconds)} µs`;
    return microseconds < 1e6 ? `${rounded(microseconds / 1000)} ms` : `${rounded(microseconds / 1e6)} s`;
  }

  pathOf({ file }) {
    return file < 0 ? "" : this.files[file].path;
  }

  placeText(operation) {
    return operation.file < 0 ? "unknown line" : `${baseName(this.pathOf(operation))}:${operation.line}`;
  }

  lineText({ file, line }) {
    return (file >= 0 && this.files[file].lines[line]) || "";
  }
}

export function tensorsText({ inputs, outputs }) {
  return outputs ? `${inputs} → ${outputs}` : inputs;
}

export function openView(view) {
  location.hash = `launch-${view.id}`;
}
