"""Green means compared: no way of losing a series hides that it got three times slower."""
import json
import re

import pytest

from support import github
from support.made_up import SUITE, by_name, compare, history, json_lines, measurement, noisy_run

SLOW = {"parse": 3}


def changed(rows, only=None, **fields):
    return [{**row, **fields} if only in (None, row["scenario"]) else row for row in rows]


def prefixed(rows):
    return [{**row, "scenario": "lib/" + row["scenario"]} for row in rows]


def uncompared(report):
    return {result["name"] for result in report["results"]
            if result["status"] == "missing" and not result["warn_only"]}


LOSSES = {
    "renamed": (lambda rows: changed(rows, "parse", scenario="parse-json"), {"parse"}),
    "deleted": (lambda rows: rows[1:], {"parse"}),
    "cut": (lambda rows: rows[2:], {"parse", "render"}),
    "unknown unit": (lambda rows: changed(rows, "parse", unit="ticks"), {"parse"}),
    "other metric": (lambda rows: changed(rows, "parse", metric="elapsed"), {"parse"}),
    "other version": (lambda rows: changed(rows, benchmark_version="2"), set(SUITE)),
    "suite renamed": (prefixed, set(SUITE)),
    "other source": (lambda rows: changed(rows, source="bmf"), set(SUITE)),
    "other runtime": (lambda rows: changed(rows, runtime="bun"), set(SUITE)),
    "other host": (lambda rows: changed(rows, host="faster"), set(SUITE)),
}


@pytest.fixture
def request_7(project, git):
    """Pull request 7 is checked out, and not yet measured."""
    project.grow(5)
    git("checkout", "-q", "-b", "feature")
    git.commit()
    return project


@pytest.mark.parametrize("loss", LOSSES)
def test_a_series_that_was_not_compared_holds_until_it_is_accepted(request_7, benchgate, loss):
    lose, names = LOSSES[loss]
    rows = lose(noisy_run(99, SLOW))
    request_7.upload(rows, "--pr", "7")
    for report in (request_7.gate(status=0),
                   request_7.gate(benchgate.write("rows.jsonl", json_lines(rows)), "--pr", "7")):
        assert (report["verdict"], uncompared(report)) == ("inconclusive", names)
        assert report["compared"] == len(SUITE) - len(names)
        assert "benchgate accept" in report["next_step"]
    assert "not compared" in benchgate("accept", "--reason", "intended").stdout
    report = request_7.gate(status=0)
    assert (report["verdict"], report["counts"]["accepted"]) == ("pass", len(names))


@pytest.mark.parametrize("loss", ["renamed", "other metric", "suite renamed", "other source",
                                  "other runtime"])
def test_the_printed_alias_brings_the_slowdown_back(request_7, benchgate, git, loss):
    rows = LOSSES[loss][0](noisy_run(99, SLOW))
    request_7.upload(rows, "--pr", "7")
    aliases = request_7.gate(status=0)["aliases"]
    assert aliases.count("[alias]") == 1
    for form in ("text", "markdown"):
        assert aliases in benchgate("gate", "--format", form).stdout.replace("\n  ", "\n") + "\n"
    git.commit(files={"benchgate.ini": aliases})
    request_7.upload(rows, "--pr", "7")
    report = request_7.gate(status=1)
    assert (report["compared"], report["total"], report["counts"]["regressed"]) == (6, 6, 1)


def test_an_unknown_unit_fails_where_the_series_is_required(benchgate):
    benchgate.write("benchgate.ini", "[gate]\nmissing = fail\n")
    head = changed(noisy_run(99, SLOW), "parse", unit="ticks")
    report = compare(benchgate, history(5), head, "--format=json", status=1).json
    assert by_name(report)["parse"]["reason"] == "the baseline has it in another unit, ns"


@pytest.mark.parametrize("flags", [["--runtime", "bun"], ["--variant", "o3"], ["--host", "big"]])
def test_narrowing_to_a_new_name_is_no_way_out(request_7, flags):
    request_7.upload(changed(noisy_run(99, SLOW), host=None), "--pr", "7", *flags)
    assert request_7.gate(*flags)["verdict"] == "inconclusive"


def test_a_new_check_beside_the_old_ones_has_no_baseline(request_7):
    request_7.measure(None, "--pr", "7")
    request_7.measure(SLOW, "--pr", "7", "--runtime", "bun")
    assert request_7.gate("--runtime", "bun")["verdict"] == "no-baseline"


@pytest.mark.parametrize("loss", ["other host", "suite renamed"])
def test_a_workflow_of_its_own_is_held_to_the_bases(project, git, loss):
    project.grow(3, workflow="history")
    git("checkout", "-q", "-b", "feature")
    git.commit()
    project.upload(LOSSES[loss][0](noisy_run(99, SLOW, workflow="checks")), "--pr", "7")
    report = project.gate(status=0)
    assert (report["verdict"], uncompared(report)) == ("inconclusive", set(SUITE))
    if loss == "other host":
        assert {result["reason"] for result in report["results"]} == {
            "the baseline has it only on another host, ci"}


