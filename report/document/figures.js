// Draws each chart of a report once its result is opened, at the width that it has.
/* global distributionChart, historyChart */
"use strict";

const runs = JSON.parse(document.getElementById("run-data").textContent);

function drawVisibleCharts() {
  const figures = [...document.querySelectorAll("figure[data-chart]")];
  for (const figure of figures.filter((each) => each.clientWidth > 0)) {
    const chart = JSON.parse(figure.dataset.chart);
    const { tone } = figure.dataset;
    if (chart.points) figure.append(...historyChart(chart, figure.clientWidth, tone, runs, {}));
    else figure.append(distributionChart(chart, figure.clientWidth, tone));
    delete figure.dataset.chart;
  }
}

document.addEventListener("DOMContentLoaded", drawVisibleCharts);
document.addEventListener("toggle", drawVisibleCharts, true);
