// The timeline's lists, unpacked for searching by time. tracks.c and cb_levels.c describe how they are packed.

/** The first index whose value is greater than time. */
export function firstAfter(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Spans that were merged all have the start and end of their group, and their own cycles. */
export function unpackSpans(packed, start, withCores) {
  const lane = { starts: [], ends: [], cycles: [], kinds: [], cores: [], merged: [] };
  const width = withCores ? 3 : 2;
  for (let i = 0; i < packed.length; ) {
    const merged = packed[i] < 0;
    const count = merged ? -packed[i++] : 1;
    let end = start;
    for (let part = 0; part < count; part++) end += packed[i + part * width];
    for (let part = 0; part < count; part++, i += width) {
      lane.starts.push(start);
      lane.ends.push(end);
      lane.cycles.push(packed[i]);
      lane.kinds.push(packed[i + 1]);
      lane.merged.push(merged);
      if (withCores) lane.cores.push(packed[i + 2]);
    }
    start = end;
  }
  return lane;
}

/** The indices of the spans at a time, longest first. */
export function spansAt(lane, time) {
  const found = [];
  for (let i = firstAfter(lane.ends, time); lane.starts[i] <= time; i++) found.push(i);
  return found.sort((a, b) => lane.cycles[b] - lane.cycles[a]);
}

/** Fills a row of pixels, each with the mean colour of the spans that it covers. */
export function shadeSpans(lane, view, colours, pixels) {
  const width = pixels.length / 4;
  const scale = width / (view.end - view.start);
  const sums = new Float32Array(pixels.length);
  for (let i = firstAfter(lane.ends, view.start); lane.starts[i] < view.end; i++) {
    const left = Math.max(0, (lane.starts[i] - view.start) * scale);
    const right = Math.min(width, (lane.ends[i] - view.start) * scale);
    const share = lane.cycles[i] / (lane.ends[i] - lane.starts[i]);
    const colour = colours[lane.kinds[i]];
    for (let x = Math.floor(left); x < right; x++) {
      const weight = share * (Math.min(right, x + 1) - Math.max(left, x));
      sums[4 * x] += weight * colour[0];
      sums[4 * x + 1] += weight * colour[1];
      sums[4 * x + 2] += weight * colour[2];
      sums[4 * x + 3] += weight;
    }
  }
  for (let at = 0; at < pixels.length; at += 4) {
    const weight = sums[at + 3];
    pixels[at] = sums[at] / weight;
    pixels[at + 1] = sums[at + 1] / weight;
    pixels[at + 2] = sums[at + 2] / weight;
    pixels[at + 3] = 255 * weight;
  }
}

/** Zones by depth. Those of one depth do not overlap. */
export function unpackZones(packed) {
  const depths = [];
  for (let i = 0; i < packed.length; i += 4) {
    const [start, cycles, depth, kind] = packed.slice(i, i + 4);
    depths[depth] = depths[depth] || { starts: [], ends: [], kinds: [] };
    depths[depth].starts.push(start);
    depths[depth].ends.push(start + cycles);
    depths[depth].kinds.push(kind);
  }
  return depths.filter(Boolean);
}

/** A series holds each value from its time until the next. */
export function unpackLevels(packed) {
  const series = { times: [0], values: [0] };
  for (let i = 0, time = 0; i < packed.length; i += 2) {
    time += packed[i];
    series.times.push(time);
    series.values.push(packed[i + 1]);
  }
  return series;
}

export const valueAt = (series, time) => series.values[Math.max(0, firstAfter(series.times, time) - 1)];
