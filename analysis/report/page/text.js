// Numbers and names as the reader sees them.

export const whole = (value) => Math.round(value).toLocaleString("en-US");
export const rounded = (value) => (value < 1000 ? String(Number(value.toPrecision(3))) : whole(value));
export const counted = (count, noun, plural = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : plural}`;
export const hex = (address) => `0x${address.toString(16).padStart(6, "0")}`;
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
export const xyText = ([x, y]) => `(${x},${y})`;
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export function percent(part) {
  return part > 0 && part < 0.005 ? "<1%" : `${Math.round(100 * part)}%`;
}

export function bytesText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = clamp(Math.floor(Math.log2(bytes) / 10), 0, units.length - 1);
  return `${rounded(bytes / 1024 ** power)} ${units[power]}`;
}

/** Returns lists of the items that have the same key, in the order of their first items. */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}
