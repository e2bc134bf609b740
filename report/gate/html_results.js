// The list of results: filtering, sorting, and each one's details, drawn when it is opened.
"use strict";

const RESULTS_PER_PART = 200;
const TONES = {
  failed: "worse",
  regressed: "worse",
  suspect: "doubt",
  missing: "doubt",
  improved: "better",
};
const toneOf = (result) => TONES[result.status] ?? "muted";

// How many times worse, so that times and throughputs sort together.
function worsening(result) {
  if (result.ratio == null) return 1;
  return result.better === "higher" ? 1 / result.ratio : result.ratio;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;
const ORDERS = {
  "Worst status first": (a, b) => a.order - b.order,
  "Most worsened first": (a, b) => worsening(b) - worsening(a),
  "Most improved first": (a, b) => worsening(a) - worsening(b),
  "Noisiest first": (a, b) => (b.noise ?? 0) - (a.noise ?? 0),
  "By name": (a, b) => byName(a.name, b.name),
};

// Only the fields that tell results apart are worth repeating on every line.
const tellingFields = ["source", "runtime", "metric", "host"].filter((field) =>
  results.some((result) => result[field] !== results[0][field]),
);

function resultFacts(result) {
  const noise = result.noise != null && `, noise ${(100 * result.noise).toFixed(1)}%`;
  const chance = result.p_value != null && `, ${chanceText(result.p_value)}`;
  const direction = result.better && `${result.better} is better`;
  const runtime = [result.runtime, result.runtime_version].filter(Boolean).join(" ");
  const checksum =
    result.report_sha256 && html("code", { class: "muted" }, ` sha256 ${result.report_sha256}`);
  return facts([
    ...result.leads.map((lead) => ["Lead", lead]),
    ...result.changes.map((change) => [
      "Change",
      [commitLink(change), ` ${change.text}`, ...change.remarks.map((remark) => `; ${remark}`)],
    ]),
    [
      "Evidence",
      `${runsText(result.base_runs)} of the base and ${result.head_runs} of the head` +
        `${noise || ""}${chance || ""}; method ${result.method}; rule ${result.rule ?? "default"}`,
    ],
    [
      "Series",
      [result.source, runtime, result.metric, direction, result.host].filter(Boolean).join(" · "),
    ],
    ["File", result.report_file && [result.report_file, checksum]],
  ]);
}

function drawDetails(item, result) {
  const figures = html("div", { class: "figures" });
  const tone = TONES[result.status] ?? "head";
  item.querySelector(".details")?.remove();
  item.append(
    html("div", { class: "details" }, html("p", {}, result.reason), figures, resultFacts(result)),
  );
  if (result.history.length + result.head_points.length === 0) return;

  const plots = [
    ["History; the band holds 95% of runs", historyChart],
    ["Distributions", distributionChart],
  ];
  const frames = plots.map(([title]) => html("figure", {}, html("h3", {}, title)));
  figures.append(...frames);
  plots.forEach(([, plot], i) =>
    frames[i].append(plot(result, frames[i].clientWidth || 320, tone)),
  );
}

function ratioCells(scale, item, tone) {
  const ratio = html("b", { class: tone }, ratioText(item.ratio));
  const interval = html("small", { class: "muted" }, intervalText(item));
  return [html("span", { class: "number ratio" }, ratio, interval), forestMark(scale, item, tone)];
}

function resultItem(result, scale) {
  const tone = toneOf(result);
  const item = html(
    "details",
    { class: "result", toggle: () => item.open && drawDetails(item, result) },
    html(
      "summary",
      { class: "line" },
      html("span", { class: `status ${tone}` }, result.status, result.warn_only && " (warns)"),
      html(
        "span",
        { class: "name" },
        result.name,
        html(
          "small",
          { class: "muted" },
          tellingFields
            .map((field) => result[field])
            .filter(Boolean)
            .join(" · "),
        ),
      ),
      html(
        "span",
        { class: "number values" },
        (result.base ?? result.head) != null &&
          `${valueText(result.base, result)} → ${valueText(result.head, result)}`,
      ),
      ratioCells(scale, result, tone),
    ),
  );
  return item;
}

function listHeading(scale, first, values) {
  return html(
    "div",
    { class: "line heading" },
    html("span", { class: "status" }, first),
    html("span", { class: "name" }, "Benchmark"),
    html("span", { class: "number values" }, values),
    html("span", { class: "number ratio" }, "Ratio and interval"),
    forestAxis(scale),
  );
}

function statusButtons(choose) {
  const counts = [
    ["all", results.length],
    ...Object.entries(verdict.counts).filter(([, count]) => count),
  ];
  const buttons = counts.map(([status, count]) =>
    html(
      "button",
      {
        class: TONES[status],
        "aria-pressed": status === "all",
        click: (event) => {
          for (const button of buttons)
            button.setAttribute("aria-pressed", button === event.currentTarget);
          choose(status);
        },
      },
      `${status} ${count}`,
    ),
  );
  return buttons;
}

function addResults(parent) {
  const scale = forestScale(results);
  const list = html("div", { id: "results" });
  const search = html("input", {
    type: "search",
    placeholder: "Filter by name, runtime, metric…",
    "aria-label": "Filter",
    input: update,
  });
  const order = html(
    "select",
    { "aria-label": "Order", change: update },
    Object.keys(ORDERS).map((name) => html("option", {}, name)),
  );
  let status = "all";

  function update() {
    const words = search.value.toLowerCase().split(/\s+/);
    const shown = results.filter((result) => {
      const text = [result.name, result.source, result.runtime, result.metric, result.host]
        .join("\n")
        .toLowerCase();
      return (
        (status === "all" || result.status === status) && words.every((word) => text.includes(word))
      );
    });
    fillInParts(
      list,
      shown.sort(ORDERS[order.value]),
      (result) => resultItem(result, scale),
      RESULTS_PER_PART,
    );
    if (shown.length === 0) list.append(html("p", { class: "empty muted" }, "No result matches."));
  }

  parent.append(
    html("h2", {}, "Results"),
    html(
      "div",
      { class: "controls" },
      statusButtons((chosen) => {
        status = chosen;
        update();
      }),
      search,
      order,
    ),
    html("div", { class: "card list" }, listHeading(scale, "Status", "Base → head"), list),
  );
  update();
  list.querySelector("details")?.setAttribute("open", "");
}
