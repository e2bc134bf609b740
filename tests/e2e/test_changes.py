"""`changes`, on made-up histories whose changes are known."""
import pytest

from support.courses import history, sha_of, steady, step
from support.made_up import json_lines


def changes(benchgate, rows, *arguments):
    benchgate.write("rows.jsonl", json_lines(rows))
    return benchgate("changes", *arguments, "rows.jsonl", "--format", "json").json["changes"]


def outline(found):
    return [(change["name"], change["kind"], change["sha"]) for change in found]


def test_a_step_is_sized_and_placed_under_a_restless_runner(benchgate):
    rows = history({**steady(8), "parse": step(30, 1.1)}, runner_noise=0.15)
    [change] = changes(benchgate, rows)
    assert (change["name"], change["direction"], change["commits"]) == ("parse", "worse", 1)
    assert (change["from_sha"], change["sha"], change["to_sha"]) == tuple(map(sha_of, (29, 30, 30)))
    assert 1.07 < change["ci_low"] < change["ratio"] < change["ci_high"] < 1.13


def test_outliers_and_small_steps_are_not_changes(benchgate):
    rows = history({"spiky": lambda run: 3000 if run in (7, 31, 32, 59) else 1000,
                    "slight": step(30, 1.03)}, noise=0.003)
    assert changes(benchgate, rows) == []
    benchgate.write("benchgate.ini", "[gate]\nmin_change = 2%\n")
    assert outline(changes(benchgate, rows)) == [("slight", "step", sha_of(30))]


def test_a_step_of_the_whole_suite_is_told_once(benchgate):
    rows = history({**steady(9, step(25, 1.3)), "idle": step(0, 1), "worst": step(25, 2.5)},
                   runner_noise=0.02)
    suite, own = changes(benchgate, rows)
    assert (suite["scope"], suite["name"], suite["sha"]) == ("suite", None, sha_of(25))
    assert suite["members"] == [*steady(9), "worst"]
    assert suite["ratio"] == pytest.approx(1.3, abs=0.03)
    assert (own["name"], own["ratio"]) == ("worst", pytest.approx(2.5, abs=0.06))
    assert changes(benchgate, rows, "steady-3") == [suite]
    assert changes(benchgate, rows, "idle") == []


def test_a_series_that_gets_slower_as_its_suite_gets_faster_is_told(benchgate):
    suite = {f"faster-{i}": step(25, 0.3 + 0.06 * i) for i in range(9)}
    found = changes(benchgate, history({**suite, "parse": step(25, 1.25)}))
    assert [(change["name"], change["direction"]) for change in found] == [
        (None, "better"), ("parse", "worse")]


@pytest.mark.parametrize("levels, name", [
    (lambda slope: {**steady(5), "creep": slope}, "creep"), (lambda slope: steady(6, slope), None)])
def test_slow_drift_is_one_change(benchgate, levels, name):
    [change] = changes(benchgate, history(levels(lambda run: 1000 * 1.003 ** run), runs=100))
    assert (change["name"], change["kind"]) == (name, "drift")
    assert change["ratio"] == pytest.approx(1.003 ** 99, abs=0.04)
    assert change["commits"] > 80


@pytest.mark.parametrize("field", ["host", "github_image_version", "runtime_version"])
def test_a_step_names_what_changed_with_it(benchgate, field):
    rows = history({"early": step(12, 1.3), "parse": step(40, 1.3)},
                   fields=lambda run: {field: "old" if run < 40 else "new"})
    assert [change["coincides_with"] for change in changes(benchgate, rows)] == [
        [], [{"field": field, "before": "old", "after": "new"}]]


def test_hosts_that_take_turns_are_one_history(benchgate):
    def is_slow(run):
        return sha_of(run) < "8"

    rows = history({"parse": lambda run: step(30, 1.1)(run) * (1.6 if is_slow(run) else 1)},
                   fields=lambda run: {"host": "slow" if is_slow(run) else "fast"})
    [change] = changes(benchgate, rows)
    assert (change["sha"], change["coincides_with"]) == (sha_of(30), [])


def test_a_new_host_label_on_every_run_explains_nothing(benchgate):
    rows = history({"parse": step(30, 1.3)}, fields=lambda run: {"host": f"runner-{run}"})
    assert [change["coincides_with"] for change in changes(benchgate, rows)] == [[]]


def test_hosts_that_run_side_by_side_are_two(benchgate):
    rows = history({"parse": step(30, 1.3)}, fields=lambda run: {"host": "arm"})
    rows += history({"parse": step(0, 2)}, fields=lambda run: {"run_id": f"other-{run}"})
    assert [(change["host"], change["sha"]) for change in changes(benchgate, rows)] == [
        ("arm", sha_of(30))]


