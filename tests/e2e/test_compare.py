"""What the engine makes of two sides: failures, gaps, hosts and runs."""
import random

import pytest

from support.made_up import (by_name, compare, history, json_lines, measurement, noisy_run,
                             statuses)


def judged(benchgate, base, head, *flags):
    return compare(benchgate, base, head, "--format", "json", *flags).json


def failure(name, **fields):
    return measurement(name, 1, metric="error", unit="flag", meta={"error": "boom"}, **fields)


def test_the_identical_tracelite_pair_does_not_fail(benchgate, shared):
    pair = [shared / f"corpus/tracelite/workload/constructed-{name}.json"
            for name in ("baseline", "repeat")]
    report = benchgate("compare", *pair, "--format", "json").json
    assert (report["verdict"], report["compared"]) == ("pass", 5)


def test_a_speed_up_is_reported_and_does_not_fail(benchgate):
    report = judged(benchgate, history(25), noisy_run(99, {"sort": 0.5}))
    assert (report["verdict"], statuses(report)) == ("pass", {"sort": "improved"})


@pytest.mark.parametrize("before, after, status", [
    (0, 0, "unchanged"), (0, 4, "unchanged"), (0, 64, "regressed"), (64, 0, "improved")])
def test_zero_is_judged_by_difference(benchgate, before, after, status):
    base, head = ([measurement("a", value, metric="allocated_bytes", unit="bytes")]
                  for value in (before, after))
    assert judged(benchgate, base, head)["results"][0]["status"] == status
    for form in ("text", "markdown"):
        words = compare(benchgate, base, head, "--format", form).stdout.lower()
        assert "nan" not in words and "inf" not in words


def test_a_fall_in_throughput_is_the_regression(benchgate):
    base, head = ([measurement("a", first, unit="ops/s"), measurement("b", second, unit="ops/s")]
                  for first, second in [(100, 100), (40, 250)])
    assert statuses(judged(benchgate, base, head)) == {"a": "regressed", "b": "improved"}


def test_a_change_of_time_unit_is_no_change(benchgate):
    report = judged(benchgate, [measurement("a", 990, unit="us")],
                    [measurement("a", 1.0, unit="ms")])
    assert report["results"][0]["ratio"] == pytest.approx(1.0101, abs=1e-4)


def test_a_runtime_that_never_worked_fails_nothing(benchgate):
    absent = {**failure("parse"), "runtime": "bun"}
    report = judged(benchgate, noisy_run(1), noisy_run(2) + [absent])
    assert report["verdict"] == "pass" and report["results"][0]["warn_only"]
    working = measurement("sort", 1, runtime="bun")
    assert judged(benchgate, noisy_run(1), noisy_run(2) + [absent, working])["verdict"] == "fail"


def test_only_a_new_failure_fails(benchgate):
    working, broken = noisy_run(1), noisy_run(2, {"parse": None}) + [failure("parse")]
    report = judged(benchgate, working, broken)
    assert (report["verdict"], statuses(report)) == ("fail", {"parse": "failed"})
    assert report["results"][0]["reason"] == "newly failed: boom"

    report = judged(benchgate, broken, broken)
    assert report["verdict"] == "pass"
    assert report["results"][0]["reason"] == "already failing on the base: boom"


@pytest.mark.parametrize("fails, verdict", [
    ([True, False], "pass"), ([False, True], "fail"), ([True, True, False], "fail")])
def test_most_runs_decide_whether_a_benchmark_failed(benchgate, fails, verdict):
    head = []
    for attempt, failed in enumerate(fails, 1):
        run = {"run_id": "head", "run_attempt": attempt}
        head += noisy_run(attempt, {"parse": None if failed else 1}, **run)
        head += [failure("parse", **run)] * failed
    assert judged(benchgate, history(3), head)["verdict"] == verdict


def test_a_run_that_lacks_most_series_is_inconclusive(benchgate):
    report = judged(benchgate, history(3), noisy_run(9)[:2])
    assert (report["verdict"], report["compared"], report["total"]) == ("inconclusive", 2, 6)
    compare(benchgate, history(3), noisy_run(9)[:2], "--strict", status=4)


def test_other_hosts_are_compared_only_when_declared_alike(benchgate):
    base, head = noisy_run(1), noisy_run(2, {"parse": 2}, host="laptop")
    report = judged(benchgate, base, head)
    assert (report["verdict"], report["total"], report["absent_jobs"]) == ("inconclusive", 12, [])
    assert judged(benchgate, base, head, "--host", "any")["verdict"] == "fail"


def test_the_mean_is_gated_while_only_it_has_a_history(benchgate):
    base = history(8, source="jmh", metric="mean_ns")
    head = [row for metric in ("median_ns", "mean_ns")
            for row in noisy_run(99, source="jmh", metric=metric)]
    assert {(result["metric"], result["base_runs"])
            for result in judged(benchgate, base, head)["results"]} == {("mean_ns", 8)}


def test_each_entry_of_a_folder_can_be_a_run(benchgate):
    for run in range(4):
        benchgate.write(f"main/{run}.jsonl", json_lines(noisy_run(run)))
    benchgate.write("branch.jsonl", json_lines(noisy_run(9)))
    report = benchgate("compare", "--runs", "main", "branch.jsonl", "--format", "json").json
    assert {result["base_runs"] for result in report["results"]} == {4}


