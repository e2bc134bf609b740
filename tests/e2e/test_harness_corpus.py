"""Other projects' reports give the values that were computed for them independently."""
import csv

import pytest

from support.results import refusal

MEDIAN, MEAN = ("median_ns",), ("mean_ns",)
# By folder: the metrics, in order of preference, whose value the table states.
STATED = {
    "criterion": MEAN, "cargo-criterion": MEAN, "critcmp": MEAN, "catch2": MEAN,
    "jmh": ("mean_ns", "ops_per_second"), "go-bench": MEDIAN, "google-benchmark": MEDIAN,
    "hyperfine": MEDIAN, "pytest-benchmark": MEDIAN, "benchprof": ("ops_per_second",),
    "bmf": ("latency", "Final Blocks"),
    "github-action-benchmark": ("value", "median_ns", "ops_per_second"),
    "tracelite": ("median_ns", "measured_elapsed_ns"),
}
SCALES = {"s": 1e9, "us": 1e3, "ops/ms": 1e3}


def expectations(shared, folder):
    with open(shared / "corpus/expected.tsv") as table:
        return [line for line in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
                if line["file"].startswith(folder + "/") and not line["file"].endswith(".pprof")]


def label(row):
    """A benchmark as the table spells it, among whatever else our name has."""
    return f"{row['name'].split('/keys=')[0].split('/rows=')[0]} / {row['runtime']}"


def check_report(rows, line, metrics):
    counted = [row for row in rows if row["metric"] in (*metrics, "error", "skipped")]
    if line["file"].endswith("manifest.json"):
        counted = [row for row in counted if row["runtime"] == "resqlite"]  # one a scenario
    assert len({(row["name"], row["runtime"]) for row in counted}) == int(line["benchmarks"])
    assert sum(row["metric"] == "error" for row in rows) == int(line["failed"])

    first = next(row for row in counted if line["first_name"] in label(row))
    if first["metric"] == "error" or line["first_value"] == "-":
        return
    assert first["value"] == pytest.approx(
        float(line["first_value"]) * SCALES.get(line["unit"], 1), rel=1e-9)
    if first["source"] != "benchprof":
        assert len(first["samples"] or []) == int(line["first_samples"])


@pytest.mark.parametrize("folder", STATED)
def test_reports(benchgate, shared, folder):
    lines = [line for line in expectations(shared, folder) if "graph-data" not in line["file"]]
    assert lines
    for line in lines:
        print(line["file"])
        path = shared / "corpus" / line["file"]
        if line["benchmarks"] in ("0", "-"):
            refusal(benchgate, path)
        else:
            check_report(benchgate.read(path), line, STATED[folder])


def test_graph_data_gives_the_values_of_its_source(benchgate, shared):
    exported, original = (
        {(row["name"], row["metric"]): row["value"]
         for row in benchgate.read(shared / "corpus/tracelite" / name)}
        for name in ("constructed-graph-data", "workload/constructed-baseline.json"))
    assert exported == original
    assert (exported["noop/select", "count"], exported["noop", "rss_before_bytes"]) == (
        10000, 240.5 * 2**20)
