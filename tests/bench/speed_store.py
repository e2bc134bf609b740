"""The database's speed and size, against one wide table and against itself when it is large.

The server has fsync on and its other defaults. STORED_ROWS=1000000 shrinks the large database.
"""
import contextlib
import csv
import itertools
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg2

from support import github
from support.faults import wait_until
from support.git import FIRST_COMMIT_TIME, Repository
from support.postgres import Cluster, postgres_program
from support.program import BINARY, Program
from support.speed import Usage, race, report, run_once
from support.stored_history import FIRST_QUERIES, add_history, create_released_schema

STORED_ROWS = int(os.environ.get("STORED_ROWS", 10_000_000))
SERIES, RUNS, UPLOAD_ROWS = 1000, 100, 10_000
REPO, HOST = "acme/parser", "linux-x64-epyc-7763-4"
MACHINE = {"os_type": "Linux", "os_platform": "linux", "os_release": "6.8.0-1021-azure",
           "os_version": "#25-Ubuntu SMP Wed Jan 15 20:45:09 UTC 2025", "os_arch": "x64",
           "cpu_model": "AMD EPYC 7763 64-Core Processor", "cpu_logical_cores": 4,
           "total_memory_bytes": 16_766_763_008, "runner_os": "Linux", "runner_arch": "X64",
           "github_image_os": "ubuntu24", "github_image_version": "20250209.1.0"}
# The wide table is the one that js2il's own ingester fills, with the least meta that it writes.
WIDE_META = {"host": {**MACHINE, "hostname": "fv-az1234-567", "runner_name": "GitHub Actions 12",
                      "runner_environment": "github-hosted"}}
WIDE_COLUMNS = ("run_id, run_attempt, workflow, repo, branch, sha, run_at, source, scenario,"
                f" runtime, metric, value, unit, meta, {', '.join(MACHINE)}")
KEY_AND_VALUE = "run_id, run_attempt, sha, source, scenario, runtime, metric, value, unit"
WIDE_TABLE = f"""
    CREATE TABLE wide (
        run_id bigint, run_attempt int, workflow text, repo text, branch text, sha text,
        run_at timestamptz, source text, scenario text, runtime text, runtime_version text,
        metric text, value float8, unit text, meta jsonb,
        {", ".join(f"{name} {'text' if isinstance(value, str) else 'bigint'}"
                   for name, value in MACHINE.items())},
        UNIQUE (run_id, run_attempt, source, scenario, runtime, metric))"""


def measure(count, seed):
    noise = random.Random(seed)
    return [{"scenario": f"parse-document-size-{number}", "metric": "median_ns", "unit": "ns",
             "value": (1000 + number) * noise.lognormvariate(0, 0.01)} for number in range(count)]


def make_commits(folder, count):
    """A linear history on main, oldest first."""
    git = Repository(folder)
    stream = "".join(f"commit refs/heads/main\ncommitter test <test@example.invalid> "
                     f"{FIRST_COMMIT_TIME + 3600 * number} +0000\ndata 6\nchange\n"
                     for number in range(count))
    subprocess.run(["git", "fast-import", "--quiet"], input=stream.encode(), cwd=folder, check=True)
    return git("rev-list", "--reverse", "main").split()


