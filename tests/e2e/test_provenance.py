"""What `ingest` records about the run, the commit and the host, outside CI and on each service."""
import os
import re
import shutil

import pytest

from support import github, gitlab
from support.git import Repository
from support.project import Project

ROW = {"scenario": "sort", "metric": "mean_ns", "value": 10, "unit": "ns"}
SAVED = {**ROW, "run_id": "55", "run_attempt": 3, "repo": "other/repo", "sha": "a" * 40,
         "run_at": "2024-05-01T12:00:00Z", "host": "far-away", "os_platform": "win32"}
HOSTED = {"RUNNER_ENVIRONMENT": "github-hosted", "RUNNER_OS": "Linux", "ImageOS": "ubuntu24",
          "ImageVersion": "1.1"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))


class Stamped(dict):
    def has(self, **expected):
        assert {name: self.get(name) for name in expected} == expected
        return self


@pytest.fixture
def stamp(benchgate):
    def run(*arguments, row=ROW, **options):
        outcome = benchgate("ingest", "--dry-run", "--format", "jsonl",
                            benchgate.write("rows.json", [row]), *arguments, **options)
        stamped = Stamped(outcome.rows[0])
        stamped.notes = [line for line in outcome.stderr.splitlines() if line.startswith("note:")]
        return stamped
    return run


def test_outside_git(stamp):
    row = stamp().has(repo="local", sha=None, branch=None, dirty=False, run_attempt=1)
    assert re.fullmatch("local-[0-9a-f]{16}", row["run_id"])


def test_without_the_git_program(stamp, git):
    git.commit()
    stamp(env={"PATH": "/nonexistent"}).has(repo="local", sha=None)


def test_branch_detached_head_and_worktree(stamp, git, tmp_path):
    stamp().has(repo=tmp_path.name, sha=None)
    sha = git.commit()
    stamp().has(sha=sha, branch="main", dirty=False, event=None)
    git("worktree", "add", "-q", "--detach", "linked")
    stamp(cwd=tmp_path / "linked").has(repo=tmp_path.name, sha=sha, branch=None)


def test_only_edits_of_tracked_files_are_dirty(stamp, git, benchgate):
    first = git.commit(files={"code": "1"})
    head = git.commit()
    benchgate.write("untracked", "x")
    stamp().has(dirty=False)
    benchgate.write("code", "2")
    stamp().has(dirty=True)
    stamp("--sha", "HEAD").has(sha=head, dirty=True, branch="main")
    stamp("--sha", first[:8]).has(sha=first, dirty=False, branch=None)
    stamp("--sha", "beef123").has(sha="beef123", dirty=False, branch=None)


def test_a_build_that_edits_tracked_files_is_noted_and_not_dirty(stamp, git, benchgate, tmp_path):
    sha = git.commit(files={"package lock": "1"})
    benchgate.write("package lock", "2")
    row = stamp(env=github.event(tmp_path, "push", sha)).has(dirty=False)
    assert ('note: this job has edited tracked files, such as "package lock"; its results still '
            f"count as those of commit {sha[:7]}") in row.notes


def test_a_repository_that_git_refuses(stamp, git, tmp_path):
    sha = git.commit()
    row = stamp(env={**github.event(tmp_path, "push", sha), "GIT_TEST_ASSUME_DIFFERENT_OWNER": 1})
    assert ("note: git will not read this repository, because another user owns it; if you trust "
            'it, run: git config --global --add safe.directory "$PWD"') in row.has(sha=sha).notes


def test_a_commit_is_never_an_option(benchgate, git):
    git.commit()
    outcome = benchgate("ingest", "--dry-run", "--sha=--all", benchgate.write("r.json", [ROW]),
                        status=2)
    assert outcome.stderr.splitlines()[0] == 'error: "--all" is not a commit'


def test_the_repository_is_named_by_origin_without_its_credentials(stamp, git):
    git("remote", "add", "origin", "https://user:hunter2@forge.invalid/acme/widget.git")
    assert "hunter2" not in str(stamp().has(repo="acme/widget"))


