"""The base branch sets the rules: a pull request may add comparisons, and may not excuse itself."""
import pytest

from support import github
from support.made_up import by_name, noisy_run, statuses

SLOW = {"parse": 3}


def on_main(project, git, policy):
    git.commit(files={"benchgate.ini": policy})
    project.grow(8)


def request(project, git, policy, rows):
    git("checkout", "-q", "-B", "feature", "main")
    git.commit(files={"benchgate.ini": policy, "code": "changed"})
    project.upload(rows, "--pr", "7")
    return project.gate()


def renamed(rows, **names):
    return [{**row, "scenario": names.get(row["scenario"], row["scenario"])} for row in rows]


def alias(old, new):
    return f"[alias]\nfrom = {old}\nto = {new}\n"


@pytest.mark.parametrize("excuse", [
    "[rule]\nscenario = parse\naction = ignore", "[gate]\naction = warn",
    "[gate]\nmin_change = 500%", "[gate]\nmin_difference = 1 s", "[rule]\nbetter = higher",
    "[rule]\nbetter = none", "[gate]\nassumed_noise = 900%",
    "[gate]\nbase_branch = feature\naction = ignore",
])
def test_a_request_cannot_relax_the_rules(project, git, excuse):
    project.grow(3)
    report = request(project, git, excuse, noisy_run(99, SLOW))
    assert (report["verdict"], statuses(report)) == ("fail", {"parse": "regressed"})
    assert report["notes"][0].startswith("this pull request changes the policy in benchgate.ini; "
                                         "it is judged by the base branch's")


def test_it_cannot_drop_a_budget_or_allow_its_own_partial_run(project, git):
    on_main(project, git, "[gate]\nmin_change = 900%\n[rule]\nscenario = parse\nbudget_max = 2 us")
    report = request(project, git, "[gate]\nmin_change = 900%", noisy_run(99, SLOW))
    assert report["next_step"].endswith("change it in benchgate.ini on the base branch")
    report = request(project, git, "[gate]\nallow_partial = true", noisy_run(99)[4:])
    assert report["verdict"] == "inconclusive"


@pytest.mark.parametrize("before, after, rows", [
    ("[gate]\nmin_change = 500%", "", noisy_run(99, SLOW)),
    ("[gate]\naction = warn", "", noisy_run(99, SLOW)),
    ("", "[rule]\nscenario = parse\nbudget_min = 1 s", noisy_run(99)),
    ("", "[gate]\nmissing = fail", noisy_run(99)[1:]),
])
def test_its_stricter_rules_apply_at_once(project, git, before, after, rows):
    on_main(project, git, before)
    assert request(project, git, before, rows)["verdict"] != "fail"
    assert request(project, git, after, rows)["verdict"] == "fail"


def test_rules_that_the_base_branch_has_since_relaxed_apply_without_a_rebase(project, git):
    on_main(project, git, "[gate]\n")
    assert request(project, git, "[gate]\n", noisy_run(99, SLOW))["verdict"] == "fail"
    git("checkout", "-q", "main")
    git.commit(files={"benchgate.ini": "[rule]\nscenario = parse\naction = warn\n"})
    git("checkout", "-q", "feature")
    assert project.gate()["verdict"] == "pass"


def test_a_broken_policy_on_the_base_can_be_mended(project, git):
    on_main(project, git, "[gate]\nmin_change = five\n")
    report = request(project, git, "[gate]\nmin_change = 5%\n", noisy_run(99))
    assert report["verdict"] == "pass"
    assert report["notes"][0].startswith("the defaults apply in place of the base branch's policy")


def test_a_file_that_was_never_committed_is_the_jobs_own(project, benchgate, git):
    project.grow(3)
    git("checkout", "-q", "-b", "feature")
    project.advance(SLOW, "--pr", "7")
    benchgate.write("generated.ini", "[gate]\naction = warn\n")
    assert project.gate("--config", "generated.ini")["verdict"] == "pass"


@pytest.mark.parametrize("aliases, rows, verdict", [
    pytest.param(alias("parse", "sort"), noisy_run(99)[1:], "inconclusive", id="onto another"),
    pytest.param(alias("parse", "x") + alias("copy", "x"),
                 renamed(noisy_run(99, {"parse": 3, "copy": None}), parse="x"), "inconclusive",
                 id="two onto one"),
    pytest.param(alias("copy", "parse"), noisy_run(99, {"parse": 3, "copy": None}), "fail",
                 id="a slower past"),
    pytest.param(alias("parse", "http-parse"), renamed(noisy_run(99, SLOW), parse="http-parse"),
                 "fail", id="under a laxer rule"),
])
def test_no_alias_is_an_excuse(project, git, aliases, rows, verdict):
    rules = "[rule]\nscenario = http-*\naction = ignore\n"
    on_main(project, git, rules)
    assert request(project, git, rules + aliases, rows)["verdict"] == verdict


def test_an_alias_cannot_bring_in_a_benchmark_of_long_ago(project, git):
    project.grow(8, suite={"ancient": 3000})
    project.grow(3)
    report = request(project, git, alias("ancient", "parse"), noisy_run(99, SLOW))
    assert (report["verdict"], by_name(report)["parse"]["base_runs"]) == ("fail", 3)


def test_results_are_named_by_the_bases_rules(benchgate, git):
    git.commit(files={"benchgate.ini": "[naming]\nruntime_alias = * -> main\n"})
    git("checkout", "-q", "-b", "feature")
    git.commit(files={"benchgate.ini": "[naming]\nruntime_alias = * -> own\n"})
    path = benchgate.write("go.txt", "BenchmarkPut-2 500000 31 ns/op\n")
    assert {row["runtime"] for row in benchgate.read(path)} == {"own"}
    assert {row["runtime"] for row in benchgate.read(path, "--pr", "7")} == {"main"}


def test_compare_in_a_requests_job_goes_by_the_base_too(benchgate, git, tmp_path):
    git.commit()
    git("checkout", "-q", "-b", "feature")
    sha = git.commit(files={"benchgate.ini": "[gate]\naction = warn\n"})
    sides = benchgate.write("a.json", noisy_run(1)), benchgate.write("b.json", noisy_run(2, SLOW))
    benchgate("compare", *sides, status=0)
    benchgate("compare", *sides, env=github.pull_request_event(tmp_path, sha, sha), status=1)


def test_a_forks_alias_is_read_where_the_base_is_checked_out(project, benchgate, git, tmp_path):
    for _ in range(3):
        main = project.advance(None, "--repo", github.REPO)
    git("checkout", "-q", "-b", "feature")
    head = git.commit(files={"benchgate.ini": alias("parse", "x") + "[gate]\naction = warn\n"})
    git("checkout", "-q", "main")
    env = github.workflow_run_event(tmp_path, main, head)
    project.upload(renamed(noisy_run(99, SLOW), parse="x"), env=env)
    assert statuses(project.gate(env=env, status=1)) == {"x": "regressed"}
