"""`benchgate backfill` on a real git history and a real database."""
import datetime

import pytest

from support.suites import BUILD, SUITE, SuiteProject

LOGGED_BUILD = 'git rev-parse HEAD >>"$LOG"\ntest ! -e broken || exit 1\n' + BUILD
RUNS = "SELECT sha FROM benchgate.perf_runs ORDER BY run_at"


@pytest.fixture
def project(benchgate, db):
    made = SuiteProject(benchgate, {"build.sh": LOGGED_BUILD, "benchgate.ini": None})
    made.git("checkout", "-q", "main")
    made.write({"benchgate.ini": SUITE})
    made.git("config", "core.excludesFile", benchgate.write("ignored", "benchgate.ini\n"))
    return made


def rows(db, statement):
    return [tuple(row.values()) for row in db.query(statement)]


def backfill(project, *arguments, **options):
    done = project.benchgate("backfill", "--format", "json", *arguments, cwd=project.folder,
                             **options)
    assert list(project.temporary.iterdir()) == []
    return [(commit["sha"], commit["status"]) for commit in done.json["commits"]]


def test_skips_what_it_has_and_goes_past_what_is_broken(project, db):
    broken = project.commit({"broken": ""})
    mended = project.commit({"broken": None})
    slow = project.slow_down()

    assert backfill(project, "--commits", 1) == [(slow, "stored")]
    assert backfill(project) == [(project.base, "stored"), (broken, "broken"), (mended, "stored"),
                                 (slow, "skipped")]
    assert project.logged() == [slow, project.base, broken, mended]
    assert rows(db, "SELECT sha, branch, value FROM benchgate.perf_results WHERE name = 'parse' "
                    "ORDER BY run_at") == [
        (project.base, "main", 1000), (mended, "main", 1000), (slow, "main", 1200)]
    assert backfill(project, f"{project.base}..{broken}", status=2) == [(broken, "broken")]
    assert backfill(project, f"{mended}..", "--again") == [(slow, "stored")]
    assert backfill(project, f"{mended}..", "--host", "another") == [(slow, "stored")]


def test_a_new_suite_is_measured_alone(project, db):
    backfill(project)
    project.write({"benchgate.ini": SUITE + "[suite start]\nrun = true\n"})
    assert backfill(project) == [(project.base, "stored")]
    assert backfill(project) == [(project.base, "skipped")]
    assert rows(db, "SELECT name FROM benchgate.perf_results ORDER BY name") == [
        ("parse",), ("render",), ("start",)]


def test_tags_and_flags_in_place_of_a_file(project, db):
    project.git("tag", "-a", "-m", "first", "v1")
    project.slow_down()
    second = project.slow_down(1300)
    project.git("tag", "v2")
    project.slow_down(1400)
    project.write({"benchgate.ini": None})
    assert backfill(project, "--tags", "--build", "sh build.sh", "--run", "sh out/bench") == [
        (project.base, "stored"), (second, "stored")]
    assert rows(db, RUNS) == [(project.base,), (second,)]


def test_runs_are_dated_by_their_commits(project, db):
    project.slow_down()
    backfill(project)
    dates = [datetime.datetime.fromisoformat(line)
             for line in project.git("log", "--reverse", "--format=%cI").splitlines()]
    for view in ("perf_runs", "perf_results"):
        assert rows(db, f"SELECT DISTINCT run_at FROM benchgate.{view} ORDER BY 1") == [
            (date,) for date in dates]
    for command in (["history", "parse"], ["history", "parse", "--format", "json"],
                    ["history", "parse", "--format", "csv"], ["query", "runs"]):
        shown = project.benchgate(*command, cwd=project.folder).stdout
        assert str(dates[0].date()) in shown and str(datetime.date.today()) not in shown


def test_the_gate_does_not_take_one_job_for_many_runners(project):
    """The same quiet values, once from one job and once from a runner each."""
    commits = {project.slow_down(1000 + number % 3): 1000 + number % 3 for number in range(12)}
    backfill(project, "--commits", len(commits), "--runs", 1, "--repo", "one/job")

    def ingest(sha, value, repo):
        text = f"scenario,metric,unit,value\nparse,median_ns,ns,{value}\nrender,median_ns,ns,2000\n"
        project.benchgate("ingest", "-", "--sha", sha, "--repo", repo, "--run-id", sha[:12],
                          stdin=text, cwd=project.folder)

    for sha, value in commits.items():
        ingest(sha, value, "many/runners")
    project.git("checkout", "-q", "-b", "later")
    head = project.commit({})
    parse = {}
    for repo in ("one/job", "many/runners"):
        ingest(head, 1100, repo)
        results = project.benchgate("gate", "--repo", repo, "--format", "json", cwd=project.folder,
                                    status=(0, 1, 4)).json["results"]
        parse[repo] = next(result for result in results if result["name"] == "parse")
    assert parse["many/runners"]["noise"] < 0.02
    assert parse["many/runners"]["status"] in ("suspect", "regressed")
    assert parse["one/job"]["noise"] >= 0.05
    assert (parse["one/job"]["status"], parse["one/job"]["base_runs"]) == ("unchanged", 12)
    assert parse["one/job"]["base"] == pytest.approx(1001, abs=1)


def test_refusals(project):
    for arguments, message in [(["nowhere..main"], "cannot list the commits"),
                               (["--tags"], "there is no tagged commit")]:
        assert message in project.benchgate("backfill", *arguments, cwd=project.folder,
                                            status=2).stderr
