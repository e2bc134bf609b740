"""The Action's scripts, and the example workflows followed from their first job to their last."""
import json
import os
import shutil
import subprocess

import pytest
import yaml

from support import github, gitlab
from support.program import BINARY, ROOT, Program
from support.project import Project, results
from support.workflow import ACTION, EXAMPLES, Runner

# There one run can leave a suspect, since the next job gets another machine.
HOSTED = {"RUNNER_ENVIRONMENT": "github-hosted"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def history(project, cluster, migrated_template, tmp_path_factory):
    database = cluster.new_database(migrated_template)
    benchgate = Program(tmp_path_factory.mktemp("history"))
    benchgate.env["BENCHGATE_DB"] = database.url
    benchgate.env.update(HOSTED)
    project.measure_main(benchgate)
    database.query("CREATE ROLE action_fork LOGIN; CREATE ROLE action_ci LOGIN")
    for role, level in [("fork", "reader"), ("ci", "reader"), ("ci", "writer")]:
        benchgate("db", "grant", f"action_{role}", "--as", level, "--repo", github.REPO)
    database.suspect = project.suspect_scale(benchgate)
    return database


@pytest.fixture
def forge(project):
    with github.GitHub(project.git) as running:
        yield running


@pytest.fixture
def runner(benchgate, project, forge, cluster, history, tmp_path):
    """Its jobs measure the first benchmark at `scales[job]`, or by default at a suspect scale."""
    def measure(job, _):
        scale = made.scales.get(job, history.suspect)
        return scale and json.dumps(results(scale, made.job_count / 9000))

    benchgate.env.update(HOSTED)
    made = Runner(tmp_path, project, {**benchgate.env, "GITHUB_API_URL": forge.url}, measure,
                  {"BENCHGATE_DB": cluster.new_database(history.name).as_user("action_ci").url})
    made.token, made.forge = github.TOKEN, forge
    made.scales = {}
    return made


def outcomes(jobs):
    return [job["result"] for job in jobs.values()]


@pytest.mark.parametrize("scales, states, ended", [
    ({"measure": 1}, ["success"], ["success", "skipped"]),
    ({"measure-again": 1}, ["pending", "success"], ["success", "success"]),
    ({"measure-again": None}, ["pending", "error"], ["success", "failure"]),
    ({}, ["pending", "failure"], ["success", "failure"])])
def test_a_pull_request_is_settled(runner, forge, project, tmp_path, scales, states, ended):
    runner.scales = scales
    jobs = runner.run("pull-request.yml",
                      github.pull_request_event(tmp_path, project.merge, project.head))
    assert (forge.states(), outcomes(jobs)) == (states, ended), runner.log
    assert {status["sha"] for status in forge.statuses} == {project.head}
    assert len(forge.comments) == 1
    assert github.TOKEN not in runner.log


def test_a_crashed_matrix_job_is_named_and_measured_again(
        runner, forge, project, tmp_path, benchgate, db):
    for compiler in ("gcc", "clang"):
        benchgate("ingest", benchgate.write("main.json", results()), "--variant", compiler,
                  env=github.event(tmp_path, "push", project.main, run_id=1))
    runner.secrets = {"BENCHGATE_DB": db.url}
    runner.measure = lambda job, leg: (
        None if (job, leg) == ("measure", {"compiler": "clang"}) else json.dumps(results()))
    jobs = runner.run("matrix.yml",
                      github.pull_request_event(tmp_path, project.merge, project.head))
    assert forge.states() == ["pending", "success"] and "variant clang" in runner.log
    assert outcomes(jobs) == ["failure", "success", "success", "success"]


def test_a_matrix_whose_second_measurement_crashes_says_so(runner, forge, project, tmp_path):
    runner.scales = {"measure-again": None}
    jobs = runner.run("matrix.yml",
                      github.pull_request_event(tmp_path, project.merge, project.head))
    assert (forge.states()[0], forge.states()[-1]) == ("pending", "error"), runner.log
    assert "did not finish" in forge.statuses[-1]["description"]
    assert outcomes(jobs) == ["success", "success", "failure", "failure"]


def test_a_second_inconclusive_verdict_fails_its_job(runner, forge, project, tmp_path):
    runner.measure = lambda job, _: json.dumps(results(wobble=len(job) / 9000, count=2))
    jobs = runner.run("pull-request.yml",
                      github.pull_request_event(tmp_path, project.merge, project.head))
    assert (forge.states(), outcomes(jobs)) == (["pending"] * 2, ["success", "failure"]), runner.log


@pytest.mark.parametrize("own_contexts, last_states", [
    (True, {"slowed": "failure", "steady": "success"}), (False, {"benchgate": "failure"})])
def test_each_variant_is_judged_alone(benchgate, project, forge, db, tmp_path, own_contexts,
                                      last_states):
    def step(sha, event, variant, scale):
        return subprocess.run([ACTION / "run"], cwd=project.checkout(sha), env={
            **benchgate.env, **event, "GITHUB_API_URL": forge.url, "GITHUB_TOKEN": github.TOKEN,
            "INPUT_BINARY": BINARY, "INPUT_VARIANT": variant,
            "INPUT_MODE": "upload" if sha != project.merge else "upload-and-gate",
            "INPUT_CONTEXT": variant * own_contexts,
            "INPUT_RESULTS": benchgate.write("rows.json", results(*scale))}).returncode

    for number, sha in enumerate([project.first, project.fork_point, project.main], start=1):
        for variant in ("slowed", "steady"):
            step(sha, github.event(tmp_path, "push", sha, run_id=number), variant,
                 (1, number / 1000))
    event = github.pull_request_event(tmp_path, project.merge, project.head)
    assert [step(project.merge, event, "slowed", [5]),
            step(project.merge, event, "steady", [1])] == [1, 0]
    assert {status["context"]: status["state"] for status in forge.statuses} == last_states


@pytest.mark.parametrize("token, status, states", [(github.TOKEN, 0, ["pending"]), ("", 4, [])])
def test_an_inconclusive_variant_is_held_by_the_status_or_else_by_its_job(
        benchgate, project, forge, db, history, tmp_path, token, status, states):
    benchgate.env.update(HOSTED)
    project.measure_main(benchgate, "--variant=gcc")
    done = subprocess.run([ACTION / "run"], cwd=project.checkout(project.merge), env={
        **benchgate.env, **github.pull_request_event(tmp_path, project.merge, project.head),
        "GITHUB_API_URL": forge.url, "GITHUB_TOKEN": token, "INPUT_BINARY": BINARY,
        "INPUT_VARIANT": "gcc", "INPUT_MODE": "upload-and-gate",
        "INPUT_RESULTS": benchgate.write("rows.json", results(history.suspect))})
    assert (done.returncode, forge.states()) == (status, states)


@pytest.mark.parametrize("name", ["pull_request", "merge_group"])
def test_a_job_that_may_not_post_passes(runner, forge, project, tmp_path, history, name):
    runner.scales = {"measure": 1}
    event = github.pull_request_event(tmp_path, project.merge, project.head)
    if name == "merge_group":
        event = github.event(tmp_path, name, project.merge,
                             "refs/heads/gh-readonly-queue/main/pr-7-" + project.main)
    jobs = runner.run("fork-read-only.yml", event,
                      {"BENCHGATE_DB": history.as_user("action_fork").url})
    assert outcomes(jobs) == ["success", "skipped"] and not forge.statuses, runner.log


def test_a_push_is_only_uploaded(runner, forge, project, tmp_path, db):
    runner.secrets = {"BENCHGATE_DB": db.url}
    assert outcomes(runner.run("push.yml", github.event(tmp_path, "push", project.main))) == [
        "success"]
    assert db.value("SELECT count(*) FROM perf_results WHERE sha = %s", project.main) == 6
    assert not forge.asked("POST") and "::warning" not in runner.log


def test_a_fork_is_gated_without_storing_anything(runner, forge, project, tmp_path, history):
    runner.token, runner.secrets = github.READ_ONLY_TOKEN, {}
    jobs = runner.run(
        "fork-read-only.yml",
        github.pull_request_event(tmp_path, project.merge, project.head, "main", "outsider/widget"),
        {"BENCHGATE_DB": history.as_user("action_fork").url})
    assert jobs["measure"]["outputs"]["verdict"] == "inconclusive", runner.log
    assert outcomes(jobs) == ["success", "failure"]
    assert "::error title=" in runner.log and not forge.statuses


def test_a_trusted_job_reports_for_a_fork(runner, forge, project, tmp_path):
    def measure(attempt):
        variables = github.pull_request_event(tmp_path, project.merge, project.head, "main",
                                              "outsider/widget")
        jobs = runner.run("fork-measure.yml", variables, {"GITHUB_RUN_ATTEMPT": attempt})
        return outcomes(jobs) == ["success"]

    forge.pulls = [{"number": 7, "base": {"ref": "main"},
                    "head": {"label": "outsider:main", "sha": project.head}}]
    runner.commands["again"] = lambda: measure("2")
    assert measure("1"), runner.log
    runner.run("fork-report.yml", github.workflow_run_event(tmp_path, project.main, project.head))
    assert forge.states() == ["pending", "failure"], runner.log
    assert {status["sha"] for status in forge.statuses} == {project.head}
    assert [comment["number"] for comment in forge.comments] == [7]


def test_a_trusted_job_gives_up_when_the_second_run_crashes(runner, forge, project, tmp_path):
    runner.commands["again"] = lambda: False
    runner.run("fork-measure.yml", github.pull_request_event(tmp_path, project.merge, project.head,
                                                             "main", "outsider/widget"))
    runner.run("fork-report.yml", github.workflow_run_event(tmp_path, project.main, project.head))
    assert forge.states() == ["pending", "error"], runner.log


def test_the_gitlab_example_is_settled(benchgate, project, cluster, history, tmp_path):
    example = yaml.safe_load((EXAMPLES / "gitlab-ci.yml").read_text())
    work = shutil.copytree(project.checkout(project.merge), tmp_path / "work")
    first, second = (json.dumps(results(history.suspect, wobble)) for wobble in (0, 0.001))
    (work / "bench").write_text(
        f"#!/bin/sh\nif [ -e verdict.env ]; then echo '{second}'; else echo '{first}'; fi")
    (work / "bench").chmod(0o755)
    with gitlab.GitLab(project.git) as forge:
        env = {**benchgate.env, **HOSTED, "BENCHGATE_DB": cluster.new_database(history.name).url,
               "CI_API_V4_URL": forge.url, "GITLAB_TOKEN": gitlab.TOKEN,
               "PATH": f"{os.path.dirname(BINARY)}:{os.environ['PATH']}",
               **gitlab.merge_request_pipeline(project.merge, "merged_result",
                                               SOURCE_BRANCH_SHA=project.head)}
        statuses = [subprocess.run(["bash", "-eo", "pipefail", "-c",
                                    "\n".join(example[job]["script"])],
                                   cwd=work, env=env).returncode
                    for job in ("measure", "measure-again")]
    assert (work / "verdict.env").read_text() == "VERDICT=inconclusive\n"
    assert (statuses, forge.states()) == ([0, 1], ["failed", "failed"])


def run_script(script, benchgate, **variables):
    return subprocess.run([script], cwd=benchgate.folder, capture_output=True, text=True, env={
        **benchgate.env, "RUNNER_OS": "Linux", "RUNNER_TEMP": benchgate.folder / "temp",
        "GITHUB_OUTPUT": benchgate.folder / "outputs", "GITHUB_PATH": benchgate.folder / "path",
        "INPUT_BINARY": BINARY, **variables})


def test_inputs_stay_text(benchgate):
    for number, name in enumerate(["my results/a/1.json", "-$(touch x) [1].json"]):
        benchgate.write(name, results(count=1, name=f"case-{number}"))
    done = run_script(ACTION / "run", benchgate, INPUT_MODE="save", INPUT_VARIANT="`touch x` y",
                      INPUT_RESULTS=" my results/**/*.json \r\n\n-$(touch x) [1].json\n")
    assert done.returncode == 0, done.stderr
    (saved,) = (benchgate.folder / "temp" / "benchgate-rows").iterdir()
    assert sorted((row["name"], row["runtime"]) for row in benchgate.read(saved)) == [
        ("case-0", "default@`touch x` y"), ("case-1", "default@`touch x` y")]
    assert not (benchgate.folder / "x").exists()


@pytest.mark.parametrize("inputs, message", [
    ({"INPUT_MODE": "all"},
     'the input "mode" must be check, upload-and-gate, upload, gate, read-only, save, site '
     'or give-up'),
    ({"INPUT_MODE": "save", "INPUT_RESULTS": " \n"}, 'the input "results" is empty'),
    ({"INPUT_MODE": "gate"}, 'the input "db" is empty'),
    ({"INPUT_MODE": "gate", "INPUT_DB": "local", "INPUT_STRICT": "yes"},
     'the input "strict" must be true or false')])
def test_bad_inputs_are_refused(benchgate, inputs, message):
    done = run_script(ACTION / "run", benchgate, **inputs)
    assert (done.returncode, done.stderr.splitlines()[0]) == (2, f"error: {message}")


def test_the_build_packages_include_certificates(benchgate):
    benchgate.write("tools/dpkg-query",
                    "#!/bin/sh\ncase $* in *ca-cert*) ;; *) printf installed; esac")
    benchgate.write("tools/id", "#!/bin/sh\necho 0")
    benchgate.write("tools/apt-get", '#!/bin/sh\necho "$*" >>"$HOME/asked"')
    for tool in (benchgate.folder / "tools").iterdir():
        tool.chmod(0o755)
    subprocess.run([ROOT / "scripts" / "deps", "build"], check=True, env={
        **benchgate.env, "PATH": f"{benchgate.folder / 'tools'}:{benchgate.env['PATH']}"})
    assert (benchgate.folder / "asked").read_text().endswith(" ca-certificates\n")


def test_the_binary_is_built_once_for_each_source(benchgate):
    """The source is a miniature, since the real build takes longer than all these tests."""
    action = shutil.copytree(ACTION, benchgate.folder / "source" / "ci" / "action")
    benchgate.write("source/scripts/deps", "#!/bin/sh\n").chmod(0o755)
    benchgate.write("source/Makefile", "all:\n\tinstall -D /bin/true $(BUILD)/benchgate\n")

    def step(script, **variables):
        outputs = benchgate.write("outputs", "")
        assert run_script(action / script, benchgate, **variables).returncode == 0
        return dict(line.split("=", 1) for line in outputs.read_text().splitlines())

    first = step("locate")
    assert step("install", FOLDER=first["folder"]) == {"built": "true"}
    assert step("install", FOLDER=first["folder"]) == {}
    assert step("locate") == {**first, "installed": "true"}
    benchgate.write("source/base/new.c", "")
    assert step("locate")["installed"] == "false"
