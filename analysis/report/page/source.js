// Source code: links to a line, excerpts, and whole files with the time that each line takes.
import { html, jumpTo, refill, section } from "./dom.js";
import { baseName, grouped, percent, sum } from "./text.js";

export function placeLink(program, place) {
  const file = program.files[place.file];
  if (!file || !file.lines.has(place.line)) return html("span.place", program.placeText(place));
  const click = () => program.emit("place", place);
  return html("button.link.place", { click, title: file.path }, program.placeText(place));
}

const codeLine = (number, text, marked, shares) =>
  html(marked ? "div.marked" : "div", shares, html("span.gutter", String(number)), text);

export function excerpt(program, place, caption) {
  const file = program.files[place.file];
  const lines = [];
  for (let line = place.line - 3; file && place.line > 0 && line <= place.line + 3; line++) {
    if (file.lines.has(line)) lines.push(codeLine(line, file.lines.get(line), line === place.line));
  }
  const heading = html("div.row", placeLink(program, place), html("span.faint", caption));
  return html("div.excerpt", heading, lines.length > 0 && html("div.code", lines));
}

/** By line: its part of the critical path, and of the time of the threads that run it. */
function lineShares(program, file) {
  const { kinds, tracks } = program.time;
  const threadKey = (kernel, stream) => `${stream} ${kernel.source}`;
  const threadCycles = new Map();
  for (const track of tracks) {
    const key = threadKey(program.kernelOf(track), track.stream);
    threadCycles.set(key, (threadCycles.get(key) || 0) + track.end - track.start);
  }
  const shares = new Map();
  for (const group of grouped(
    kinds.filter((kind) => kind.file === file),
    (kind) => kind.line,
  )) {
    const critical = program.completed ? sum(group.map((kind) => kind.critical)) : 0;
    const threads = new Set(group.map((kind) => threadKey(program.kernels[kind.kernel], kind.stream)));
    shares.set(group[0].line, [
      program.partOfRun(critical),
      sum(group.map((kind) => kind.cycles)) / sum([...threads].map((key) => threadCycles.get(key))),
    ]);
  }
  return shares;
}

function shareCell(part, column) {
  const style = `--share: ${100 * (part || 0)}%; --bar: var(--${column === 0 ? "wait_semaphore" : "wait_writes"})`;
  return html("span.gutter.share", { style }, part > 0 && percent(part));
}

function listing(program, place) {
  const shares = program.time && lineShares(program, place.file);
  const lines = [...program.files[place.file].lines].map(([line, text]) =>
    codeLine(line, text, line === place.line, shares && (shares.get(line) || [0, 0]).map(shareCell)),
  );
  const headings = ["critical", "thread"].map((text) => html("span.gutter.share", text));
  return [shares && html("div.heading", headings), lines];
}

function firstPlace(program) {
  const kinds = program.time ? [...program.time.kinds].sort((a, b) => b.critical - a.critical) : [];
  const places = [...program.findings.flatMap((finding) => (finding.level === "note" ? [] : finding.sites)), ...kinds];
  const isShown = (place) => place.file >= 0 && program.files[place.file].lines.has(place.line);
  return places.find(isShown) || { file: program.files.findIndex((file) => file.lines.size > 0), line: 0 };
}

export function sourceSection(program) {
  let place = firstPlace(program);
  if (place.file < 0) return null;
  const code = html("div.code.scrolls", { tabindex: 0 });
  const path = html("p.hint");
  const options = program.files.map(
    (file, value) => file.lines.size > 0 && html("option", { value }, baseName(file.path)),
  );
  const change = () => show({ file: Number(picker.value), line: 0 });
  const picker = html("select", { change, "aria-label": "File" }, options);

  function show(next) {
    place = next;
    const file = program.files[place.file];
    picker.value = place.file;
    refill(code, listing(program, place));
    refill(path, file.path, !file.whole && " is too long to include. These are the lines round its findings.");
    const marked = code.querySelector(".marked");
    code.scrollTop = marked ? marked.offsetTop - code.clientHeight / 2 : 0;
  }

  const element = section("source", "Source", picker, code, path);
  program.on("place", (next) => {
    show(next);
    jumpTo(element);
  });
  program.on("shown", () => show(place));
  return element;
}
