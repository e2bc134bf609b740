"""Every fault at full size. Afterwards nothing may be lost, doubled or half-written."""
import contextlib
import os
import random
import subprocess
import time

import pytest

from support import faults
from support.postgres import Cluster

SEED = int(os.environ.get("STRESS_SEED", 1))


def own_database(cluster, benchgate):
    db = cluster.new_database()
    benchgate.env["BENCHGATE_DB"] = db.url
    benchgate("db", "migrate")
    return db


def test_32_uploaders_share_a_run_and_new_series_while_gates_read(benchgate, db):
    faults.crowd(benchgate, db, uploaders=32, rows=500)


def test_the_uploader_is_killed_at_200_random_moments(benchgate, db):
    stored = faults.kill_uploaders(benchgate, db, kills=200, rows=1000, seed=SEED)
    assert 0 < stored < 200, "the kills should fall on both sides of the commit"


def restart(cluster):
    def started():
        with contextlib.suppress(subprocess.CalledProcessError):
            cluster.start()
            return True
        return False

    # Where nothing reaps a killed server, Postgres takes its process id for a live one's.
    for stale in (cluster.data / "postmaster.pid", *cluster.folder.glob(".s.PGSQL.*.lock")):
        stale.unlink()
    faults.wait_until(started)


def test_the_server_is_killed_in_the_middle_of_uploads_and_restarted(benchgate):
    chance, rows, rounds = random.Random(SEED), 20_000, 6
    with Cluster(fsync="on") as cluster:
        db = own_database(cluster, benchgate)
        path = faults.write_rows(benchgate, rows)
        for number in range(rounds):
            env = {"BENCHGATE_RETRY_SECONDS": "120",
                   "BENCHGATE_PART_BYTES": str(10**(6 + number % 2))}
            uploader = faults.spawn(benchgate, faults.ingest_words(path, number), env)
            faults.wait_until(lambda: faults.sessions(db, "query LIKE '%upload%'"))
            serving = faults.sessions(db)
            time.sleep(chance.uniform(0, 0.2))
            faults.kill_server(cluster.data, serving)
            restart(cluster)
            assert uploader.wait() == 0
            assert list(faults.audit(db).values()) == [rows] * (number + 1)


@pytest.mark.parametrize("env", [None, faults.STAGED], ids=["whole", "staged"])
def test_the_connection_is_cut_just_after_the_commit(benchgate, db, env):
    faults.cut_after_commit(benchgate, db, rows=5000, env=env)


@contextlib.contextmanager
def small_disk(folder):
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "small", folder]).returncode:
        pytest.skip("a full disk needs the right to mount a small one: run as root")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_stores_nothing_and_the_saved_rows_go_in_later(benchgate):
    with Cluster() as cluster, small_disk(cluster.folder / "small") as disk:
        os.chown(disk, cluster.data.stat().st_uid, -1)
        cluster.admin.query(f"CREATE TABLESPACE small LOCATION '{disk}'")
        cluster.admin.query("ALTER DATABASE template1 SET TABLESPACE small")
        db = own_database(cluster, benchgate)
        benchgate(*faults.ingest_words(faults.write_rows(benchgate, 100), "before"))
        room = os.statvfs(disk)
        (disk / "filler").write_bytes(bytes(room.f_bavail * room.f_frsize - (1 << 20)))

        path = faults.write_rows(benchgate, 20_000)
        failed = benchgate(*faults.ingest_words(path, "full", "--unsent", "unsent.jsonl"), status=3)
        assert "No space left on device" in failed.stderr
        assert faults.audit(db) == {"before": 100}

        (disk / "filler").unlink()
        benchgate("ingest", "unsent.jsonl")
        assert faults.audit(db) == {"before": 100, "full": 20_000}


def test_a_read_only_database_refuses_uploads_and_still_gates(benchgate, db):
    path = faults.write_rows(benchgate, 1000)
    benchgate(*faults.ingest_words(path, "before"))
    db.query(f"ALTER DATABASE {db.name} SET default_transaction_read_only = on")
    for env in (None, faults.STAGED):
        benchgate(*faults.ingest_words(path, "refused"), env=env, status=3)
    assert benchgate("gate", "--sha", faults.SHA, "--format", "json").json["total"] == 1000
    assert faults.audit(db) == {"before": 1000}


@pytest.mark.parametrize("count", [2, 2, 2, 8])
def test_migrations_at_once(benchgate, empty_db, count):
    faults.migrate_at_once(benchgate, empty_db, count)
