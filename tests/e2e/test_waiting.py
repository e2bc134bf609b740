"""While another writer holds the repository's lock, or the database does not answer."""
import contextlib
import signal
import subprocess

import psycopg2
import pytest

from support.faults import ingest_words, write_rows
from support.program import BINARY

WAITING = 'note: waiting for another upload, import or prune in repository "local" to finish\n'


@contextlib.contextmanager
def holding(db, statement):
    with contextlib.closing(psycopg2.connect(db.url)) as connection:
        connection.cursor().execute(statement)
        yield


def start(benchgate, *words):
    return subprocess.Popen([BINARY, *map(str, words)], cwd=benchgate.folder, env=benchgate.env,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def read_until(process, start_of_line):
    assert any(line.startswith(start_of_line) for line in iter(process.stderr.readline, ""))


@pytest.mark.parametrize("ending, statement, note", [
    (signal.SIGTERM, "SELECT benchgate.lock_repo('local', 'owner')", WAITING),
    (signal.SIGINT, "LOCK benchgate.staged_parts", "note: still waiting for database")])
def test_an_ingest_that_is_ended_while_it_waits_saves_its_rows(benchgate, db, ending, statement,
                                                               note):
    path = write_rows(benchgate, 5)
    benchgate(*ingest_words(path, "first"))
    with holding(db, statement), start(benchgate, *ingest_words(path, "second")) as ingest:
        read_until(ingest, note)
        ingest.send_signal(ending)
        read_until(ingest, "note: saved the rows")
        assert ingest.wait() == -ending
    (saved,) = benchgate.folder.glob("benchgate-unsent-*")
    benchgate("ingest", saved)
    assert db.value("SELECT count(*) FROM perf_results WHERE run_id = 'second'") == 5
