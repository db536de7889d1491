// How the program ended, and its headline figures.
import { html } from "./dom.js";
import { bytesText, counted, percent, rounded, whole } from "./text.js";

export function statusPill(program) {
  const count = (level) => program.findings.filter((finding) => finding.level === level).length;
  if (program.waits.length > 0) return html("span.pill.error", "hung");
  if (!program.completed) return html("span.pill.error", program.launched ? "stopped" : "not launched");
  const level = ["error", "warning"].find(count);
  return level ? html(`span.pill.${level}`, counted(count(level), level)) : html("span.pill.good", "completed");
}

function figuresOf(program) {
  const { time, traffic } = program;
  const busiest = Math.max(0, ...time.links.map((link) => link.busy));
  return [
    [whole(time.cycles), "cycles, estimated"],
    [`${rounded(time.microseconds)} µs`, `at ${program.chip.ghz} GHz`],
    time.tflops > 0 && [rounded(time.tflops), "TFLOPS"],
    [percent(time.utilisation), "matrix units busy"],
    [percent(time.dramUtilisation), "DRAM busy"],
    [percent(program.partOfRun(busiest)), "busiest link"],
    [bytesText(traffic.dramRead), "read from DRAM"],
    [bytesText(traffic.dramWritten), "written to DRAM"],
    traffic.multicast > 0 && [bytesText(traffic.multicast), "multicast"],
  ].filter(Boolean);
}

function endingText(program) {
  if (!program.launched) return "The program was not launched.";
  const when = program.time ? ` after about ${counted(program.time.cycles, "cycle")}` : "";
  if (program.waits.length === 0) return `The program ${program.completed ? "completed" : "was stopped"}${when}.`;
  const blocked = new Set(program.waits.map((wait) => `${wait.core} ${wait.processor}`));
  return `The program hung${when}, with ${counted(blocked.size, "thread")} blocked.`;
}

export function summarySection(program) {
  const { time } = program;
  const element = (...content) => html("section", { id: "summary" }, content);
  if (!program.completed || !time) return element(html("p.verdict", endingText(program)));
  const doubt = `This may be too high: the model could not see what ended ${time.unexplainedWaits} of the waits.`;
  return element(
    html(
      "div.figures",
      figuresOf(program).map(([value, label]) => html("div", html("b", value), html("span", label))),
    ),
    html("p.verdict", time.bottleneck),
    time.unexplainedWaits > 0 && html("p.hint", doubt),
  );
}
