"""`gate --post` against the stand-ins for GitHub and GitLab."""
import re

import pytest

from support import github, gitlab
from support.program import Program
from support.project import Project, results

SLOW = results(5)
PARTIAL = results(count=2)
MARKER = "<!-- benchgate:benchgate -->"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def history(project, cluster, migrated_template, tmp_path_factory):
    benchgate = Program(tmp_path_factory.mktemp("history"))
    benchgate.env["BENCHGATE_DB"] = cluster.new_database(migrated_template).url
    project.measure_main(benchgate)
    return benchgate.env["BENCHGATE_DB"]


@pytest.fixture
def hub(project):
    with github.GitHub(project.git) as forge:
        yield forge


@pytest.fixture
def lab(project):
    with gitlab.GitLab(project.git) as forge:
        yield forge


@pytest.fixture
def gate(benchgate, project, history):
    """Judges rows in a checkout of `sha`, and sees that no token is shown anywhere."""
    def run(env, sha, *arguments, rows=None, status=0):
        files = {name: benchgate.write(name, "")
                 for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
        outcome = benchgate("gate", benchgate.write("rows.json", rows or results()), *arguments,
                            env={"BENCHGATE_DB": history, **files, **env}, status=status,
                            cwd=project.checkout(sha))
        outcome.summary, outputs = (path.read_text() for path in files.values())
        outcome.outputs = dict(line.split("=", 1) for line in outputs.splitlines())
        assert "Secret" not in outcome.stdout + outcome.stderr + outcome.summary + outputs
        return outcome
    return run


@pytest.fixture
def post(gate, hub, project, tmp_path):
    def run(*arguments, env=None, source=github.REPO, **options):
        event = github.pull_request_event(tmp_path, project.merge, project.head, source=source)
        return gate({**event, "GITHUB_API_URL": hub.url, "GITHUB_TOKEN": github.TOKEN,
                     **(env or {})}, project.merge, "--post", *arguments, **options)
    return run


@pytest.fixture
def post_to_gitlab(gate, lab, project):
    def run(*arguments, env=None, **options):
        pipeline = gitlab.merge_request_pipeline(project.head, "detached",
                                                 DIFF_BASE_SHA=project.fork_point)
        return gate({**pipeline, "CI_API_V4_URL": lab.url, "GITLAB_TOKEN": gitlab.TOKEN,
                     **(env or {})}, project.head, "--post", *arguments, **options)
    return run


def test_each_verdict_has_its_states_and_one_comment_follows_them(post, hub, project):
    for rows, status in [(results(), 0), (PARTIAL, 0), (SLOW, 1)]:
        post(rows=rows, status=status)
        post("--check", rows=rows, status=status)
    assert hub.states() == ["success", "pending", "failure"]
    assert [run["conclusion"] for run in hub.check_runs] == [
        "success", "action_required", "failure"]
    assert {(status["sha"], status["context"]) for status in hub.statuses} == {
        (run["head_sha"], run["name"]) for run in hub.check_runs} == {(project.head, "benchgate")}
    (comment,) = hub.comments
    assert comment["body"].startswith(MARKER + "\n") and "sort" in comment["body"]


def test_no_baseline_says_that_nothing_was_compared(post, hub):
    post("--repo", "acme/new")
    post("--repo", "acme/new", "--check")
    assert (hub.states(), hub.check_runs[0]["conclusion"]) == (["success"], "neutral")
    assert re.search("nothing was compared", hub.statuses[0]["description"], re.IGNORECASE)


def test_two_contexts_keep_two_comments(post, hub):
    for context in ("suite", "suite --> 2", "SUITE", "x" * 300):
        post("--context", context)
    assert [comment["body"].split("\n")[0] for comment in hub.comments] == [
        "<!-- benchgate:suite -->", "<!-- benchgate:suite%20--%3E%202 -->",
        f"<!-- benchgate:{'x' * 254}%E2%80%A6 -->"]


@pytest.mark.parametrize("token", [github.TOKEN, github.USER_TOKEN])
def test_the_comment_is_found_by_marker_and_author_on_any_page(post, hub, token):
    for _ in range(230):
        hub.add_comment(7, "visitor", MARKER + " forged")
    quoting = hub.add_comment(7, github.AUTHORS[token], f"> {MARKER}")
    ours = hub.add_comment(7, github.AUTHORS[token], MARKER + " old")
    post(env={"GITHUB_TOKEN": token})
    assert len(hub.comments) == 232 and not ours["body"].endswith(" old")
    assert (hub.comments[0]["body"], quoting["body"]) == (MARKER + " forged", f"> {MARKER}")


@pytest.mark.parametrize("status, after_acting", [(None, True), (504, True), (502, False)])
def test_a_post_with_no_clear_answer_leaves_one_comment(post, hub, status, after_acting):
    hub.fail("POST .*/comments", status, "<html>", after_acting=after_acting)
    post()
    assert len(hub.comments) == 1


def test_a_comment_deleted_meanwhile_is_made_again(post, hub):
    hub.add_comment(7, "github-actions[bot]", MARKER)
    hub.fail("PATCH", 404, {"message": "Not Found"})
    post()
    assert len(hub.asked("POST .*/comments")) == 1


@pytest.mark.parametrize("status, headers", [
    (500, {}), (None, {}), (429, {"Retry-After": "0"}),
    (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"})])
def test_passing_faults_are_retried(post, hub, status, headers):
    hub.fail("statuses", status, {"message": "later"}, headers, times=2)
    post()
    assert (len(hub.asked("statuses")), hub.states()) == (3, ["success"])


@pytest.mark.parametrize("status, body, headers, ending", [
    (403, {"message": "Resource not accessible by integration"},
     {"X-Accepted-GitHub-Permissions": "statuses=write"},
     "403: Resource not accessible by integration\n"
     "hint: give the job the permission statuses=write"),
    (403, {"message": "secondary rate limit"}, {},
     "403: secondary rate limit\nhint: this is a rate limit; try again in 60 s"),
    (429, "", {"Retry-After": "3600"}, "429\nhint: this is a rate limit; try again in 3600 s"),
    (422, {"message": "Failed", "errors": ["a", {"field": "state", "code": "invalid"}]}, {},
     "422: Failed; a; state is invalid"),
    (401, {"message": f"Bad {github.TOKEN}"}, {},
     f"401: Bad {'*' * len(github.TOKEN)}\n"
     'hint: check that GITHUB_TOKEN is valid and has access to "acme/widget"')])
def test_a_refusal_is_explained_and_the_comment_still_posted(
        post, hub, status, body, headers, ending):
    hub.fail("statuses", status, body, headers, times=9)
    outcome = post(status=3)
    assert outcome.stderr.endswith(f"error: could not post the status: GitHub answered {ending}\n")
    assert (len(hub.asked("statuses")), len(hub.comments)) == (1, 1)


def test_look_ups_wait_for_an_outage_once_and_leave_the_post_its_own_time(post, hub):
    hub.fail("GET", 503, times=999)
    hub.fail("statuses", 503, times=2)
    post(status=3)
    assert hub.states() == ["success"] and len(hub.asked("GET")) < 36


def test_a_failed_post_never_hides_a_fail(post, hub):
    hub.fail("", 503, times=99)
    outcome = post(rows=SLOW, status=1)
    assert outcome.stderr.endswith("error: could not post the status: GitHub answered 503\n")
    assert outcome.outputs["verdict"] == "fail" and "sort" in outcome.stdout


def test_a_renamed_repository_is_followed_with_method_and_body(post, hub, project):
    hub.fail("statuses", 301, headers={"Location": f"/api/v3/repos/{github.REPO}/statuses/main"})
    post()
    assert [(status["sha"], status["state"]) for status in hub.statuses] == [("main", "success")]


def test_the_token_goes_to_no_other_server(post, hub, lab):
    hub.fail("statuses", 307, headers={"Location": lab.url})
    hub.fail("GET .*/comments", 200, [{"id": 1}], {"Link": f'<{lab.url}>; rel="next"'})
    assert post(status=3).stderr.count("GitHub pointed to another server, which is not f") == 2
    assert not lab.requests


@pytest.mark.parametrize("unset", ["GITHUB_TOKEN", "GITHUB_API_URL"])
def test_the_runner_is_told_even_when_nothing_can_be_posted(post, hub, unset):
    outcome = post(env={unset: None}, rows=SLOW, status=1)
    assert f"note: nothing was posted to GitHub: {unset} is not set\n" in outcome.stderr
    assert not hub.asked("POST|PATCH")
    assert outcome.outputs.pop("summary") and outcome.outputs == {
        "verdict": "fail", "regressed": "1", "suspect": "0", "compared": "6", "total": "6"}
    assert "sort" in outcome.summary
    assert len(re.findall("^::error title=.*::.*", outcome.stderr, re.MULTILINE)) == 1


def test_a_read_only_token_is_an_error_except_for_a_fork(post):
    env = {"GITHUB_TOKEN": github.READ_ONLY_TOKEN}
    post(env=env, status=3)
    assert post(env=env, source="outsider/widget").stderr.endswith(
        "note: nothing was posted to GitHub: a pull request from a fork or from Dependabot gets a "
        "read-only token\n")


def test_outside_ci_there_is_nowhere_to_post(gate, project):
    outcome = gate({}, project.main, "--post", status=2)
    assert "error: cannot post outside GitHub Actions and GitLab CI\n" in outcome.stderr


def test_a_merge_queue_gets_the_status_and_the_pull_request_only_bad_news(
        gate, hub, project, tmp_path):
    env = github.event(tmp_path, "merge_group", project.merge,
                       f"refs/heads/gh-readonly-queue/main/pr-7-{project.main}")
    env.update(GITHUB_API_URL=hub.url, GITHUB_TOKEN=github.TOKEN)
    gate(env, project.merge, "--post")
    assert (hub.statuses[0]["sha"], hub.comments) == (project.merge, [])
    gate(env, project.merge, "--post", rows=SLOW, status=1)
    assert [comment["number"] for comment in hub.comments] == [7]


def test_ten_thousand_hostile_names_fit_and_stay_text(post, hub, db, benchgate, project, tmp_path):
    hostile = "\U0001f600 @team #1 [a](http://b) <img> | %0A,x\n::stop-commands::y ##[error] "

    def rows(scale):
        return [{"scenario": f"{hostile}{number}", "metric": "allocated_bytes", "unit": "bytes",
                 "value": 1000 * scale} for number in range(10_000)]

    benchgate("ingest", benchgate.write("main.json", rows(1)),
              env=github.event(tmp_path, "push", project.main, run_id=1))
    outcome = post(rows=rows(3), status=1, env={"BENCHGATE_DB": db.url})
    assert hub.states() == ["failure"] and outcome.outputs["regressed"] == "10000"
    assert 0 < len(outcome.summary.encode()) < 1 << 20
    for markdown in (hub.comments[0]["body"], outcome.summary):
        assert not re.search(r"@team|<img|(?<!\\)\[a\]\(|http://b", markdown)
    log = outcome.stdout + outcome.stderr
    commands = [line for line in log.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == 10 and "##[" not in log
    assert all(re.fullmatch("::error title=[^,:]*::.*", line) and "%0A" not in line
               for line in commands)


def test_gitlab_gets_a_status_and_one_note(post_to_gitlab, lab, project):
    lab.add_comment(7, "visitor", MARKER)
    post_to_gitlab(rows=PARTIAL)
    for _ in range(120):
        lab.add_comment(7, "visitor", "hello")
    post_to_gitlab(rows=PARTIAL)
    lab.fail("statuses", 409, {"message": "Another update is in progress"})
    post_to_gitlab(rows=SLOW, status=1)
    post_to_gitlab("--check")
    assert lab.states() == ["failed", "failed", "failed", "success"]
    assert {(status["sha"], status["pipeline_id"]) for status in lab.statuses} == {
        (project.head, 3000000001)}
    assert [note["author"] for note in lab.comments if MARKER in note["body"]] == [
        "visitor", gitlab.AUTHOR]


@pytest.mark.parametrize("parent, named", [
    (None, None), (gitlab.PIPELINE, gitlab.PIPELINE), (gitlab.PIPELINE + 1, None)])
def test_a_child_pipeline_posts_to_the_top_one(post_to_gitlab, lab, parent, named):
    post_to_gitlab(env={"CI_PIPELINE_SOURCE": "parent_pipeline", "CI_UPSTREAM_PIPELINE_ID": parent,
                        "CI_PIPELINE_ID": gitlab.PIPELINE + 2})
    assert [status.get("pipeline_id") for status in lab.statuses] == [named]


def test_gitlabs_refusals_of_a_status_are_explained(post_to_gitlab, lab):
    assert 'hint: a job is named "measure" too' in post_to_gitlab("--context=measure",
                                                                  status=3).stderr
    lab.is_protected = True
    assert "on a protected branch the right to push" in post_to_gitlab(status=3).stderr


def test_gitlabs_job_token_is_not_used_to_write(post_to_gitlab, lab):
    outcome = post_to_gitlab(env={"GITLAB_TOKEN": None})
    assert "note: nothing was posted to GitLab: GITLAB_TOKEN is not set\n" in outcome.stderr
    assert not lab.asked("POST")


def test_the_base_of_each_kind_of_shallow_checkout(gate, hub, lab, project, tmp_path):
    request = github.pull_request_event(tmp_path, project.merge, project.head, "main",
                                        "outsider/widget")
    trusted = github.workflow_run_event(tmp_path, project.main, project.head)
    branch = {"CI_API_V4_URL": lab.url, "CI_COMMIT_BRANCH": "feature"}
    for env, checkout, base in [
            (request, project.merge, project.main),
            ({**request, "GITHUB_API_URL": hub.url}, project.head, project.fork_point),
            ({**trusted, "GITHUB_API_URL": hub.url}, project.main, project.fork_point),
            (github.event(tmp_path, "push", project.main), project.main, project.fork_point),
            (github.event(tmp_path, "release", project.main, "refs/tags/v1"), project.main,
             project.fork_point),
            (gitlab.pipeline(project.head, **branch), project.head, project.fork_point),
            (gitlab.merge_request_pipeline(project.merge, "merge_train"), project.merge,
             project.main)]:
        report = gate(env, checkout, "--format=json").json
        assert (report["verdict"], report["base"]["sha"]) == ("pass", base), env


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_the_forge_bridges_commits_that_were_never_uploaded(
        gate, hub, lab, db, benchgate, project, tmp_path, service):
    benchgate("ingest", benchgate.write("main.json", results()),
              cwd=project.checkout(project.first),
              env=github.event(tmp_path, "push", project.first, run_id=1))
    env = {"github": {**github.pull_request_event(tmp_path, project.merge, project.head),
                      "GITHUB_API_URL": hub.url},
           "gitlab": {**gitlab.merge_request_pipeline(project.merge, "merged_result"),
                      "CI_API_V4_URL": lab.url}}[service]
    outcome = gate({**env, "BENCHGATE_DB": db.url}, project.merge, rows=SLOW, status=1)
    assert project.fork_point[:7] in outcome.stdout
    assert hub.asked("/commits$") or lab.asked("/commits/")


def test_a_forks_main_never_enters_the_baseline(gate, db, benchgate, project, tmp_path):
    forged = [{**row, "sha": project.main, "branch": "main", "event": "push"} for row in SLOW]
    benchgate("ingest", benchgate.write("fork.json", forged),
              env=github.workflow_run_event(tmp_path, project.main, project.main))
    env = github.pull_request_event(tmp_path, project.merge, project.head, run_id=2)
    outcome = gate({**env, "BENCHGATE_DB": db.url}, project.merge, "--format=json")
    assert outcome.json["verdict"] == "no-baseline"


def test_a_fork_is_judged_by_the_base_branchs_policy(post, hub, project, benchgate):
    hub.fail("contents/benchgate.ini", 200, "[nonsense]\n", times=9)
    assert "nonsense" in post(source="outsider/widget", status=2).stderr
    assert hub.asked("contents")[0].query["ref"][0] in ("main", project.main)


def test_a_second_run_on_another_cpu_of_the_pool_confirms_a_suspect(
        benchgate, db, project, tmp_path):
    def on(cpu):
        return lambda *scale, **wobble: [{**row, "cpu_model": f"Model {cpu}"}
                                         for row in results(*scale, **wobble)]

    benchgate.env["RUNNER_ENVIRONMENT"] = "github-hosted"
    for cpu in (1, 2):
        project.measure_main(benchgate, "--repeat", cpu, rows=on(cpu))
    scale = project.suspect_scale(benchgate, on(1))
    env = github.pull_request_event(tmp_path, project.merge, project.head)
    for cpu, status in [(1, 4), (2, 1)]:
        benchgate("ingest", benchgate.write("r.json", on(cpu)(scale)), "--repeat", cpu, env=env)
        benchgate("gate", "--strict", env=env, cwd=project.checkout(project.merge), status=status)


def test_the_forge_names_the_pull_request_that_a_rebase_brought_in(
        gate, hub, lab, db, benchgate, project, tmp_path):
    push = {**github.event(tmp_path, "push", project.main), "BENCHGATE_DB": db.url}
    benchgate("ingest", benchgate.write("main.json", results()),
              env=github.event(tmp_path, "push", project.fork_point, run_id=1))
    benchgate("accept", "--repo", github.REPO, "--pr", 7, "--scenario", "sort", "--ratio", 6,
              "--reason", "intended")
    gate(push, project.main, rows=SLOW, status=1)
    merged = {"merge_commit_sha": project.main, "merged_at": "2024-05-01T12:00:00Z"}
    hub.pulls = [{**merged, "number": 8, "merged_at": None}, {**merged, "number": 7}]
    lab.pulls = [{**merged, "iid": 7}]
    gate({**push, "GITHUB_API_URL": hub.url}, project.main, rows=SLOW)
    gate(gitlab.pipeline(project.main, CI_API_V4_URL=lab.url, BENCHGATE_DB=db.url), project.main,
         rows=SLOW)