@pytest.mark.parametrize("count", [1, 5], ids=["series", "suite"])
def test_a_lower_throughput_is_worse(benchgate, count):
    rows = history(steady(count, step(30, 0.8)),
                   fields=lambda run: {"metric": "ops_per_second", "unit": "ops/s"})
    [change] = changes(benchgate, rows)
    assert change["direction"] == "worse"
    assert 0.78 < change["ci_low"] < change["ratio"] < change["ci_high"] < 0.82


def test_a_step_from_zero_has_values_but_no_ratio(benchgate):
    rows = history({"parse": lambda run: 64 * (run >= 20)}, noise=0,
                   fields=lambda run: {"metric": "allocated_bytes", "unit": "bytes"})
    [change] = changes(benchgate, rows)
    assert (change["before"], change["after"], change["ratio"]) == (0, 64, None)


def test_an_alias_carries_the_history_across_a_rename(benchgate):
    benchgate.write("benchgate.ini", "[alias parser]\nfrom = old\nto = new\n")
    rows = history({"new": step(30, 1.3)},
                   fields=lambda run: {"name": "old", "scenario": "old"} if run < 30 else {})
    assert outline(changes(benchgate, rows)) == [("new", "step", sha_of(30))]


def test_text(benchgate):
    benchgate.write("rows.jsonl", json_lines(history(
        {"parse": step(10, 1.5)}, runs=20, noise=0,
        fields=lambda run: {"runtime_version": "1.0" if run < 10 else "2.0"})))
    assert benchgate("changes", "rows.jsonl").stdout == """\
1 change in 1 series over 20 commits

commit      date        kind         ratio      interval   before    after  range                   series
b1d5781111  2024-03-19  step  worse  ×1.50  1.50 to 1.50  1.00 µs  1.50 µs  0ade7c2cf9..b1d5781111  parse
    coincides with a change of runtime version: 1.0 → 2.0
"""  # noqa: E501


def test_a_range_or_a_date_chooses_changes_and_leaves_their_sizes(benchgate):
    rows = history({**steady(5), "a..b": lambda run: step(15, 1.2)(run) * (1 + (run >= 40))},
                   runner_noise=0.05)
    first, second = changes(benchgate, rows)
    assert changes(benchgate, rows, f"{sha_of(14)}..{sha_of(15)[:8]}") == [first]
    assert changes(benchgate, rows, "a..b", f"{sha_of(15)}..") == [second]
    assert changes(benchgate, rows, "..2024-03-24") == [first]
    assert changes(benchgate, rows, "--since", "2024-03-25") == [second]
    assert changes(benchgate, rows, "--since", "7d") == []
    for words, message in ((["v1..v2"], '"v1" is no tag, branch or commit here, and no date'),
                           (["--since", "soon"], '"soon" is no tag'),
                           (["abcdef12.."], '"abcdef12" is not one commit of this history'),
                           (["2024-05-01..2024-04-01"], "the range is backwards")):
        assert message in benchgate("changes", *words, "rows.jsonl", status=2).stderr


def test_part_of_a_history_is_called_so(benchgate):
    benchgate.write("rows.jsonl", json_lines(history({"parse": step(10, 1.5)}, runs=40)))
    for limit, is_partial in ((20, True), (39, True), (40, False)):
        done = benchgate("changes", "rows.jsonl", "--limit", limit, "--format", "json")
        assert done.json["partial"] == is_partial == (f"only the newest {limit} " in done.stderr)


def test_a_step_beside_creep_stays_a_step(benchgate):
    def level(run):
        return 1000 * 1.02 ** (min(max(run, 20), 35) - 20) * (2 if run >= 39 else 1)

    found = changes(benchgate, history({"parse": level}, noise=0.003))
    assert [change["kind"] for change in found] == ["drift", "step"]


def test_small_steps_on_both_sides_of_the_suites_step_are_no_drift(benchgate):
    doubled = step(40, 2)
    found = changes(benchgate, history(
        {**steady(6, doubled), "parse": lambda run: doubled(run) * 1.012 ** ((run + 10) // 20)},
        runs=80, noise=0.001))
    assert outline(found) == [(None, "step", sha_of(40))]


def test_too_short_a_history_is_not_called_calm(benchgate):
    benchgate.write("rows.jsonl", json_lines(history({"parse": step(2, 3)}, runs=4)))
    assert benchgate("changes", "rows.jsonl").stderr == (
        "warning: it takes about 12 measured commits to show a change, and there are 4\n")


def test_one_series_tugging_at_the_suite_moves_no_step_and_splits_no_drift(benchgate):
    levels = {**steady(7), "parse": step(20, 1.3), "creep": lambda run: 1000 + 10 * run}
    for seed in range(12):
        found = changes(benchgate, history(levels, runs=40, seed=seed))
        assert sorted((change["name"], change["kind"]) for change in found) == [
            ("creep", "drift"), ("parse", "step")]
        assert ("parse", "step", sha_of(20)) in outline(found)
