// The chip on its torus: cores by role, DRAM nodes, and links by load.
import { choice, html, keys, section, svg, swatch, tip } from "./dom.js";
import { baseName, bytesText, clamp, counted, percent, sum, xyText } from "./text.js";

const PITCH = 48;
const HALF_NODE = 14;
const LANE_OFFSET = 4;
const WIDEST_LINK = 7;

const centre = ([x, y]) => [PITCH * x, PITCH * y];
const moveTo = (node) => ({ transform: `translate(${centre(node)})` });
const square = (name, half, rx) => svg(name, { x: -half, y: -half, width: 2 * half, height: 2 * half, rx });
const loadText = (program, load) => `${percent(program.partOfRun(load.busy))} busy, ${bytesText(load.bytes)}`;

function gauge(part, colour) {
  const width = 2 * HALF_NODE - 8;
  return (
    part > 0 &&
    svg("rect", { x: -width / 2, y: 7, width: width * Math.min(part, 1), height: 3, fill: `var(--${colour})` })
  );
}

function torusLines([columns, rows]) {
  const parts = [];
  for (let x = 0; x < columns; x++) {
    parts.push(svg("path.torus", { d: `M${PITCH * x},${-PITCH / 2}v${PITCH * rows}` }));
    parts.push(svg("text.axis", { x: PITCH * x, y: -PITCH / 2 - 8 }, String(x)));
  }
  for (let y = 0; y < rows; y++) {
    parts.push(svg("path.torus", { d: `M${-PITCH / 2},${PITCH * y}h${PITCH * columns}` }));
    parts.push(svg("text.axis", { x: -PITCH / 2 - 12, y: PITCH * y + 3 }, String(y)));
  }
  return parts;
}

/** A link that wraps round leaves at one edge and comes back at the other. */
function linkLine(program, link, busiest) {
  const sign = link.noc === 0 ? 1 : -1;
  const along = (length) => (link.port === "x" ? `h${sign * length}` : `v${sign * length}`);
  const shifted = (node) => centre(node).map((value) => value - sign * LANE_OFFSET);
  const axis = link.port === "x" ? 0 : 1;
  const wraps = link.to[axis] - link.from[axis] !== sign;
  const d =
    `M${shifted(link.from)}` +
    (wraps ? `${along(PITCH * 0.55)}M${shifted(link.to)}${along(-PITCH * 0.55)}` : along(PITCH));
  const load = link.busy / busiest;
  return svg(
    `path.link.noc${link.noc}`,
    { d, stroke: `var(--noc${link.noc})`, "stroke-width": 1 + (WIDEST_LINK - 1) * load, opacity: 0.3 + 0.7 * load },
    tip(() => [`NoC ${link.noc}, node ${xyText(link.from)} to ${xyText(link.to)}`, loadText(program, link)]),
  );
}

function interfaceLines(program, node) {
  const isHere = (link) => (link.port === "in" || link.port === "out") && String(link.from) === String(node);
  const line = (link) => `NoC ${link.noc} ${link.port}: ${loadText(program, link)}`;
  return program.time ? program.time.links.filter(isHere).map(line) : [];
}

function matrixPart(program, core) {
  if (!program.time) return 0;
  const matrix = program.time.activities.findIndex((activity) => activity.key === "matrix");
  return program.partOfRun(sum(core.tracks.map((track) => track.cycles[matrix])));
}

/** The finding that outlines a core. Of a hang, only the causes are findings. */
const blameOf = (program, core) =>
  program.findings.find((finding) => finding.level !== "note" && finding.cores.includes(core.index));

function coreNode(program, core) {
  const blame = blameOf(program, core);
  const lines = () => [
    `Core ${core.name}`,
    core.kernels
      .filter(Boolean)
      .map((kernel) => baseName(kernel.source))
      .join(", ") || "no kernel",
    blame && `${blame.level} ${blame.code}`,
    ...program.waits
      .filter((wait) => wait.core === core.index)
      .map((wait) => `${program.placeText(wait)} waits for ${wait.subject}`),
    matrixPart(program, core) > 0 && `matrix unit ${percent(matrixPart(program, core))} busy`,
    ...interfaceLines(program, core.node),
  ];
  return svg(
    `g.core${core.role ? "" : ".idle"}${blame ? `.blamed.${blame.level}` : ""}`,
    moveTo(core.node),
    core.role && { style: `--fill: var(--${core.role.colour})` },
    { click: () => program.select(core) },
    tip(lines),
    square("rect.body", HALF_NODE, 5),
    svg("text", { y: 2 }, String(core.xy)),
    gauge(matrixPart(program, core), "matrix"),
  );
}