def test_a_local_run_id_changes_with_what_was_measured_and_nothing_else(stamp, git):
    git.commit()
    same = stamp()["run_id"]
    assert stamp()["run_id"] == same
    assert stamp("--repeat", 2)["run_id"] == same + "-r2"
    others = [stamp(row={**ROW, "value": 11}), stamp("--host", "box"), stamp("--pr", 3),
              stamp("--branch", "other"), stamp("--sha", "beef123")]
    assert len({same, *(row["run_id"] for row in others)}) == 6


def test_flags_override_the_service_and_the_input(stamp, tmp_path):
    stamp("--repo", "a/b", "--run-id", "x", "--attempt", 2, "--sha", "c" * 40, "--branch", "b",
          "--pr", 4, "--host", "box", row=SAVED, env=github.event(tmp_path, "push", "d" * 40)).has(
        repo="a/b", run_id="x", run_attempt=2, sha="c" * 40, branch="b", pr=4, host="box")


def test_saved_rows_take_nothing_from_the_job_that_uploads_them(stamp, project, tmp_path):
    env = {**github.pull_request_event(tmp_path, project.merge, project.head), **HOSTED}
    stamp(row=SAVED, env=env, cwd=project.checkout(project.merge)).has(
        **SAVED, pr=None, event=None, branch=None, run_url=None, cpu_model=None, runner_os=None)
    stamp(row={**ROW, "sha": project.first}, env=env).has(
        repo=github.REPO, sha=project.first, pr=None, event=None)


def test_a_report_that_names_the_commit_is_still_the_pull_requests(stamp, project, tmp_path):
    env = github.pull_request_event(tmp_path, project.merge, project.head)
    stamp(row={**ROW, "sha": project.merge[:10], "event": "push"}, env=env).has(
        sha=project.merge, pr=7, event="pull_request", run_id="9000000001")


def test_the_host_is_this_machine_unless_something_shows_otherwise(stamp):
    here = stamp().has(os_platform="linux", os_release=os.uname().release,
                       cpu_logical_cores=os.cpu_count())
    stamp(env=HOSTED).has(host=here["host"], github_image_os="ubuntu24")
    stamp(row={**ROW, "os_version": "Ubuntu 24.04", "os_arch": os.uname().machine}).has(
        host=here["host"], os_version="Ubuntu 24.04", os_arch=here["os_arch"])
    stamp("--host", "box", env=HOSTED).has(host="box", os_platform=None, runner_os=None)
    stamp(row={**ROW, "os_version": "Windows 11", "os_arch": "X64"}).has(
        host="windows-x64", os_platform="win32", cpu_model=None, total_memory_bytes=None)
    stamp(row={**ROW, "cpu_model": "Other 9000"}).has(host="other-9000", os_release=None)


@pytest.mark.parametrize("name, ref, branch", [
    ("push", "refs/heads/release/2", "release/2"), ("push", "refs/tags/v1", None),
    ("release", "refs/tags/v1", None), ("schedule", "refs/heads/main", "main"),
    ("workflow_dispatch", "refs/heads/main", "main")])
def test_github_events_of_one_commit(stamp, project, tmp_path, name, ref, branch):
    stamp(env=github.event(tmp_path, name, project.main, ref),
          cwd=project.checkout(project.main)).has(
        repo=github.REPO, run_id="9000000001", run_attempt=1, workflow="benchmarks", event=name,
        branch=branch, sha=project.main, pr=None,
        run_url="https://forge.invalid/acme/widget/actions/runs/9000000001")


def test_the_checkout_is_believed_before_the_variables(stamp, project, tmp_path):
    row = stamp(env=github.event(tmp_path, "workflow_dispatch", project.main),
                cwd=project.checkout(project.head)).has(sha=project.head, branch=None)
    assert (f"note: GitHub Actions names commit {project.main[:7]}, but {project.head[:7]} is "
            "checked out and is taken as the one measured; --sha overrides that") in row.notes


