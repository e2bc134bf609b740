"""`site`: its pages, also in a real browser, and the files that it must leave alone."""
import html
import json
import re
import subprocess
from pathlib import Path

import pytest

from support.browser import BROWSER, probe
from support.courses import history, sha_of, steady, step
from support.made_up import json_lines
from support.program import BINARY, ROOT

HOSTILE = "</script><!--<img src=x onerror=\"document.title='broken'\">" + "long" * 40


def make_site(benchgate, rows, **options):
    benchgate.write("rows.jsonl", json_lines(rows))
    return benchgate("site", "out", "rows.jsonl", **options)


def text_of(path):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", path.read_text())).split())


def chart_in(script):
    return json.loads(re.fullmatch(r'seriesLoaded\("[^"]*", (.*)\);\n', script.read_text())[1])


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(not BROWSER, reason="skipped: there is no chromium")
def test_a_shared_address_opens_from_a_file_on_a_phone(benchgate, db, git):
    shas = [git.commit(f"<b>change</b> {run}") for run in range(40)]
    git("tag", "-a", "-m", "release", "v1.0", shas[10])

    def parse(run):
        return 90_000 if run == 5 else step(20, 1.5)(run)

    levels = {"parse": parse, HOSTILE: step(0, 1), **steady(50)}
    rows = history(levels, runs=40, fields=lambda run: {
        "sha": shas[run], "host": "old" if run < 30 else "new",
        "run_url": f"https://forge.example/o/r/actions/runs/{run}"})
    benchgate("ingest", "-", stdin=json_lines(rows))
    benchgate("site", "out")
    site = benchgate.folder / "out"
    seen = probe(site, (site / "charts.html").read_text(),
                 Path(__file__).with_name("site_probe.js").read_text(),
                 address=f"#q=parse&from=2024-03-24&to=2024-04-02&commit={shas[20]}")
    assert re.fullmatch(rf"1\.\d\d µs {shas[20][:10]} <b>change</b> 20", seen["chosen"][0])
    assert re.fullmatch(r"step ×1\.\d\d \(worse\) · 2024-03-29 · run · old", seen.pop("chosen")[1])
    assert seen == {
        "filtered": ["parse"], "loaded": 1, "pointsInRange": 10, "points": 40, "offScale": 1,
        "links": [f"https://forge.example/o/r/commit/{shas[20]}",
                  "https://forge.example/o/r/actions/runs/20"],
        "bands": 2, "labels": ["↑ worse", "v1.0", "new host", "×1.50"], "endsBelowOutlier": True,
        "address": f"#q=parse&commit={shas[21][:10]}", "suggestions": [HOSTILE], "images": [True],
        "dragged": ["2024-03-19", "2024-03-28"],
        "overflows": False, "hasBadNumber": False, "loadsFew": True}


def test_the_overview_has_the_recorded_regressions_noise_and_runtimes(benchgate, db):
    rows = history({"parse": step(20, 1.5), "jumpy": lambda run: 1000 + 90 * (run * 7 % 5),
                    **steady(4)}, runs=40)
    rows += [{**row, "runtime": "jit", "value": row["value"] / 2} for row in rows
             if row["name"].startswith("steady")]
    benchgate("ingest", "-", "--branch", "main", stdin=json_lines(rows))
    site = benchgate.folder / "out"
    assert "not on record yet" in benchgate("site", "out").stderr
    assert "1 open regression on main" in text_of(site / "index.html")
    assert "1 regression<" in (site / "badge.svg").read_text()
    assert db.value("SELECT count(*) FROM benchgate.perf_regressions") == 0
    assert re.search(r"Noisiest series .*? history jumpy ", text_of(site / "index.html"))
    assert "jit over default: geometric mean ×0.50" in text_of(site / "runtimes.html")

    benchgate("regressions", "--update")
    benchgate("regressions", "set", 1, "accepted", "--reason", "safer", "--by", "maintainer")
    benchgate("site", "out")
    assert "No open regressions on main" in text_of(site / "index.html")
    assert "no regressions<" in (site / "badge.svg").read_text()
    assert "marked accepted by maintainer" in text_of(site / "changes.html")
    for page in site.rglob("*.html"):
        for target in re.findall(r'(?:href|src)="([^"?#]*)', page.read_text()):
            assert (page.parent / target).is_file()


def test_the_index_follows_changes_and_not_benchmarks_that_come_or_go(benchgate):
    rows = history({"a": step(20, 4), "b": step(0, 1), "gone": step(0, 1, 5),
                    "late": step(0, 1, 1e9)}, runs=40, noise=0)
    rows += [{**row, "name": "rate", "scenario": "rate", "unit": "ops/s", "metric": "ops_per_s",
              "value": 1e9 / row["value"]} for row in rows if row["name"] == "a"]
    make_site(benchgate, [row for row in rows if row["name"] != (
        "late" if int(row["run_id"]) <= 10 else "gone")])
    (index,) = map(chart_in, (benchgate.folder / "out/indexes").iterdir())
    assert [point[1] for point in index["points"]] == [100] * 20 + [200] * 20
    assert index["better"] == "lower"


