"""From a stored row back to its raw report: in CI's artifact, or kept in the database."""
import gzip
import hashlib
import subprocess

import pytest

from support.made_up import json_lines

LOG = b"\x1b[32mgoos: linux\x1b[0m\r\nBenchmarkSort-4 \t 100 \t 1200 ns/op\r\n" + b"more\r\n" * 900
RUN = ("--repo", "acme/app", "--sha", "a" * 40)
HOSTILE = "it's $(touch x) `é` *"


def checksum(content):
    return hashlib.sha256(content).hexdigest()


def provenance(benchgate):
    return benchgate("query", "provenance", "scenario=*", "--repo", "acme/app",
                     "--format", "json").json[0]


def row(**fields):
    return json_lines([{"scenario": "sort", "metric": "mean_ns", "value": 1, **fields}])


@pytest.mark.parametrize("url, words", [
    ("https://github.com/acme/app/actions/runs/77",
     ["gh", "run", "download", "77", "--repo", "acme/app", "--name", HOSTILE]),
    ("https://git.example/acme/app/actions/runs/77",
     ["gh", "run", "download", "77", "--repo", "git.example/acme/app", "--name", HOSTILE]),
    ("https://git.example/acme/sub/app/-/pipelines/77",
     ["glab", "api", "--hostname", "git.example", "projects/acme%2Fsub%2Fapp/jobs/9/artifacts/"
      "it%27s%20%24%28touch%20x%29%20%60%c3%a9%60%20%2a"]),
    ("https://circleci.example/77", None)])
def test_the_download_command_keeps_a_name_one_word(benchgate, db, url, words):
    benchgate("ingest", "-", *RUN, "--artifact", HOSTILE, "--run-id", "77", "--repeat", 2,
              stdin=row(run_url=url, meta={"own": 1}), env={"CI_PIPELINE_URL": url, "CI_JOB_ID": 9})
    found = provenance(benchgate)
    assert (found["artifact"], found["meta"]["own"]) == (HOSTILE, 1)
    assert words == (found["download"] and subprocess.check_output(
        ["sh", "-c", f"printf '%s\\n' {found['download']}"], cwd=benchgate.folder,
        text=True).splitlines())
    assert (found["download"] or HOSTILE) in benchgate(
        "query", "provenance", "scenario=*", "--repo", "acme/app").stdout


def test_saved_rows_carry_their_artifact(benchgate, db):
    saved = benchgate.read(benchgate.write("go.txt", LOG), *RUN, "--run-id", 5, "--artifact", "raw")
    benchgate("ingest", "-", stdin=json_lines(saved))
    assert provenance(benchgate)["download"] == "gh run download 5 --repo acme/app --name raw"


def test_a_report_is_kept_only_on_request(benchgate, db):
    benchgate("ingest", benchgate.write("go.txt", LOG), *RUN)
    assert provenance(benchgate)["download"] is None
    assert f"no report with the checksum {checksum(LOG)} is kept" in benchgate(
        "export", "--report", checksum(LOG), status=2).stderr


@pytest.mark.parametrize("content", [LOG, gzip.compress(LOG, mtime=0)], ids=["plain", "gzip"])
def test_it_comes_back_byte_for_byte_and_is_stored_once(benchgate, db, content):
    benchgate.write("results/other.txt", "no results, and a secret")
    benchgate.write("results/go.txt", content)
    assert "kept 1 report" in benchgate("ingest", "results", *RUN, "--keep-report").stdout
    assert "kept" not in benchgate("ingest", "-", *RUN, "--run-id", 2, "--keep-report",
                                   stdin=content).stdout
    assert db.query("SELECT bytes, stored_bytes < 300 AS is_small FROM benchgate.perf_reports") == [
        {"bytes": len(content), "is_small": True}]
    benchgate(*provenance(benchgate)["download"].split()[1:], "--output", "back")
    assert (benchgate.folder / "back").read_bytes() == content


def test_an_export_carries_it(benchgate, db, cluster, migrated_template):
    benchgate("ingest", "-", *RUN, "--keep-report", stdin=LOG)
    other = cluster.new_database(migrated_template)
    assert "1 report" in benchgate("import", "-", "--db", other.url,
                                   stdin=benchgate("export").stdout).stdout
    assert other.query("TABLE benchgate.perf_reports") == db.query("TABLE benchgate.perf_reports")
    assert benchgate("export", "--report", checksum(LOG), "--db", other.url).stdout == LOG.decode()


def test_other_bytes_are_never_given_back(benchgate, db):
    benchgate("ingest", "-", *RUN, "--keep-report", stdin=LOG)
    db.query("UPDATE benchgate.reports SET content = 'other'")
    outcome = benchgate("export", "--report", checksum(LOG), status=2)
    assert outcome.stdout == "" and "it has another checksum" in outcome.stderr


def test_prune_drops_old_ones_and_those_of_pruned_runs(benchgate, db):
    def kept():
        return sorted(each["report_file"] for each in db.query("TABLE benchgate.perf_reports"))

    for name, fields in {"old": {"run_at": "2020-01-01"}, "new": {},
                         "pull": {"run_at": "2020-01-01", "pr": 4}}.items():
        report = benchgate.write(name, row(run_id=name, **fields))
        benchgate("ingest", report, *RUN, "--keep-report")
    assert "would remove 2 kept reports" in benchgate("prune", "--repo", "acme/app").stdout
    benchgate("prune", "--repo", "acme/app", "--pull-requests", "--yes")
    assert kept() == ["new", "old"]
    benchgate("prune", "--repo", "acme/app", "--reports", "--yes")
    assert kept() == ["new"]
    assert db.value("SELECT count(*) FROM benchgate.perf_results") == 2


def test_a_writer_keeps_reports_and_only_a_reader_gets_them(benchgate, db):
    role = f"writer_{db.name}"
    db.query(f"CREATE ROLE {role} LOGIN")
    benchgate("db", "grant", role, "--as", "writer", "--repo", "acme/app")
    benchgate("db", "grant", role, "--as", "reader", "--repo", "acme/other")
    as_role = ("--db", db.as_user(role).url)
    benchgate("ingest", "-", *RUN, "--keep-report", *as_role, stdin=LOG)
    assert benchgate("export", "--report", checksum(LOG), *as_role, status=2).stdout == ""
    benchgate("db", "grant", role, "--as", "reader", "--repo", "acme/app")
    assert benchgate("export", "--report", checksum(LOG), *as_role).stdout == LOG.decode()
    assert benchgate("query", "provenance", "scenario=*", "--repo", "acme/app", *as_role).stdout
