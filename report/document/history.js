// A series over its runs: the band, changes, tags and hosts, and a line about the run pointed at.
/* global CHART_HEIGHT, chartFrame, element, extentOf, linear, link, roundTicks, svg, valueText */
/* exported historyChart */
"use strict";

// Levels further apart than this get a logarithmic scale, on which equal ratios look equal.
const WIDEST_LINEAR_RATIO = 8;
// So many runs set the scale by themselves, and a wide band may reach beyond it.
const MANY_RUNS = 80;
const CHARACTER_WIDTH = 6.5;

function valueScale(values, pixels) {
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  if (!(low > 0 && high / low > WIDEST_LINEAR_RATIO)) {
    const extent = extentOf(values, 0.08);
    return { extent, ticks: roundTicks(extent, (pixels[0] - pixels[1]) / 24), place: linear(extent, pixels) };
  }
  const logs = [Math.log10(low) - 0.06, Math.log10(high) + 0.06];
  const decades = logs[1] - logs[0];
  const ticks = [];
  for (let power = Math.floor(logs[0]); power <= logs[1]; power += Math.ceil(decades / 6))
    ticks.push(...(decades < 2.5 ? [1, 2, 5] : [1]).map((times) => times * 10 ** power));
  const extent = logs.map((log) => 10 ** log);
  return {
    extent,
    isLogarithmic: true,
    ticks: ticks.filter((tick) => tick >= extent[0] && tick <= extent[1]),
    place: (value) => linear(logs, pixels)(Math.log10(value)),
  };
}

// The runs from one day to another, each with its band and whatever begins with it.
function pointsWithin(chart, runs, { from, to }) {
  const points = chart.points.map(([number, value, isOutlier], i) => ({
    run: runs[number],
    value,
    isOutlier,
    isHead: i >= chart.points.length - chart.headCount,
    band: chart.bands.findLast(([start]) => start <= i),
    marks: [],
    events: [],
  }));
  for (const mark of chart.marks) points[mark.point].marks.push(mark);
  for (const event of chart.events) points[event.point].events.push(event);
  return points.filter(({ run }) => !(from && run.day < from) && !(to && run.day > to));
}

// A line before each point that has marks of a kind. Where they crowd, the largest changes get the
// labels, and the others only a tick.
function markers(points, kind, x, [top, bottom], [labelY, right]) {
  const size = ({ label }) => (kind === "marks" && Math.abs(Math.log(parseFloat(label.slice(1))))) || 0;
  const placed = points.flatMap((point, i) => point[kind].map((mark) => ({ ...mark, point, at: x(i - 0.5) })));
  const taken = [];
  return placed
    .sort((a, b) => size(b) - size(a))
    .map(({ label, description, tone, point: { run }, at }) => {
      const half = (label.length * CHARACTER_WIDTH) / 2 + 3;
      const middle = Math.max(half, Math.min(at, right - half));
      const hasRoom = taken.every(([from, to]) => middle + half <= from || middle - half >= to);
      const [y1, y2] = hasRoom ? [top, bottom] : kind === "marks" ? [top, top + 8] : [bottom - 8, bottom];
      if (hasRoom) taken.push([middle - half, middle + half]);
      return link(
        run.url,
        svg(
          "g",
          { class: tone },
          svg("title", {}, `${run.commit} ${run.subject ?? ""}\n${description}`),
          svg("line", { class: kind === "marks" ? "change" : "event", x1: at, x2: at, y1, y2 }),
          hasRoom && svg("text", { x: middle, y: labelY, "text-anchor": "middle" }, label),
        ),
      );
    });
}

function bandShapes(points, x, y) {
  const starts = points.flatMap(({ band }, i) => (band && band !== points[i - 1]?.band ? [i] : []));
  return starts.map((start, i) => {
    const [, low, level, high] = points[start].band;
    const [x1, x2] = [x(start - 0.5), x((starts[i + 1] ?? points.length) - 0.5)];
    return [
      svg("rect", { class: "band", x: x1, width: x2 - x1, y: y(high), height: y(low) - y(high) }),
      svg("line", { class: "level", x1, x2, y1: y(level), y2: y(level) }),
    ];
  });
}

function dayLabels(points, x, [left, right], y) {
  const count = Math.min(points.length, Math.max(2, Math.floor((right - left) / 130)));
  return Array.from({ length: count }, (_, i) => {
    const place = Math.round((i * (points.length - 1)) / Math.max(1, count - 1));
    const [at, anchor] = i === 0 ? [left, "start"] : i === count - 1 ? [right, "end"] : [x(place), "middle"];
    const { day, commit } = points[place].run;
    return svg("text", { x: at, y, "text-anchor": anchor }, day ?? commit);
  });
}

function pointDescription({ run, value, marks, events }, chart) {
  const anchor = (href, text) => (href ? element("a", { href, rel: "noreferrer" }, text) : text);
  const facts = [
    ...[...marks, ...events].map((mark) => element("span", { className: mark.tone }, mark.description)),
    run.day,
    run.runUrl && anchor(run.runUrl, "run"),
    run.host,
  ];
  return [
    element(
      "div",
      {},
      element("b", {}, valueText(value, chart)),
      " ",
      element("code", {}, anchor(run.url, run.commit)),
      " ",
      element("span", { className: "plain" }, run.subject ?? ""),
    ),
    element("div", {}, ...facts.filter(Boolean).flatMap((fact, i) => (i ? [" · ", fact] : [fact]))),
  ];
}