def test_the_band_narrows_when_the_runner_gets_quiet(benchgate):
    noisy, quiet = (history(steady(1), runs=300, noise=noise) for noise in (0.1, 0.01))
    make_site(benchgate, noisy[:150] + quiet[150:])
    (chart,) = map(chart_in, (benchgate.folder / "out/series").iterdir())
    widths = [high / level - 1 for _, _, level, high in chart["bands"]]
    assert 0.15 < widths[0] < 0.3 and 0.015 < widths[-1] < 0.03


def test_a_short_history_is_not_green(benchgate):
    make_site(benchgate, history(steady(1), runs=1))
    assert "too few runs" in (benchgate.folder / "out/badge.svg").read_text()


def test_only_its_own_files_are_removed(benchgate):
    site = benchgate.folder / "out"
    theirs = {"CNAME": b"example.org", "benchmarks/notes.html": b"mine", "data.js": b"old"}
    for name, content in theirs.items():
        benchgate.write(f"out/{name}", content)
    make_site(benchgate, history({"kept": step(0, 1), "gone": step(0, 1), "edited": step(0, 1)}))
    (edited,) = site.glob("benchmarks/edited-*")
    (kept,) = site.glob("benchmarks/kept-*")
    edited.write_text("my notes")
    make_site(benchgate, history({"kept": step(0, 1)}))
    assert theirs.items() <= files_in(site).items()
    assert set(site.glob("benchmarks/*")) == {edited, kept, site / "benchmarks/notes.html"}
    assert len(list(site.glob("series/*"))) == 1


@pytest.mark.parametrize("name", ["index.html", "benchgate-site.txt", "badge.svg"])
@pytest.mark.parametrize("is_link", [False, True])
def test_a_file_that_it_did_not_write_is_never_replaced(benchgate, name, is_link):
    theirs = benchgate.write("theirs" if is_link else f"out/{name}", "mine")
    if is_link:
        (benchgate.folder / "out").mkdir()
        (benchgate.folder / "out" / name).symlink_to(theirs)
    assert make_site(benchgate, history(steady(1)), status=2).stderr.splitlines() == [
        f'error: cannot replace "out/{name}": benchgate did not write it, or it was edited since',
        "hint: move it away, or choose another folder; nothing was changed"]
    assert files_in(benchgate.folder / "out") == {name: b"mine"}


def test_the_action_writes_it(benchgate, project):
    project.grow(2)
    subprocess.run([ROOT / "ci/action/run"], cwd=benchgate.folder, check=True, env={
        **benchgate.env, "INPUT_BINARY": BINARY, "INPUT_MODE": "site", "INPUT_SITE": "-pages"})
    assert "6 benchmarks in 2 runs" in text_of(benchgate.folder / "-pages/index.html")


def test_a_real_history_is_imported_and_linked(benchgate, db, shared):
    benchgate("import", shared / "corpus/github-action-benchmark/history-2019.data.js",
              "--repo", "a/b")
    benchgate("site", "out", "--repo", "a/b")
    assert "6 benchmarks in" in text_of(benchgate.folder / "out/index.html")
    assert 'href="https://github.com/example/example/commit/' in (
        benchgate.folder / "out/index.html").read_text()


def test_no_history_writes_nothing(benchgate, db):
    assert "there is no history to make a site of" in benchgate("site", "out", status=2).stderr
    assert not (benchgate.folder / "out").exists()


@pytest.mark.parametrize("level", [
    step(8, 1e-300, 1e300), step(8, -3, 5), step(8, 1, 0), step(8, 4, 1e-320),
    lambda run: 1.7e308 * (-1) ** (run // 8)], ids=["huge", "negative", "zero", "tiny", "widest"])
def test_no_file_has_a_number_that_is_not_finite(benchgate, level):
    make_site(benchgate, history({**steady(3, level), "plain": step(0, 1)}, runs=16, noise=0))
    for name, content in files_in(benchgate.folder / "out").items():
        assert name == "site.js" or not re.search(rb"\b(nan|inf)\b", content, re.I), name


def test_other_charts_name_the_worse_side_and_subjects_and_clip_outliers(benchgate):
    rows = history({"parse": lambda run: 90_000 if run == 5 else step(20, 1.5)(run)}, runs=40)
    benchgate.write("data.js", "window.BENCHMARK_DATA = " + json.dumps({"entries": {"B": [
        {"commit": {"id": row["sha"], "message": f"change {run}"}, "date": 1709294400000 + run,
         "tool": "customSmallerIsBetter",
         "benches": [{"name": "parse", "unit": "ns", "value": row["value"]}]}
        for run, row in enumerate(rows)]}}))
    lines = [line.strip() for line in benchgate("history", "parse", "data.js").stdout.splitlines()]
    assert re.match(r"1\.5\d µs ┤ +↑", lines[2])
    assert lines[14] == "up is worse; 1 outlier off the scale"
    assert re.fullmatch(rf"▲ ×1\.\d\d {sha_of(20)[:10]} change 20", lines[15])


def test_the_report_page_has_subjects_and_the_worse_side(benchgate, project):
    project.grow(5)
    project.advance(message="the last change")
    page = benchgate("report", "--html", "-").stdout
    runs = json.loads(re.search('id="run-data">(.*?)</script>', page)[1])
    assert [run["subject"] for run in runs][-2:] == ["change 5", "the last change"]
    assert '<div class="side">worse →</div>' in page
