// Building the page. Strings only ever become text nodes or attribute values, never markup.
import { clamp } from "./text.js";

function build(element, name, parts) {
  const classes = name.split(".").slice(1);
  if (classes.length > 0) element.setAttribute("class", classes.join(" "));
  for (const part of parts.flat(Infinity)) {
    if (typeof part === "string" || part instanceof Node) {
      element.append(part);
    } else if (part) {
      for (const [key, value] of Object.entries(part)) {
        if (typeof value === "function") element.addEventListener(key, value);
        else element.setAttribute(key, value);
      }
    }
  }
  return element;
}

/** html("p.hint", { id: "x", click: listener }, "text", [children]). Parts that are false or null are skipped. */
export const html = (name, ...parts) => build(document.createElement(name.split(".")[0]), name, parts);
export const svg = (name, ...parts) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", name.split(".")[0]), name, parts);

export function refill(element, ...parts) {
  element.replaceChildren();
  build(element, "", parts);
}

export function section(id, title, controls, ...content) {
  const heading = html("div.row", html("h2", title), html("span.grow"), controls);
  return html("section", { id, tabindex: -1, "aria-label": title }, heading, content);
}

/** A heading that starts with ">" marks a column of numbers. */
export function table(headings, rows) {
  const cell = (name, column, content) => html(headings[column].startsWith(">") ? `${name}.number` : name, content);
  return html(
    "table",
    headings.some(Boolean) &&
      html(
        "tr",
        headings.map((text, column) => cell("th", column, text.replace(/^>/, ""))),
      ),
    rows.map((row) =>
      html(
        "tr",
        row.map((content, column) => cell("td", column, content)),
      ),
    ),
  );
}

export const swatch = (colour) => html("span.swatch", { style: `background: var(--${colour})` });

/** Buttons of which one is pressed, at first the first. */
export function choice(labels, choose) {
  const press = (chosen) => buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
  const buttons = labels.map((label, index) => {
    const click = () => {
      press(index);
      choose(index);
    };
    return html("button", { click }, label);
  });
  press(0);
  return html("div.buttons", buttons);
}

export const tooltip = html("div.tip", { hidden: "", role: "tooltip" });

export function hideTip() {
  tooltip.hidden = true;
}

export function showTip(event, lines) {
  refill(
    tooltip,
    lines.filter(Boolean).map((line) => html("div", line)),
  );
  tooltip.hidden = false;
  tooltip.style.left = tooltip.style.top = "0";
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const below = event.clientY + 18;
  tooltip.style.left = `${clamp(event.clientX + 14, 0, document.documentElement.clientWidth - width - 8)}px`;
  tooltip.style.top = `${below + height > window.innerHeight ? event.clientY - height - 10 : below}px`;
}

/** Listeners that give an element a tooltip. */
export const tip = (linesOf) => ({ pointermove: (event) => showTip(event, linesOf()), pointerleave: hideTip });

/** A listener that runs actions by the name of their key. */
export function keys(actions) {
  return (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}

export function jumpTo(element) {
  element.scrollIntoView();
  (element.querySelector("[role=application]") || element).focus({ preventScroll: true });
}
