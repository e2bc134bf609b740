"""A quick, seeded part of `make stress`, and databases that cannot be used."""
import socket

import pytest

from support import faults

MALFORMED = ("error: the database's URL is malformed\nhint: write "
             'postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any "@", "/" or "%" in the '
             'password percent-encoded, or "local"\n')


def test_uploaders_share_a_run_and_new_series_while_gates_read(benchgate, db):
    faults.crowd(benchgate, db, uploaders=6, rows=60)


def test_a_killed_uploader_stores_all_or_nothing(benchgate, db):
    faults.kill_uploaders(benchgate, db, kills=6, rows=100, seed=1)


@pytest.mark.parametrize("env", [None, faults.STAGED], ids=["whole", "staged"])
def test_a_connection_cut_after_the_commit_doubles_nothing(benchgate, db, env):
    faults.cut_after_commit(benchgate, db, rows=100, env=env)


def test_of_two_migrations_at_once_one_does_the_work(benchgate, empty_db):
    faults.migrate_at_once(benchgate, empty_db, 2)


def test_uploaders_take_turns_where_the_default_isolation_is_stricter(benchgate, db):
    db.query(f"ALTER DATABASE {db.name} SET default_transaction_isolation = 'repeatable read'")
    path = faults.write_rows(benchgate, 100)
    benchgate.env["BENCHGATE_RETRY_SECONDS"] = "10"
    faults.at_once(*[lambda job=job: benchgate(*faults.ingest_words(path, "1", "--variant", job))
                     for job in "abc"])
    assert faults.audit(db) == {"1": 300}


def test_a_read_only_database_says_so(benchgate, db):
    db.query(f"ALTER DATABASE {db.name} SET default_transaction_read_only = on")
    refused = benchgate(*faults.ingest_words(faults.write_rows(benchgate, 1), "1"), status=3)
    assert "hint: the database is read-only; write to its primary" in refused.stderr
    assert faults.audit(db) == {}


@pytest.mark.parametrize("url", [
    "postgres://u:hunter2@[::1/db", "postgresql+psycopg://u:hunter2@h/db",
    "postgres://u:hunter2%zz@h/db", "postgres://u:12/hunter2@h/db", "postgres://u:x@hunter2@h/db",
    "postgres:/u:hunter2@h/db", "postgres://u:hunter2", "u:hunter2@h/db",
    "host=h user= password=hunter2", "hunter2", " "])
def test_a_malformed_url_is_never_repeated(benchgate, url):
    assert benchgate("db", "status", "--db", url, status=2).stderr == MALFORMED


def test_a_password_is_in_no_output(benchgate, tmp_path):
    url = f"postgres://ci:hunter2@/perf?host={tmp_path.parent}&sslpassword=hunter2"
    assert benchgate("db", "status", "--db", url, status=3).stderr == (
        f'error: could not connect to database "perf" on {tmp_path.parent} as "ci": '
        "No such file or directory\n")
    shown = benchgate("db", "url", "--db", url)
    assert shown.stdout == f"postgresql:///perf?user=ci&host={tmp_path.parent}\n"
    assert shown.stderr == "note: the password is left out\n"


def test_a_server_that_never_answers_is_given_up(benchgate):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        failed = benchgate("db", "status", "--db", f"postgres://127.0.0.1:{port}/perf", status=3,
                           env={"BENCHGATE_DB_TIMEOUT": 1})
    assert failed.stderr == (
        f'error: could not connect to database "perf" on 127.0.0.1:{port}: timeout expired\n')


def test_a_call_that_never_ends_is_given_up(benchgate, db):
    db.query("CREATE OR REPLACE FUNCTION benchgate.status(jsonb) RETURNS json LANGUAGE sql"
             " AS 'SELECT to_json(pg_sleep(60)::text)'")
    failed = benchgate("db", "status", env={"BENCHGATE_DB_TIMEOUT": 0.3}, status=3)
    assert failed.stderr.endswith(' as "postgres" did not answer within 0.3 s\n'
                                  "hint: BENCHGATE_DB_TIMEOUT sets how many seconds to wait\n")
