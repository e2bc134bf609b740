// The sections under the results, and putting the page together.
"use strict";

const CHANGES_PER_PART = 20;

function changeLine(change, scale) {
  const tone = toneOfChange(change);
  const range =
    change.from_sha && change.to_sha && `${shortSha(change.from_sha)}..${shortSha(change.to_sha)}`;
  return html(
    "div",
    { class: "line" },
    html("span", { class: "status" }, commitLink(change)),
    html(
      "span",
      { class: "name" },
      change.subject,
      html(
        "small",
        { class: "muted" },
        [change.kind, change.commits > 1 && range, ...change.remarks].filter(Boolean).join(" · "),
      ),
    ),
    html("span", { class: "number values" }, dayText(change.run_at)),
    ratioCells(scale, change, tone),
  );
}

function addChanges(parent) {
  if (charts.changes.length === 0) return;
  const scale = forestScale(charts.changes);
  const newestFirst = [...charts.changes].reverse();
  parent.append(
    html("h2", {}, "Earlier changes in the baseline"),
    html(
      "div",
      { class: "card list" },
      listHeading(scale, "Commit", "Date"),
      fillInParts(
        html("div", { id: "changes" }),
        newestFirst,
        (change) => changeLine(change, scale),
        CHANGES_PER_PART,
      ),
    ),
  );
}

function matchupLine(matchup, scale, name, values) {
  const winner = matchup.better_runtime;
  // Neither runtime is the one under test, so no result is bad news.
  const tone = winner ? "decided" : "muted";
  return html(
    "div",
    { class: "line" },
    html("span", { class: `status ${tone}` }, winner ?? "neither"),
    html("span", { class: "name" }, name, html("small", { class: "muted" }, matchup.metric)),
    html("span", { class: "number values" }, values),
    ratioCells(scale, matchup, tone),
  );
}

function addRuntimes(parent, comparison) {
  const { base_runtime: base, head_runtime: head, geometric_mean: mean } = comparison;
  const scale = forestScale(comparison.results);
  const draw = (matchup) =>
    matchupLine(
      matchup,
      scale,
      matchup.name,
      `${valueText(matchup.base, matchup)} → ${valueText(matchup.head, matchup)}`,
    );
  const remarks = [
    ...comparison.not_compared.map((left) => `Not compared: ${left.name} (${left.reason})`),
    ...comparison.notes.map((note) => `Note: ${note}`),
  ];
  parent.append(
    html("h2", {}, `Runtimes: ${head} over ${base}`),
    html(
      "div",
      { class: "card list runtimes" },
      listHeading(scale, "Better", `${base} → ${head}`),
      mean.count > 0 &&
        matchupLine(mean, scale, html("b", {}, "Geometric mean"), `${mean.count} series`),
      fillInParts(html("div"), comparison.results, draw, RESULTS_PER_PART),
      remarks.map((remark) => html("p", { class: "remark muted" }, remark)),
    ),
  );
}

function runLine(run) {
  const name = [run.workflow, run.run_id, run.run_attempt > 1 && `attempt ${run.run_attempt}`];
  return html(
    "p",
    {},
    run.sha && [commitLink(run), " "],
    link(run.run_url, name.filter(Boolean).join(" ") || "unnamed run"),
    html(
      "span",
      { class: "muted" },
      " ",
      [run.event, dayText(run.run_at)].filter(Boolean).join(" · "),
    ),
  );
}

function sideCard(title, side) {
  return html(
    "div",
    { class: "card" },
    html("h3", {}, title),
    facts([
      ["Path", side.path],
      ["Repository", side.repo],
      ["Commit", side.sha && link(commitUrl(side), html("code", {}, side.sha))],
      ["Branch", side.branch],
      ["Pull request", side.pr && String(side.pr)],
      ["Hosts", side.hosts.join("; ")],
      [
        "Runs",
        side.runs.length > 0 &&
          html("div", { class: "runs" }, [...side.runs].reverse().map(runLine)),
      ],
    ]),
  );
}

function addProvenance(parent) {
  parent.append(
    html("h2", {}, "Provenance"),
    html("div", { class: "sides" }, sideCard("Head", verdict.head), sideCard("Base", verdict.base)),
    html("p", { class: "muted" }, `Policy: ${verdict.policy ?? "the defaults"}`),
  );
}

const main = document.querySelector("main");
addResults(main);
addChanges(main);
for (const comparison of runtimes) addRuntimes(main, comparison);
addProvenance(main);
