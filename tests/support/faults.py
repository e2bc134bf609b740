"""Uploads under faults. The end-to-end tests run these small, and `make stress` at full size."""
import contextlib
import json
import os
import random
import signal
import socket
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.program import BINARY

SHA = "a" * 40
STAGED = {"BENCHGATE_PART_BYTES": "4000"}


def write_rows(benchgate, count, seed=0):
    """With samples and meta, so that an upload fills every table. A name tells its value."""
    rows = [{"scenario": f"case-{number}", "metric": "median_ns", "unit": "ns", "value": number,
             "samples": [number, number + 0.5], "meta": {"case": number}}
            for number in range(1, count + 1)]
    random.Random(seed).shuffle(rows)
    return benchgate.write(f"rows-{seed}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def ingest_words(path, run_id, *more):
    return ["ingest", path, "--run-id", run_id, "--sha", SHA, "--branch", "main", "--host", "lab",
            *more]


def spawn(benchgate, words, env=None):
    return subprocess.Popen([BINARY, *map(str, words)], cwd=benchgate.folder,
                            env={**benchgate.env, **(env or {})}, stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL)


def at_once(*functions):
    with ThreadPoolExecutor(len(functions)) as pool:
        return [future.result() for future in [pool.submit(function) for function in functions]]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def audit(db):
    """How many rows each run has, after checking that all that is stored is whole and in use."""
    assert db.query("""
        SELECT (SELECT count(*) FROM benchgate.measurements) - count(*) AS dangling,
               count(*) - count(DISTINCT (repo, run_id, source, scenario, runtime, metric))
                   AS doubled,
               count(*) FILTER (WHERE (name = 'case-' || value AND meta ->> 'case' = value::text
                                       AND samples = ARRAY[value, value + 0.5]) IS NOT TRUE)
                   AS wrong,
               (SELECT count(*) FROM benchgate.sample_sets) - count(*) AS stray_samples,
               (SELECT count(*) FROM benchgate.series) - count(DISTINCT (repo, name, runtime))
                   AS stray_series
        FROM perf_results""") == [
            {"dangling": 0, "doubled": 0, "wrong": 0, "stray_samples": 0, "stray_series": 0}]
    return {run["run_id"]: run["row_count"] for run in db.query("TABLE benchgate.perf_runs")}


def crowd(benchgate, db, uploaders, rows):
    """Pairs of jobs send the same new series to one run, in any order, while gates read."""
    variants = uploaders // 2
    benchgate(*ingest_words(write_rows(benchgate, rows), "first"))
    uploading = threading.Event()

    def upload(number):
        path = write_rows(benchgate, rows, seed=number + 1)
        words = ingest_words(path, "shared", "--variant", f"job-{number % variants}")
        benchgate(*words, env=STAGED if number % 3 == 0 else None)

    def upload_all():
        try:
            at_once(*[lambda number=number: upload(number) for number in range(uploaders)])
        finally:
            uploading.clear()

    def gate():
        totals = []
        while uploading.is_set() or not totals:
            totals.append(benchgate("gate", "--sha", SHA, "--format", "json").json["total"])
        assert all(total % rows == 0 for total in totals), "a gate saw a part of an upload"

    # With no retries, a deadlock would fail an uploader instead of passing unseen.
    benchgate.env["BENCHGATE_RETRY_SECONDS"] = "0"
    uploading.set()
    at_once(upload_all, gate, gate)
    assert audit(db) == {"first": rows, "shared": variants * rows}


def kill_uploaders(benchgate, db, kills, rows, seed):
    """Gives how many of the killed uploads were stored all the same."""
    path = write_rows(benchgate, rows)
    chance = random.Random(seed)
    lasts = []
    for staged in (None, STAGED):
        began = time.monotonic()
        benchgate(*ingest_words(path, f"timed-{len(lasts)}"), env=staged)
        lasts.append(time.monotonic() - began)
    for number in range(kills):
        uploader = spawn(benchgate, ingest_words(path, number), STAGED if number % 2 else None)
        time.sleep(chance.uniform(0, lasts[number % 2]))
        uploader.kill()
        uploader.wait()
    wait_until(lambda: not sessions(db))
    survivors = audit(db)
    assert set(survivors.values()) == {rows}
    for number in range(kills):
        benchgate(*ingest_words(path, number))
    assert list(audit(db).values()) == [rows] * (kills + len(lasts))
    return len(survivors) - len(lasts)


def sessions(db, condition="true"):
    """The server's processes that serve benchgate in this database."""
    return [row["pid"] for row in db.query(f"""
        SELECT pid FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'benchgate' AND {condition}""")]


def kill_server(data, others=()):
    """As a power cut would, but for the system's cache. `others` are its processes to kill too."""
    postmaster = int((data / "postmaster.pid").read_text().split()[0])
    for pid in (postmaster, *others):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


class Relay:
    """Passes connections on to the server, and loses the reply to the first upload."""

    def __init__(self, db):
        self.folder = tempfile.TemporaryDirectory(prefix="benchgate-")
        self.server = db.cluster.folder / f".s.PGSQL.{db.cluster.port}"
        self.url = db.url.replace(str(db.cluster.folder), self.folder.name)
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(Path(self.folder.name) / self.server.name))
        self.listener.listen()
        self.cuts = 0

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                with client, socket.socket(socket.AF_UNIX) as server:
                    server.connect(str(self.server))
                    at_once(lambda: self.pass_on(client, server),
                            lambda: self.answer(server, client))

    @staticmethod
    def pass_on(client, server):
        with contextlib.suppress(OSError):
            while data := client.recv(1 << 16):
                server.sendall(data)
            server.shutdown(socket.SHUT_WR)

    def answer(self, server, client):
        """The server sends a reply only once it has committed."""
        with contextlib.suppress(OSError):
            while (data := server.recv(1 << 16)) and (self.cuts or b'"replaced"' not in data):
                client.sendall(data)
            self.cuts += bool(data)
            client.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        threading.Thread(target=self.accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.folder.cleanup()


def cut_after_commit(benchgate, db, rows, env):
    with Relay(db) as relay:
        benchgate(*ingest_words(write_rows(benchgate, rows), "cut", "--db", relay.url),
                  env={"BENCHGATE_RETRY_SECONDS": 10, **(env or {})})
    assert relay.cuts == 1
    assert audit(db) == {"cut": rows}


def migrate_at_once(benchgate, db, count):
    outcomes = at_once(*[lambda: benchgate("db", "migrate").stdout] * count)
    version = db.value("SELECT count(*) FROM benchgate.migrations")
    assert sorted(outcomes) == ([f"already at schema version {version}\n"] * (count - 1)
                                + [f"migrated to schema version {version}\n"])
