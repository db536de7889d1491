// The findings, causes first, each with the source of every party to it.
import { html, jumpTo, section } from "./dom.js";
import { excerpt } from "./source.js";

const OPEN_FINDINGS = 2;

/** A link that selects the first of the cores. */
export function coresLink(program, indices) {
  const click = () => {
    program.select(program.cores[indices[0]]);
    jumpTo(document.getElementById("chip"));
  };
  return html("button.link", { click }, program.coresText(indices));
}

function findingElement(program, finding, index) {
  const advice = (label, text) => text && [html("span.faint", label), html("span", text)];
  return html(
    `details.finding.${finding.level}`,
    finding.level !== "note" && index < OPEN_FINDINGS && { open: "" },
    html("summary", html("b", `${finding.level} ${finding.code}`), finding.message),
    html(
      "div.pair",
      finding.sites.map((site) => excerpt(program, site, program.processors[site.processor])),
    ),
    finding.details && html("pre.scrolls", finding.details),
    html(
      "div.advice",
      advice("Where", finding.cores.length > 0 && coresLink(program, finding.cores)),
      advice("On a chip", finding.onSilicon),
      advice("Fix", finding.fix),
    ),
  );
}

export function findingsSection(program) {
  const elements = program.findings.map((finding, index) => findingElement(program, finding, index));
  const cut = program.findingCount > elements.length;
  const remark = cut ? `The ${elements.length} gravest of ${program.findingCount}.` : null;
  return elements.length > 0 && section("findings", "Findings", remark, elements);
}
