"""Which runs a commit is held against."""
import pytest

from support.git import Repository
from support.made_up import by_name, json_lines, noisy_run, statuses

DOUBLED = {"parse": 2}


def base_shas(report):
    return [run["sha"] for run in report["base"]["runs"]]


def test_a_harmless_branch_passes_and_a_slowed_one_fails(project, git):
    shas = project.grow(25)
    git("checkout", "-q", "-b", "feature")
    project.advance()
    report = project.gate(status=0)
    assert (report["verdict"], report["compared"], report["total"]) == ("pass", 6, 6)
    assert base_shas(report) == shas

    head = project.advance({"parse": 1.2})
    report = project.gate(status=1)
    worst = report["results"][0]
    assert statuses(report) == {"parse": "regressed"}
    assert 1 < worst["ci_low"] < worst["ratio"] < worst["ci_high"]
    assert worst["ratio"] == pytest.approx(1.2, abs=0.04)
    assert (report["base"]["sha"], report["head"]["sha"]) == (shas[-1], head)


def test_a_second_push_is_not_compared_with_the_first(project, git):
    shas = project.grow(3)
    git("checkout", "-q", "-b", "feature")
    project.advance(DOUBLED)
    project.advance(DOUBLED)
    assert base_shas(project.gate(status=1)) == shas


def test_a_branch_is_not_charged_for_what_main_gained_since(project, git):
    shas = project.grow(3)
    git("branch", "feature")
    project.grow(3, {"parse": 0.4})
    git("checkout", "-q", "feature")
    project.advance()
    for flags in ([], ["--base", "main"]):
        report = project.gate(*flags, status=0)
        assert (report["base"]["sha"], statuses(report)) == (shas[-1], {})


@pytest.mark.parametrize("parent, head", [(2.2, 2.2), (2.2, 1), (0.4, 1)])
def test_one_odd_run_of_the_parent_does_not_hold_a_harmless_change(project, git, parent, head):
    project.grow(12)
    project.advance({"parse": parent})
    git("checkout", "-q", "-b", "feature")
    project.advance({"parse": head})
    project.measure({"parse": head})
    report = project.gate(status=0)
    assert report["verdict"] == "pass"
    assert ("1 already slower on the base (parse)" in report["summary"]) == (head > 1)


def test_a_push_to_main_is_held_against_its_first_parent(project):
    shas = project.grow(3)
    head = project.advance(DOUBLED)
    project.grow(2, DOUBLED)
    assert base_shas(project.gate("--sha", head[:12], status=1)) == shas


@pytest.mark.parametrize("own_runs, keeps_merged", [(8, False), (1, True)])
def test_a_merged_branchs_runs_do_not_hide_mains_gain(project, git, own_runs, keeps_merged):
    project.grow(own_runs)
    git("branch", "old")
    project.grow(2, {"parse": 0.6})
    git("checkout", "-q", "old")
    merged = [project.advance() for _ in range(3)]
    git("checkout", "-q", "main")
    git("merge", "-q", "--no-ff", "-m", "merge", "old")
    project.measure({"parse": 0.6})
    git("checkout", "-q", "-b", "feature")
    project.advance()
    report = project.gate()
    assert set(merged) & set(base_shas(report)) == set(merged if keeps_merged else [])
    assert keeps_merged or statuses(report) == {"parse": "regressed"}


def test_runs_are_in_commit_order_whenever_they_were_uploaded(project, git):
    shas = [git.commit() for _ in range(4)]
    for sha in (shas[2], shas[0], shas[3], shas[1]):
        project.measure(None, "--sha", sha, "--branch", "main")
    assert base_shas(project.gate()) == shas[:3]


def test_an_unmeasured_base_names_the_commits_in_between(project, benchgate, git):
    shas = project.grow(3)
    skipped = [git.commit(), git.commit()]
    project.advance(DOUBLED)
    report = project.gate(status=1)
    assert report["unmeasured_commits"] == skipped[::-1]
    assert (report["base"]["sha"], report["base"]["measured_sha"]) == (skipped[1], shas[-1])
    assert (f"equally possible causes of any change: {skipped[1][:10]}, {skipped[0][:10]}"
            in benchgate("gate", status=1).stdout)


def test_with_no_baseline_results_are_stored_and_nothing_passes(project, db):
    project.advance()
    report = project.gate(status=0)
    assert (report["verdict"], report["compared"]) == ("no-baseline", 0)
    project.gate("--strict", status=4)
    assert db.value("SELECT count(*) FROM perf_results") == 6