@pytest.mark.parametrize("seed", range(3))
def test_the_verdict_depends_on_neither_row_order_nor_unit(benchgate, seed):
    draw = random.Random(seed)
    base = [{**row, "run_at": f"2024-05-{1 + index // 6:02}"}
            for index, row in enumerate(history(20, noise=0.05))]
    head = noisy_run(seed + 99, {"parse": draw.uniform(1, 2), "scan": draw.uniform(0.5, 1.5)})
    expected = judged(benchgate, base, head)

    def shuffled(rows):
        return draw.sample(rows, len(rows))

    def in_milliseconds(rows):
        return [{**row, "value": row["value"] / 1e6, "unit": "ms"} for row in rows]

    assert judged(benchgate, shuffled(base), shuffled(head)) == expected
    rescaled = judged(benchgate, in_milliseconds(base), in_milliseconds(head))
    assert statuses(rescaled) == statuses(expected)
    assert ([result["ratio"] for result in rescaled["results"]]
            == pytest.approx([result["ratio"] for result in expected["results"]]))


def on_model(model, run, slower=None, os_platform="linux"):
    """A run on a hosted runner, where the model "old" takes half as long again."""
    rows = noisy_run(run, slower, run_id=str(run), sha=f"{run:x}".ljust(40, "a"), host=model,
                     runner_label="hosted", os_platform=os_platform, os_arch="x64")
    return [{**row, "value": row["value"] * (1.5 if model == "old" else 1)} for row in rows]


def on_both_models(count):
    return [row for run in range(count) for row in on_model(["old", "new"][run % 2], run)]


def test_a_rare_cpu_model_borrows_from_its_runner_label_but_not_from_another_os(benchgate):
    report = judged(benchgate, on_both_models(20), on_model("rare", 99))
    assert (report["verdict"], report["compared"]) == ("pass", 6)
    assert "host rare has too few runs, so the baseline was widened to hosted" in report["notes"]
    other_os = on_model("rare", 99, os_platform="darwin")
    assert judged(benchgate, on_both_models(20), other_os)["compared"] == 0


@pytest.mark.parametrize("slowed, verdict", [
    ([1.5, 1.5], "fail"), ([1.5, 1], "inconclusive"), ([1.5, 1, 1], "pass")])
def test_reruns_on_another_cpu_model_are_pooled(benchgate, slowed, verdict):
    head = [row for run, factor in enumerate(slowed)
            for row in on_model("new" if run else "old", 90 + run, {"parse": factor})]
    report = judged(benchgate, on_both_models(50), head)
    assert (report["verdict"], report["total"]) == (verdict, 6)
    assert by_name(report)["parse"]["head_runs"] == len(slowed)


def test_what_main_lost_on_another_cpu_model_is_not_charged_to_the_head(benchgate):
    base = on_both_models(50) + on_model("new", 50, {"parse": 1.4})
    assert judged(benchgate, base, on_model("old", 99, {"parse": 1.4}))["verdict"] == "pass"
    assert judged(benchgate, base, on_model("old", 99, {"parse": 2.2}))["verdict"] == "fail"


def test_a_rerun_on_a_model_too_noisy_to_judge_does_not_clear_what_it_also_shows(benchgate):
    base = [row for run in range(25) for row in on_model("new", run)]
    head = on_model("new", 90, {"parse": 1.2}) + on_model("rare", 91, {"parse": 1.2})
    assert judged(benchgate, base, head)["verdict"] == "fail"


def test_work_that_vanished_is_pointed_out(benchgate):
    report = judged(benchgate, [measurement("a", 500)], [measurement("a", 0)])
    assert '"a" takes almost no time now; check that it still does its work' in report["notes"]


def test_the_next_step_fits_the_cause(benchgate):
    undirected = [measurement("a", 5, unit="widgets")]
    assert judged(benchgate, undirected, undirected)["next_step"].startswith("no metric is gated")
    assert "accept" not in judged(benchgate, noisy_run(1), noisy_run(2, {"sort": 3}))["next_step"]


def test_a_pass_says_what_it_would_have_caught_and_what_it_cannot_guard(benchgate):
    base = history(30)
    draw = random.Random(1)
    for row in base:
        row["value"] *= draw.lognormvariate(0, 0.3) if row["scenario"] == "scan" else 1
    report = judged(benchgate, base, noisy_run(99, {"scan": 1.58}))
    assert report["summary"].startswith(
        "no regression; compared 6 of 6 series; would have caught a slowdown of ")
    assert report["summary"].endswith("; 1 too noisy to guard (scan)")
    assert by_name(report)["scan"]["smallest_detectable"] > 0.58
    assert 0.05 <= round(by_name(report)["parse"]["smallest_detectable"], 9) < 0.1


def test_a_slowdown_of_the_base_is_named_and_holds_nobody(benchgate):
    base = history(25) + noisy_run(25, {"parse": 2}, run_id="tip", sha="f" * 40)
    assert judged(benchgate, base, noisy_run(99))["verdict"] == "pass"
    report = judged(benchgate, base, noisy_run(99, {"parse": 2}))
    assert report["verdict"] == "pass"
    assert report["summary"].endswith("; 1 already slower on the base (parse)")