def test_github_pull_request(stamp, project, tmp_path):
    env = github.pull_request_event(tmp_path, project.merge, project.head)
    merge = dict(sha=project.merge, head_sha=project.head, pr=7, branch="feature")
    stamp(env=env, cwd=project.checkout(project.merge)).has(**merge)
    stamp(env=env).has(**merge)
    stamp(env={**env, "GITHUB_EVENT_PATH": "absent"}, cwd=project.checkout(project.merge)).has(
        **merge)
    stamp(env=env, cwd=project.checkout(project.head)).has(sha=project.head, head_sha=None, pr=7)
    stamp(env=env, cwd=project.checkout(project.main)).has(sha=project.main, head_sha=None, pr=7)


def test_pull_request_target_is_never_filed_as_main(stamp, project, tmp_path):
    env = github.pull_request_event(tmp_path, project.main, project.head, "main", "outsider/widget",
                                    "pull_request_target")
    stamp(env=env, cwd=project.checkout(project.main)).has(sha=project.head, pr=7)
    stamp(env=env, cwd=project.checkout(project.head)).has(sha=project.head, pr=7)
    stamp(env=env, cwd=project.checkout(project.merge)).has(sha=project.merge,
                                                            head_sha=project.head)


@pytest.mark.parametrize("name", ["merge_group", "push"])
def test_a_merge_queue(stamp, project, tmp_path, name):
    ref = f"refs/heads/gh-readonly-queue/release/2/pr-12-{project.main}"
    stamp(env=github.event(tmp_path, name, project.merge, ref)).has(
        event="merge_group", pr=12, sha=project.merge)


def test_workflow_run_takes_identity_from_the_event_and_the_host_from_the_file(
        stamp, project, tmp_path):
    forged = {**SAVED, "sha": project.main, "branch": "main", "event": "push", "pr": 99}
    env = github.workflow_run_event(tmp_path, project.main, project.head, run_attempt=2)
    row = stamp(row=forged, env=env, cwd=project.checkout(project.main)).has(
        repo=github.REPO, run_id="9000000001", run_attempt=2, workflow="benchmarks", pr=None,
        event="pull_request", sha=project.head, host="far-away", os_platform="win32")
    assert row["run_at"] != SAVED["run_at"]
    stamp(row={**forged, "run_id": "9000000001-r2"}, env=env).has(run_id="9000000001-r2")


def test_workflow_run_of_the_repositorys_own_branches(stamp, project, tmp_path):
    pulls = [{"number": 1, "base": {"repo": {"id": 6}}}, {"number": 7, "base": {"repo": {"id": 5}}}]
    for name, pr in [("pull_request", 7), ("push", None)]:
        stamp(env=github.workflow_run_event(
            tmp_path, project.main, project.head, "feature", github.REPO, event=name,
            pull_requests=pulls, repository={"id": 5})).has(event=name, pr=pr, sha=project.head)


def test_workflow_run_without_its_payload_is_refused(benchgate, project, tmp_path):
    outcome = benchgate("ingest", "--dry-run", benchgate.write("r.json", [ROW]), status=2,
                        env=github.event(tmp_path, "workflow_run", project.main))
    assert outcome.stderr == ("error: the workflow_run event does not name the measured commit\n"
                              "hint: give it with --sha\n")


def test_gitlab(stamp, project):
    stamp(env=gitlab.pipeline(project.main, CI_JOB_RETRY_COUNT="1")).has(
        repo="acme/widget", run_id="3000000001", run_attempt=2, event="push", branch="main")
    stamp(env=gitlab.pipeline(project.main, CI_COMMIT_BRANCH="", CI_COMMIT_TAG="v1")).has(
        event="release", branch=None)
    stamp(env={**gitlab.merge_request_pipeline(project.head, "detached", SOURCE_PROJECT_ID="43"),
               "CI_PROJECT_PATH": "outsider/widget"}).has(
        repo="acme/widget", event="pull_request", pr=7, branch="feature", sha=project.head)
    for kind, event, head in [("merged_result", "pull_request", project.head),
                              ("merge_train", "merge_group", None)]:
        env = gitlab.merge_request_pipeline(project.merge, kind, SOURCE_BRANCH_SHA=project.head)
        stamp(env=env).has(event=event, pr=7, sha=project.merge, head_sha=head)