def test_a_commit_with_no_results_is_an_error(project, benchgate, git):
    project.advance()
    sha = git.commit()
    outcome = benchgate("gate", "--repo", "local", status=2)
    assert f'error: no results are stored for commit {sha[:10]} of "local"\n' in outcome.stderr
    assert outcome.stdout == ""


def test_an_unknown_base_is_an_error(project, benchgate):
    project.grow(2)
    assert ('error: the base "mian" is no branch, tag or commit\n'
            in benchgate("gate", "--base", "mian", status=2).stderr)


def test_pull_request_runs_never_enter_the_baseline(project):
    shas = project.grow(2)
    project.advance({"parse": 2}, "--pr", "7")
    project.advance(DOUBLED)
    assert base_shas(project.gate(status=1)) == shas


def test_a_dirty_tree_is_held_against_head_and_never_pooled(project, benchgate, git):
    git.commit(files={"code": "fast"})
    shas = project.grow(3)
    benchgate.write("code", "slow")
    project.measure(DOUBLED)
    assert base_shas(project.gate(status=1)) == shas

    project.measure()
    report = project.gate(status=0)
    assert by_name(report)["parse"]["head_runs"] == 1

    git("checkout", "code")
    report = project.gate(status=0)
    assert (report["base"]["sha"], len(report["head"]["runs"])) == (shas[-2], 1)


@pytest.mark.parametrize("difference, reason", [
    ({"host": "laptop"}, "the baseline has it only on another host, ci"),
    ({"benchmark_version": "2"}, "the baseline has it under another benchmark version, none"),
    ({"unit": "cycles"}, "the baseline has it in another unit, ns"),
])
def test_only_like_is_compared_with_like(project, difference, reason):
    project.grow(2)
    project.advance(DOUBLED, **difference)
    report = project.gate(status=0)
    assert report["verdict"] == "inconclusive"
    assert reason in [result["reason"] for result in report["results"]]


@pytest.mark.parametrize("version, verdict", [("1.0", "fail"), ("0.9", "inconclusive")])
def test_a_release_joins_pushes_only_on_the_same_runtime_version(project, version, verdict):
    project.grow(2, event="release", runtime_version=version)
    project.advance(DOUBLED, event="push", runtime_version="1.0")
    assert project.gate()["verdict"] == verdict


def test_a_changed_runtime_version_is_reported(project):
    project.grow(2, runtime="node", runtime_version="20")
    project.advance(runtime="node", runtime_version="22")
    assert ('the version of runtime "node" changed from 20 to 22, which may explain a difference'
            in project.gate(status=0)["notes"])


def test_a_shallow_clone_uses_the_recorded_parents(project, git, tmp_path):
    shas = [project.advance(None, "--repo", "o/r") for _ in range(3)]
    project.advance(DOUBLED, "--repo", "o/r")
    git("clone", "-q", "--depth", "1", f"file://{tmp_path}", "shallow")
    assert Repository(tmp_path / "shallow", create=False)("rev-list", "--count", "HEAD") == "1"
    assert base_shas(project.gate("--repo", "o/r", status=1, cwd=tmp_path / "shallow")) == shas


def test_without_git_the_baseline_goes_by_time(benchgate, db):
    for day, slower in [(1, None), (2, None), (3, DOUBLED), (4, {"parse": 5})]:
        benchgate("ingest", "-", "--sha", str(day) * 40, "--branch", "main",
                  stdin=json_lines(noisy_run(day, slower, run_at=f"2024-05-0{day}")))
    report = benchgate("gate", "--sha", "3" * 40, "--format", "json", status=1).json
    assert base_shas(report) == ["1" * 40, "2" * 40]
    assert report["notes"][0] == ("there is no git history to go by, so the baseline is the "
                                  "earlier runs of main and of releases, by time")


def test_a_file_is_gated_without_being_stored(project, benchgate, git, db):
    project.grow(3)
    git.commit()
    benchgate.write("new.jsonl", json_lines(noisy_run(99, DOUBLED)))
    assert statuses(project.gate("new.jsonl", status=1)) == {"parse": "regressed"}
    assert db.value("SELECT count(*) FROM perf_results") == 18


