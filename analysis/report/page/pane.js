// A scrolling list of the timeline's rows. Its canvas is only as high as what can be seen.
import { html } from "./dom.js";
import { Brush } from "./rows.js";

const GUTTER = 92;

export class Pane {
  constructor(timeline, maxHeight) {
    Object.assign(this, { timeline, maxHeight, canvas: html("canvas"), content: html("div") });
    this.content.append(this.canvas);
    this.element = html("div.pane", { tabindex: -1, scroll: () => timeline.repaint() }, this.content);
  }

  setRows(rows) {
    let y = 0;
    for (const row of rows) {
      row.y = y;
      y += row.height;
    }
    Object.assign(this, { rows, height: Math.min(y, this.maxHeight) });
    this.content.style.height = `${y}px`;
    this.element.style.height = this.canvas.style.height = `${this.height}px`;
    this.element.style.boxSizing = "content-box";
    this.element.classList.toggle("still", y <= this.maxHeight);
  }

  reveal(core) {
    const { y = 0, block = 0 } = this.rows.find((row) => row.core === core) || {};
    const top = this.element.scrollTop;
    if (block && (y < top || y + block > top + this.height)) this.element.scrollTop = y - this.height / 2;
  }

  /** The row under the pointer, and how far along the view it is, from 0 to 1. */
  locate(event) {
    const box = this.canvas.getBoundingClientRect();
    const y = event.clientY - box.top + this.element.scrollTop;
    const width = box.width - GUTTER;
    return {
      row: this.rows.find((row) => y < row.y + row.height),
      along: (event.clientX - box.left - GUTTER) / width,
      width,
    };
  }

  paint() {
    const { canvas, timeline } = this;
    const width = canvas.clientWidth - GUTTER;
    if (width <= 0 || this.height === 0) return;
    Object.assign(canvas, { width: canvas.clientWidth * devicePixelRatio, height: this.height * devicePixelRatio });
    const context = canvas.getContext("2d");
    const top = this.element.scrollTop;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(GUTTER, -top);
    Object.assign(context, { textBaseline: "middle", imageSmoothingEnabled: false });
    const brush = new Brush(context, width, timeline.view, timeline.palette);
    const visible = this.rows.filter((row) => row.y + (row.block || row.height) > top && row.y < top + this.height);
    for (const row of visible) this.paintLabel(brush, row);
    context.font = "11px system-ui, sans-serif";
    context.beginPath();
    context.rect(0, top, width, this.height);
    context.clip();
    for (const row of visible) if (row.paint) row.paint(brush, row.y);
    if (timeline.showsPath) this.paintPath(brush, visible);
    this.paintMarks(brush, top);
  }

  paintLabel(brush, row) {
    const selected = row.block && row.core === this.timeline.program.selected;
    brush.context.font = `${row.bold || selected ? "bold " : ""}11px system-ui, sans-serif`;
    if (row.block) {
      const y = row.y + row.height;
      const roomy = row.block >= 12;
      brush.box(selected ? "ink" : row.core.role.colour, -24, y, 18, row.block);
      if (roomy || row.core.xy[0] === 0)
        brush.text(selected ? "ink" : "faint", row.core.name, -GUTTER, y + (roomy ? row.block / 2 + 1 : 6));
    } else if (row.label) {
      brush.text(row.bold ? "ink" : "faint", row.label, -GUTTER, row.y + (row.isRuler ? 13 : 8));
    }
  }

  /** Underlines the stretches of each track that are on the critical path. */
  paintPath(brush, visible) {
    const { path, program } = this.timeline;
    const rows = new Map(visible.filter((row) => row.track).map((row) => [row.track, row]));
    if (rows.size === 0) return;
    brush.context.fillStyle = brush.palette.css("path");
    brush.context.beginPath();
    brush.each(path, (index, left, width) => {
      const row = rows.get(program.cores[path.cores[index]].tracks[program.time.kinds[path.kinds[index]].stream]);
      if (row) brush.context.rect(left, row.y + row.height - (row.label ? 3 : 2), width, 2);
    });
    brush.context.fill();
  }

  paintMarks(brush, top) {
    const { marked } = this.timeline;
    if (!marked) return;
    const [left, width] = brush.extent(marked.start, marked.end);
    brush.context.globalAlpha = 0.12;
    if (width > 0) brush.box("accent", left, top, width, this.height);
    brush.context.globalAlpha = 1;
    for (const time of [marked.start, marked.end]) brush.box("accent", Math.round(brush.x(time)), top, 1, this.height);
  }
}
