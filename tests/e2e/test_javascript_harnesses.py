"""Vitest 5, tinybench, Deno, and what mitata prints."""
import json

import pytest

from support.program import FIXTURES
from support.results import failures, read_with_warnings, refusal, row_of, series, values


def text(name):
    return (FIXTURES / name).read_text()


def fixture(name):
    return json.loads(text(name))


def read(benchgate, content):
    return benchgate.read("-", stdin=content if isinstance(content, str) else json.dumps(content))


SUM = "shop.bench.mjs > arrays > whole > sum"


def test_vitest_names_tasks_by_their_test_and_leaves_out_stored_ones(benchgate):
    rows = benchgate.read(FIXTURES / "vitest/reporter.json")
    latency = fixture("vitest/saved/sum.json")["latency"]
    assert set(values(rows, "median_ns")) == {
        SUM, "shop.bench.mjs > arrays > whole > join",
        "shop.bench.mjs > arrays > against saved > copy"}
    median = row_of(rows, SUM, "median_ns")
    assert (median["value"], median["n"], median["better"]) == (
        pytest.approx(latency["p50"] * 1e6), 8, "lower")
    assert median["meta"]["test"] == "arrays > whole"
    assert failures(rows) == {"shop.bench.mjs > throws": "SyntaxError: Expected property name or "
                              "'}' in JSON at position 1 (line 1 column 2)"}


def test_vitest_names_do_not_depend_on_the_checkout(benchgate):
    report = text("vitest/reporter.json")
    assert series(read(benchgate, report.replace("/project", "D:/a/shop"))) == series(
        read(benchgate, report))


def test_vitest_files_of_one_name_keep_the_folders_that_differ(benchgate):
    report = fixture("vitest/reporter.json")
    report["testResults"] = [{**report["testResults"][0], "name": f"/ci/{folder}/shop.bench.mjs"}
                             for folder in ("lib/src", "libs/src")]
    assert {f"lib/src/{SUM}", f"libs/src/{SUM}"} < set(values(read(benchgate, report), "mean_ns"))


def test_vitest_file_that_does_not_load_fails_and_unit_tests_are_no_results(benchgate):
    file = {"assertionResults": [], "status": "failed", "message": "Cannot find package 'x'"}
    rows = read(benchgate, {"testResults": [{**file, "name": "/ci/a.bench.ts"}]})
    assert failures(rows) == {"a.bench.ts": "Cannot find package 'x'"}
    assert "holds no benchmark results" in refusal(
        benchgate, "-", stdin=json.dumps({"testResults": [{**file, "name": "/ci/a.test.ts"}]}))


def test_vitest_saved_result_is_named_by_its_file_and_yields_to_the_report(benchgate):
    saved, report = FIXTURES / "vitest/saved", FIXTURES / "vitest/reporter.json"
    named = values(benchgate.read(report), "median_ns")
    assert values(benchgate.read(saved), "median_ns") == {"sum": named[SUM]}
    assert values(benchgate.read(saved, report), "median_ns") == named


@pytest.mark.parametrize("version", ["6.2.6", "2.9.0"])
def test_tinybench_samples_are_milliseconds(benchgate, version):
    task = fixture(f"tinybench/{version}.json")[0]
    rows = benchgate.read(FIXTURES / f"tinybench/{version}.json")
    assert row_of(rows, "sum", "median_ns")["samples"] == pytest.approx(
        [time * 1e6 for time in task.get("latency", task)["samples"]])
    assert list(failures(rows)) == ["throws"]
    assert {row["runtime"] for row in rows} == {"node" if version == "6.2.6" else "default"}


def test_tinybench_as_scripts_wrap_it(benchgate):
    tasks = fixture("tinybench/6.2.6.json")
    wrapped = {"name": "shop", "tasks": [{"name": task.pop("name"), "result": task}
                                         for task in tasks]}
    assert set(values(read(benchgate, wrapped), "mean_ns")) == {"shop/sum", "shop/join 'all'"}
    assert refusal(benchgate, "-", stdin=json.dumps(tasks)).endswith(
        "the results have no names, as in bench.results")


