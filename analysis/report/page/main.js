// Puts the page together. It shows one program at a time, and parses a program's data only then.
import { coreSection } from "./core.js";
import { hideTip, html, jumpTo, refill, tooltip } from "./dom.js";
import { findingsSection } from "./findings.js";
import { hangSection } from "./hang.js";
import { mapSection } from "./map.js";
import { printsSection } from "./prints.js";
import { profileSections } from "./profile.js";
import { Program } from "./program.js";
import { sourceSection } from "./source.js";
import { statusPill, summarySection } from "./summary.js";
import { counted } from "./text.js";
import { timelineSection } from "./timeline.js";

const NAVIGATION = {
  findings: "Findings",
  waits: "Waits",
  chip: "Chip",
  timeline: "Timeline",
  threads: "Profile",
  source: "Source",
  prints: "Prints",
};

const blocks = [...document.querySelectorAll("script[type='application/json']")];
const heading = html("div.row");
const navigation = html("nav.buttons");
const content = html("main");
let shown = null;

function showProgram(block) {
  const program = (shown = new Program(JSON.parse(block.textContent)));
  const { chip } = program;
  const name = program.name || "program";
  const findings = findingsSection(program);
  const atFault = program.findings.some((finding) => finding.level !== "note");
  document.title = `${name} – ttgrid report`;
  refill(
    heading,
    blocks.length === 1 && html("h1", name),
    statusPill(program),
    html("span.faint", `${chip.title} ${chip.grid.join("×")}, ${counted(program.running.length, "core")} in use`),
  );
  refill(
    content,
    summarySection(program),
    hangSection(program),
    atFault && findings,
    html(chip.torus[0] > chip.torus[1] ? "div.pair.wide" : "div.pair", mapSection(program), coreSection(program)),
    timelineSection(program),
    profileSections(program),
    !atFault && findings,
    sourceSection(program),
    printsSection(program),
    html("p.hint", `ttgrid ${program.version}. Times are estimates from a model of the chip.`),
  );
  const targets = [...content.querySelectorAll("section")].filter((target) => target.id in NAVIGATION);
  refill(
    navigation,
    targets.map((target) => html("button", { click: () => jumpTo(target) }, NAVIGATION[target.id])),
  );
  program.emit("shown");
  program.emit("repaint");
}

/** The first choice is the last program with an error, or else the last of all. */
function programPicker() {
  const label = ({ dataset }) =>
    `Step ${dataset.step}: ${dataset.title}${dataset.status ? ` (${dataset.status})` : ""}`;
  const change = () => showProgram(blocks[picker.selectedIndex]);
  const picker = html(
    "select",
    { change, "aria-label": "Program" },
    blocks.map((block) => html("option", label(block))),
  );
  const failed = blocks.map((block) => block.dataset.status).lastIndexOf("error");
  picker.selectedIndex = failed >= 0 ? failed : blocks.length - 1;
  return picker;
}

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  if (shown) shown.emit("repaint");
}

function start() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
  setDark(prefersDark.matches);
  const click = () => setDark(!document.documentElement.classList.contains("dark"));
  const theme = html("button", { click, id: "theme", title: "Light or dark", "aria-label": "Light or dark" }, "◐");
  const picker = programPicker();
  document.body.append(
    html("header.row", blocks.length > 1 && picker, heading, html("span.grow"), navigation, theme),
    content,
    tooltip,
  );
  showProgram(blocks[picker.selectedIndex]);
  window.addEventListener("resize", () => shown.emit("repaint"));
  window.addEventListener("scroll", hideTip);
}

start();
