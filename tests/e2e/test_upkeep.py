"""Pruning, and setting a run aside."""
import pytest

from support.archive import contents
from support.made_up import Project, json_lines, measurement


@pytest.fixture
def aged(benchgate, db):
    """Old and new runs of main and of pull requests, and old ones of another repository."""
    old = {"run_at": "2020-01-01T00:00:00Z"}
    runs = {"old-main": old, "new-main": {}, "new-pr": {"pr": 1}, "accepted-pr": {**old, "pr": 2},
            "elsewhere": {**old, "pr": 3, "repo": "acme/other"},
            **{f"old-pr-{number}": {**old, "pr": 3, "meta": {"of": number}}
               for number in range(60)}}
    benchgate("ingest", "-", stdin=json_lines(
        [measurement("parse", 2, samples=[1, 2, 3], run_id=run_id, sha="a" * 40,
                     **{"repo": "acme/app", **fields}) for run_id, fields in runs.items()]))
    benchgate("accept", "--repo", "acme/app", "--pr", 2, "--scenario", "parse", "--ratio", 2,
              "--reason", "intended")


def test_prune_only_reports_until_told(benchgate, db, aged):
    before = contents(db)
    assert benchgate("prune", "--repo", "acme/app", "--older-than", "2021-01-01").stdout == (
        "in acme/app, before 2021-01-01:\n"
        "  would remove 60 pull-request runs with 60 rows\n"
        "  would remove the samples of 2 runs (90 B)\n"
        "  would remove 0 verdicts (0 B)\n"
        "  would remove 0 kept reports (0 B)\n"
        "nothing was removed; to do it, add --yes with --samples, --pull-requests, --verdicts or "
        "--reports\n")
    assert contents(db) == before


def test_prune_removes_what_was_named_and_no_more(benchgate, db, aged):
    def kept():
        return {row["run_id"]: (row["samples"], row["n"])
                for row in db.query("SELECT run_id, samples, n FROM perf_results")}

    whole = dict.fromkeys(("old-main", "new-main", "new-pr", "accepted-pr", "elsewhere"),
                          ([1, 2, 3], 3))
    outcome = benchgate("prune", "--repo", "acme/app", "--pull-requests", "--yes")
    assert outcome.stdout.endswith("  removed 60 pull-request runs with 60 rows\n")
    assert kept() == whole
    assert db.value("SELECT count(*) FROM benchgate.measurements") == 5
    assert db.value("SELECT count(*) FROM benchgate.metas WHERE meta ? 'of'") == 0
    benchgate("prune", "--repo", "acme/app", "--samples", "--older-than", "4w", "--yes")
    assert kept() == {**whole, "old-main": (None, 3), "accepted-pr": (None, 3)}


def test_prune_drops_the_old_verdicts_of_one_repository(benchgate, db, aged):
    db.query("""INSERT INTO benchgate.verdicts (repo_id, id, decided_at, report, results)
                SELECT id, days, now() - days * interval '1 day', '{}', '[]'
                FROM benchgate.repos, generate_series(1, 200) days""")
    results = contents(db)["results"]
    outcome = benchgate("prune", "--repo", "acme/app", "--verdicts", "--yes")
    assert "  removed 111 verdicts (" in outcome.stdout
    assert [row["count"] for row in db.query(
        "SELECT count(*) FROM benchgate.perf_verdicts GROUP BY repo ORDER BY 1")] == [89, 200]
    assert contents(db)["results"] == results


@pytest.mark.parametrize("words, message", [
    (["prune", "--yes"], "--yes needs --samples, --pull-requests, --verdicts or --reports"),
    (["prune", "--older-than", "3m"], '--older-than "3m" is neither an age nor a date'),
    (["set-aside", "7"], "give either --reason TEXT or --undo"),
    (["set-aside", "7", "--reason", "x", "--undo"], "give either --reason TEXT or --undo"),
    (["import"], "name either files or --legacy-table"),
    (["import", "x", "--rename-table"], "--rename-table needs --legacy-table")])
def test_bad_usage(benchgate, words, message):
    assert benchgate(*words, status=2).stderr.splitlines()[0] == f"error: {message}"


def test_a_run_set_aside_leaves_the_baseline_and_can_come_back(benchgate, db, git):
    project = Project(benchgate, git)
    shas = project.grow(4)
    project.advance()

    def base_runs():
        return project.gate()["results"][0]["base_runs"]

    assert benchgate("set-aside", "run-2", "--reason", "swapping", env={"USER": "ops"}).stdout == (
        "run run-2 is set aside\n")
    assert base_runs() == 3
    assert db.query("SELECT run_id, set_aside_by, set_aside_reason, row_count "
                    "FROM benchgate.perf_runs WHERE NOT in_baseline") == [
        {"run_id": "run-2", "set_aside_by": "ops", "set_aside_reason": "swapping", "row_count": 6}]
    assert benchgate("set-aside", "run-2", "--undo").stdout == "run run-2 counts again\n"
    assert base_runs() == 4
    assert benchgate("set-aside", shas[0], "--reason", "x", status=2).stderr.endswith(
        "hint: the runs of that commit are run-1\n")
