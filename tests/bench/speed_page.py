"""How long the HTML report of a large suite takes to write, and to open in headless Chromium."""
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


def main():
    if not BROWSER:
        print("the page is not timed: there is no chromium")
        return
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(Program(folder), count) for count in (100, 1000))
    for work, figure, baseline in zip(("writing", "opening"), large, small):
        report(f"{work} the page of 1,000 series, against 100", figure, baseline, "ms", 12)


if __name__ == "__main__":
    main()
