// What the kernels printed.
import { html, section } from "./dom.js";
import { counted } from "./text.js";

function printedLines(program, passages) {
  return passages.flatMap(([core, stream, ...lines]) => {
    const thread = program.streams[stream];
    const prefix = thread ? `${program.cores[core].name} ${thread}: ` : "";
    return lines.map((line) => prefix + line);
  });
}

export function printsSection(program) {
  const [first, last] = [program.firstPrints, program.lastPrints].map((passages) => printedLines(program, passages));
  const gap = program.printsLeftOut > 0 ? [`… ${counted(program.printsLeftOut, "line")} left out …`] : [];
  if (first.length + gap.length === 0) return null;
  const text = html("pre.scrolls", { tabindex: 0 });
  const input = () => {
    const matching = (lines) => lines.filter((line) => line.includes(filter.value));
    text.textContent = [...matching(first), ...gap, ...matching(last)].join("\n") || "No line has that text.";
  };
  const filter = html("input", { input, type: "search", placeholder: "Filter, such as (0,0)", "aria-label": "Filter" });
  input();
  return section("prints", "Prints", filter, text);
}
