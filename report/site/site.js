// A site's search, its range of days, its addresses, and charts that load once they are shown.
/* global element, historyChart, siteBenchmarks, siteRuns */
/* exported seriesLoaded */
"use strict";

const MOST_SUGGESTIONS = 12;
const { top: siteTop, version: siteVersion } = document.querySelector("nav").dataset;
const address = () => new URLSearchParams(location.hash.slice(1));

// Everything that the reader chose is in the address, so that it can be shared.
function setAddress(changes, isStep = false) {
  const parameters = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  history[isStep ? "pushState" : "replaceState"](null, "", `#${parameters}`);
}

// A script, unlike a fetch, also loads from a file.
const loads = new Map();

function loadSeries(path) {
  if (!loads.has(path)) {
    const load = {};
    load.chart = new Promise((resolve, reject) => {
      load.resolve = resolve;
      const src = `${siteTop}${path}?${siteVersion}`;
      document.head.append(element("script", { src, onerror: reject }));
    });
    loads.set(path, load);
  }
  return loads.get(path).chart;
}

function seriesLoaded(path, chart) {
  loads.get(path).resolve(chart);
}

const shownFigures = new Set();

async function draw(figure) {
  const caption = figure.firstElementChild;
  const chart = await loadSeries(figure.dataset.script).catch(() => null);
  if (!shownFigures.has(figure) || figure.clientWidth === 0) return;
  const view = {
    ...Object.fromEntries(address()),
    height: figure.closest("table") ? 190 : 260,
    onChoose: (commit) => setAddress({ commit }),
    onZoom: setRange,
  };
  figure.replaceChildren(
    caption,
    ...(chart
      ? historyChart(chart, figure.clientWidth, "plain", siteRuns, view)
      : [element("p", { className: "worse" }, `Could not load ${figure.dataset.script}.`)]),
  );
}

const figureWatcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) {
        shownFigures.add(target);
        draw(target);
      } else if (shownFigures.delete(target)) {
        target.replaceChildren(target.firstElementChild);
      }
    }
  },
  { rootMargin: "300px" },
);

function watchFigures() {
  for (const figure of document.querySelectorAll("figure[data-script]")) figureWatcher.observe(figure);
}

// Watching anew after each part tells whether the button is still in view.
const moreWatcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    target.click();
    moreWatcher.unobserve(target);
    moreWatcher.observe(target);
  }
});

function setRange(from, to) {
  setAddress({ from, to }, true);
  showAddress();
}

const days = siteRuns.map((run) => run.day).filter(Boolean).sort();
const dayBefore = (count) =>
  new Date(Date.parse(days.at(-1)) - count * 86400000).toISOString().slice(0, 10);
const dateInputs = ["from", "to"].map((name) =>
  element("input", {
    type: "date",
    name,
    ariaLabel: name,
    min: days[0],
    max: days.at(-1),
    onchange: () => setRange(...dateInputs.map((input) => input.value)),
  }),
);
const rangeButtons = Object.entries({ "30 days": 30, "90 days": 90, "1 year": 365, All: 0 }).map(
  ([name, count]) => {
    const value = count && days.length ? dayBefore(count) : "";
    return element("button", { value, onclick: () => setRange(value, "") }, name);
  },
);

function showAddress() {
  const [from, to] = dateInputs.map(({ name }) => address().get(name) ?? "");
  dateInputs[0].value = from || days[0];
  dateInputs[1].value = to || days.at(-1);
  for (const button of rangeButtons) button.setAttribute("aria-pressed", button.value === from && !to);
  for (const [control, name] of tableControls) {
    const value = address().get(name) ?? control.options?.[0].value ?? "";
    if (control.value === value) continue;
    control.value = value;
    control.dispatchEvent(new Event(name === "q" ? "input" : "change"));
  }
  shownFigures.forEach(draw);
}

const tableControls = [
  [document.querySelector(".filter"), "q"],
  [document.querySelector(".order"), "order"],
].filter(([control]) => control);

function startSearch(input, list) {
  function suggest() {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matching = siteBenchmarks
      .filter(([name]) => words.length && words.every((word) => name.toLowerCase().includes(word)))
      .sort(([a], [b]) => a.length - b.length);
    const all = `${siteTop}charts.html#${new URLSearchParams({ q: input.value })}`;
    list.replaceChildren(
      ...matching.slice(0, MOST_SUGGESTIONS).map(([name, path]) => element("a", { href: siteTop + path }, name)),
    );
    if (matching.length > 1) list.append(element("a", { href: all, className: "muted" }, `Charts of all ${matching.length}`));
    if (matching.length === 0) list.append(element("p", { className: "muted" }, "No benchmark matches."));
    list.hidden = words.length === 0;
  }

  input.oninput = input.onfocus = suggest;
  input.parentElement.onkeydown = (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && event.target === input) stops[1]?.click();
    if (event.key === "Escape") list.hidden = true;
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  };
  document.addEventListener("click", ({ target }) => (list.hidden ||= target !== input));
}

// The range goes along to the site's other pages.
function carryRange({ target }) {
  const anchor = target.closest("a");
  if (!anchor?.getAttribute("href").match(/^[^:]*\.html(#|$)/)) return;
  const parameters = new URLSearchParams(anchor.hash.slice(1));
  for (const name of ["from", "to"]) {
    if (address().has(name) && !parameters.has("commit")) parameters.set(name, address().get(name));
    else parameters.delete(name);
  }
  anchor.hash = parameters;
}

function offerBadge(fold) {
  const [image, page] = ["badge.svg", "index.html"].map((path) => new URL(siteTop + path, location));
  fold.append(element("pre", {}, `[![benchmarks](${image})](${page})`));
}

for (const [control, name] of tableControls)
  control.addEventListener(name === "q" ? "input" : "change", () => setAddress({ [name]: control.value }));
if (document.querySelector("figure") && days.length)
  document.querySelector(".range").append(...rangeButtons, element("span", {}, dateInputs[0], "–", dateInputs[1]));
startSearch(document.querySelector(".search input"), document.querySelector(".search div"));
offerBadge(document.querySelector("footer details"));
document.addEventListener("click", carryRange);
for (const table of document.querySelectorAll("table"))
  new MutationObserver(watchFigures).observe(table, { childList: true });
for (const button of document.querySelectorAll(".more")) moreWatcher.observe(button);
addEventListener("hashchange", showAddress);
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== innerWidth) shownFigures.forEach(draw);
  drawnWidth = innerWidth;
});
showAddress();
watchFigures();
document.body.classList.add("is-live");
