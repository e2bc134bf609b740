// Appended to a site's page of all charts: uses it as a reader would, and leaves what it saw in the title.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const until = async (isDone) => {
    while (!isDone()) await new Promise((resume) => setTimeout(resume, 10));
  };
  const type = (selector, value) => {
    document.querySelector(selector).value = value;
    document.querySelector(selector).dispatchEvent(new Event("input"));
  };
  const seen = {};

  await until(() => all(".chart").length > 0);
  seen.filtered = texts("td.name");
  seen.loaded = all("script[src*='series/']").length;
  seen.pointsInRange = all(".runs > *").length;
  seen.chosen = texts(".readout div");
  seen.links = all(".readout a").map((anchor) => anchor.href);

  all(".range button").at(-1).click();
  await until(() => all(".runs > *").length > seen.pointsInRange);
  seen.points = all(".runs > *").length;
  seen.offScale = all(".off-scale").length;
  seen.bands = all(".band").length;
  seen.labels = texts(".chart g text, .chart .side");
  seen.endsBelowOutlier = /^1\.\d+ µs$/.test(texts(".grid + text").at(-1));
  all(".chart")[0].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  seen.address = location.hash;

  const chart = all(".chart")[0];
  const [first, last] = [10, 19].map((run) => all(".runs > *")[run].getBoundingClientRect());
  chart.dispatchEvent(new PointerEvent("pointerdown", { clientX: first.x + first.width / 2 }));
  chart.dispatchEvent(new PointerEvent("pointerup", { clientX: last.x + last.width / 2 }));
  seen.dragged = all(".range input").map((input) => input.value);

  type(".search input", "IMG src");
  seen.suggestions = texts(".search a");
  seen.images = all("img").map((image) => image.naturalWidth > 0);
  seen.overflows = document.documentElement.scrollWidth > innerWidth;
  seen.hasBadNumber = /NaN|Infinity|undefined/.test(document.querySelector("main").innerHTML);

  type(".filter", "");
  await until(() => all(".chart").length > 1);
  seen.loadsFew = all("script[src*='series/']").length < 10 && all("figure").length > 40;
  document.title = encodeURIComponent(JSON.stringify(seen));
})();
