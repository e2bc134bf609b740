"""`check` in a job: its secrets, what it posts, and what it stores."""
import pytest

from support import github, gitlab
from support.suites import BUILD, SuiteProject, statuses

SLOWER = {"parse": "regressed", "render": "unchanged"}


@pytest.fixture
def repo(benchgate):
    return SuiteProject(benchgate)


def pull_request(repo, head, **options):
    return github.pull_request_event(repo.outside, head, head, branch="change", **options)


def test_the_commands_get_no_secret(benchgate, db):
    suite = ('[suite s]\nbuild = env >>"$LOG"; git status && sh build.sh\n'
             'run = env >>"$LOG"; sh out/bench\n'
             "pass_env = NPM_TOKEN, GITHUB_TOKEN\n")
    repo = SuiteProject(benchgate, {"benchgate.ini": suite})
    repo.commit({})
    secrets = {name: "hush-hush-" + name for name in (
        "GITHUB_TOKEN", "GITLAB_TOKEN", "CI_JOB_TOKEN", "SUPABASE_SERVICE_ROLE_KEY", "PGPASSWORD",
        "BENCHGATE_DB_TOKEN", "AWS_SECRET_ACCESS_KEY", "ACTIONS_RUNTIME_TOKEN", "GITHUB_ENV",
        "SYSTEM_ACCESSTOKEN", "GH_PAT", "MYSQL_PWD", "DB_PASS", "SLACK_WEBHOOK_URL")}
    secrets.update(CLONE="https://hush-hush@host/x", GIT_CONFIG_COUNT=1,
                   GIT_CONFIG_KEY_0="http.extraheader",
                   GIT_CONFIG_VALUE_0="AUTHORIZATION: basic hush-hush")
    repo.check(env={**secrets, "COPY": f"of {db.url}", "REMOTE": "https://ci:hush-hush@host/x",
                    "NPM_TOKEN": "wanted", "TOKENIZERS_PARALLELISM": "1"})
    seen = repo.logged()
    assert [line for line in seen if "hush-hush" in line or db.url in line] == []
    assert {"NPM_TOKEN=wanted", "TOKENIZERS_PARALLELISM=1"} <= set(seen)


def test_a_forks_code_does_not_run_where_there_are_secrets(repo):
    head = repo.commit({"build.sh": 'echo ran >>"$LOG"'})
    comment = {"issue": {"number": 7, "pull_request": {}}}
    fork = {"SOURCE_PROJECT_ID": 2, "PROJECT_ID": 1}
    for make_job in (
            lambda: pull_request(repo, head, source="outsider/widget", name="pull_request_target"),
            lambda: github.workflow_run_event(repo.outside, repo.base, head),
            lambda: github.event(repo.outside, "issue_comment", repo.base, payload=comment),
            lambda: github.event(repo.outside, "pull_request_target", repo.base),
            lambda: {**gitlab.merge_request_pipeline(head, "detached", **fork), "CI_PROJECT_ID": 1,
                     "GITLAB_TOKEN": gitlab.TOKEN}):
        assert "error: cannot run " in repo.check(env=make_job(), status=2).stderr
    assert repo.logged() == []


def test_the_projects_own_branch_is_measured_under_pull_request_target(repo):
    head = repo.slow_down()
    repo.git("checkout", "-q", "main")
    job = github.pull_request_event(repo.outside, repo.base, head, name="pull_request_target")
    assert statuses(repo.check(env=job, status=1).json) == SLOWER


def runner_files(repo):
    return {name: repo.benchgate.write(name, "")
            for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}


def test_a_fork_gets_its_verdict_and_summary_from_a_shallow_test_merge(repo):
    head = repo.slow_down()
    repo.git("checkout", "-q", "-b", "merged", "main")
    repo.git("merge", "-q", "--no-ff", "change")
    clone = repo.outside / "clone"
    repo.git("clone", "-q", "--depth=1", f"file://{repo.folder}", clone)
    files = runner_files(repo)
    job = github.pull_request_event(repo.outside, repo.git("rev-parse", "HEAD"), head,
                                    source="outsider/widget")
    report = repo.check("--post", cwd=clone, env={**job, **files}, status=1).json
    assert (report["base"]["sha"], statuses(report)) == (repo.base, SLOWER)
    assert "verdict=fail\n" in files["GITHUB_OUTPUT"].read_text()
    assert "parse" in files["GITHUB_STEP_SUMMARY"].read_text()


