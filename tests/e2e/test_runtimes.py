"""Two runtimes side by side."""
import pytest

from support.courses import history, step
from support.made_up import json_lines


def row(name, runtime, value, metric="median_ns", unit="ns", **more):
    return {"scenario": name, "runtime": runtime, "metric": metric, "unit": unit, "value": value,
            **more}


ROWS = [row("a|b", "node", 100), row("a|b", "bun", 50), row("sort", "node", 100),
        row("sort", "bun", 800), row("sort", "deno", 1), row("lone", "node", 7),
        row("crash", "node", 7), row("crash", "bun", 1, "error", "flag", meta={"error": "oom"})]


def compare(benchgate, rows, *arguments, pair="node,bun", status=0):
    benchgate.write("rows.jsonl", json_lines(rows))
    return benchgate("compare", "--runtimes", pair, "rows.jsonl", *arguments, status=status)


def test_text(benchgate):
    assert compare(benchgate, ROWS).stdout == """\
bun over node: geometric mean ×2.00 (1.81 to 2.21) of 2 series; node is better

benchmark    node     bun  ratio      interval  better
a|b        100 ns   50 ns  ×0.50  0.44 to 0.57  bun
sort       100 ns  800 ns  ×8.00  6.96 to 9.19  node

not compared: lone (only on node)
not compared: crash (failed on bun: oom)
note: the intervals assume 5% of noise between runs, which one run cannot show
"""


def test_markdown_keeps_names_as_text(benchgate):
    table = compare(benchgate, ROWS, "--format", "markdown").stdout.splitlines()[2:6]
    assert [line.replace("\\|", "").count("|") for line in table] == [7] * 4


def test_the_mean_takes_throughputs_as_times_and_leaves_sizes_out(benchgate):
    rows = [row("time", "node", 100), row("time", "bun", 50),
            row("time", "node", 8, "allocated_bytes", "bytes"),
            row("time", "bun", 800, "allocated_bytes", "bytes"),
            row("rate", "node", 10, "ops_per_second", "ops/s"),
            row("rate", "bun", 80, "ops_per_second", "ops/s")]
    report = compare(benchgate, rows, "--format", "json").json
    assert [result["ratio"] for result in report["results"]] == [0.5, 100, 8]
    mean = report["geometric_mean"]
    assert (mean["ratio"], mean["count"], mean["better_runtime"]) == (pytest.approx(0.25), 2, "bun")


def test_runs_are_paired_so_that_the_runner_cancels(benchgate):
    rows = history({"node": step(0, 1), "bun": step(0, 1.04)}, runs=30, runner_noise=0.3)
    rows = [{**each, "runtime": each["name"], "name": "sort", "scenario": "sort"} for each in rows]
    [result] = compare(benchgate, rows, "--format", "json").json["results"]
    assert 1.02 < result["ci_low"] < 1.04 < result["ci_high"] < 1.06


@pytest.mark.parametrize("pair, error", [
    ("node,bum", 'there are no results for runtime "bum"\nhint: the runtimes are: node, bun, deno'),
    ("node", "option --runtimes takes two runtimes, as A,B\n"
             "hint: the runtimes are: node, bun, deno"),
    ("bun,bun", 'option --runtimes names "bun" twice')])
def test_a_bad_pair_is_refused(benchgate, pair, error):
    assert compare(benchgate, ROWS, pair=pair, status=2).stderr.startswith(f"error: {error}\n")


def test_a_stored_run_reads_like_its_file(benchgate, db, git):
    git.commit()
    from_file = compare(benchgate, ROWS, "--format", "json").json
    benchgate("ingest", "rows.jsonl")
    stored = benchgate("report", "--runtimes", "node,bun", "--format", "json").json
    assert stored["geometric_mean"] == from_file["geometric_mean"]
    assert {each["name"] for each in stored["not_compared"]} == {"lone", "crash"}


def test_a_coarse_clock_widens_the_interval(benchgate):
    rows = [row("a", runtime, value, unit="ms", meta={"tick_ns": 1e6})
            for runtime, value in (("node", 3), ("bun", 4))]
    [result] = compare(benchgate, rows, "--format", "json").json["results"]
    assert result["ci_low"] < 1.05 and result["ci_high"] > 1.7


def test_a_harnesss_caveat_is_never_left_out(benchgate, db):
    rows = [row("a", "node", 100), row("a", "bun", 5, meta={"caveat": "Does less."})]
    assert "note: a on bun: Does less.\n" in compare(benchgate, rows).stdout
    benchgate("ingest", "rows.jsonl")
    assert [(each["runtime"], each["caveat"]) for each in benchgate(
        "query", "runtimes", "--format", "json").json] == [("bun", "Does less."), ("node", None)]
