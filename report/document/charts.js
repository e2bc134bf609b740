// What all charts are drawn with, and the distributions of two sides.
// Users' text only ever becomes text nodes.
/* exported link, distributionChart */
"use strict";

const CHART_HEIGHT = 190;

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const link = (url, content) => (url ? svg("a", { href: url, rel: "noreferrer" }, content) : content);

const LADDERS = new Map([
  ["ns", [1000, "ns", "µs", "ms", "s"]],
  ["bytes", [1024, "B", "KiB", "MiB", "GiB"]],
  ["ops/s", [1000, "ops/s", "k ops/s", "M ops/s", "G ops/s"]],
  ["bytes/s", [1000, "B/s", "kB/s", "MB/s", "GB/s"]],
]);

function valueText(value, { unit, scale }) {
  const [step, ...names] = LADDERS.get(unit) ?? [1, unit];
  let scaled = value * scale;
  let rung = 0;
  for (; rung + 1 < names.length && Math.abs(scaled) >= 0.9995 * step; rung++) scaled /= step;
  const isWhole = Math.abs(scaled) >= 99.95 || (rung === 0 && Number.isInteger(scaled));
  return `${isWhole ? scaled.toFixed(0) : scaled.toPrecision(3)} ${names[rung]}`.trim();
}

function extentOf(values, padding) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const room = (high - low) * padding || Math.abs(high) / 20 || 1;
  return [low >= 0 ? Math.max(0, low - room) : low - room, high + room];
}

const linear =
  ([low, high], [from, to]) =>
  (value) =>
    +(from + ((value - low) / (high - low)) * (to - from)).toFixed(1);

function roundTicks([low, high], most) {
  const magnitude = 10 ** Math.floor(Math.log10((high - low) / most));
  const step =
    magnitude * [1, 2, 5, 10].find((times) => (high - low) / (magnitude * times) <= most);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  return Array.from({ length: count || 0 }, (_, i) => (first + i) * step);
}

function chartFrame(width, height, label, ...content) {
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ...content,
  );
}

const quantileOf = (sorted, share) => sorted[Math.round(share * (sorted.length - 1))];

// All but those far beyond the quartiles, by Tukey's outer fences.
function withoutOutliers(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const [low, high] = [quantileOf(sorted, 0.25), quantileOf(sorted, 0.75)];
  const reach = Math.max(3 * (high - low), Math.abs(high) / 10);
  return sorted.filter((value) => value >= low - reach && value <= high + reach);
}

// One side's values: a histogram over a box from quartile to quartile with the median in it.
function distribution({ values, label }, [low, high], x, floor, tone) {
  const [binWidth, tallest] = [8, 38];
  const sorted = [...values].sort((a, b) => a - b);
  const quantile = (share) => x(quantileOf(sorted, share));
  const shown = sorted.filter((value) => value >= low && value <= high);
  const offScale = sorted.length - shown.length;
  const bins = new Map();
  for (const value of shown) {
    const bin = Math.floor(x(value) / binWidth);
    bins.set(bin, (bins.get(bin) ?? 0) + 1);
  }
  const unit = tallest / Math.max(...bins.values());
  return svg(
    "g",
    { class: tone },
    svg("text", { x: 0, y: floor - tallest - 6 }, label, offScale && ` (${offScale} off the scale)`),
    [...bins].map(([bin, count]) =>
      svg("rect", {
        class: "bar",
        x: bin * binWidth,
        width: binWidth - 1,
        y: floor - count * unit,
        height: count * unit,
      }),
    ),
    svg("line", {
      class: "whisker",
      x1: quantile(0.25),
      x2: quantile(0.75),
      y1: floor + 8,
      y2: floor + 8,
    }),
    svg("circle", { cx: quantile(0.5), cy: floor + 8, r: 3.5 }),
  );
}

function distributionChart(chart, width, tone) {
  const { base, head } = chart;
  const extent = extentOf([base, head].flatMap((side) => withoutOutliers(side.values)), 0.1);
  const x = linear(extent, [28, width - 28]);
  const bottom = CHART_HEIGHT - 22;

  return chartFrame(
    width,
    CHART_HEIGHT,
    "distributions",
    chart.better &&
      svg(
        "text",
        { class: "side", x: width - 10, y: 10, "text-anchor": "end" },
        chart.better === "lower" ? "worse →" : "← worse",
      ),
    roundTicks(extent, 4).map((tick) => [
      svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: 18, y2: bottom }),
      svg(
        "text",
        { x: x(tick), y: CHART_HEIGHT - 4, "text-anchor": "middle" },
        valueText(tick, chart),
      ),
    ]),
    base.values.length > 0 && distribution(base, extent, x, 66, "base"),
    head.values.length > 0 && distribution(head, extent, x, 148, tone),
  );
}
