// Who waits for whom. Threads that wait alike are one party, and arrows lead up to the cause.
import { html, refill, section, svg } from "./dom.js";
import { coresLink } from "./findings.js";
import { placeLink } from "./source.js";
import { baseName, grouped } from "./text.js";

/** Every wait, and every thread that has returned although a wait depends on it. */
function membersOf(program) {
  const count = program.processors.length;
  const members = program.waits.map((wait) => ({ ...wait, thread: wait.core * count + wait.processor }));
  const blocked = new Set(members.map((member) => member.thread));
  for (const thread of new Set(program.waits.flatMap((wait) => wait.suppliers))) {
    const [core, processor] = [Math.floor(thread / count), thread % count];
    if (!blocked.has(thread) && program.cores[core].kernels[processor]) {
      members.push({ thread, core, processor, returned: true, suppliers: [] });
    }
  }
  return members.map((member) => ({ ...member, source: program.cores[member.core].kernels[member.processor].source }));
}

function partiesOf(program) {
  const likeness = ({ source, processor, file, line, subject, cause }) => [
    source,
    processor,
    file,
    line,
    cause,
    subject && subject.replace(/(equal|reach) \d+$/, ""),
  ];
  const parties = grouped(membersOf(program), likeness).map((members) => ({ ...members[0], members }));
  for (const party of parties) {
    const needed = new Set(party.members.flatMap((member) => member.suppliers));
    party.targets = parties.filter((other) => other.members.some((member) => needed.has(member.thread)));
    party.guessed = party.members.every((member) => member.guessed);
  }
  return parties;
}

/** The causes lie under the returned threads that they wait for. Each later layer waits for one before it. */
function layersOf(parties) {
  const causes = parties.filter((party) => party.cause);
  const layers = [
    parties.filter((party) => party.returned && causes.some((cause) => cause.targets.includes(party))),
    causes,
  ];
  let rest = parties.filter((party) => !layers.flat().includes(party));
  while (rest.length > 0) {
    const waiting = rest;
    const isPlaced = (party) => !waiting.includes(party);
    const next = [
      waiting.filter((party) => party.targets.some(isPlaced)),
      waiting.filter((party) => party.targets.length === 0),
      waiting.slice(0, 1),
    ].find((layer) => layer.length > 0);
    layers.push(next);
    rest = waiting.filter((party) => !next.includes(party));
  }
  return layers.filter((layer) => layer.length > 0);
}

function partyCard(program, party) {
  const cores = [...new Set(party.members.map((member) => member.core))];
  const varies = party.members.some((member) => member.subject !== party.subject);
  const who = html("p", html("span.faint", `${program.processors[party.processor]} on `), coresLink(program, cores));
  if (party.returned) return html("div.party.returned", html("p.place", baseName(party.source)), who, "has returned");
  return html(
    party.cause ? "div.party.error" : "div.party",
    html("div.row", placeLink(program, party), html("span.grow"), party.cause && html("span.pill", "cause")),
    who,
    html("p", `waits for ${party.subject}`, varies && ", or another value"),
    html("code", program.lineText(party)),
  );
}

const boxOf = ({ offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height }) => ({
  left,
  top,
  right: left + width,
  bottom: top + height,
  x: left + width / 2,
  y: top + height / 2,
});

/** Arrows to the layer above go straight there. The others go round the cards. */
function arrowPath(from, to) {
  const lean = (to.x - from.x) / 8;
  if (from.top > to.bottom && from.top - to.bottom < 60) {
    const [x0, x1, middle] = [from.x + lean, to.x - lean, (from.top + to.bottom) / 2];
    return `M${x0},${from.top} C${x0},${middle} ${x1},${middle + 8} ${x1},${to.bottom}`;
  }
  if (from.top === to.top && Math.abs(to.left - from.right) < 60) return `M${from.right},${from.y - 10} H${to.left}`;
  if (from.top === to.top && Math.abs(from.left - to.right) < 60) return `M${from.left},${from.y + 10} H${to.right}`;
  if (from.top === to.top) {
    const [x0, x1] = [from.x + lean + 20, to.x - lean - 20];
    return `M${x0},${from.bottom} C${x0},${from.bottom + 28} ${x1},${to.bottom + 28} ${x1},${to.bottom}`;
  }
  const side = from.top < to.top ? "right" : "left";
  const x = side === "right" ? Math.max(from.right, to.right) + 50 : Math.min(from.left, to.left) - 50;
  return `M${from[side]},${from.y + 8} C${x},${from.y + 8} ${x},${to.y - 8} ${to[side]},${to.y - 8}`;
}

function drawArrows(canvas, parties) {
  const head = { id: "head", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" };
  const arrow = (party, target) =>
    svg(party.guessed ? "path.guessed" : "path", {
      d: arrowPath(boxOf(party.card), boxOf(target.card)),
      "marker-end": "url(#head)",
    });
  refill(
    canvas,
    svg("marker", head, svg("path", { d: "M0,0 8,4 0,8z" })),
    parties.map((party) => party.targets.map((target) => arrow(party, target))),
  );
}

function returnedText(program) {
  const isBlocked = (core, processor) =>
    program.waits.some((wait) => wait.core === core && wait.processor === processor);
  const threads = program.running.flatMap(({ index, kernels }) =>
    kernels.map((kernel, processor) => kernel && !isBlocked(index, processor) && { index, source: kernel.source }),
  );
  const groups = grouped(threads.filter(Boolean), (thread) => thread.source).map(
    (group) =>
      `${baseName(group[0].source)} on ${program.coresText([...new Set(group.map((thread) => thread.index))])}`,
  );
  return groups.length > 0 && `These have returned: ${groups.join("; ")}.`;
}

export function hangSection(program) {
  if (program.waits.length === 0) return null;
  const parties = partiesOf(program);
  for (const party of parties) party.card = partyCard(program, party);
  const canvas = svg("svg", { "aria-hidden": true });
  program.on("repaint", () => drawArrows(canvas, parties));
  const layers = layersOf(parties).map((layer) =>
    html(
      "div.row",
      layer.map((party) => party.card),
    ),
  );
  const hint =
    "An arrow leads to the threads that could end a wait. A dashed one is a guess: " +
    "nobody has yet touched what is waited for.";
  return section(
    "waits",
    "Who waits for whom",
    null,
    html("div.waits", canvas, layers),
    html("p", returnedText(program)),
    html("p.hint", hint),
  );
}
