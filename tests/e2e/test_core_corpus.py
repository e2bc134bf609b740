"""Other projects' BenchmarkDotNet, mitata and js2il reports give the expected values."""
import pytest

from test_harness_corpus import expectations

CENTRAL = {"benchmarkdotnet": "mean_ns", "benchmarkdotnet-md": "mean_ns", "mitata": "avg_ns",
           "js2il-mitata": "avg_ns", "prime-script": "passes"}


def label(row):
    """A benchmark as the table spells it, less a job and parameters."""
    meta = row["meta"]
    if "benchmark_type" in meta and "source_format" not in meta:
        return f"{meta['benchmark_type']}.{meta['benchmark_title']}"
    if row["source"] == "prime-script":
        return row["runtime"]
    return meta.get("benchmark_title") or row["name"].removeprefix(f"{meta.get('group')}/")


@pytest.mark.parametrize("folder", CENTRAL)
def test_reports(benchgate, shared, folder):
    lines = expectations(shared, folder)
    assert lines
    for line in lines:
        print(line["file"])
        rows = benchgate.read(shared / "corpus" / line["file"])
        assert len({(row["name"], row["runtime"]) for row in rows}) == int(line["benchmarks"])
        assert sum(row["metric"] == "error" for row in rows) == int(line["failed"])
        expected = line["first_name"].replace("Export_", "Export.")
        assert expected == label(rows[0]) or expected.startswith(label(rows[0]) + ": ")
        assert (rows[0]["metric"] == "error") == ("first benchmark failed" in line["how"])
        if line["first_value"]:
            first = next(row for row in rows if row["metric"] == CENTRAL[folder])
            assert first["value"] == pytest.approx(float(line["first_value"]), rel=1e-9)
            assert len(first["samples"] or []) == int(line["first_samples"])
