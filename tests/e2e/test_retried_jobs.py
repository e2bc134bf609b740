"""A GitLab job that is retried, where only its id says so."""
import pytest

from support import gitlab
from support.suites import SuiteProject

FAILED = {"metric": "error", "unit": "flag", "value": 1}


@pytest.fixture
def ingest(benchgate, git, db):
    sha = git.commit()

    def run(job_id, value, *arguments, name="measure", status=0, **variables):
        row = {"scenario": "sort", "metric": "mean_ns", "unit": "ns", "value": value}
        path = benchgate.write("rows.json", [row if value else {**row, **FAILED}])
        return benchgate("ingest", path, *arguments, status=status, env=gitlab.pipeline(
            sha, CI_JOB_ID=9_000_000_000 + job_id, CI_JOB_NAME=name, **variables))
    return run


def stored(db):
    return [tuple(row.values()) for row in db.query(
        "SELECT run_attempt, runtime, metric, value FROM perf_results ORDER BY 1, 2")]


def test_a_retry_is_another_attempt_and_keeps_the_failure(ingest, db):
    ingest(1, None)
    ingest(2, 5, "--variant=other", name="measure other")
    for _ in range(2):
        ingest(7, 10)
    ingest(9, 11)
    assert stored(db) == [(1, "default", "error", 1), (1, "default@other", "mean_ns", 5),
                          (2, "default", "mean_ns", 10), (3, "default", "mean_ns", 11)]


def test_other_values_from_the_same_or_another_job_are_still_refused(ingest, db):
    ingest(1, 10)
    ingest(1, 11, status=2)
    ingest(2, 11, name="measure with clang", status=2)
    ingest(3, 12, CI_JOB_RETRY_COUNT=4)
    assert [row[0] for row in stored(db)] == [1, 5]


def test_a_retry_during_an_outage_says_how_to_keep_both_tries(benchgate, ingest, db, tmp_path):
    ingest(1, None)
    assert "add a --repeat N" in ingest(2, 10, "--unsent=saved.jsonl", status=3,
                                        BENCHGATE_DB=f"host={tmp_path}").stderr
    benchgate("ingest", "saved.jsonl", "--repeat", 3)
    assert {row[2] for row in stored(db)} == {"error", "mean_ns"}


def test_a_retried_check_keeps_the_rounds_of_both_tries(benchgate, db):
    project = SuiteProject(benchgate)
    head = project.commit({})
    for job_id in (1, 2):
        project.check(env={**gitlab.merge_request_pipeline(head, "detached",
                                                           DIFF_BASE_SHA=project.base),
                           "CI_JOB_ID": job_id, "CI_JOB_NAME": "benchmarks"})
    for view in ("perf_results", "perf_rounds"):
        assert db.value(f"SELECT array_agg(DISTINCT run_attempt) FROM benchgate.{view}") == [1, 2]
