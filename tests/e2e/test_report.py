"""`report`, and its page in a real browser."""
import html
import json
import re
from pathlib import Path

import pytest

from support.browser import BROWSER, probe
from support.courses import history, sha_of, steady, step
from support.made_up import json_lines

HOSTILE = "</script><!--<img src=x onerror=\"document.title='broken'\">" + "long" * 40
RUNS = 16


def write_sides(benchgate, filler):
    def provenance(run):
        return {"run_url": "javascript:alert(1)" if run % 2 else
                f"https://forge.example/o/r/actions/runs/{run}"}

    levels = {HOSTILE: lambda run: step(8, 1.5)(run) * step(RUNS, 2, 1)(run),
              "quick": step(RUNS, 0.5), "gone": step(0, 1), **steady(filler)}
    rows = history(levels, runs=RUNS + 1, fields=provenance)
    head = [row for row in rows if row["sha"] == sha_of(RUNS) and row["name"] != "gone"]
    benchgate.write("base.jsonl", json_lines(row for row in rows if row["sha"] != sha_of(RUNS)))
    benchgate.write("head.jsonl", json_lines(head + [{**head[1], "runtime": "other"}]))


@pytest.mark.skipif(not BROWSER, reason="skipped: there is no chromium")
def test_the_page_of_a_thousand_series_works_in_a_narrow_browser(benchgate):
    write_sides(benchgate, 1000)
    page = benchgate("report", "base.jsonl", "head.jsonl", "--html", "-").stdout
    script = Path(__file__).with_name("report_probe.js").read_text()
    assert probe(benchgate.folder, page, script) == {
        "drawnAtFirst": 200, "first": HOSTILE, "charts": 2, "points": RUNS + 1, "bands": 2,
        "changeLinks": [f"https://forge.example/o/r/commit/{sha_of(8)}"],
        "headings": ["Results", "Earlier changes in the baseline", "Runtimes: other over default",
                     "Provenance"],
        "protocols": ["https:"], "hasBadNumber": False, "overflows": False, "mostImproved": "quick",
        "filtered": 11, "missing": ["gone"], "images": 0}


def test_the_page_fetches_nothing_and_holds_the_json_report(benchgate):
    write_sides(benchgate, 5)
    done = benchgate("report", "base.jsonl", "head.jsonl", "--html", "out.html")
    assert (done.stdout, done.stderr) == ("", "note: wrote out.html\n")
    page = (benchgate.folder / "out.html").read_text()
    assert not re.search(r"<(img|link|iframe)|<script src|url\(|@import", page)
    embedded = json.loads(re.search('id="verdict-data">(.*?)</script>', page, re.S)[1])
    assert embedded == benchgate("compare", "base.jsonl", "head.jsonl", "--format", "json",
                                 status=1).json


def test_a_stored_commit_gets_the_gates_verdict_but_not_its_exit_status(benchgate, db, git):
    shas = [git.commit() for _ in range(7)]
    rows = history({"parse": step(6, 3)}, runs=7, fields=lambda run: {"sha": shas[run]})
    benchgate("ingest", benchgate.write("rows.jsonl", json_lines(rows)))
    shown = benchgate("report", "--html", "out.html", "--format", "text").stdout
    assert shown == benchgate("gate", status=1).stdout
    assert '<span class="outcome">fail</span>' in (benchgate.folder / "out.html").read_text()


def test_links_are_web_links_only(benchgate):
    error = benchgate("report", "--html", "-", "--commit-url", "javascript:", status=2).stderr
    assert error.startswith("error: option --commit-url takes an http or https URL\n")


@pytest.mark.parametrize("level", [
    step(8, 1e-300, 1e300), step(8, -3, 5), step(8, 1, 0), step(8, 4, 1e-320),
    lambda run: 1.7e308 * (-1) ** (run // 8)], ids=["huge", "negative", "zero", "tiny", "widest"])
def test_no_view_prints_a_number_that_is_not_finite(benchgate, level):
    rows = history({**steady(3, level), "plain": step(0, 1)}, runs=RUNS, noise=0)
    benchgate.write("rows.jsonl", json_lines(rows + [{**row, "runtime": "b"} for row in rows]))
    for command in (["history", "steady-0"], ["history"], ["changes"],
                    ["history", "--format", "csv"], ["report", "--runtimes", "default,b"]):
        assert not re.search(r"\b(nan|inf)\b", benchgate(*command, "rows.jsonl").stdout, re.I)


def test_the_results_of_the_page_read_without_scripts(benchgate):
    write_sides(benchgate, 5)
    page = benchgate("report", "base.jsonl", "head.jsonl", "--html", "-").stdout
    text = re.sub(r"<script.*?</script>|<[^>]*>", "", page, flags=re.S)
    report = benchgate("compare", "base.jsonl", "head.jsonl", "--format", "json", status=1).json
    assert len(report["results"]) == 9
    for result in report["results"]:
        assert result["name"] in html.unescape(text) and result["reason"] in html.unescape(text)
