"""criterion's folder, messages, export and console lines."""
import json
import os
import shutil
import time

import pytest

from support.program import FIXTURES
from support.results import failures, read_with_warnings, refusal, row_of, series, values

CRITERION = FIXTURES / "criterion"
FILL = "fill a Vec<u8> with zeroes/macro/4096"


def add_result(benchgate, folder, name, times=(10, 40, 90), age=0, baseline="new"):
    place = f"tree/{folder}/{baseline}"
    benchgate.write(f"{place}/sample.json", {"iters": [1, 2, 3], "times": times})
    benchgate.write(f"{place}/estimates.json", {})
    parts = dict(zip(("group_id", "function_id", "value_str"), name.split("/")))
    path = benchgate.write(f"{place}/benchmark.json", {**parts, "full_id": name})
    os.utime(path, (time.time() - age,) * 2)


def test_every_form_continues_one_series(benchgate):
    tree, messages, export = (benchgate.read(CRITERION / name)
                              for name in ("tree", "messages.jsonl", "critcmp.json"))
    stated = json.loads((CRITERION / "tree/sum/new/estimates.json").read_text())
    assert series(export) < series(tree) == series(messages)
    message = json.loads((CRITERION / "messages.jsonl").read_text().splitlines()[0])
    for metric in "median", "mean":
        assert values(messages, f"{metric}_ns")["sum"] == pytest.approx(message[metric]["estimate"])
    for rows in tree, export:
        assert values(rows, "median_ns")["sum"] == pytest.approx(stated["median"]["point_estimate"])
        assert values(rows, "mean_ns")["sum"] == pytest.approx(stated["mean"]["point_estimate"])
    for rows in tree, messages, export:
        assert values(rows, "bytes_per_second") == {
            FILL: pytest.approx(4096e9 / values(rows, "median_ns")[FILL])}


def test_only_the_latest_measurement_counts(benchgate):
    add_result(benchgate, "new", "new")
    add_result(benchgate, "new/base", "new/base", times=(1, 2, 3))
    add_result(benchgate, "old", "old", baseline="base")
    rows = benchgate.read("tree")
    assert values(rows, "median_ns") == {"new": 20, "new/base": 1}
    assert row_of(rows, "new", "median_ns")["samples"] == [10, 20, 30]


def test_the_samples_of_old_versions(benchgate):
    add_result(benchgate, "a", "a")
    benchgate.write("tree/a/new/sample.json", [[2, 4], [10, 28]])
    assert values(benchgate.read("tree"), "median_ns") == {"a": 6}


def test_stale_results_are_named(benchgate):
    add_result(benchgate, "a", "a")
    add_result(benchgate, "b", "b", age=300)
    assert read_with_warnings(benchgate, "tree")[1] == []
    add_result(benchgate, "removed", "removed", age=7530)
    assert read_with_warnings(benchgate, "tree")[1] == [
        'tree: 1 of 3 results may be stale, being at least 120 minutes older than the rest: '
        '"removed"; delete the folder before running cargo bench']


def test_the_unit_of_a_folder_is_in_its_csv(benchgate):
    for unit in "ns", "cycles":
        add_result(benchgate, unit, unit)
        benchgate.write(f"tree/{unit}/new/raw.csv", "group,sample_measured_value,unit,"
                                                    f'iteration_count\r\n"a,b",10,{unit},1\r\n')
    rows = benchgate.read("tree")
    assert values(rows, "median_ns") == {"ns": 20}
    assert row_of(rows, "cycles", "median")["unit"] == "cycles"


def test_a_tree_that_is_all_stale(benchgate):
    add_result(benchgate, "a", "a", age=13 * 3600 + 60)
    assert read_with_warnings(benchgate, "tree")[1] == [
        "tree: all results may be stale, the newest being 13 hours old; "
        "delete the folder before running cargo bench"]


def test_a_folder_above_the_tree_keeps_its_other_results(benchgate, tmp_path):
    shutil.copytree(CRITERION / "tree", tmp_path / "all/criterion")
    shutil.copy(FIXTURES / "hyperfine/results.json", tmp_path / "all")
    assert {row["source"] for row in benchgate.read("all")} == {"criterion", "hyperfine"}