@pytest.mark.parametrize("files, status, state, said", [
    ({}, 0, "success", "no regression"), ({"costs": "parse 2000\n"}, 1, "failure", "regressed"),
    ({"build.sh": "echo no such header; exit 1"}, 2, "failure", "no such header")])
def test_the_verdict_is_posted_also_when_the_head_does_not_build(repo, files, status, state, said):
    job = pull_request(repo, repo.commit(files))
    with github.GitHub(repo.git) as hub:
        repo.check("--post", status=status,
                   env={**job, "GITHUB_API_URL": hub.url, "GITHUB_TOKEN": github.TOKEN})
        assert hub.states() == [state]
        assert said in hub.comments[0]["body"]


def test_the_run_the_rounds_and_the_verdict_are_stored_and_exported(repo, db, cluster,
                                                                    migrated_template):
    head = repo.slow_down()
    rounds = repo.check(env=pull_request(repo, head), status=1).json["results"][0]["head_runs"]
    assert db.query("SELECT sha, pr, value, n, in_baseline FROM perf_results WHERE name = 'parse'"
                    ) == [{"sha": head, "pr": 7, "value": 1200, "n": rounds, "in_baseline": False}]
    assert db.query("""
        SELECT suite, side, sha, pr, value, count(DISTINCT round) FROM benchgate.perf_rounds
        WHERE name = 'parse' GROUP BY 1, 2, 3, 4, 5 ORDER BY side""") == [
        {"suite": "parser", "side": side, "sha": sha, "pr": 7, "value": value, "count": rounds}
        for side, sha, value in (("base", repo.base, 1000), ("head", head, 1200))]
    assert db.query("SELECT verdict, sha, base_sha FROM benchgate.perf_verdicts") == [
        {"verdict": "fail", "sha": head, "base_sha": repo.base}]

    other = cluster.new_database(migrated_template)
    exported = repo.benchgate("export", env={"BENCHGATE_PART_BYTES": 1000}).stdout
    for _ in range(2):
        repo.benchgate("import", "-", "--db", other.url, stdin=exported)
    everything = "SELECT * FROM benchgate.perf_rounds ORDER BY started_at, name"
    assert other.query(everything) == db.query(everything)


def test_a_stored_acceptance_applies(repo, db):
    job = pull_request(repo, repo.slow_down())
    assert "benchgate accept --scenario NAME" in repo.check(env=job, status=1).json["next_step"]
    job["GITHUB_RUN_ATTEMPT"] = 2
    repo.benchgate("accept", "--pr", 7, "--scenario", "parse", "--ratio", 1.3, "--reason", "x",
                   cwd=repo.folder, env=job)
    assert statuses(repo.check(env=job).json)["parse"] == "accepted"


def test_the_base_branch_builds_the_history_that_a_failed_base_falls_back_on(repo, db):
    repo.git("checkout", "-q", "main")
    for cost in (1000, 1010, 995, 1005, 990):
        repo.commit({"costs": f"parse {cost}\nrender 2000\n"})
        repo.check()
    assert db.value("SELECT count(*) FROM perf_results WHERE in_baseline AND name = 'parse'") == 5
    repo.commit({"build.sh": "exit 1"})
    repo.git("checkout", "-q", "-B", "change")
    repo.commit({"build.sh": BUILD})
    report = repo.check().json
    assert (report["verdict"], report["results"][0]["base_runs"]) == ("pass", 5)
    assert "so the head ran alone and is judged by the stored history" in report["notes"][0]
    repo.slow_down(5000)
    assert statuses(repo.check(status=(1, 4)).json)["parse"] in ("regressed", "suspect")


def test_a_secret_that_a_failing_build_prints_is_not_posted(benchgate):
    suite = "[suite s]\nbuild = sh build.sh\nrun = true\npass_env = NPM_TOKEN\n"
    repo = SuiteProject(benchgate, {"benchgate.ini": suite})
    job = pull_request(repo, repo.commit({"build.sh": 'echo "bad token $NPM_TOKEN"; exit 1'}))
    with github.GitHub(repo.git) as hub:
        done = repo.check("--post", status=2, env={**job, "NPM_TOKEN": "hush-hush",
                          "GITHUB_API_URL": hub.url, "GITHUB_TOKEN": github.TOKEN})
        for shown in (hub.comments[0]["body"].replace("\\", ""), done.stderr):
            assert "bad token ***" in shown and "hush" not in shown