def test_attempts_are_pooled_per_series_after_rerunning_one_job(project, benchgate, git):
    for variant in ("a", "b"):
        rows = [row for run in range(1, 3) for row in noisy_run(run, run_id=str(run))]
        benchgate("ingest", "-", "--variant", variant, "--sha", "1" * 40, "--branch", "main",
                  stdin=json_lines(rows))
    head = ["--sha", "2" * 40, "--branch", "main"]
    for variant, attempt in [("a", 1), ("b", 1), ("b", 2)]:
        benchgate("ingest", "-", "--run-id", "9", "--attempt", attempt, "--variant", variant, *head,
                  stdin=json_lines(noisy_run(attempt)))
    report = project.gate(*head, status=0)
    assert {(result["runtime"], result["head_runs"]) for result in report["results"]} == {
        ("default@a", 1), ("default@b", 2)}


def test_a_job_that_uploaded_nothing_is_named(project, benchgate, git):
    git.commit()
    for variant in ("linux", "windows"):
        benchgate("ingest", "-", "--run-id", "1", "--variant", variant,
                  stdin=json_lines(noisy_run(1)))
    project.measure(None, "--variant", "linux", "--repeat", "2")
    project.advance(None, "--variant", "linux")
    report = project.gate(status=0)
    assert report["verdict"] == "inconclusive"
    assert report["absent_jobs"] == ["ci, variant windows: 6 of 6 series have no result"]
    assert project.gate("--variant", "linux")["verdict"] == "pass"
    benchgate.write("benchgate.ini", "[gate]\nallow_partial = true\n")
    assert project.gate()["verdict"] == "pass"


def test_a_job_that_uploaded_nothing_counts_when_nothing_is_compared(project):
    project.advance(None, "--variant", "clang")
    project.advance(None, "--variant", "gcc")
    report = project.gate(status=0)
    assert (report["verdict"], report["compared"]) == ("inconclusive", 0)


def test_a_job_that_the_base_has_not_uploaded_yet_is_named(project):
    project.advance(None, "--variant", "gcc")
    project.measure(None, "--variant", "clang")
    for _ in range(2):
        project.advance(None, "--variant", "gcc")
    report = project.gate(status=0)
    assert report["verdict"] == "pass" and "6 already absent on the base" in report["summary"]


def test_a_pull_request_that_changes_the_policy_says_so(project, git):
    git.commit(files={"benchgate.ini": "[gate]\nmin_change = 5%\n"})
    project.grow(2)
    git("checkout", "-q", "-b", "feature")
    project.advance(None, "--pr", "3")
    assert not any("policy" in note for note in project.gate()["notes"])
    git.commit(files={"benchgate.ini": "[gate]\nmin_change = 500%\n"})
    project.measure(DOUBLED, "--pr", "3")
    assert any("changes the policy" in note for note in project.gate(status=1)["notes"])


def test_a_branch_measured_at_the_bases_commit_does_not_move_the_baseline(project, git):
    project.advance()
    git("checkout", "-q", "-b", "with-untracked-files")
    project.measure(DOUBLED)
    git("checkout", "-q", "-b", "feature")
    project.advance(DOUBLED)
    assert by_name(project.gate(status=1))["parse"]["base_runs"] == 1


def test_a_default_branch_of_any_name_is_found(project, git):
    git("checkout", "-q", "-b", "develop")
    shas = [project.advance(), project.advance()]
    assert base_shas(project.gate(status=0)) == shas[:1]
    git("checkout", "-q", "-b", "feature")
    project.advance(DOUBLED)
    project.advance(DOUBLED)
    assert base_shas(project.gate(status=1)) == shas


def test_a_report_that_was_not_measured_again_is_pointed_out(project, benchgate, git):
    benchgate.write("results.jsonl", json_lines(noisy_run(1)))
    for _ in range(2):
        git.commit()
        benchgate("ingest", "results.jsonl")
    benchgate("ingest", "results.jsonl", "--repeat", "2")
    assert project.gate()["notes"][:2] == [
        "results.jsonl repeats the measurements of an earlier run, so they count once",
        "results.jsonl is byte for byte the base's report; were the benchmarks run again?"]


def test_options_that_match_no_stored_result_say_what_there_is(project, benchgate):
    project.advance()
    assert benchgate("gate", "--runtime", "node", status=2).stderr.endswith(
        " match the options\nhint: it has custom on runtime default and host ci\n")