def test_one_of_two_hosts_cannot_be_left_out_but_a_pool_may_take_turns(benchgate):
    machine = {"os_platform": "linux", "os_arch": "x64"}
    head = noisy_run(99, host="a", **machine)
    on_a, on_b = (history(4, host=host, **machine) for host in "ab")
    both = on_a + [{**row, "run_id": row["run_id"] + "b"} for row in on_b]
    in_turns = on_a[:6] + on_b[6:12] + on_a[12:18] + on_b[18:]
    assert compare(benchgate, both, head, "--format=json").json["verdict"] == "inconclusive"
    assert compare(benchgate, in_turns, head, "--format=json").json["verdict"] == "pass"


@pytest.mark.parametrize("better", ["higher", "none"])
def test_the_bases_direction_stands(request_7, better):
    request_7.upload(changed(noisy_run(99, SLOW), better=better), "--pr", "7")
    result = by_name(request_7.gate(status=1))["parse"]
    assert (result["status"], result["better"], result["base_runs"]) == ("regressed", "lower", 5)


def test_letter_case_does_not_make_another_repository(project, benchgate, db):
    for _ in range(3):
        project.advance(None, "--repo", "Acme/Widget")
    project.advance(SLOW, "--repo", "acme/widget")
    assert project.gate("--repo", "ACME/widget", status=1)["compared"] == len(SUITE)
    assert "parse" in benchgate("query", "latest", "--repo", "acme/WIDGET").stdout
    assert db.query("SELECT DISTINCT repo FROM benchgate.perf_results") == [{"repo": "Acme/Widget"}]


@pytest.mark.parametrize("first, copied", [(SLOW, None), (None, SLOW)])
def test_the_same_file_under_two_attempts_is_one_run(request_7, benchgate, first, copied):
    def gate_after(attempt, seed, slower):
        path = benchgate.write("results.jsonl", json_lines(noisy_run(seed, slower)))
        benchgate("ingest", path, "--pr", "7", "--run-id", "ci", "--attempt", attempt)
        return request_7.gate()

    gate_after(1, 50, first)
    twice, thrice = gate_after(2, 51, copied), gate_after(3, 51, copied)
    assert thrice["results"] == twice["results"]
    assert by_name(thrice)["parse"]["head_runs"] == 2
    assert ("results.jsonl repeats the measurements of an earlier run, so they count once"
            in thrice["notes"])


def test_a_copy_that_was_saved_anew_is_known_by_its_samples(benchgate):
    def rows(*samples):
        return [measurement("parse", sum(samples) / 3, samples=list(samples))]

    benchgate.write("base/a.jsonl", json_lines(rows(99, 100, 101)))
    benchgate.write("head/a.jsonl", json_lines(rows(119, 120, 121)))
    benchgate.write("head/b.json", json.dumps(rows(119, 120, 121), indent=2))
    benchgate.write("head/c.jsonl", json_lines(rows(118, 120, 122)))
    report = benchgate("compare", "--runs", "base", "head", "--format=json", status=(0, 1)).json
    assert by_name(report)["parse"]["head_runs"] == 2


def test_a_first_allocation_fails(benchgate):
    for name, size, count in (("a.txt", 0, 0), ("b.txt", 4, 1)):
        benchgate.write(name, f"BenchmarkPut-2 500000 31 ns/op {size} B/op {count} allocs/op\n")
    report = benchgate("compare", "a.txt", "b.txt", "--format=json", status=1).json
    assert [result["metric"] for result in report["results"]
            if result["status"] == "regressed"] == ["allocations"]


def test_a_benchmark_with_nothing_to_gate_is_named(benchgate):
    rows = noisy_run(1) + [measurement(name, 5, unit="ticks") for name in ("spin", "muted")]
    benchgate.write("benchgate.ini", "[rule]\nscenario = muted\naction = ignore\n")
    report = compare(benchgate, rows, rows, "--format=json").json
    assert (report["verdict"], report["nothing_to_gate"]) == ("pass", ["spin"])
    assert "; nothing to gate in spin" in report["summary"]


def test_an_accepted_slowdown_is_not_an_accepted_removal_nor_the_reverse(request_7, benchgate, git):
    def verdict_after(slower):
        request_7.advance(slower, "--pr", "7")
        return request_7.gate()["verdict"]

    assert verdict_after({"parse": 2, "sort": None}) == "fail"
    benchgate("accept", "--reason", "intended")
    assert verdict_after({"parse": None, "sort": None}) == "inconclusive"
    assert verdict_after({"parse": 2, "sort": 2}) == "fail"
    assert verdict_after({"parse": 2, "sort": None}) == "pass"
    git("checkout", "-q", "main")
    git("merge", "-q", "--ff-only", "feature")
    request_7.measure({"parse": 2, "sort": None})
    assert request_7.gate()["verdict"] == "pass"
    request_7.advance({"parse": 2, "sort": None})
    assert "sort" not in by_name(request_7.gate(status=0))


