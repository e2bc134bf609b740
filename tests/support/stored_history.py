"""A long history, made in SQL in the tables of the first release."""
from support.program import ROOT

RELEASED_MIGRATIONS = [line.split()[1] for line in
                       (ROOT / "tests/releases/1.0.0/migrations.sha256").read_text().splitlines()]

FIRST_QUERIES = {
    "the newest 100 rows": "SELECT * FROM perf_results ORDER BY run_at DESC LIMIT 100",
    "those of one series": """SELECT * FROM perf_results WHERE source = 'custom'
        AND scenario = 'parse-document-size-900' AND metric = 'median_ns'
        ORDER BY run_at DESC LIMIT 100""",
    "one commit's rows": "SELECT * FROM perf_results WHERE sha = '{sha}'"}

# Each run is an hour after the one before, and its jobs share out the series.
HISTORY = """
    INSERT INTO benchgate.repos (name) VALUES (%(repo)s);
    CREATE TEMPORARY TABLE repo AS SELECT id AS repo_id FROM benchgate.repos WHERE name = %(repo)s;
    INSERT INTO benchgate.hosts (repo_id, id, fingerprint, label)
    SELECT repo_id, 1, 0, %(host)s FROM repo;
    INSERT INTO benchgate.metas
    SELECT repo_id, 1, jsonb_build_object('report_file', 'rows.jsonl') FROM repo;
    INSERT INTO benchgate.series
    SELECT repo_id, id, 'custom', name, name, 'default', 'median_ns'
    FROM repo, generate_series(1, %(series)s) id, concat('parse-document-size-', id - 1) name;
    INSERT INTO benchgate.runs (repo_id, id, run_id, run_attempt, branch, sha, dirty, run_at,
                                is_baseline)
    SELECT repo_id, id, 'old-' || id, 1, 'main', sha, false,
           '2020-01-01Z'::timestamptz + (id - count(*) OVER ()) * interval '1 hour', true
    FROM repo, unnest(%(shas)s::text[]) WITH ORDINALITY old (sha, id);
    INSERT INTO benchgate.uploads (repo_id, id, run_key, host_id, run_at)
    SELECT repo_id, id * %(jobs)s + job, id, 1, run_at + job * interval '1 second'
    FROM benchgate.runs JOIN repo USING (repo_id), generate_series(0, %(jobs)s - 1) job;
    INSERT INTO benchgate.measurements (value, repo_id, run_key, series_id, upload_id, file_id,
                                        unit, better)
    SELECT (999 + series) * (0.99 + random() / 50), repo_id, run, series,
           run * %(jobs)s + (series - 1) * %(jobs)s / %(series)s, 1, 'ns', 'lower'
    FROM (SELECT *, generate_series(1, %(series)s) AS series
          FROM repo, generate_series(1, cardinality(%(shas)s::text[])) run) keys;
    ANALYZE"""


def create_released_schema(db):
    db.query("""CREATE SCHEMA benchgate;
                CREATE TABLE benchgate.migrations (
                    name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());"""
             + "".join((ROOT / path).read_text() + "INSERT INTO benchgate.migrations VALUES "
                       f"('{(ROOT / path).stem}');" for path in RELEASED_MIGRATIONS)
             + "SELECT benchgate.refresh_access()")


def add_history(db, repo, shas, series, host="lab", jobs=1):
    """One run on main for each commit, oldest first."""
    db.query(HISTORY, repo=repo, shas=shas, series=series, host=host, jobs=jobs)
