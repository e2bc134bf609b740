"""What `explain` finds in results alone, and that it finds nothing in clean ones."""
import json
import random

import pytest

CLEAN = [100 + (place * 7 % 11) * 0.3 for place in range(40)]


def row(metric="median_ns", value=100, unit="ns", name="parse", **fields):
    return {"scenario": name, "metric": metric, "value": value, "unit": unit, **fields}


def timed(samples, **fields):
    return row(value=sorted(samples)[len(samples) // 2], samples=samples, **fields)


def insights(benchgate, *sides):
    paths = [benchgate.write(f"side{place}.json", rows) for place, rows in enumerate(sides)]
    return [(insight["kind"], insight["evidence"])
            for insight in benchgate("explain", *paths, "--format", "json").json["insights"]]


def kinds(benchgate, *sides):
    return [kind for kind, _ in insights(benchgate, *sides)]


@pytest.mark.parametrize("result, kind, evidence", [
    (timed([value * (1.5 if place % 4 == 2 else 1) for place, value in enumerate(CLEAN)]),
     "bimodal", "75% of the samples are near 102 ns and 25% near 152 ns"),
    (timed([180, 160, 140, 125, 115] + CLEAN), "warm-up-drift",
     "the first samples are about 150 ns and the later ones about 102 ns"),
    (timed([value + place for place, value in enumerate(CLEAN)]), "slowing-drift",
     "the first samples are about 106 ns and the later ones about 131 ns"),
    (timed(CLEAN[:10] + [value * 1.3 for value in CLEAN[:10]] + CLEAN[:10], launch_sizes=[10] * 3),
     "launches-disagree", "the medians of its 3 launches range from 102 ns to 132 ns"),
    (timed(CLEAN[:20] + [4000] + CLEAN[20:]), "outlier",
     "1 of 41 samples, up to 4.00 µs, raises the mean from 102 ns to 197 ns"),
    (timed([100, 101, 99]), "few-samples", "it rests on 3 samples"),
    (row(value=0.3), "optimised-away", "it takes 0.3 ns, about what an empty loop does"),
    (row(value=2.1, meta={"noop_ns": 2}), "optimised-away",
     "it takes 2.10 ns, and an empty benchmark takes 2 ns"),
    (row(meta={"debug_build": True}), "debug-build",
     "the harness reports that it is a debug build or is being debugged"),
    (row(meta={"caveat": "Not validated."}), "not-comparable", "Not validated."),
    (row("error", 1, "flag", meta={"error": "boom"}), "failed", "boom"),
], ids=lambda value: value if isinstance(value, str) and " " not in value else "")
def test_each_suspicion_is_found_alone(benchgate, result, kind, evidence):
    assert insights(benchgate, [result]) == [(kind, evidence)]


def test_ordinary_noise_raises_almost_nothing(benchgate):
    generator = random.Random(2)
    rows = [timed([100 * generator.lognormvariate(0, spread) for _ in range(count)],
                  name=f"b-{spread}-{count}-{copy}")
            for spread in (0.01, 0.05, 0.15) for count in (10, 20, 100) for copy in range(100)]
    assert len(kinds(benchgate, rows)) <= len(rows) / 100


def test_rounding_to_a_clock_tick_is_not_two_modes(benchgate):
    benchgate.write("ticks.json", [timed([4000, 5000] * 20, meta={"tick_ns": 1000})])
    assert benchgate("explain", "ticks.json").stdout == "Nothing stands out in 1 benchmark.\n"


def test_results_can_come_through_a_pipe(benchgate):
    assert benchgate("explain", "-", stdin=json.dumps([row()])).stdout == (
        "Nothing stands out in 1 benchmark.\n")


def costs(time, allocated, collections, **fields):
    return [row(value=time, **fields), row("allocated_bytes", allocated, "bytes", **fields),
            row("gen0_collections", collections, "count", **fields)]


def test_what_moved_with_the_time_comes_first(benchgate):
    found = insights(benchgate, costs(100, 64, 1), costs(300, 4096, 9))
    assert found[:2] == [
        ("allocations-moved",
         "allocated_bytes went from 64 B to 4.00 KiB as median_ns went from 100 ns to 300 ns"),
        ("collections-moved",
         "gen0_collections went from 1 to 9 as median_ns went from 100 ns to 300 ns")]
    assert kinds(benchgate, costs(100, 64, 1), costs(300, 64, 1)) == ["worse"]
    assert kinds(benchgate, costs(100, 64, 1), costs(101, 64, 1)) == []


@pytest.mark.parametrize("field, kind", [("runtime_version", "runtime-changed"),
                                         ("github_image_version", "image-changed")])
def test_changed_surroundings_are_named(benchgate, field, kind):
    assert insights(benchgate, [row(**{field: "1"})], [row(**{field: "2"})]) == [
        (kind, "it was 1 and is now 2")]


def workload(median, floor, p99=None):
    figures = {"median_ns": median, "dispatch_floor_ns": floor, "work_median_ns": median - floor,
               "p99_ns": p99 or median, "max_ns": p99 or median}
    return [row(metric, value * 1000, n=100) for metric, value in figures.items()]


@pytest.mark.parametrize("rows, expected", [
    (workload(13, 12), ["dispatch-bound"]), (workload(100, 90), ["dispatch-bound"]),
    (workload(20, 16), []), (workload(20, 10), ["work-bound"]), (workload(18, 9), []),
    (workload(20, 16, p99=100), ["tail-noisy"]), (workload(20, 16, p99=99), []),
    ([row("rss_delta_bytes", 5 * 2**20, "bytes")], ["memory-heavy"]),
    ([row("rss_delta_bytes", 4 * 2**20, "bytes")], []),
    ([row("wal_bytes_delta", 4120, "bytes")], ["wal-growth"]),
])
def test_workloads_are_classed_at_the_thresholds(benchgate, rows, expected):
    assert kinds(benchgate, rows) == expected


def test_a_slowdown_is_split_into_floor_and_work(benchgate):
    assert kinds(benchgate, workload(20, 16), workload(60, 16))[0] == "work-moved"
    assert kinds(benchgate, workload(20, 16), workload(60, 56))[0] == "floor-moved"


def test_the_tracelite_baseline(benchgate, shared):
    folder = shared / "corpus" / "tracelite" / "workload"
    report = benchgate("explain", folder / "constructed-baseline.json", "--format", "json").json
    classes = {}
    for insight in report["insights"]:
        classes.setdefault(insight["name"].split("/")[0], set()).add(insight["kind"])
    assert classes == {
        "point_query": {"dispatch-bound", "memory-heavy", "tail-noisy"},
        "merge_rounds": {"work-bound", "wal-growth", "tail-noisy"},
        "single_insert": {"memory-heavy", "wal-growth", "tail-noisy"},
        "noop": {"tail-noisy"}}
    repeat = benchgate("explain", folder / "constructed-baseline.json",
                       folder / "constructed-repeat.json", "--format", "json").json
    assert {insight["kind"] for insight in repeat["insights"]} == set().union(*classes.values())