def test_in_ci_the_exit_status_holds_what_no_status_does(request_7, benchgate, git, tmp_path):
    sha = git("rev-parse", "HEAD")
    env = github.pull_request_event(tmp_path, sha, sha)
    for commit in git("rev-list", "main").split():
        request_7.measure(None, "--repo", github.REPO, "--sha", commit, "--branch", "main")
    request_7.upload(noisy_run(99)[1:], env=env)
    benchgate("gate", env=env, status=4)
    benchgate("gate", "--post", env=env, status=4)
    with github.GitHub(git) as hub:
        env.update(GITHUB_API_URL=hub.url, GITHUB_TOKEN=github.TOKEN)
        benchgate("gate", env=env, status=4)
        benchgate("gate", "--post", env=env, status=0)
        benchgate("gate", "--format=json", env=env, status=0)
        benchgate("gate", "--context", "other", env=env, status=4)
        benchgate("gate", "--post", "--strict", env=env, status=4)
    assert hub.statuses[0]["state"] == "pending"
    assert hub.statuses[0]["description"].startswith("measure or accept to settle: 1 missing")
    compare(benchgate, noisy_run(1), noisy_run(2)[1:], status=0)
    benchgate("compare", "base.jsonl", "head.jsonl", env={"CI": "true"}, status=4)


def test_files_of_another_suite_are_no_baseline_but_not_green_in_ci(benchgate):
    assert compare(benchgate, noisy_run(1), [measurement("x", 1)], "--format=json").json[
        "verdict"] == "no-baseline"
    benchgate("compare", "base.jsonl", "head.jsonl", env={"CI": "true"}, status=4)
    renamed = [{**row, "scenario": str(place)} for place, row in enumerate(noisy_run(2))]
    assert compare(benchgate, noisy_run(1), renamed, "--format=json").json[
        "verdict"] == "inconclusive"


def test_allowing_partial_runs_allows_neither_a_removal_nor_a_rename(benchgate):
    def report_on(head):
        return compare(benchgate, history(3), head, "--format=json").json

    benchgate.write("benchgate.ini", "[gate]\nallow_partial = true\n")
    rows = noisy_run(99, SLOW)
    assert report_on(rows[4:])["verdict"] == "pass"
    assert report_on(rows[1:])["verdict"] == "inconclusive"
    renamed = report_on(prefixed(rows[:5]) + rows[5:])
    assert (renamed["verdict"], renamed["absent_jobs"]) == ("inconclusive", [])


def test_one_alias_with_a_wildcard_covers_a_renamed_group(benchgate):
    base, head = ([measurement(f"{group}/{size}", 5) for size in ("small", "big")]
                  for group in ("Parse", "Decode"))
    assert compare(benchgate, base, head, "--format=json").json["aliases"] == (
        "[alias]\nfrom = Parse*\nto = Decode*\n")


def test_a_branch_from_before_the_first_results_is_not_green(project, git):
    old = git.commit()
    project.grow(3)
    git("checkout", "-q", "-b", "feature", old)
    project.advance(SLOW, "--pr", "7")
    report = project.gate(status=0)
    assert report["verdict"] == "inconclusive" and "rebase" in report["next_step"]
    git("rebase", "-q", "main")
    project.measure(SLOW, "--pr", "7")
    project.gate(status=1)


@pytest.mark.parametrize("way", ["command", "comment"])
@pytest.mark.parametrize("field", ["host", "runtime"])
def test_accepting_one_jobs_absence_leaves_the_others_required(project, git, benchgate, way, field):
    machine = {"os_platform": "linux", "os_arch": "x64"}
    git("remote", "add", "origin", f"https://forge.invalid/{github.REPO}.git")
    for _ in range(3):
        git.commit()
        for job in ("old job", "kept"):
            project.measure(**{field: job}, **machine)
    git("checkout", "-q", "-b", "feature")

    with github.GitHub(git) as hub:
        hub.access = {"maintainer": "write"}

        def job_of(head):
            return {**github.pull_request_event(benchgate.folder, head, head),
                    "GITHUB_API_URL": hub.url, "GITHUB_TOKEN": github.TOKEN}

        def push(slower=None):
            head = git.commit()
            project.measure(slower, "--pr", "7", **{field: "kept"}, **machine)
            return head

        def gate(head):
            return project.gate("--post", env=job_of(head))

        head = push()
        assert uncompared(gate(head)) == set(SUITE)
        if way == "command":
            benchgate("accept", "--pr", "7", "--reason", "that job is retired")
        else:
            lines = re.findall("^/benchgate accept .*", hub.comments[0]["body"], re.MULTILINE)
            assert len(lines) == len(SUITE) and f" {field}=old?job intended" in lines[0]
            hub.add_comment(7, "maintainer", "\n".join(lines))
        assert gate(head)["verdict"] == "pass"
        assert uncompared(gate(push({"parse": None}))) == {"parse"}
