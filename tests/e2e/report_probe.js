// Appended to a report: uses the page as a reader would, and leaves what it saw in the title.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const names = () => all("[data-orders] .name summary").map((name) => name.firstChild.textContent);
  const set = (selector, value, event) => {
    document.querySelector(selector).value = value;
    document.querySelector(selector).dispatchEvent(new Event(event));
  };
  const seen = { drawnAtFirst: names().length, first: names()[0] };

  while (all(".chart").length === 0) await new Promise((resume) => setTimeout(resume, 10));
  seen.charts = all(".chart").length;
  seen.points = all(".chart[aria-label=history] .runs circle").length;
  seen.bands = all(".chart .band").length;
  seen.changeLinks = all(".chart .change").map((line) => line.closest("a").getAttribute("href"));
  seen.headings = all("h2").map((heading) => heading.textContent);
  seen.protocols = [...new Set(all("a").map((a) => new URL(a.getAttribute("href")).protocol))];
  seen.hasBadNumber = /NaN|Infinity|undefined/.test(document.querySelector("main").innerHTML);
  seen.overflows = document.documentElement.scrollWidth > innerWidth;
  set("select", "Most improved first", "change");
  seen.mostImproved = names()[0];
  set("input", "STEADY-99", "input");
  seen.filtered = names().length;
  set("input", "", "input");
  all(".controls button")
    .find((button) => button.textContent.startsWith("missing"))
    .click();
  seen.missing = names();
  seen.images = all("img").length;
  document.title = encodeURIComponent(JSON.stringify(seen));
})();
