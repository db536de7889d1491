// Puts the page together. It shows a whole command or one program, and parses a program's data only then.
import { Command, tensorsText } from "./command.js";
import { coreSection } from "./core.js";
import { hideTip, html, jumpTo, refill, tooltip } from "./dom.js";
import { findingsSection } from "./findings.js";
import { hangSection } from "./hang.js";
import { mapSection } from "./map.js";
import { commandPill, overviewSections } from "./overview.js";
import { printsSection } from "./prints.js";
import { profileSections } from "./profile.js";
import { Program } from "./program.js";
import { sourceSection } from "./source.js";
import { statusPill, summarySection } from "./summary.js";
import { baseName, counted } from "./text.js";
import { timelineSection } from "./timeline.js";

const NAVIGATION = {
  findings: "Findings",
  waits: "Waits",
  chip: "Chip",
  timeline: "Timeline",
  threads: "Profile",
  source: "Source",
  prints: "Prints",
  course: "Over time",
  kinds: "Kinds",
  lines: "Lines",
  operations: "Operations",
};

const commandBlock = document.getElementById("command");
const blocks = [...document.querySelectorAll("script[type='application/json']:not(#command)")];
const heading = html("div.row");
const navigation = html("nav.buttons");
const content = html("main");
let shown = null;

function fillNavigation() {
  const targets = [...content.querySelectorAll("section")].filter((target) => target.id in NAVIGATION);
  refill(
    navigation,
    targets.map((target) => html("button", { click: () => jumpTo(target) }, NAVIGATION[target.id])),
  );
}

/** Within a command, `title` and `context` say which of its launches this is. */
function showProgram(block, title, context) {
  const program = (shown = new Program(JSON.parse(block.textContent)));
  const { chip } = program;
  const name = program.name || "program";
  const findings = findingsSection(program);
  const atFault = program.findings.some((finding) => finding.level !== "note");
  document.title = `${name} – ttgrid report`;
  refill(
    heading,
    title || (blocks.length === 1 && html("h1", name)),
    statusPill(program),
    html("span.faint", `${chip.title} ${chip.grid.join("×")}, ${counted(program.running.length, "core")} in use`),
  );
  refill(
    content,
    context,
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
  fillNavigation();
  program.emit("shown");
  program.emit("repaint");
}

function showLaunch(command, { block, operation }) {
  const back = html("button", { click: () => (location.hash = ""), id: "back" }, "← All operations");
  const context = html(
    "section.row",
    { id: "caller" },
    html("span.place", { title: command.pathOf(operation) }, command.placeText(operation)),
    html("code", command.lineText(operation)),
    html("span.grow"),
    html("span.faint", tensorsText(operation)),
    operation.launches > 1 && html("span.faint", `· one of ${counted(operation.launches, "launch", "launches")}`),
  );
  showProgram(block, [back, html("h1", operation.name)], context);
  window.scrollTo(0, 0);
}

/** The address names the launch that is shown, so that the browser's Back leads to the overview as it was left. */
function startCommand() {
  const command = new Command(JSON.parse(commandBlock.textContent), blocks);
  const sections = overviewSections(command);
  const name = command.words.map((word) => word.split(" ").map(baseName).join(" ")).join(" ");
  let scrolled = 0;
  const route = () => {
    const view = command.views.get(Number(location.hash.replace("#launch-", "")));
    hideTip();
    if (shown === command) scrolled = window.scrollY;
    if (view) return showLaunch(command, view);
    shown = command;
    document.title = `${name} – ttgrid report`;
    const title = html("h1.command", { title: command.words.join(" ") }, name);
    refill(heading, title, commandPill(command), html("span.faint", command.chip));
    refill(content, sections);
    fillNavigation();
    command.emit("repaint");
    window.scrollTo(0, scrolled);
  };
  window.addEventListener("hashchange", route);
  route();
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
  const picker = !commandBlock && programPicker();
  document.body.append(
    html("header.row", blocks.length > 1 && picker, heading, html("span.grow"), navigation, theme),
    content,
    tooltip,
  );
  if (commandBlock) startCommand();
  else showProgram(blocks[picker.selectedIndex]);
  window.addEventListener("resize", () => shown.emit("repaint"));
  window.addEventListener("scroll", hideTip);
}

start();
