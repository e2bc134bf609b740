"""`history`, from a file and from the database."""
import csv
import io

import pytest

from support.courses import history, sha_of, steady, step
from support.made_up import json_lines


@pytest.fixture
def rows(benchgate):
    made = history({**steady(5), "=Parse big": step(8, 2)}, runs=14, noise=0)
    made = [{**row, "source": "jmh", "metric": metric}
            for row in made for metric in ("median_ns", "p99_ns")]
    benchgate.write("rows.jsonl", json_lines(made))


def test_a_chart_over_the_runs(benchgate, rows):
    shown = benchgate("history", "parse", "rows.jsonl").stdout.splitlines()
    assert shown[0] == "=Parse big (jmh, default, median_ns, lower is better, 14 runs)"
    assert shown[2] == "2.00 µs ┤" + " " * 23 + "  •" * 6
    assert shown[12] == "1.00 µs ┤ •" + "  •" * 7
    assert shown[13] == "        └" + "─" * 25 + "▲" + "─" * 16
    assert shown[14] == "         up is worse"
    assert shown[24:26] == ["902ba3cda1  2024-03-16  1.00 µs  ci",
                            "fe5dbbcea5  2024-03-17  2.00 µs  ci    ▲ step ×2.00 (worse)"]


def test_many_series_get_a_line_each(benchgate, rows):
    done = benchgate("history", "rows.jsonl")
    assert done.stdout.splitlines()[:2] == [
        "series      runs   latest  trend                      last change",
        "=Parse big    14  2.00 µs  ▁▁▁▁▁▁▁▁██████ ↑ is worse  fe5dbbcea5 step ×2.00 (worse)"]
    assert done.stderr == ("note: 6 series match; for a chart and the runs, narrow them with "
                           "a name, --runtime, --metric or --host\n")


def test_options_choose_metrics_and_runs(benchgate, rows):
    [series] = benchgate("history", "steady-1", "rows.jsonl", "--metric", "p99*", "--limit", 3,
                         "--format", "json").json["series"]
    assert series["metric"] == "p99_ns"
    assert [point["sha"] for point in series["points"]] == [sha_of(run) for run in (11, 12, 13)]


def test_csv_is_safe_for_a_spreadsheet(benchgate, rows):
    table = list(csv.DictReader(io.StringIO(
        benchgate("history", "*big", "rows.jsonl", "--format", "csv").stdout)))
    assert {row["name"] for row in table} == {"'=Parse big"}
    assert [(row["value"], row["change"], row["change_ratio"]) for row in table[7:9]] == [
        ("1000", "", ""), ("2000", "step", "2")]


@pytest.mark.parametrize("arguments, error", [
    (["staedy-1"], 'no benchmark matches "staedy-1"\nhint: did you mean "steady-1"?'),
    (["zzz"], 'no benchmark matches "zzz"\n'
              "hint: there are: =Parse big, steady-0, steady-1, steady-2, steady-3, steady-4"),
    (["--runtime", "bun"], 'there is no history that matches the options in "rows.jsonl"\n'
                           "hint: runs of pull requests and of uncommitted changes are left out")])
def test_no_match_says_what_there_is(benchgate, rows, arguments, error):
    assert benchgate("history", *arguments, "rows.jsonl", status=2).stderr == f"error: {error}\n"


def test_the_store_gives_commit_order_whenever_runs_were_made(benchgate, db, git):
    shas = [git.commit() for _ in range(14)]
    rows = history({"parse": step(7, 1.5)}, runs=14,
                   fields=lambda run: {"sha": shas[run], "run_at": f"2024-01-{28 - run}"})
    rows.append({**rows[-1], "run_id": "pull", "pr": 5, "event": "pull_request", "value": 9})
    benchgate("ingest", benchgate.write("rows.jsonl", json_lines(rows)))
    benchgate.write("parse", "a program that shares the benchmark's name")
    [series] = benchgate("history", "parse", "--format", "json").json["series"]
    assert [point["sha"] for point in series["points"]] == shas
    [change] = benchgate("changes", "--format", "json").json["changes"]
    assert (change["sha"], change["direction"]) == (shas[7], "worse")
    assert series["changes"][0]["ratio"] == change["ratio"]


def test_a_pattern_reads_only_its_own_series_from_the_store(benchgate, db, git):
    """Were the others read, their newer runs would use up the limit."""
    shas = [git.commit() for _ in range(4)]
    rows = history({"Parse Big": step(0, 1), "parse": step(0, 1), "sort": step(0, 1)}, runs=4,
                   fields=lambda run: {"sha": shas[run]})
    last_run = {"Parse Big": 2, "parse": 1, "sort": 4}
    benchgate("ingest", benchgate.write("rows.jsonl", json_lines(
        row for row in rows if int(row["run_id"]) <= last_run[row["name"]])))

    def newest(pattern):
        found = benchgate("history", pattern, "--limit", 1, "--format", "json").json["series"]
        return [(series["name"], series["points"][-1]["run_id"]) for series in found]

    assert newest("parse") == [("parse", "1")]
    assert newest("E b") == newest("P*g") == [("Parse Big", "2")]
    assert benchgate("history", "srot", status=2).stderr.endswith('did you mean "sort"?\n')
    assert benchgate("history", "typo.csv", status=2).stderr.endswith(
        'error: there is no file or benchmark named "typo.csv"\n')
    benchgate.write("benchgate.ini", "[alias]\nfrom = parse\nto = sort\n")
    [series] = benchgate("history", "sort", "--format", "json").json["series"]
    assert len(series["points"]) == 5


def test_history_and_changes_give_one_size_and_count_unmeasured_commits(benchgate, db, git):
    for _ in range(48):
        git("commit", "-q", "--allow-empty", "-m", "Change")
    shas = git("rev-list", "--reverse", "HEAD").split()
    git("tag", "v1", shas[20])
    rows = history({**steady(6), "parse": step(12, 0.7)}, runs=24, runner_noise=0.03,
                   fields=lambda run: {"sha": shas[2 * run + 1]})
    benchgate("ingest", benchgate.write("rows.jsonl", json_lines(rows)))
    [change] = benchgate("changes", "--format", "json").json["changes"]
    assert (change["commits"], change["candidate_commits"]) == (1, 2)
    for flags, runs, is_partial in ((["--limit", 14], 14, True), (["v1.."], 14, False)):
        shown = benchgate("history", "parse", *flags, "--format", "json").json
        [series] = shown["series"]
        assert (len(series["points"]), shown["partial"]) == (runs, is_partial)
        assert series["changes"][0]["ratio"] == change["ratio"]
    for command in ("changes", "history"):
        assert "one of 2 commits" in benchgate(command, "parse", "--since", "v1").stdout


@pytest.mark.parametrize("command", ["ingest", "import"])
def test_runs_of_one_time_keep_the_order_that_they_were_stored_in(benchgate, db, command):
    made = history({**steady(5), "parse": step(20, 2)}, runs=40, noise=0)
    benchgate(command, benchgate.write(
        "rows.jsonl", json_lines([{**row, "run_at": "2024-03-01"} for row in made])))
    [series] = benchgate("history", "parse", "--format", "json").json["series"]
    assert [point["sha"] for point in series["points"]] == list(map(sha_of, range(40)))
    [regression] = benchgate("regressions", "--update", "--format", "json").json["regressions"]
    assert (regression["name"], regression["sha"]) == ("parse", sha_of(20))
