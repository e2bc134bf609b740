// The page's data, and turning it into text and elements. Users' text only ever becomes text nodes.
"use strict";

const readData = (id) => JSON.parse(document.getElementById(id).textContent);
const verdict = readData("verdict-data");
const charts = readData("chart-data");
const runtimes = readData("runtime-data");
const results = verdict.results.map((result, order) => ({
  history: [],
  bands: [],
  changes: [],
  ...result,
  ...charts.results[order],
  order,
}));

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) {
    if (child != null && child !== false) node.append(child);
  }
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const LADDERS = new Map([
  ["ns", [1000, "ns", "µs", "ms", "s"]],
  ["bytes", [1024, "B", "KiB", "MiB", "GiB"]],
  ["ops/s", [1000, "ops/s", "k ops/s", "M ops/s", "G ops/s"]],
  ["bytes/s", [1000, "B/s", "kB/s", "MB/s", "GB/s"]],
]);

function valueText(value, series) {
  if (value == null) return "–";
  const unit = series.base_unit ?? series.unit ?? "";
  const [step, ...names] = LADDERS.get(unit) ?? [1, unit];
  let scaled = value * (series.unit_scale ?? 1);
  let rung = 0;
  for (; rung + 1 < names.length && Math.abs(scaled) >= 0.9995 * step; rung++) scaled /= step;
  const isWhole = Math.abs(scaled) >= 99.95 || (rung === 0 && Number.isInteger(scaled));
  return `${isWhole ? scaled.toFixed(0) : scaled.toPrecision(3)} ${names[rung]}`.trim();
}

function ratioDigits(ratio) {
  if (ratio >= 100) return ratio.toFixed(0);
  return ratio < 0.1 && ratio !== 0 ? ratio.toPrecision(2) : ratio.toFixed(2);
}

const ratioText = (ratio) => (ratio == null ? "–" : `×${ratioDigits(ratio)}`);
const intervalText = ({ ci_low: low, ci_high: high }) =>
  low == null || high == null ? "" : `${ratioDigits(low)} to ${ratioDigits(high)}`;
const chanceText = (p) => (p < 0.0001 ? "p < 0.0001" : `p = ${p.toPrecision(2)}`);
const runsText = (count) => `${count} run${count === 1 ? "" : "s"}`;
const dayText = (time) => time?.slice(0, 10) ?? "";
const shortSha = (sha) => (/^(?!0{10})[0-9a-f]{11,}$/.test(sha) ? sha.slice(0, 10) : sha);
const commitText = (run) => (run.sha ? shortSha(run.sha) : (run.run_id ?? ""));

const safeUrl = (url) => (/^https?:\/\//i.test(url ?? "") ? url : null);

// GitHub's and GitLab's addresses of runs begin with that of the repository.
function findCommitPrefix() {
  for (const { run_url: url } of [...verdict.head.runs, ...charts.places]) {
    const match = /^(.+?)\/(?:actions\/runs|(-)\/(?:pipelines|jobs))\/\d/.exec(url ?? "");
    if (match) return `${match[1]}${match[2] ? "/-" : ""}/commit/`;
  }
  return null;
}

const commitPrefix = safeUrl(charts.commit_url ?? findCommitPrefix());
const commitUrl = (run) =>
  commitPrefix && run.sha ? commitPrefix + encodeURIComponent(run.sha) : safeUrl(run.run_url);

function link(url, content, make = html) {
  return safeUrl(url) ? make("a", { href: url, rel: "noreferrer" }, content) : content;
}

const commitLink = (run) => link(commitUrl(run), html("code", {}, commitText(run)));
const toneOfChange = (change) => change.direction ?? "muted";

function facts(pairs) {
  return html(
    "dl",
    {},
    pairs
      .filter(([, value]) => value)
      .map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}

// A long list is drawn a part at a time, which keeps the page quick to open and to filter.
function fillInParts(parent, items, draw, partSize) {
  let shown = 0;
  const more = html("button", { class: "more", click: showPart });
  function showPart() {
    const part = items.slice(shown, shown + partSize);
    shown += part.length;
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown === items.length;
    more.before(...part.map(draw));
  }
  parent.replaceChildren(more);
  showPart();
  return parent;
}