def test_buildkite(stamp, project):
    env = {"BUILDKITE": "true", "BUILDKITE_BUILD_ID": "0190-ab", "BUILDKITE_RETRY_COUNT": "0",
           "BUILDKITE_COMMIT": "HEAD", "BUILDKITE_BRANCH": "main",
           "BUILDKITE_PULL_REQUEST": "false", "BUILDKITE_REPO": "git@forge.invalid:acme/widget.git"}
    stamp(env=env, cwd=project.checkout(project.main)).has(
        repo="acme/widget", run_id="0190-ab", run_attempt=1, sha=project.main, branch="main",
        pr=None, event="push")
    stamp(env={**env, "BUILDKITE_PULL_REQUEST": "7"}).has(pr=7, event="pull_request")
    stamp(env={**env, "BUILDKITE_TAG": "v1", "BUILDKITE_BRANCH": "v1"}).has(
        event="release", branch=None)


def test_buildkites_build_of_the_base_branch_is_a_push_while_a_request_names_it(stamp, git):
    own = "https://forge.invalid/acme/widget.git"
    env = {"BUILDKITE": "true", "BUILDKITE_BUILD_ID": "0190-ab", "BUILDKITE_COMMIT": git.commit(),
           "BUILDKITE_BRANCH": "main", "BUILDKITE_PIPELINE_DEFAULT_BRANCH": "main",
           "BUILDKITE_PULL_REQUEST": "7", "BUILDKITE_PULL_REQUEST_BASE_BRANCH": "stable",
           "BUILDKITE_REPO": own, "BUILDKITE_PULL_REQUEST_REPO": own}
    stamp(env=env).has(event="push", pr=None, branch="main")
    stamp(env={**env, "BUILDKITE_BRANCH": "feature"}).has(pr=7)
    stamp(env={**env, "BUILDKITE_PULL_REQUEST_REPO": own.replace("acme", "outsider")}).has(pr=7)


def test_circleci(stamp, project):
    env = {"CIRCLECI": "true", "CIRCLE_WORKFLOW_ID": "77-cd", "CIRCLE_SHA1": project.head,
           "CIRCLE_BRANCH": "feature", "CIRCLE_PROJECT_USERNAME": "acme",
           "CIRCLE_PROJECT_REPONAME": "widget"}
    stamp(env=env).has(repo="acme/widget", run_id="77-cd", sha=project.head, event="push", pr=None)
    stamp(env={**env, "CIRCLE_PULL_REQUEST": "https://forge.invalid/acme/widget/pull/7"}).has(pr=7)
    stamp(env={**env, "CIRCLE_PR_NUMBER": "8"}).has(pr=8, event="pull_request")


def test_circlecis_build_of_the_base_branch_is_a_push_while_a_request_from_it_is_open(
        stamp, benchgate, git):
    env = {"CIRCLECI": "true", "CIRCLE_WORKFLOW_ID": "77-cd", "CIRCLE_SHA1": git.commit(),
           "CIRCLE_PULL_REQUEST": "https://forge.invalid/acme/widget/pull/7"}
    stamp(env={**env, "CIRCLE_BRANCH": "main"}).has(event="push", pr=None, branch="main")
    stamp(env={**env, "CIRCLE_TAG": "v1"}).has(event="release", pr=None)
    stamp(env={**env, "CIRCLE_BRANCH": "main", "CIRCLE_PR_NUMBER": "7"}).has(pr=7)
    stamp(env={**env, "CIRCLE_BRANCH": "develop"}).has(pr=7)
    benchgate.write("benchgate.ini", "[gate]\nbase_branch = develop\n")
    stamp(env={**env, "CIRCLE_BRANCH": "develop"}).has(event="push", pr=None)
    git("branch", "-m", "checked-out")
    stamp(env={**env, "CIRCLE_BRANCH": "main"}).has(event="push", pr=None)