function dramNode(program, { node, banks }) {
  const loads = program.time ? banks.map((bank) => program.time.banks[bank]) : [];
  const lines = () => [
    `DRAM, node ${xyText(node)}`,
    banks.length === 0 && "no bank is addressed here",
    ...loads.map((load, index) => `bank ${banks[index]}: ${loadText(program, load)}`),
    ...interfaceLines(program, node),
  ];
  return svg(
    banks.length > 0 ? "g.dram" : "g.dram.idle",
    moveTo(node),
    tip(lines),
    square("rect.body", HALF_NODE, 1),
    svg("text", { y: 2 }, `D${banks}`),
    loads.length > 0 && gauge(program.partOfRun(loads[0].busy), "dram"),
  );
}

function otherNodes({ chip, cores }) {
  const taken = new Set([...cores, ...chip.dram].map(({ node }) => String(node)));
  const nodes = Array.from({ length: chip.torus[0] * chip.torus[1] }, (_, i) => [
    i % chip.torus[0],
    Math.floor(i / chip.torus[0]),
  ]);
  return nodes
    .filter((node) => !taken.has(String(node)))
    .map((node) => svg("g", moveTo(node), square("rect.other", 7, 7)));
}

function mapLegend(program, busiest) {
  const role = ({ name, cores, colour }) =>
    html("span", swatch(colour), name, html("span.faint", ` ${counted(cores.length, "core")}`));
  const hint =
    "D is a DRAM bank. The bars show how busy a bank or a matrix unit is. " +
    `The widest link is ${busiest > 0 && percent(program.partOfRun(busiest))} busy. ` +
    "Click a core, or use the arrow keys.";
  return [
    html("div.row.legend", program.roles.map(role)),
    busiest > 0 && [
      html(
        "div.row.legend",
        html("span", swatch("noc0"), "NoC 0, flowing → ↓"),
        html("span", swatch("noc1"), "NoC 1, flowing ← ↑"),
      ),
      html("p.hint", hint),
    ],
  ];
}

export function mapSection(program) {
  const { torus, grid } = program.chip;
  const links = program.time ? program.time.links.filter((link) => link.busy > 0 && "xy".includes(link.port)) : [];
  const busiest = Math.max(0, ...links.map((link) => link.busy));
  const step = (dx, dy) => () => {
    const [x, y] = program.selected.xy;
    program.select(program.cores[clamp(y + dy, 0, grid[1] - 1) * grid[0] + clamp(x + dx, 0, grid[0] - 1)]);
  };
  const cursor = square("rect.cursor", HALF_NODE + 3, 7);
  const map = svg(
    "svg.map",
    { viewBox: `${-PITCH} ${-PITCH} ${PITCH * (torus[0] + 0.6)} ${PITCH * (torus[1] + 0.6)}` },
    { tabindex: 0, role: "application", "aria-label": "The chip. The arrow keys select a core." },
    { keydown: keys({ ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, -1), ArrowDown: step(0, 1) }) },
    torusLines(torus),
    links.map((link) => linkLine(program, link, busiest)),
    otherNodes(program),
    program.chip.dram.map((node) => dramNode(program, node)),
    program.cores.map((core) => coreNode(program, core)),
    cursor,
  );
  const placeCursor = () => cursor.setAttribute("transform", moveTo(program.selected.node).transform);
  program.on("core", placeCursor);
  placeCursor();
  const nocs = choice(["Both", "NoC 0", "NoC 1"], (index) => map.setAttribute("data-noc", index - 1));
  return section("chip", "Chip", busiest > 0 && nocs, map, mapLegend(program, busiest));
}
