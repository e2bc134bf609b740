// Draws each history and pair of distributions when it comes into view, at the width that it has.
// Users' text only ever becomes text nodes.
"use strict";

const CHART_HEIGHT = 190;
const runs = JSON.parse(document.getElementById("run-data").textContent);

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

function chartFrame(width, label, ...content) {
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${CHART_HEIGHT}`, role: "img", "aria-label": label },
    ...content,
  );
}

function historyPoint(chart, [number, value], attributes) {
  const run = runs[number];
  const label = [run.commit, valueText(value, chart), run.day, run.host];
  const title = svg("title", {}, label.filter(Boolean).join(" · "));
  return link(run.url, svg("circle", attributes, title));
}

function changeMarker(mark, run, x, [top, bottom], hasRoom) {
  return link(
    run.url,
    svg(
      "g",
      { class: mark.tone },
      svg("title", {}, `${run.commit}: ${mark.description}`),
      svg("line", { class: "change", x1: x, x2: x, y1: top, y2: bottom }),
      hasRoom && svg("text", { x, y: top - 5, "text-anchor": "middle" }, mark.label),
    ),
  );
}

function historyChart(chart, width, tone) {
  const { points, bands, marks } = chart;
  const [left, right, top, bottom] = [76, width - 10, 18, CHART_HEIGHT - 22];
  const extent = extentOf(
    [...points.map(([, value]) => value), ...bands.flatMap((band) => band.slice(1))],
    0.08,
  );
  const x = linear([-0.5, points.length - 0.5], [left, right]);
  const y = linear(extent, [bottom, top]);
  const caption = ([number]) => runs[number].day ?? runs[number].commit;

  return chartFrame(
    width,
    "history",
    roundTicks(extent, 5).map((tick) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, valueText(tick, chart)),
    ]),
    bands.map(([start, low, level, high], i) => {
      const [x1, x2] = [x(start - 0.5), x((bands[i + 1]?.[0] ?? points.length) - 0.5)];
      return [
        svg("rect", { class: "band", x: x1, width: x2 - x1, y: y(high), height: y(low) - y(high) }),
        svg("line", { class: "level", x1, x2, y1: y(level), y2: y(level) }),
      ];
    }),
    marks.map((mark, i) =>
      changeMarker(
        mark,
        runs[points[mark.point][0]],
        x(mark.point - 0.5),
        [top, bottom],
        i === 0 || x(mark.point) - x(marks[i - 1].point) > 40,
      ),
    ),
    points.map((point, i) =>
      historyPoint(
        chart,
        point,
        i < points.length - chart.headCount
          ? { class: "base", cx: x(i), cy: y(point[1]), r: 2.5 }
          : { class: tone, cx: x(i), cy: y(point[1]), r: 4.5 },
      ),
    ),
    svg("text", { x: left, y: CHART_HEIGHT - 4 }, caption(points[0])),
    svg("text", { x: right, y: CHART_HEIGHT - 4, "text-anchor": "end" }, caption(points.at(-1))),
  );
}

// One side's values: a histogram over a box from quartile to quartile with the median in it.
function distribution(values, x, floor, tone, label) {
  const [binWidth, tallest] = [8, 38];
  const sorted = [...values].sort((a, b) => a - b);
  const quantile = (share) => x(sorted[Math.round(share * (sorted.length - 1))]);
  const bins = new Map();
  for (const value of sorted) {
    const bin = Math.floor(x(value) / binWidth);
    bins.set(bin, (bins.get(bin) ?? 0) + 1);
  }
  const unit = tallest / Math.max(...bins.values());
  return svg(
    "g",
    { class: tone },
    svg("text", { x: 0, y: floor - tallest - 6 }, label),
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
  const extent = extentOf([...base.values, ...head.values], 0.1);
  const x = linear(extent, [28, width - 28]);
  const bottom = CHART_HEIGHT - 22;

  return chartFrame(
    width,
    "distributions",
    roundTicks(extent, 4).map((tick) => [
      svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: 18, y2: bottom }),
      svg(
        "text",
        { x: x(tick), y: CHART_HEIGHT - 4, "text-anchor": "middle" },
        valueText(tick, chart),
      ),
    ]),
    base.values.length > 0 && distribution(base.values, x, 66, "base", base.label),
    head.values.length > 0 && distribution(head.values, x, 148, tone, head.label),
  );
}

function drawVisibleCharts() {
  const figures = [...document.querySelectorAll("figure[data-chart]")];
  for (const figure of figures.filter((each) => each.clientWidth > 0)) {
    const chart = JSON.parse(figure.dataset.chart);
    const draw = chart.points ? historyChart : distributionChart;
    figure.append(draw(chart, figure.clientWidth, figure.dataset.tone));
    delete figure.dataset.chart;
  }
}

document.addEventListener("DOMContentLoaded", drawVisibleCharts);
document.addEventListener("toggle", drawVisibleCharts, true);
