"""`bisect ID`, on a branch that was measured only now and then."""
import pytest

from support.courses import history, step
from support.made_up import json_lines
from support.suites import SuiteProject


@pytest.fixture
def project(benchgate, db):
    project = SuiteProject(benchgate)
    git = project.git
    git("checkout", "-q", "main")
    measured = [project.commit({}) for _ in range(10)]
    git("checkout", "-q", "-b", "topic")
    project.culprit = project.commit({"costs": "parse 1300\nrender 2000\n"}, "Check each key")
    project.commit({"other": "x"})
    git("checkout", "-q", "main")
    project.commit({})
    git("merge", "-q", "--no-ff", "-m", "Merge pull request #7 from acme/topic", "topic")
    measured += [project.commit({}, "Tidy (#8)") for _ in range(6)]
    project.run = lambda *words, **options: benchgate(*words, cwd=project.folder, **options)
    project.run("ingest", "-", stdin=json_lines(history(
        {"parse": step(10, 1.3), "render": step(13, 1.2), "idle": step(0, 1)}, runs=16,
        fields=lambda run: {"sha": measured[run]})))
    project.listed = lambda *flags: {each["name"]: each for each in project.run(
        "regressions", "--format", "json", *flags).json["regressions"]}
    return project


def test_the_answer_is_stored_and_outlasts_updates(project):
    found = project.listed("--update")["parse"]
    assert (found["commits"], found["pr"], found["bisection"]) == (5, 8, None)
    assert project.run("bisect", found["id"], "--format", "json").json["culprit"] == project.culprit
    for flags in ([], ["--update"]):
        stored = project.listed(*flags)["parse"]
        assert [stored[key] for key in ("id", "sha", "subject", "pr", "commits", "bisection")] == [
            found["id"], project.culprit, "Check each key", 7, 1, "found"]


def test_a_slowdown_that_does_not_repeat_is_said_so(project):
    found = project.listed("--update")["render"]
    project.run("bisect", found["id"], status=4)
    assert project.listed()["render"] == {**found, "bisection": "no-slowdown"}
    assert "bisect found no slowdown" in project.run("regressions").stdout
    assert "has no regression 9" in project.run("bisect", 9, status=2).stderr
    assert "GOOD and BAD, or a regression's id" in project.run("bisect", "v1", status=2).stderr
