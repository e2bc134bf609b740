"""libpq behind a transaction pooler, and over TLS with a password."""
import shutil
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import psycopg2
import pytest

from support.archive import contents
from support.made_up import Project, json_lines, measurement
from support.pgbouncer import PgBouncer
from support.postgres import SERVER_USER, Cluster

PASSWORD = "s3cret/p@ss %word"
ROW = json_lines([measurement("parse", 1)])


def session_state(url):
    with psycopg2.connect(url) as connection, connection.cursor() as cursor:
        cursor.execute("""SELECT pg_backend_pid(),
                                 ARRAY(SELECT name FROM pg_settings WHERE source = 'session'),
                                 (SELECT count(*) FROM pg_prepared_statements),
                                 (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')""")
        state = cursor.fetchone()
    connection.close()
    return state


def test_everything_works_behind_pgbouncer_and_leaves_no_state(benchgate, empty_db, git):
    with PgBouncer(empty_db) as pooler:
        benchgate.env.update(BENCHGATE_DB=pooler.url, BENCHGATE_PART_BYTES=2000)
        before = session_state(pooler.url)
        benchgate("db", "migrate")
        project = Project(benchgate, git)
        project.grow(8)
        project.advance({"parse": 2})
        assert project.gate()["verdict"] == "fail"
        assert len(benchgate("query", "history", "scenario=parse", "--format=json").json) == 9
        stored = contents(empty_db)
        benchgate("import", "-", stdin=benchgate("export").stdout)
        assert contents(empty_db) == stored
        after = session_state(pooler.url)
    # The pooler itself sets these two for each client.
    assert set(after[1]) <= {"application_name", "client_encoding"}
    assert (after[0], after[2:]) == (before[0], (0, 0))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def make_certificate(stem):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=127.0.0.1",
                    "-keyout", f"{stem}.key", "-out", f"{stem}.crt"],
                   check=True, capture_output=True)
    if SERVER_USER:
        shutil.chown(f"{stem}.key", SERVER_USER)


@pytest.fixture(scope="module")
def guarded():
    """A server that takes only TLS and a password over TCP."""
    cluster = Cluster(port=free_port(), listen_addresses="127.0.0.1", ssl="on")
    folder = cluster.folder
    for stem in ("server", "stranger"):
        make_certificate(folder / stem)
    (folder / "hba").write_text("local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n")
    cluster.settings.update(ssl_cert_file=folder / "server.crt", ssl_key_file=folder / "server.key",
                            hba_file=folder / "hba")
    with cluster:
        cluster.admin.query("ALTER ROLE postgres PASSWORD %s", PASSWORD)
        yield cluster


def url_of(cluster, password=quote(PASSWORD, safe=""), mode="verify-full", trusted="server"):
    return (f"postgresql://postgres:{password}@127.0.0.1:{cluster.port}/postgres"
            f"?sslmode={mode}&sslrootcert={cluster.folder / trusted}.crt")


def test_tls_and_a_password(benchgate, guarded):
    for words in (["db", "migrate"], ["ingest", "-"], ["db", "status"], ["db", "url"]):
        outcome = benchgate(*words, "--db", url_of(guarded), stdin=ROW)
        assert "s3cret" not in outcome.stdout + outcome.stderr
    assert guarded.admin.value("SELECT count(*) FROM perf_results") == 1


@pytest.mark.parametrize("change, status, cause", [
    ({"password": "s3cret-but-wrong"}, 3, 'password authentication failed for user "postgres"'),
    ({"mode": "disable"}, 3, "no pg_hba.conf entry"),
    ({"trusted": "stranger"}, 3, "certificate verify failed"),
    ({"password": PASSWORD}, 2, "error: ")])
def test_a_refusal_gives_its_cause_and_no_password(benchgate, guarded, change, status, cause):
    outcome = benchgate("db", "status", "--db", url_of(guarded, **change), status=status)
    assert cause in outcome.stderr
    assert not any(part in outcome.stdout + outcome.stderr for part in ("s3cret", "%word", "p@ss"))


def test_a_missing_root_certificate_gets_a_hint(benchgate, guarded):
    outcome = benchgate("db", "status", "--db", url_of(guarded).split("&")[0], status=3)
    assert "hint: name the root certificate with sslrootcert=FILE" in outcome.stderr


def test_a_refusal_at_the_second_address_is_not_retried(benchgate, guarded):
    url = url_of(guarded, password="wrong").replace("@", f"@127.0.0.1:{free_port()},")
    outcome = benchgate("db", "status", "--db", url, status=3,
                        env={"BENCHGATE_RETRY_SECONDS": 9000})
    assert "password authentication failed" in outcome.stderr
    assert "Connection refused" not in outcome.stderr


def test_a_server_that_answered_is_named_before_one_that_is_absent(benchgate, guarded):
    absent = f"127.0.0.1:{free_port()}"
    url = url_of(guarded).replace("/postgres?", f",{absent}/postgres?target_session_attrs=standby&")
    assert benchgate("db", "status", "--db", url, status=3).stderr == (
        f'error: could not connect to database "postgres" on 127.0.0.1:{guarded.port} or {absent} '
        'as "postgres": server is not in hot standby mode\n')


def test_a_url_may_be_pasted_with_a_line_break(benchgate, db):
    benchgate("db", "status", env={"BENCHGATE_DB": f" {db.url}\r\n"})


def test_an_api_that_cannot_be_trusted_is_not_retried(benchgate, guarded):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(guarded.folder / "server.crt", guarded.folder / "server.key")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        outcome = benchgate("db", "status", "--db", f"https://127.0.0.1:{server.server_port}",
                            status=3, env={"BENCHGATE_RETRY_SECONDS": 9000})
    assert "hint: install the package ca-certificates" in outcome.stderr
