"""benchgate.ini."""
import pytest

from support.made_up import by_name, compare, history, measurement, noisy_run, statuses


def judged(benchgate, policy, head, base=None):
    benchgate.write("benchgate.ini", policy)
    outcome = compare(benchgate, base or history(25), head, "--format", "json")
    return outcome.json


@pytest.mark.parametrize("setting, status, verdict", [
    ("min_change = 10%", "regressed", "fail"),
    ("min_change = 60%", "unchanged", "pass"),
    ("min_difference = 0.1 us", "regressed", "fail"),
    ("min_difference = 1 us", "unchanged", "pass"),
    ("min_difference = 1 MiB", "regressed", "fail"),
    ("better = higher", "improved", "pass"),
    ("action = warn", "regressed", "pass"),
])
def test_a_rule_changes_how_its_series_is_judged(benchgate, setting, status, verdict):
    report = judged(benchgate, f"[rule parser]\nscenario = pa*\n{setting}\n",
                    noisy_run(99, {"parse": 1.5}))
    results = by_name(report)
    assert (results["parse"]["status"], report["verdict"]) == (status, verdict)
    assert (results["parse"]["rule"], results["sort"]["rule"]) == ("parser", "default")


def test_an_ignored_series_is_shown_but_not_judged(benchgate):
    report = judged(benchgate, "[rule]\nscenario = parse\naction = ignore\n",
                    noisy_run(99, {"parse": 3}))
    assert (report["verdict"], report["total"]) == ("pass", 5)
    assert [aside["name"] for aside in report["not_gated"]] == ["parse"]


def test_later_rules_override_earlier_ones_and_all_override_the_defaults(benchgate):
    policy = ("[rule loose]\nscenario = s*\nmin_change = 80%\n"
              "[rule tight]\nscenario = sort\nmin_change = 5%\n"
              "[gate]\nmin_change = 30%\n")
    report = judged(benchgate, policy, noisy_run(99, {"sort": 1.25, "scan": 1.5, "parse": 1.25}))
    assert statuses(report) == {"sort": "regressed"}
    assert by_name(report)["sort"]["rule"] == "loose, tight"


@pytest.mark.parametrize("rule, gated", [
    ("", {"median_ns", "allocated_bytes"}),
    ("metric = *_ns\nmin_change = 9%", {"median_ns", "allocated_bytes"}),
    ("metric = p99_ns", {"median_ns", "allocated_bytes", "p99_ns"}),
    ("metric = m*\naction = gate", {"median_ns", "allocated_bytes", "mean_ns"}),
])
def test_other_metrics_are_gated_only_when_a_rule_asks(benchgate, rule, gated):
    rows = [measurement("a", 100, source="jmh", metric=metric, unit=unit) for metric, unit in [
        ("mean_ns", "ns"), ("median_ns", "ns"), ("p99_ns", "ns"), ("allocated_bytes", "bytes")]]
    report = judged(benchgate, f"[rule r]\n{rule}\n", rows, rows)
    assert {result["metric"] for result in report["results"]} == gated


@pytest.mark.parametrize("budget, reason", [
    ("budget_max = 0.9 us", "1.00 µs is over the budget of 900 ns"),
    ("budget_min = 2 ms", "1.00 µs is under the budget of 2.00 ms"),
    ("budget_max = 1 us", None),
])
def test_a_budget_holds_even_with_no_baseline(benchgate, budget, reason):
    report = judged(benchgate, f"[rule cap]\nscenario = fresh\n{budget}\n",
                    noisy_run(99) + [measurement("fresh", 1000)])
    result = by_name(report)["fresh"]
    assert report["verdict"] == ("fail" if reason else "pass")
    if reason:
        assert (result["reason"], result["method"]) == (reason, "budget")
        assert not result["ci_low"] <= 1 <= result["ci_high"]


@pytest.mark.parametrize("choice, verdict", [("report", "inconclusive"), ("fail", "fail")])
def test_a_missing_benchmark_fails_when_the_policy_says(benchgate, choice, verdict):
    report = judged(benchgate, f"[gate]\nmissing = {choice}\n", noisy_run(99, {"hash": None}))
    assert (statuses(report), report["verdict"]) == ({"hash": "missing"}, verdict)


RENAMES = "[alias one]\nfrom = parse\nto = json\n[alias two]\nfrom = *\nto = lib/*\n"


def renamed(rows):
    return [{**row, "scenario": "lib/" + row["scenario"].replace("parse", "json")} for row in rows]


def test_aliases_carry_history_across_renames(benchgate):
    report = judged(benchgate, RENAMES, renamed(noisy_run(99, {"parse": 1.5})))
    assert statuses(report) == {"lib/json": "regressed"}
    assert by_name(report)["lib/json"]["base_runs"] == 25


def test_aliases_reach_into_the_store(project, benchgate, git):
    project.grow(4)
    git.commit(files={"benchgate.ini": RENAMES})
    project.upload(renamed(noisy_run(99, {"parse": 2})))
    assert by_name(project.gate(status=1))["lib/json"]["base_runs"] == 4


def test_what_matches_nothing_is_a_warning(benchgate):
    benchgate.write("benchgate.ini", "[rule typo]\nscenario = prase\n\n[alias old]\nfrom = x\n"
                                     "to = y\n[rule size]\nbudget_max = 1 MiB\n")
    assert compare(benchgate, noisy_run(1), noisy_run(2), status=0).stderr == (
        'warning: benchgate.ini:1: rule "typo" matches no series\n'
        'warning: benchgate.ini:7: rule "size" matches no series in its budget\'s unit\n'
        'warning: benchgate.ini:4: alias "old" matches nothing in the baseline\n')


@pytest.mark.parametrize("policy, message", [
    ("[gate]\n\nmin_chnage = 5%\n",
     '3: unknown key "min_chnage"\nhint: did you mean "min_change"?'),
    ("[rules x]\n", '1: unknown section "rules"\nhint: did you mean "rule"?'),
    ("[gate]\nmin_change = 5\n", '2: key "min_change" takes a percentage such as 5%, not "5"'),
    ("[rule]\naction = mute\n", '2: key "action" takes one of ignore, warn, gate, not "mute"'),
    ("[rule]\nbudget_max = 1,5 ms\n",
     '2: key "budget_max" takes a number and its unit, such as 1.5 ms, not "1,5 ms"'),
    ("[rule]\nmetric = a\nmetric = b\n", '3: key "metric" was already set on line 2'),
    ("[rule]\nmetric =\n", '2: key "metric" has no value'),
    ("[alias]\nfrom = a\n", '1: an alias needs both "from" and "to"'),
    ("min_change = 5%\n", "1: a setting must follow a heading such as [gate]"),
    ("[gate]\nmin_change\n", '2: expected "key = value"'),
    ("[gate\n", "1: a heading must have the form [kind] or [kind name]"),
])
def test_a_mistake_is_an_error_with_its_line(benchgate, policy, message):
    benchgate.write("benchgate.ini", policy)
    outcome = compare(benchgate, noisy_run(1), noisy_run(2), status=2)
    assert outcome.stderr == f"error: benchgate.ini:{message}\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_policy_reads_as_windows_saves_it(benchgate, encoding):
    policy = "; lenient\r\n[gate]\r\n  min_change = 60% ; for now\r\n".encode(encoding)
    assert judged(benchgate, policy, noisy_run(99, {"parse": 1.5}))["verdict"] == "pass"