def test_a_triggering_workflow_is_known_by_its_path(stamp, benchgate, git, tmp_path):
    path = ".github/workflows/speed.yml"

    def trigger(workflow=None, title="Measure #7"):
        env = github.workflow_run_event(tmp_path, sha, sha, workflow=workflow, path=path,
                                        name="Measure #7", display_title=title)
        return stamp(env=env)["workflow"]

    sha = git.commit()
    assert trigger({"path": path, "name": "benchmarks"}) == "benchmarks"
    assert (trigger(), trigger(title="Fix a typo")) == (path, "Measure #7")
    benchgate.write(path, "")
    sha = git.commit(files={path: "run-name: Measure\r\nname: 'speed: all' # why\r\n"})
    assert trigger() == "speed: all"
    sha = git.commit(files={path: "jobs:\n  a:\n    name: inner\n"})
    assert trigger() == path


def test_jenkins(stamp, project, tmp_path):
    env = {"JENKINS_HOME": "/jenkins", "BUILD_TAG": "jenkins-widget-4", "JOB_NAME": "ci/widget",
           "GIT_COMMIT": project.head, "GIT_BRANCH": "origin/feature"}
    stamp(env=env).has(run_id="jenkins-widget-4", workflow="ci/widget", branch="feature", pr=None)
    clone = Repository(shutil.copytree(project.folder, tmp_path / "clone"), create=False)
    clone("checkout", "-q", project.head)
    clone("merge", "-q", project.main)
    env.update(JOB_NAME="ci/widget/PR-7", BRANCH_NAME="PR-7", CHANGE_ID="7", CHANGE_TARGET="main",
               CHANGE_BRANCH="feature", GIT_COMMIT=clone("rev-parse", "HEAD"))
    stamp(env=env, cwd=clone.folder).has(workflow="ci/widget", pr=7, branch="feature",
                                         sha=env["GIT_COMMIT"], head_sha=project.head)


def test_azure(stamp, project):
    env = {"TF_BUILD": "True", "BUILD_BUILDID": "31", "SYSTEM_JOBATTEMPT": "2",
           "BUILD_SOURCEVERSION": project.merge, "BUILD_SOURCEBRANCH": "refs/heads/release/2",
           "BUILD_REPOSITORY_NAME": "widget", "SYSTEM_TEAMPROJECT": "acme",
           "SYSTEM_COLLECTIONURI": "https://forge.invalid/org/"}
    stamp(env=env).has(repo="acme/widget", run_id="31", run_attempt=2, branch="release/2",
                       run_url="https://forge.invalid/org/acme/_build/results?buildId=31")
    env.update(BUILD_SOURCEBRANCH="refs/pull/7/merge", SYSTEM_PULLREQUEST_PULLREQUESTID="991",
               SYSTEM_PULLREQUEST_PULLREQUESTNUMBER="7", SYSTEM_PULLREQUEST_SOURCEBRANCH="feature")
    stamp(env=env, cwd=project.checkout(project.merge)).has(
        pr=7, event="pull_request", branch="feature", sha=project.merge, head_sha=project.head)


def test_a_shallow_clone_records_its_commits_true_parents(benchgate, db, project):
    benchgate("ingest", benchgate.write("r.json", [ROW]), cwd=project.checkout(project.merge))
    assert db.query("SELECT sha, parents, subject, tree FROM benchgate.perf_commits") == [
        {"sha": project.merge, "parents": [project.main, project.head], "subject": "test merge",
         "tree": project.git("rev-parse", f"{project.merge}^{{tree}}")}]


def test_a_commit_message_need_not_be_utf8(benchgate, db, git):
    git("config", "i18n.commitEncoding", "ISO-8859-1")
    git("commit", "-q", "--allow-empty", "-F", benchgate.write("message", b"caf\xe9 (#5)\n\nmore"))
    benchgate("ingest", benchgate.write("r.json", [ROW]))
    assert db.query("SELECT subject, merged_pr FROM benchgate.perf_commits") == [
        {"subject": "caf\u00e9 (#5)", "merged_pr": 5}]