def test_tinybench_table_continues_the_series_of_its_json(benchgate):
    rows = benchgate.read(FIXTURES / "tinybench/table.txt", "--runtime", "node")
    assert series(rows) < series(benchgate.read(FIXTURES / "tinybench/6.2.6.json"))
    assert values(rows, "median_ns") == {"sum": 204117, "join 'all'": 948939}
    assert failures(rows) == {"throws": "out of stock"}
    old = text("tinybench/table-2.9.0.txt").replace("'545'", "'1,545'").replace("'135'", "'1.135'")
    assert values(read(benchgate, old), "ops_per_second") == {"sum": 1545}


def test_deno(benchgate):
    rows = benchgate.read(FIXTURES / "deno/results.json")
    assert values(rows, "mean_ns") == {"shop_bench.js > join": 59192,
                                       "shop_bench.js > arrays > sum": 14932}
    assert failures(rows) == {"shop_bench.js > throws": "out of stock"}
    assert [rows[0][key] for key in ("runtime", "runtime_version", "cpu_model", "n")] == [
        "deno", "2.8.0", "AMD EPYC", 8856]


@pytest.mark.parametrize("name, averages", [
    ("console.txt", {"text/pad 8": 1310, "text/pad 64": 6300, "parse": 907.11, "brief": 586.04}),
    ("results.md", {"text/pad 8": 603.26, "text/pad 64": 6820, "parse": 860.51, "brief": 658.06}),
    ("console-0.1.14.txt", {"join": 303000, "text/pad": 8071}),
])
def test_mitata_as_printed(benchgate, name, averages):
    rows = benchgate.read(FIXTURES / "mitata" / name)
    assert values(rows, "avg_ns") == pytest.approx(averages)
    assert list(failures(rows).values()) == ["out of stock"]
    assert {(row["runtime"], row["runtime_version"]) for row in rows} == {("node", "26.10.0")}


def test_mitata_console_has_the_figures_and_their_precision(benchgate):
    rows = benchgate.read(FIXTURES / "mitata/console.txt")
    assert {row["metric"]: row["value"] for row in rows if row["name"] == "text/pad 8"} == (
        pytest.approx({"avg_ns": 1310, "p75_ns": 346.65, "min_ns": 79.07, "max_ns": 10710,
                       "p99_ns": 9040, "heap_bytes": 235.46}))
    assert row_of(rows, "text/pad 8", "avg_ns")["meta"]["rounded_to"] == pytest.approx(10)


@pytest.mark.parametrize("name, end, rest, failed", [
    ("console.txt", "pad 8", "", "text"),
    ("console.txt", "brief", "Error: gone\n    at main\n\nNode.js v26.10.0\n", "mitata run"),
    ("results.md", "\n\n| ", None, "mitata run"),
])
def test_mitata_that_dies_has_failed(benchgate, name, end, rest, failed):
    whole = text(f"mitata/{name}")
    cut = whole[:whole.index(end)] + rest if rest is not None else whole + "Segmentation fault\n"
    assert failed in failures(read(benchgate, cut))


def test_mitata_console_is_not_misled_by_what_the_script_prints(benchgate):
    noisy = text("mitata/console.txt").replace("\nbrief", "\nretry error: busy\n5 rows/iter\nbrief")
    rows, warnings = read_with_warnings(benchgate, benchgate.write("noisy.txt", noisy))
    assert series(rows) == series(benchgate.read(FIXTURES / "mitata/console.txt"))
    assert not warnings


@pytest.mark.parametrize("name", ["console.txt", "console-0.1.14.txt"])
@pytest.mark.parametrize("rest", [
    "total: 12 ms/iter", "-" * 79, "• done", "signal: ready",
    "test sum ... bench:       7,391.92 ns/iter (+/- 12.50)"])
def test_what_follows_mitatas_table_is_not_its_own(benchgate, name, rest):
    rows = read(benchgate, f"{text(f'mitata/{name}')}\n{rest}\n")
    assert series([row for row in rows if row["source"] == "mitata"]) == series(
        benchgate.read(FIXTURES / "mitata" / name))


def test_a_key_called_critical_does_not_make_a_tinybench_report(benchgate):
    benchgate.write("out/audit.json", json.dumps({"findings": [{"critical": 0, "high": 2}]}))
    benchgate.write("out/rows.json", json.dumps(
        [{"name": "start", "metric": "time_ns", "value": 5, "critical": True}]))
    assert values(benchgate.read("out"), "time_ns") == {"start": 5}
