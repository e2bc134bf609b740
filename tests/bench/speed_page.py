"""How long a large suite's report and site take to write, and to open in headless Chromium."""
import json
import statistics
import tempfile

from support.browser import BROWSER, probe
from support.courses import history, sha_of, steady, step
from support.made_up import json_lines
from support.program import BINARY, Program
from support.speed import report, run_once

RUNS = 100
ROUNDS = 5
# Draws the first result's charts, which the page leaves to an event, and lays everything out.
SCRIPT = """
const first = document.querySelector("details");
first.dispatchEvent(new Event("toggle"));
first.getBoundingClientRect();
document.title = performance.now();
"""
# Loads and draws the first chart, which the page leaves to an event.
SITE_SCRIPT = """
const first = document.querySelector("figure");
shownFigures.add(first);
draw(first).then(() => {
  first.querySelector(".chart").getBoundingClientRect();
  document.title = performance.now();
});
"""


def measure(benchgate, count):
    """Milliseconds to write the page, and from the start of navigation until it is laid out."""
    rows = history({"parse": step(RUNS, 1.5), **steady(count - 1)}, runs=RUNS + 1)
    benchgate.write("base.jsonl", json_lines(row for row in rows if row["sha"] != sha_of(RUNS)))
    benchgate.write("head.jsonl", json_lines(row for row in rows if row["sha"] == sha_of(RUNS)))
    command = [BINARY, "report", "base.jsonl", "head.jsonl", "--html", "page.html"]
    writing = [1000 * run_once(command, cwd=benchgate.folder, env=benchgate.env).seconds
               for _ in range(ROUNDS)]
    page = (benchgate.folder / "page.html").read_text(encoding="utf-8")
    opening = [probe(benchgate.folder, page, SCRIPT, skips_waits=False) for _ in range(ROUNDS)]
    print(f"the page of {count:,} series takes {len(page) / 1e6:.1f} MB")
    return statistics.median(writing), statistics.median(opening)


def write_history(path, count, runs):
    """As github-action-benchmark keeps it, which is a tenth the size of rows."""
    levels = {f"case-{i}": step(i * 37 % runs, 1.3 if i % 10 == 0 else 1) for i in range(count)}
    entries = []
    for run in range(runs):
        rows = history({name: step(0, 1, level(run)) for name, level in levels.items()},
                       runs=1, seed=run)
        entries.append(json.dumps({
            "commit": {"id": sha_of(run), "message": f"Make change number {run} to the parser",
                       "url": f"https://forge.example/o/r/commit/{sha_of(run)}"},
            "date": 1_600_000_000_000 + run * 86_400_000, "tool": "customSmallerIsBetter",
            "benches": [{"name": row["name"], "unit": "ns", "value": round(row["value"], 2)}
                        for row in rows]}))
    path.write_text('{"lastUpdate": 1, "entries": {"suite": [' + ",".join(entries) + "]}}")


def measure_site(benchgate, count, runs):
    write_history(benchgate.folder / "history.json", count, runs)
    used = run_once([BINARY, "site", "site", "history.json"], cwd=benchgate.folder,
                    env=benchgate.env)
    site = benchgate.folder / "site"
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    print(f"the site of {count:,} series of {runs:,} runs takes {size / 1e6:.1f} MB, and "
          f"{used.seconds:.1f} s and {used.peak_bytes / 1e6:.0f} MB of memory to write")
    for name, path in (("overview", site / "index.html"), ("all charts", site / "charts.html"),
                       ("benchmark", min(site.glob("benchmarks/*")))):
        page = path.read_text(encoding="utf-8")
        opening = [probe(path.parent, page, SITE_SCRIPT, skips_waits=False) for _ in range(ROUNDS)]
        report(f"opening the site's {name} page, against a second", statistics.median(opening),
               1000, "ms", 1)


def main():
    if not BROWSER:
        print("the page is not timed: there is no chromium")
        return
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(Program(folder), count) for count in (100, 1000))
    for work, figure, baseline in zip(("writing", "opening"), large, small):
        report(f"{work} the page of 1,000 series, against 100", figure, baseline, "ms", 12)
    with tempfile.TemporaryDirectory() as folder:
        measure_site(Program(folder), 1000, 1000)


if __name__ == "__main__":
    main()
