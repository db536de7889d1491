// The first page of a whole command: its totals and findings, and its operations by kind, by line and one by one.
import { openView, tensorsText } from "./command.js";
import { courseSection } from "./course.js";
import { html, refill, section, swatch, table, tip } from "./dom.js";
import { bytesText, counted, percent, whole } from "./text.js";

const FIRST_ROWS = 25;
const MORE_ROWS = 200;
const LEVELS = ["error", "warning", "note"];

const launchesText = (count) => counted(count, "launch", "launches");
const pythonPlace = (command, operation) =>
  html("span.place", { title: command.pathOf(operation) }, command.placeText(operation));

export function commandPill(command) {
  const count = (level) => command.findings.filter((finding) => finding.level === level).length;
  const level = ["error", "warning"].find(count);
  return level ? html(`span.pill.${level}`, counted(count(level), level)) : html("span.pill.good", "no findings");
}

function kindsBar(command) {
  const part = ({ first, cycles }) =>
    html("div", {
      style: `width: ${100 * command.partOfRun(cycles)}%; background: var(--${first.colour})`,
      ...tip(() => [first.name, `${percent(command.partOfRun(cycles))}, ${command.timeText(cycles)}`]),
    });
  return html("div.stack.kinds", command.kinds.map(part));
}

function totalsSection(command) {
  if (command.cycles === 0) return html("section", { id: "summary" }, html("p.verdict", "No launch ran to its end."));
  const [kind] = command.kinds;
  const [line] = command.lines;
  const share = (group) => percent(command.partOfRun(group.cycles));
  const l1 = command.peak("l1");
  const figures = [
    [command.timeText(command.cycles), "on the device, estimated"],
    [whole(command.launches), command.launches === 1 ? "launch" : "launches"],
    [bytesText(l1.l1), `most L1 on a core, ${percent(l1.l1 / command.l1Capacity)} of its room`],
    [bytesText(command.peak("dram").dram), "most DRAM"],
  ];
  return html(
    "section",
    { id: "summary" },
    html(
      "div.figures",
      figures.map(([value, label]) => html("div", html("b", value), html("span", label))),
    ),
    html(
      "p.verdict",
      `${kind.first.name} takes ${share(kind)} of the time. The costliest line is ${command.placeText(line.first)}, `,
      `with ${share(line)} in ${launchesText(line.launches)}.`,
    ),
    kindsBar(command),
  );
}

function viewButton(view, label) {
  return view && html("button.link", { click: () => openView(view) }, label);
}

function commandFindings(command) {
  const element = (finding, index) =>
    html(
      `details.finding.${finding.level}`,
      finding.level !== "note" && index === 0 && { open: "" },
      html("summary", html("b", `${finding.level} ${finding.code}`), finding.message),
      html("pre.scrolls", finding.text.replace(` ${finding.message} [${finding.code}]`, "")),
      html(
        "div.row",
        html("span", `${finding.raised ? "Raised by" : "Found in"} ${finding.operation.name} at`),
        pythonPlace(command, finding.operation),
        finding.count > 1 && html("span.faint", `${whole(finding.count)} times in all`),
        viewButton(finding.view, "See the launch"),
      ),
    );
  const sorted = LEVELS.flatMap((level) => command.findings.filter((finding) => finding.level === level));
  const remark = command.findingCount > sorted.length && `${sorted.length} of ${whole(command.findingCount)}.`;
  return sorted.length > 0 && section("findings", "Findings", remark, html("div.findings", sorted.map(element)));
}

function timeCells(command, { cycles }, colour) {
  const part = command.partOfRun(cycles);
  const bar = html("div", { style: `width: ${100 * part}%; background: var(--${colour})` });
  return [command.timeText(cycles), percent(part), html("div.stack.slim", bar)];
}

/** Long lists are drawn a part at a time. */
function growingTable(headings, items, rowOf, firstRows) {
  const element = html("div.listing");
  const show = (count) => {
    const left = items.length - count;
    const more = html("button", { click: () => show(count + MORE_ROWS) }, `${whole(left)} more …`);
    refill(element, table(headings, items.slice(0, count).map(rowOf)), left > 0 && html("div.buttons.hint", more));
  };
  show(firstRows);
  return element;
}

function pickButton(command, group, content) {
  const button = html("button.link", { click: () => command.pick(group), "aria-pressed": false }, content);
  command.on("pick", () => button.setAttribute("aria-pressed", command.picked === group));
  return button;
}

function groupSection(command, id, title, heading, groups, labelOf) {
  const row = (group) => [...timeCells(command, group, group.first.colour), whole(group.launches), labelOf(group)];
  const content = growingTable([">Time", ">Share", "", ">Launches", heading], groups, row, MORE_ROWS);
  return section(id, title, null, html("div.scrolls", content));
}

function operationsSection(command) {
  const orders = { "Total time": "cycles", "Longest launch": "longest", Launches: "launches" };
  const content = html("div");
  const scope = html("div.buttons");
  const row = (operation) => [
    ...timeCells(command, operation, operation.colour),
    whole(operation.launches),
    command.timeText(operation.longest),
    whole(operation.cores),
    viewButton(operation.view, operation.name) || operation.name,
    pythonPlace(command, operation),
    html("span.faint", tensorsText(operation)),
  ];
  const update = () => {
    const wanted = filter.value.toLowerCase();
    const words = (operation) => `${operation.name} ${command.placeText(operation)} ${tensorsText(operation)}`;
    const key = orders[order.value];
    const items = command.ranked
      .filter((operation) => command.isPicked(operation) && words(operation).toLowerCase().includes(wanted))
      .sort((a, b) => b[key] - a[key]);
    const headings = [">Time", ">Share", "", ">Launches", ">Longest", ">Cores", "Operation", "Line", "Tensors"];
    refill(content, items.length > 0 ? growingTable(headings, items, row, FIRST_ROWS) : "No operation has that text.");
    const { picked } = command;
    const name = picked && (command.kinds.includes(picked) ? picked.first.name : command.placeText(picked.first));
    refill(scope, picked && html("button", { click: () => command.pick(null) }, `Only ${name} ✕`));
  };
  const filter = html("input", { input: update, type: "search", placeholder: "Filter", "aria-label": "Filter" });
  const options = Object.keys(orders).map((label) => html("option", label));
  const order = html("select", { change: update, "aria-label": "Order" }, options);
  command.on("pick", update);
  update();
  const hint = "A row is the launches with one name, line and set of tensors. A blue name opens its costliest launch.";
  return section("operations", "Operations", [scope, filter, order], content, html("p.hint", hint));
}

export function overviewSections(command) {
  const kindLabel = (kind) => [swatch(kind.first.colour), pickButton(command, kind, kind.first.name)];
  const lineLabel = (line) =>
    html(
      "div.python",
      pickButton(command, line, pythonPlace(command, line.first)),
      html("code", { title: command.lineText(line.first) }, command.lineText(line.first)),
    );
  return [
    totalsSection(command),
    commandFindings(command),
    courseSection(command),
    command.launches > 0 && [
      html(
        "div.pair.groups",
        groupSection(command, "kinds", "By kind", "Kind", command.kinds, kindLabel),
        groupSection(command, "lines", "By Python line", "Line", command.lines, lineLabel),
      ),
      operationsSection(command),
    ],
    html("p.hint", `ttgrid ${command.version}. Times are estimates, without the host or the gaps between launches.`),
  ];
}
