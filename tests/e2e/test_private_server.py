"""The server that benchgate creates and starts itself. The tests share one, since that is slow."""
import os
import stat
from pathlib import Path

import pytest

from support import faults
from support.program import Program

ROWS = 20


class Private:
    def __init__(self, folder):
        folder.chmod(0o700)
        self.benchgate = Program(folder)
        self.move_to(folder / ".local/share/benchgate")
        self.rows = faults.write_rows(self.benchgate, ROWS)

    def move_to(self, home):
        self.home = home
        self.data = home / "postgres/server/data"

    def ingest(self, run_id, **options):
        return self.benchgate(*faults.ingest_words(self.rows, run_id), **options)

    def sql(self, statement):
        return self.benchgate("db", "psql", "--", "-XAtc", statement).stdout.strip()

    def count(self, run_id):
        return int(self.sql(f"SELECT count(*) FROM perf_results WHERE run_id = '{run_id}'"))

    def stop(self):
        return self.benchgate("db", "stop").stdout


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """Created by two commands at once, over what an interrupted attempt left."""
    server = Private(tmp_path_factory.mktemp("home"))
    server.data.parent.mkdir(parents=True)
    (server.home / "postgres/lock").write_text("12345\n")
    (server.data.parent / "unfinished").write_text("")
    try:
        faults.at_once(lambda: server.ingest("first"), lambda: server.ingest("second"))
        yield server
    finally:
        server.stop()


def test_two_commands_create_one_server_and_both_store(private):
    assert (private.count("first"), private.count("second")) == (ROWS, ROWS)
    assert f"note: using the private database in {private.home}\n" in private.ingest("first").stderr


def test_only_its_user_can_reach_it(private):
    assert private.sql("SHOW listen_addresses") == ""
    for folder in (private.benchgate.folder, private.home / "postgres"):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        assert folder.stat().st_uid == os.geteuid()


def test_it_keeps_its_data_when_stopped_and_two_commands_restart_it(private):
    assert private.stop() == f"the private database in {private.home} is stopped\n"
    assert "not running" in private.benchgate("db", "status").stdout
    assert private.stop() == f"the private database in {private.home} was not running\n"
    assert faults.at_once(*[lambda: private.count("first")] * 2) == [ROWS, ROWS]
    assert "up to date" in private.benchgate("db", "status").stdout


def test_it_recovers_from_a_kill(private):
    private.ingest("killed")
    faults.kill_server(private.data)
    assert private.count("killed") == ROWS


@pytest.mark.parametrize("content", ["", "{pid}\n{data}\n"], ids=["empty", "another process"])
def test_a_stale_pid_file_is_not_believed(private, content):
    private.stop()
    for path in (private.data / "postmaster.pid", private.data.parent / ".s.PGSQL.5432.lock"):
        path.write_text(content.format(pid=os.getpid(), data=private.data))
    assert private.stop().endswith("was not running\n")
    assert private.count("first") == ROWS


def test_its_home_may_be_long_and_odd(private):
    usual = private.home
    private.stop()
    private.move_to(usual.rename(private.benchgate.folder / ("it's \"long\", $odd & é" * 8)))
    private.benchgate.env["BENCHGATE_HOME"] = private.home.name
    try:
        private.ingest("far")
        assert private.count("far") == ROWS
    finally:
        private.stop()
        private.move_to(private.home.rename(usual))
        del private.benchgate.env["BENCHGATE_HOME"]


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path(folder).iterdir()}


def test_data_of_another_version_gets_instructions_and_is_not_touched(tmp_path):
    old = Private(tmp_path)
    old.data.mkdir(parents=True)
    (old.data / "PG_VERSION").write_text("9.6\n")
    (old.data / "postmaster.pid").write_text("1\n")
    before = contents(old.data)
    assert old.benchgate("db", "url", status=3).stderr == (
        f"error: could not start the private database in {old.home}: its data is from PostgreSQL "
        "9.6, which is not installed\nhint: nothing was changed. To keep the data, install that "
        f'version (package postgresql-9.6), or convert "{old.data}" with pg_upgrade. To start '
        "afresh, move that folder away or set BENCHGATE_HOME\n")
    assert contents(old.data) == before


def test_in_ci_it_must_be_asked_for(private):
    assert private.benchgate("db", "url", env={"CI": "true"}, status=2).stderr == (
        "error: no database is named, and in CI none is assumed\nhint: set BENCHGATE_DB or "
        'SUPABASE_URL, or ask with "--db local" for a private one, which vanishes with the '
        'runner\n')
    assert private.benchgate("db", "url", "--db", "local", env={"CI": "true"}).stdout.startswith(
        "postgresql:///postgres?")