// Pointing shows a run; a click or an arrow key keeps it, and a drag chooses days.
function followPointer(frame, points, x, show, view) {
  const brush = svg("rect", { class: "brush", y: 0, height: "100%", width: 0 });
  const clamp = (place) => Math.max(0, Math.min(points.length - 1, place));
  const placeOf = (event) => {
    const box = frame.getBoundingClientRect();
    const pixel = ((event.clientX - box.left) * frame.viewBox.baseVal.width) / box.width;
    return clamp(Math.round(((pixel - x(0)) * points.length) / (x(points.length) - x(0))));
  };
  const keep = (place) => {
    show((kept = place));
    view.onChoose?.(points[place].run.commit);
  };
  const named = ({ run }) => view.commit && run.commit.startsWith(view.commit.slice(0, run.commit.length));
  let kept = points.some(named) ? points.findIndex(named) : points.length - 1;
  let pressed = null;

  frame.append(brush);
  frame.setAttribute("tabindex", 0);
  frame.onpointerdown = (event) => (pressed = placeOf(event));
  frame.onpointermove = (event) => {
    show(placeOf(event));
    if (pressed === null || !view.onZoom) return;
    brush.setAttribute("x", x(Math.min(pressed, placeOf(event))));
    brush.setAttribute("width", Math.abs(x(pressed) - x(placeOf(event))));
  };
  frame.onpointerleave = () => {
    pressed = null;
    brush.setAttribute("width", 0);
    show(kept);
  };
  frame.onpointerup = (event) => {
    const ends = [pressed ?? placeOf(event), placeOf(event)].sort((a, b) => a - b);
    pressed = null;
    brush.setAttribute("width", 0);
    if (view.onZoom && x(ends[1]) - x(ends[0]) > 12)
      view.onZoom(...ends.map((place) => points[place].run.day).sort());
    else keep(placeOf(event));
  };
  frame.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) keep(clamp(kept + step));
  };
  show(kept);
}

// `view` may have a height, the days `from` and `to`, a chosen `commit`, `onChoose` and `onZoom`.
function historyChart(chart, width, tone, runs, view) {
  const points = pointsWithin(chart, runs, view);
  if (points.length === 0) return [element("p", { className: "muted" }, "No runs on these days.")];

  const height = view.height ?? CHART_HEIGHT;
  const hasEvents = points.some((point) => point.events.length > 0);
  const usual = points.filter((point) => !point.isOutlier);
  const [top, bottom] = [30, height - (hasEvents ? 36 : 22)];
  const scale = valueScale(
    (usual.length ? usual : points).flatMap(({ value, band }) =>
      band && points.length < MANY_RUNS ? [value, ...band.slice(1)] : [value],
    ),
    [bottom, top],
  );
  const labels = scale.ticks.map((tick) => valueText(tick, chart));
  const left = 12 + CHARACTER_WIDTH * Math.max(6, ...labels.map((label) => label.length));
  const right = width - 6;
  const [low, high] = scale.extent;
  const x = linear([-0.5, points.length - 0.5], [left, right]);
  const y = (value) => scale.place(Math.max(low, Math.min(high, value)));
  const offScale = points.filter(({ value }) => value < low || value > high).length;
  const radius = Math.max(1.3, Math.min(2.5, (1.5 * (right - left)) / points.length));
  const remarks = [scale.isLogarithmic && "log scale", offScale && `▲▼ ${offScale} off the scale`];
  const cursor = svg("circle", { class: "cursor", r: 6 });
  const readout = element("div", { className: "readout" });

  function dot({ value, isHead }, i) {
    if (value < low || value > high) {
      const tip = value > high ? -6 : 6;
      return svg("path", { class: "off-scale", d: `M${x(i) - 3.5} ${y(value) - tip / 2}h7l-3.5 ${tip}z` });
    }
    return svg("circle", { class: isHead ? tone : "base", cx: x(i), cy: y(value), r: isHead ? 4.5 : radius });
  }

  const frame = chartFrame(
    width,
    height,
    "history",
    chart.better &&
      svg("text", { class: "side", x: 0, y: 10 }, chart.better === "lower" ? "↑ worse" : "↓ worse"),
    svg("text", { x: right, y: 10, "text-anchor": "end" }, remarks.filter(Boolean).join(" · ")),
    scale.ticks.map((tick, i) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, labels[i]),
    ]),
    bandShapes(points, x, y),
    markers(points, "events", x, [top, bottom], [bottom + 15, right]),
    markers(points, "marks", x, [top, bottom], [top - 6, right]),
    svg("g", { class: "runs" }, points.map(dot)),
    dayLabels(points, x, [left, right], height - 4),
    cursor,
  );

  function show(place) {
    cursor.setAttribute("cx", x(place));
    cursor.setAttribute("cy", y(points[place].value));
    readout.replaceChildren(...pointDescription(points[place], chart));
  }

  followPointer(frame, points, x, show, view);
  return [frame, readout];
}
