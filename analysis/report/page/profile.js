// Where the time goes: the critical path by line, the threads by kernel, and the zones.
import { activityBar, busyText } from "./core.js";
import { html, section, swatch, table } from "./dom.js";
import { kindText } from "./program.js";
import { placeLink } from "./source.js";
import { baseName, grouped, percent, sum, whole } from "./text.js";

const PATH_ROWS = 12;

function pathTable(program) {
  const onPath = program.time.kinds.filter((kind) => kind.critical > 0);
  const shares = grouped(onPath, (kind) => [kind.file, kind.line, kind.stream, kind.activity.key])
    .map((kinds) => ({ ...kinds[0], critical: sum(kinds.map((kind) => kind.critical)) }))
    .sort((a, b) => b.critical - a.critical);
  const amount = (cycles) => [percent(program.partOfRun(cycles)), whole(cycles)];
  const rows = shares
    .slice(0, PATH_ROWS)
    .map((share) => [
      ...amount(share.critical),
      [swatch(share.activity.key), kindText(share, true)],
      program.streams[share.stream],
      placeLink(program, share),
    ]);
  const rest = sum(shares.slice(PATH_ROWS).map((share) => share.critical));
  if (rest > 0) rows.push([...amount(rest), html("span.faint", "the rest"), "", ""]);
  return table([">Share", ">Cycles", "Activity", "Thread", "Line"], rows);
}

function kernelTable(program) {
  const { tracks, activities } = program.time;
  const groups = grouped(tracks, (track) => [track.stream, program.kernelOf(track).source]);
  const row = (group) => {
    const cycles = activities.map((_, index) => sum(group.map((track) => track.cycles[index])) / group.length);
    const name = html("span.place", baseName(program.kernelOf(group[0]).source));
    return [
      program.streams[group[0].stream],
      name,
      whole(group.length),
      busyText(program, cycles),
      activityBar(program, cycles),
    ];
  };
  return table(
    ["Thread", "Kernel", ">Cores", ">Busy", "Mean time"],
    groups.sort((a, b) => a[0].stream - b[0].stream).map(row),
  );
}

function zoneTable(program) {
  const row = (kinds) => {
    const [count, cycles] = ["count", "cycles"].map((key) => sum(kinds.map((kind) => kind[key])));
    const longest = Math.max(...kinds.map((kind) => kind.longest));
    const [kind] = kinds;
    return [
      program.streams[kind.stream],
      kind.name,
      placeLink(program, kind),
      whole(count),
      whole(cycles / count),
      whole(longest),
    ];
  };
  const groups = grouped(program.time.zoneKinds, (kind) => [kind.name, kind.stream, kind.file, kind.line]);
  return table(["Thread", "Zone", "Line", ">Count", ">Mean cycles", ">Longest"], groups.map(row));
}

export function profileSections(program) {
  if (!program.time || program.time.cycles === 0) return null;
  const tabled = (id, title, content) => section(id, title, null, html("div.scrolls", content));
  return [
    html(
      "div.pair",
      program.completed && tabled("path", "Critical path", pathTable(program)),
      tabled("threads", "Threads", kernelTable(program)),
    ),
    program.time.zoneKinds.length > 0 && tabled("zones", "Zones", zoneTable(program)),
  ];
}
