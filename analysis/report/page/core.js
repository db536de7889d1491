// The selected core: its kernels, where their time goes, its CBs and its L1.
import { html, refill, section, svg, swatch, table, tip } from "./dom.js";
import { baseName, bytesText, counted, hex, percent, sum, whole, xyText } from "./text.js";

const FIDELITIES = ["", "LoFi", "HiFi2", "HiFi3", "HiFi4"];

/** A bar of cycles by activity, to the scale of the whole run. */
export function activityBar(program, cycles) {
  const { activities } = program.time;
  const parts = activities
    .map((activity, index) => ({ activity, cycles: cycles[index] }))
    .filter((part) => part.cycles > 0);
  const line = (part) => [
    swatch(part.activity.key),
    `${percent(program.partOfRun(part.cycles))} ${part.activity.label}`,
  ];
  const lines = () => [counted(sum(cycles), "cycle"), ...[...parts].sort((a, b) => b.cycles - a.cycles).map(line)];
  const segment = (part) =>
    html("div", { style: `width: ${100 * program.partOfRun(part.cycles)}%; background: var(--${part.activity.key})` });
  const label = parts.map((part) => line(part)[1]).join(", ");
  return html("div.stack", tip(lines), { role: "img", "aria-label": label }, parts.map(segment));
}

export function busyText(program, cycles) {
  return percent(program.partOfRun(sum(cycles.filter((_, index) => !program.time.activities[index].waits))));
}

function kernelCell(kernel) {
  const setting = "noc" in kernel ? `NoC ${kernel.noc}` : FIDELITIES[kernel.phases] + (kernel.fp32 ? ", fp32" : "");
  return [html("span.place", { title: kernel.source }, baseName(kernel.source)), html("span.faint", ` ${setting}`)];
}

function threadTable(program, core) {
  if (!core.role) return html("p.faint", "No kernel runs here.");
  if (!program.time) {
    const rows = core.kernels.map((kernel, processor) => kernel && [program.processors[processor], kernelCell(kernel)]);
    return table(["Thread", "Kernel"], rows.filter(Boolean));
  }
  const row = (track) => [
    program.streams[track.stream],
    kernelCell(program.kernelOf(track)),
    busyText(program, track.cycles),
    activityBar(program, track.cycles),
  ];
  return table(["Thread", "Kernel", ">Busy", "Time"], core.tracks.filter(Boolean).map(row));
}

function sparkline(program, cb, level) {
  let [path, time] = ["M0,0", 0];
  for (let i = 0; level && i < level.points.length; i += 2) {
    time += level.points[i];
    path += `H${program.partOfRun(time)}V${-level.points[i + 1] / cb.pages}`;
  }
  const area = svg("path", { d: `${path}H1V0z`, fill: "var(--cb)" });
  return svg("svg.spark", { viewBox: "0 -1 1 1", preserveAspectRatio: "none" }, area);
}

function cbTable(program, core) {
  const row = (cb) => {
    const level = core.levels.get(cb.index);
    const fill = program.completed ? (level ? level.mean : 0).toFixed(1) : whole((cb.pushed - cb.popped) | 0);
    const peak = program.time ? whole(level ? level.peak : 0) : "";
    const chart = program.time && sparkline(program, cb, level);
    return [`CB ${cb.index}`, cb.format, whole(cb.pages), whole(cb.pushed), peak, fill, chart];
  };
  const headings = ["", "Format", ">Pages", ">Pushed", ">Peak", program.completed ? ">Mean" : ">At end", "Occupancy"];
  return table(headings, core.cbs.map(row));
}

function regionsOf(program, core) {
  const cbs = core.cbs.map((cb) => ({
    name: `CB ${cb.index}, ${counted(cb.pages, "page")} of ${whole(cb.pageBytes)} B`,
    address: cb.address,
    bytes: cb.pages * cb.pageBytes,
    colour: "cb",
    onTensor: cb.onTensor,
  }));
  const tensors = program.tensors
    .filter((tensor) => tensor.cores.includes(core.index))
    .map((tensor) => ({ ...tensor, name: `tensor ${tensor.name}`, colour: "tensor" }));
  const ceiling = Math.min(program.chip.l1Bytes, ...tensors.map((tensor) => tensor.address));
  for (const cb of cbs) {
    const home = cb.onTensor && tensors.find((tensor) => tensor.address === cb.address);
    cb.overflows = cb.address + cb.bytes > (home ? home.address + home.bytes : cb.onTensor ? Infinity : ceiling);
  }
  const firmware = { name: "firmware", address: 0, bytes: program.chip.firmwareBytes, colour: "firmware" };
  return [firmware, ...tensors, ...cbs].sort((a, b) => a.address - b.address);
}

function freeBytes(regions, size) {
  let [free, end] = [0, 0];
  for (const region of [...regions, { address: size, bytes: 0 }]) {
    free += Math.max(0, Math.min(region.address, size) - end);
    end = Math.max(end, region.address + region.bytes);
  }
  return free;
}

function memoryBar(regions, size) {
  const extent = Math.max(size, ...regions.map((region) => region.address + region.bytes));
  const at = (bytes) => `${(100 * bytes) / extent}%`;
  const block = (region) =>
    html(
      region.onTensor || region.overflows ? "div.upper" : "div",
      { style: `left: ${at(region.address)}; width: ${at(region.bytes)}; background: var(--${region.colour})` },
      tip(() => [region.name, `${bytesText(region.bytes)} at ${hex(region.address)}`]),
    );
  const layered = [...regions].sort((a, b) => (a.colour === "cb") - (b.colour === "cb"));
  const beyond =
    extent > size &&
    html(
      "div.beyond",
      { style: `left: ${at(size)}` },
      tip(() => ["beyond the end of L1"]),
    );
  return html("div.stack.memory", layered.map(block), beyond);
}

function memoryMap(program, core) {
  const regions = regionsOf(program, core);
  const size = program.chip.l1Bytes;
  const remark = (region) => (region.overflows ? ", does not fit" : region.onTensor && ", on the tensor");
  const row = (region) => [
    html("code", hex(region.address)),
    [swatch(region.colour), region.name, remark(region)],
    bytesText(region.bytes),
  ];
  const list = table(["Address", "Holds", ">Size"], regions.map(row));
  regions.forEach((region, index) => list.rows[index + 1].classList.toggle("overflows", Boolean(region.overflows)));
  return [
    html("h3", `L1: ${whole(freeBytes(regions, size) / 1024)} KiB free of ${whole(size / 1024)}`),
    memoryBar(regions, size),
    html("div.scrolls", list),
    program.tensorsLeftOut > 0 && html("p.hint", `The ${whole(program.tensorsLeftOut)} highest tensors are left out.`),
  ];
}

export function coreSection(program) {
  const where = html("span.faint");
  const content = html("div");
  const element = section("core", "Core", where, content);
  const show = () => {
    const core = program.selected;
    refill(element.querySelector("h2"), core.role && swatch(core.role.colour), `Core ${core.name}`);
    refill(where, `node ${xyText(core.node)}, NoC address ${xyText(core.address)}`);
    const hasCbs = program.launched && core.role && core.cbs.length > 0;
    refill(
      content,
      threadTable(program, core),
      hasCbs && [html("h3", "Circular buffers"), cbTable(program, core)],
      memoryMap(program, core),
    );
  };
  program.on("core", show);
  show();
  return element;
}
