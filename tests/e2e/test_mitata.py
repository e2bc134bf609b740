"""mitata's own JSON."""
import json

from support.program import FIXTURES
from support.results import failures, row_of, values

STATS = {"avg": 2, "p50": 2, "samples": None}


def read(benchgate, *benchmarks):
    return benchgate.read("-", stdin=json.dumps({
        "layout": [{"name": None, "types": []}], "benchmarks": benchmarks, "context": {}}))


def runs(alias, *each):
    return {"alias": alias, "runs": [{"name": alias, **run} for run in each]}


def test_version_1(benchgate):
    path = FIXTURES / "mitata/1.0.34.json"
    document = json.loads(path.read_text())
    stats = document["benchmarks"][1]["runs"][0]["stats"]
    rows = benchgate.read(path)
    assert list(values(rows, "avg_ns")) == ["wait", "text/wait 45", "text/wait 50"]
    assert failures(rows) == {"broken": "no input"}
    for metric, key in (("median_ns", "p50"), ("avg_ns", "avg")):
        row = row_of(rows, "text/wait 45", metric)
        assert (row["value"], row["samples"], row["n"]) == (
            stats[key], stats["samples"], len(stats["samples"]))
    assert row_of(rows, "text/wait 45", "heap_bytes")["value"] == stats["heap"]["avg"]
    assert (row["runtime"], row["runtime_version"]) == ("node", document["context"]["version"])
    assert {key: row["meta"][key] for key in ("params", "noop_ns", "samples_sorted")} == {
        "params": {"ms": "45"}, "noop_ns": document["context"]["noop"]["fn"]["avg"],
        "samples_sorted": True}


def test_version_0(benchgate):
    rows = benchgate.read(FIXTURES / "mitata/0.1.14.json")
    assert values(rows, "median_ns") == {"wait": 40380494, "text/wait": 50261028}
    assert failures(rows) == {"broken": "no input"}
    assert (rows[0]["runtime"], rows[0]["runtime_version"]) == ("node", "20.20.2")


def test_names_hold_every_argument(benchgate):
    rows = read(
        benchgate,
        runs("plain", *({"args": {"x": x}, "stats": STATS} for x in (1, {"deep": True}))),
        runs("$n $name", {"args": {"name": "b", "n": 1, "z": 0, "a": None}, "stats": STATS}),
        runs("parse $s", *({"args": {"s": "x" * 9000 + end}, "stats": STATS} for end in "ab")))
    names = list(values(rows, "avg_ns"))
    assert names[:3] == ["plain (x=1)", 'plain (x={"deep":true})', "1 b (a=null, z=0)"]
    assert [name[:-8] for name in names[3:]] == ["parse " + "x" * 40 + "…"] * 2


def test_whatever_is_thrown_is_a_failure(benchgate):
    rows = read(benchgate, runs("text", {"error": "no"}), runs("number", {"error": 7}),
                runs("bare", {"error": {}}), runs("undefined", {}))
    assert failures(rows) == {"text": "no", "number": "7", "bare": "the harness gave no message",
                              "undefined": "the harness gave no message"}


def test_counters_and_figures_that_are_null(benchgate):
    rows = read(benchgate, runs("a", {"stats": {
        "avg": None, "samples": [1, 2, 6], "heap": {"avg": None},
        "counters": {"cycles": {"avg": 9}, "cache": {"avg": 5, "misses": {"avg": 1}}}}}))
    assert {row["metric"]: row["value"] for row in rows if row["metric"] != "stddev_ns"} == {
        "median_ns": 2, "avg_ns": 3, "cycles": 9, "cache": 5, "cache_misses": 1}


def test_many_samples_are_thinned_by_rank(benchgate):
    row = read(benchgate, runs("a", {"stats": {"avg": 1, "samples": list(range(29998))}}))[0]
    assert (row["n"], row["value"]) == (29998, 14998.5)
    assert row["samples"] == list(range(0, 29998, 3))
