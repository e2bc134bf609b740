// The forest plot, the history chart and the distributions.
"use strict";

const CHART_HEIGHT = 190;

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

// One logarithmic scale for a list of ratios. Those beyond its reach sit at its ends.
function forestScale(items) {
  const widest = items
    .flatMap((item) => [item.ratio, item.ci_low, item.ci_high])
    .filter((ratio) => ratio > 0)
    .reduce((most, ratio) => Math.max(most, ratio, 1 / ratio), 1);
  const reach = [1.1, 1.25, 1.5, 2, 4, 10].find((limit) => widest <= limit) ?? 100;
  const place = (ratio) =>
    50 + 41 * Math.max(-1.1, Math.min(1.1, Math.log(ratio) / Math.log(reach)));
  return { place, ticks: [1 / reach, 1, reach] };
}

function forestAxis(scale) {
  return html(
    "span",
    { class: "forest axis" },
    scale.ticks.map((tick) =>
      html("span", { style: `left:${scale.place(tick)}%` }, `×${+tick.toFixed(2)}`),
    ),
  );
}

function forestMark(scale, item, tone) {
  if (item.ratio == null) return html("span", { class: "forest" });
  const at = (ratio) => `${scale.place(ratio ?? item.ratio).toFixed(1)}%`;
  return html(
    "span",
    { class: "forest" },
    svg(
      "svg",
      { class: tone, height: 20, "aria-hidden": true },
      svg("line", { class: "whisker", x1: at(item.ci_low), x2: at(item.ci_high), y1: 10, y2: 10 }),
      svg("circle", { cx: at(item.ratio), cy: 10, r: 4 }),
    ),
  );
}

function chartFrame(width, label, ...content) {
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${CHART_HEIGHT}`, role: "img", "aria-label": label },
    ...content,
  );
}

function historyPoint(result, [place, value], attributes) {
  const run = charts.places[place];
  const label = [commitText(run), valueText(value, result), dayText(run.run_at), run.host];
  const title = svg("title", {}, label.filter(Boolean).join(" · "));
  return link(commitUrl(run), svg("circle", attributes, title), svg);
}

function changeMarker(change, x, top, bottom, hasRoom) {
  return link(
    commitUrl(change),
    svg(
      "g",
      { class: toneOfChange(change) },
      svg("title", {}, [`${commitText(change)}: ${change.text}`, ...change.remarks].join("\n")),
      svg("line", { class: "change", x1: x, x2: x, y1: top, y2: bottom }),
      hasRoom && svg("text", { x, y: top - 5, "text-anchor": "middle" }, ratioText(change.ratio)),
    ),
    svg,
  );
}

function historyChart(result, width, tone) {
  const { history, bands, changes } = result;
  const points = [...history, ...result.head_points];
  const [left, right, top, bottom] = [76, width - 10, 18, CHART_HEIGHT - 22];
  const extent = extentOf(
    [...points.map(([, value]) => value), ...bands.flatMap((band) => band.slice(1))],
    0.08,
  );
  const x = linear([-0.5, points.length - 0.5], [left, right]);
  const y = linear(extent, [bottom, top]);
  const caption = ([place]) =>
    dayText(charts.places[place].run_at) || commitText(charts.places[place]);

  return chartFrame(
    width,
    "history",
    roundTicks(extent, 5).map((tick) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, valueText(tick, result)),
    ]),
    bands.map(([start, low, level, high], i) => {
      const [x1, x2] = [x(start - 0.5), x((bands[i + 1]?.[0] ?? points.length) - 0.5)];
      return [
        svg("rect", { class: "band", x: x1, width: x2 - x1, y: y(high), height: y(low) - y(high) }),
        svg("line", { class: "level", x1, x2, y1: y(level), y2: y(level) }),
      ];
    }),
    changes.map((change, i) =>
      changeMarker(
        change,
        x(change.point - 0.5),
        top,
        bottom,
        i === 0 || x(change.point) - x(changes[i - 1].point) > 40,
      ),
    ),
    points.map((point, i) =>
      historyPoint(
        result,
        point,
        i < history.length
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

// Samples where the newest run kept them, else the runs at the current level.
function sideValues(samples, points) {
  const values = samples.length ? samples : points.map(([, value]) => value);
  return { values, label: samples.length ? "samples of the newest run" : runsText(values.length) };
}

function distributionChart(result, width, tone) {
  const base = sideValues(result.base_samples, result.history.slice(result.bands.at(-1)?.[0]));
  const head = sideValues(result.head_samples, result.head_points);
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
        valueText(tick, result),
      ),
    ]),
    base.values.length > 0 && distribution(base.values, x, 66, "base", `base: ${base.label}`),
    head.values.length > 0 && distribution(head.values, x, 148, tone, `head: ${head.label}`),
  );
}
