"""Replaying a made-up history whose every event is known."""
import pytest

from support.made_up import SUITE, Project, json_lines, noisy_run


def sha(commit):
    return f"{commit:02d}".ljust(40, "a")


def eventful(count=40):
    """`sort` steps up by half at commit 20, and `hash` is an outlier by as much at commit 30."""
    return [row for commit in range(count) for row in noisy_run(
        commit, {"sort": 1.5 if commit >= 20 else 1, "hash": 1.5 if commit == 30 else 1},
        run_id=str(commit), sha=sha(commit), run_at=f"2024-01-01T00:{commit:02d}:00Z")]


def replay(benchgate, rows, *flags):
    benchgate.write("history.jsonl", json_lines(rows))
    return benchgate("backtest", "history.jsonl", "--format", "json", *flags).json


def flagged(report):
    return [(commit["sha"], commit["verdict"],
             [(result["name"], result["lasted"]) for result in commit["results"]])
            for commit in report["flagged_commits"]]


def test_it_names_the_commits_and_tells_a_step_from_a_stray(benchgate):
    report = replay(benchgate, eventful())
    assert flagged(report) == [(sha(20), "fail", [("sort", True)]),
                               (sha(30), "fail", [("hash", False)])]
    assert (report["commit_count"], report["fail_count"], report["false_alarm_count"]) == (30, 2, 1)
    assert report["fail_rate"] == pytest.approx(2 / 30)


def test_it_measures_each_series_noise_and_reach(benchgate):
    rows = [row for commit in range(60) for name, noise in [("calm", 0.01), ("wild", 0.1)]
            for row in noisy_run(f"{name}{commit}", suite={name: 1000}, noise=noise,
                                 run_id=str(commit), sha=sha(commit))]
    wild, calm = replay(benchgate, rows)["series"]
    assert (wild["name"], calm["name"]) == ("wild", "calm")
    assert wild["noise"] == pytest.approx(0.1, rel=0.3)
    assert calm["noise"] == pytest.approx(0.015, rel=0.5)
    assert 0.15 < wild["smallest_detectable"] < 0.35
    assert calm["smallest_detectable"] == pytest.approx(0.05)


def test_it_follows_the_policy_and_the_limit(benchgate):
    assert [commit for commit, *_ in flagged(replay(benchgate, eventful(), "--limit", 15))] == [
        sha(30)]
    benchgate.write("benchgate.ini", "[rule slow]\nscenario = sort\naction = warn\n")
    assert [commit for commit, *_ in flagged(replay(benchgate, eventful()))] == [sha(30)]


def test_the_text_says_the_same(benchgate):
    benchgate.write("history.jsonl", json_lines(eventful()))
    lines = benchgate("backtest", "history.jsonl").stdout.splitlines()
    assert lines[:2] == [
        "Replayed 30 commits and 6 series, without acceptances. "
        "Older commits were only a baseline.",
        "The gate would have failed 2 (6.7%), 1 of them for a change that did not last, "
        "and asked for a re-run of 0 (0.0%)."]
    assert lines[4].split()[1:4] == ["2024-01-01", "fail", "sort"]
    assert lines[4].endswith("lasted") and lines[5].endswith("did not last")
    assert {line.split()[0] for line in lines[8:]} == set(SUITE)


def test_it_reads_the_stored_history(benchgate, git, db):
    project = Project(benchgate, git)
    project.grow(22)
    slowed = project.grow(4, {"scan": 1.4})[0]
    assert flagged(benchgate("backtest", "--format", "json").json) == [
        (slowed, "fail", [("scan", True)])]


def test_one_commit_is_no_history(benchgate):
    benchgate.write("history.jsonl", json_lines(eventful(1)))
    assert benchgate("backtest", "history.jsonl", status=2).stderr.splitlines() == [
        "error: cannot replay a history in which no commit has a baseline",
        "hint: it takes two commits measured on one host, pull requests apart; "
        "give rows with run ids, or a folder of runs with --runs"]


def test_a_commit_that_lacked_most_series_says_so(benchgate):
    rows = [row for row in eventful(15) if row["sha"] != sha(12) or row["scenario"] == "sort"]
    (commit,) = replay(benchgate, rows)["flagged_commits"]
    assert commit["absent_jobs"] == ["ci: 5 of 6 series have no result"]
    assert "most of a job  missing" in benchgate("backtest", "history.jsonl").stdout


def test_the_limit_counts_commits_however_many_runs_each_has(benchgate, db, git):
    rows = []
    for commit in range(16):
        git("commit", "-q", "--allow-empty", "-m", f"change {commit}")
        sha = git("rev-parse", "HEAD")
        for run in range(30):
            rows += noisy_run(30 * commit + run, suite={"parse": 100}, run_id=f"{commit}.{run}",
                              sha=sha, branch="main")
    benchgate("ingest", "-", stdin=json_lines(rows))
    assert benchgate("backtest", "--limit", "6", "--format", "json").json["commit_count"] == 6