def test_a_damaged_tree_is_refused(benchgate):
    add_result(benchgate, "a", "a")
    add_result(benchgate, "b", "b", times=(1, 2))
    assert refusal(benchgate, "tree") == (
        'could not ingest "tree" as criterion.rs folder: folder "tree/b/new": '
        '"iters" has 3 values and "times" has 2')


def test_cargo_bench_messages_are_not_mistaken_for_results(benchgate):
    message = '{"reason":"build-finished","success":true}\n'
    assert refusal(benchgate, "-", stdin=message) == (
        'could not ingest "stdin": there are messages from cargo, but no "benchmark-complete" line')
    for name in "gungraun/gungraun.jsonl", "gungraun/gungraun.txt", "divan/results.txt":
        rows = benchgate.read("-", stdin=message + (FIXTURES / name).read_text())
        assert series(rows) == series(benchgate.read(FIXTURES / name))


def test_cycles_are_not_stored_as_time(benchgate):
    message = {"reason": "benchmark-complete", "id": "a", "unit": "cycles",
               "iteration_count": [2], "measured_values": [8]}
    rows = benchgate.read("-", stdin=json.dumps(message))
    assert [(row["metric"], row["value"], row["unit"]) for row in rows] == [
        ("median", 4, "cycles"), ("mean", 4, "cycles")]


def test_console_lines(benchgate):
    assert values(benchgate.read(CRITERION / "console.txt"), "mean_ns") == {
        "sum": 868.45, FILL: 140.88}
    rows = benchgate.read("-", stdin=(
        "scan                    time:   [999.00 µs 1.5000 ms 1.6000 ms]\n"
        "                        thrpt:  [1.0000 Melem/s 2.0000 Melem/s 3.0000 Melem/s]\n"
        "                 change:\n"
        "                        time:   [−1.2000% +0.3000% +2.0000%] (p = 0.70 > 0.05)\n"
        "                        thrpt:  [−2.0000% −0.3000% +1.2000%]\n"
        "Benchmarking load: Warming up for 3.0000 s\n"
        "thread 'main' panicked at benches/a.rs:3:5:\n"))
    assert values(rows, "mean_ns") == {"scan": 1.5e6}
    assert values(rows, "elements_per_second") == {"scan": 2e6}
    assert failures(rows) == {"load": "thread 'main' panicked at benches/a.rs:3:5:"}


def progress(name):
    return [f"Benchmarking {name}{stage}" for stage in ("", ": Warming up for 3 s", ": Analyzing")]


def result_lines(name):
    return [name, "      time:   [1.0 ns 2.0 ns 3.0 ns]", "      thrpt:  [1 B/s 2 B/s 3 B/s]"]


def read_lines(benchgate, lines):
    return benchgate.read("-", stdin="\n".join(lines) + "\n")


@pytest.mark.parametrize("order", ["eeeeeeoooooo", "ooooooeeeeee", "eeeoeoeoeooo", "eeooeoeeeooo"])
def test_a_log_may_have_the_two_streams_in_any_order(benchgate, order):
    streams = {"e": progress("a") + progress("b"), "o": result_lines("a") + result_lines("b")}
    rows = read_lines(benchgate, [streams[stream].pop(0) for stream in order])
    assert values(rows, "mean_ns") == values(rows, "bytes_per_second") == {"a": 2, "b": 2}
    assert not failures(rows)


def test_a_late_result_does_not_hide_the_next_benchmarks_crash(benchgate):
    panic = "thread 'main' panicked at b.rs:1:1:"
    rows = read_lines(benchgate, progress("a") + progress("b")[:2] + [panic] + result_lines("a"))
    assert (values(rows, "mean_ns"), failures(rows)) == ({"a": 2}, {"b": panic})


@pytest.mark.parametrize("units, rates", [
    (["Mb/s"], {"bits_per_second": 2e6}),
    (["Kelem/s", "KiB/s"], {"elements_per_second": 2000, "bytes_per_second": 2048}),
    (["elem/s", "GB/s"], {"elements_per_second": 2, "bytes_per_second": 2e9}),
])
def test_the_console_gives_every_kind_of_rate(benchgate, units, rates):
    rows = read_lines(benchgate, result_lines("a")[:2] + [
        f"      thrpt:  [1.0 {unit} 2.0 {unit} 3.0 {unit}]" for unit in units])
    assert {row["metric"]: row["value"] for row in rows if row["better"] == "higher"} == rates