class Site:
    """A git repository, and a database that has both the schema and the wide table."""

    def __init__(self, cluster, folder, commits):
        """Commits before the newest 101 get their runs in SQL, in the first release's tables."""
        folder.mkdir()
        self.shas = make_commits(folder, commits)
        self.db = cluster.new_database()
        self.program = Program(folder)
        self.program.env["BENCHGATE_DB"] = self.db.url
        create_released_schema(self.db)
        if commits > RUNS + 1:
            add_history(self.db, REPO, self.shas[:-RUNS - 1], SERIES, HOST)
        self.migration = run_once([BINARY, "db", "migrate"], env=self.program.env)
        self.program("db", "grant", "analyst", "--as", "reader", "--repo", REPO)
        self.db.query(WIDE_TABLE)

    def benchgate(self, *arguments):
        return run_once([BINARY, *arguments, "--repo", REPO], cwd=self.program.folder,
                        env=self.program.env)

    def psql(self, statement):
        return run_once([postgres_program("psql"), "-XAt", "-c", statement, self.db.url],
                        cwd=self.program.folder)

    def ingest(self, run_id, sha, rows):
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        return self.benchgate("ingest", self.program.write("rows.jsonl", lines), "--host", HOST,
                              "--run-id", run_id, "--sha", sha, "--branch", "main")

    def copy(self, run_id, sha, rows):
        meta = json.dumps(WIDE_META, separators=(",", ":"))
        with open(self.program.folder / "rows.csv", "w", newline="") as file:
            csv.writer(file).writerows(
                (run_id, 1, "Benchmarks", REPO, "main", sha, "2025-02-14T09:30:00.000Z", "custom",
                 row["scenario"], "default", row["metric"], row["value"], row["unit"], meta,
                 *MACHINE.values()) for row in rows)
        return self.psql(f"\\copy wide ({WIDE_COLUMNS}) FROM rows.csv CSV")

    def load_history(self, series=SERIES, runs=RUNS, wide=False):
        """Uploads the newest commits, the last as the one under test."""
        for number, sha in enumerate(self.shas[-runs - 1:]):
            rows = measure(series, number)
            self.ingest(number, sha, rows)
            if wide and number < runs:
                self.copy(number, sha, rows)
        self.db.query("VACUUM ANALYZE")
        self.db.query("CHECKPOINT")
        gated = self.program("gate", "--repo", REPO, "--format", "json").json
        assert [result["base_runs"] for result in gated["results"]] == [runs] * series

    def gate(self):
        return self.benchgate("gate")

    def history(self):
        return self.benchgate("history", "parse-document-size-500")

    def select(self, role, query):
        """On a new connection, which has nothing cached, and without the time to make it."""
        with contextlib.closing(psycopg2.connect(self.db.as_user(role).url)) as connection:
            start = time.perf_counter()
            cursor = connection.cursor()
            cursor.execute(query.format(sha=self.shas[len(self.shas) // 2]))
            assert cursor.rowcount >= 100
            return Usage(time.perf_counter() - start, 0, 0)


def compare(work, ours, theirs, at_most):
    figure, baseline = race(ours, theirs)
    report(work, figure.seconds * 1000, baseline.seconds * 1000, "ms", at_most)


def time_ingest(site):
    rows, sha = measure(UPLOAD_ROWS, 0), site.shas[-1]
    run_ids = itertools.count()
    compare(f"ingest {UPLOAD_ROWS:,} rows of known series / psql \\copy",
            lambda: site.ingest(next(run_ids), sha, rows),
            lambda: site.copy(next(run_ids), sha, rows), 1)


def weigh(site):
    ours = site.db.value("""
        SELECT sum(pg_total_relation_size(oid))::float8
               / (SELECT count(*) FROM benchgate.measurements)
        FROM pg_class WHERE relnamespace = 'benchgate'::regnamespace AND relkind = 'r'
                        AND relname NOT IN ('sample_sets', 'verdicts')""")
    report("disk per measurement, with indexes / the limit", ours, 160, "bytes", 1)
    wide = site.db.value("SELECT pg_total_relation_size('wide')::float8 / count(*) FROM wide")
    report("disk per measurement, with indexes / the wide table", ours, wide, "bytes", 1)


def time_first_queries(large, small):
    for name, query in FIRST_QUERIES.items():
        for role, title in (("postgres", "owner"), ("analyst", "reader")):
            more, fewer = race(lambda: large.select(role, query), lambda: small.select(role, query))
            report(f"{name}, as {title}, likewise", more.seconds * 1000, fewer.seconds * 1000,
                   "ms", 1.5)
            report("  the same / the limit", more.seconds * 1000, 50, "ms", 1)


def time_posting(site):
    """Until the status arrives, whatever the gate does after that."""
    def post(statement):
        with contextlib.closing(psycopg2.connect(site.db.url)) as importer:
            importer.cursor().execute(statement)
            posted, start = len(hub.asked("POST .*statuses")), time.perf_counter()
            gate = subprocess.Popen(
                [BINARY, "gate", "--post", "--repo", REPO, "--context", f"gate-{posted}"],
                cwd=site.program.folder, env=env, stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL)
            wait_until(lambda: len(hub.asked("POST .*statuses")) > posted)
            seconds = time.perf_counter() - start
        assert gate.wait() == 0
        assert site.db.query("SELECT id FROM benchgate.verdicts WHERE context = %s",
                             f"gate-{posted}")
        return Usage(seconds, 0, 0)

    with github.GitHub(Repository(site.program.folder, create=False)) as hub:
        job = {**github.event(site.program.folder, "push", site.shas[-1]),
               "GITHUB_API_URL": hub.url, "GITHUB_TOKEN": github.TOKEN}
        env = {**site.program.env, **{name: str(value) for name, value in job.items()}}
        held, free = race(lambda: post(f"SELECT benchgate.lock_repo('{REPO}', 'owner')"),
                          lambda: post("SELECT"), rounds=3)
    report("gate --post while the repository is locked / while not", held.seconds * 1000,
           free.seconds * 1000, "ms", 1.5)


def weigh_verdicts(site):
    size = """SELECT coalesce(sum(pg_column_size(report) + pg_column_size(results)), 0)::float8
              FROM benchgate.verdicts"""
    series = site.db.value("SELECT count(*) FROM benchgate.perf_verdict_results")
    before = site.db.value(size)
    site.benchgate("prune", "--verdicts", "--older-than", "0", "--yes")
    report("a stored verdict per series, after prune / before", site.db.value(size) / series,
           before / series, "bytes", 0)


def main():
    with Cluster(fsync="on") as cluster, tempfile.TemporaryDirectory() as scratch:
        cluster.admin.query("CREATE ROLE analyst LOGIN")
        time_ingest(Site(cluster, Path(scratch) / "ingest", 1))

        small = Site(cluster, Path(scratch) / "small", RUNS + 1)
        small.load_history(wide=True)
        compare(f"gate {SERIES:,} series against {RUNS} runs / psql fetching them", small.gate,
                lambda: small.psql("SELECT * FROM wide"), 4)
        compare("the same / psql fetching only their keys and values", small.gate,
                lambda: small.psql(f"SELECT {KEY_AND_VALUE} FROM wide"), 4)
        weigh(small)
        time_posting(small)
        weigh_verdicts(small)

        young = Site(cluster, Path(scratch) / "young", 4)
        young.load_history(20 * SERIES, runs=3)
        report(f"gate {20 * SERIES:,} series against 3 runs: peak memory / the limit",
               young.gate().peak_bytes / 1e6, 150, "MB", 1)

        broad = Site(cluster, Path(scratch) / "broad", RUNS + 1)
        broad.load_history(10 * SERIES)
        more, fewer = race(broad.gate, small.gate, rounds=3)
        report("gate ten times the series", more.seconds * 1000, fewer.seconds * 1000, "ms", 12)
        report("  its peak memory", more.peak_bytes / 1e6, fewer.peak_bytes / 1e6, "MB", 12)

        large = Site(cluster, Path(scratch) / "large", max(STORED_ROWS // SERIES, RUNS) + 1)
        print(f"migrating a released database of {STORED_ROWS:,} rows: "
              f"{large.migration.seconds:.1f} s", flush=True)
        large.load_history()
        sizes = f"{STORED_ROWS:,} rows stored / {SERIES * RUNS:,}"
        compare(f"gate, {sizes}", large.gate, small.gate, 1.5)
        compare(f"history, {sizes}", large.history, small.history, 1.5)
        time_first_queries(large, small)


if __name__ == "__main__":
    main()
