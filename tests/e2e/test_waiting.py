"""While another writer holds the repository's lock, or the database does not answer."""
import contextlib
import signal
import subprocess

import psycopg2
import pytest

from support import github
from support.faults import ingest_words, write_rows
from support.program import BINARY
from support.project import Project

WAITING = 'note: waiting for another upload, import or prune in repository "local" to finish\n'


@contextlib.contextmanager
def holding(db, statement):
    with contextlib.closing(psycopg2.connect(db.url)) as connection:
        connection.cursor().execute(statement)
        yield


def start(benchgate, *words, cwd=None):
    """A shell's background job inherits an ignored SIGINT, which the program would respect."""
    return subprocess.Popen([BINARY, *map(str, words)], cwd=cwd or benchgate.folder,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                            env={name: str(value) for name, value in benchgate.env.items()},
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


def test_the_gate_posts_before_it_waits_to_keep_its_verdict(benchgate, db, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    project.measure_main(benchgate)
    with github.GitHub(project.git) as hub:
        benchgate.env.update(github.event(benchgate.folder, "push", project.main),
                             GITHUB_API_URL=hub.url, GITHUB_TOKEN=github.TOKEN)
        with holding(db, f"SELECT benchgate.lock_repo('{github.REPO}', 'owner')"):
            gate = start(benchgate, "gate", "--post", cwd=project.checkout(project.main))
            read_until(gate, "note: waiting for another upload")
            assert hub.asked("statuses")
        gate.communicate()
    assert db.value("SELECT count(*) FROM benchgate.perf_verdicts") == 1
