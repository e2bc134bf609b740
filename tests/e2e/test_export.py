"""Export and import: everything comes back, and a bad file changes nothing."""
import gzip
import json
import os
import pty
import subprocess

import pytest

from support.archive import add_decisions, contents, fill
from support.made_up import json_lines, measurement
from support.program import BINARY


@pytest.fixture
def other(cluster, migrated_template):
    database = cluster.new_database(migrated_template)
    yield database
    cluster.admin.query(f"DROP DATABASE {database.name} WITH (FORCE)")


@pytest.fixture
def small(benchgate, db):
    """The text of an export of two runs."""
    benchgate("ingest", "-", "--repo", "acme/one", stdin=json_lines(
        [measurement("parse", 10.0 * run, run_id=f"r{run}", sha=f"{run}" * 40) for run in (1, 2)]))
    return benchgate("export").stdout


def is_empty(database):
    return not any(contents(database).values())


def error_of(outcome):
    return [line for line in outcome.stderr.splitlines() if not line.startswith("note: ")]


@pytest.mark.parametrize("seed", range(3))
def test_any_rows_come_back_bit_for_bit(benchgate, db, other, seed):
    fill(benchgate, seed)
    # Small pages cut runs in two, and a server may be set to round what it prints.
    db.query(f"ALTER DATABASE {db.name} SET extra_float_digits = 0; "
             f"ALTER DATABASE {db.name} SET TimeZone = 'Asia/Kathmandu'")
    exported = benchgate("export", env={"BENCHGATE_PART_BYTES": 9000}).stdout
    db.query(f"ALTER DATABASE {db.name} RESET ALL")
    benchgate("import", "-", "--db", other.url, stdin=exported)
    assert contents(other) == contents(db)
    assert benchgate("export", "--db", other.url).stdout == exported


def test_every_kind_of_record_comes_back_and_twice_changes_nothing(benchgate, db, other, git):
    add_decisions(benchgate, git)
    benchgate("export", "--output", "all.jsonl.gz")
    everything = ("2 series, 2 commits, 3 runs, 3 rows, 2 acceptances, 1 verdict, 2 profiles and "
                  "1 replacement")
    assert benchgate("import", "all.jsonl.gz", "--db", other.url).stdout == (
        f"imported {everything}\n")
    assert all(contents(db).values()) and contents(other) == contents(db)
    assert benchgate("import", "all.jsonl.gz", "--db", other.url).stdout == (
        f"imported nothing\nalready stored: {everything}\n")
    assert contents(other) == contents(db)

    lines = [json.loads(line) for line in gzip.open(benchgate.folder / "all.jsonl.gz")]
    assert [line["value"] for line in lines if "metric" in line] == [100, 300, 100]
    assert all("record" in line for line in lines if "metric" not in line)


def test_rows_as_csv_read_back_unchanged(benchgate, db, other):
    fill(benchgate, 7)
    benchgate("export", "--output", "rows.csv")
    assert ",=SUM" not in (benchgate.folder / "rows.csv").read_text()
    benchgate("import", "rows.csv", "--db", other.url)
    assert contents(other)["results"] == contents(db)["results"]


def test_one_repository_can_be_exported_and_renamed(benchgate, db, other):
    fill(benchgate, 1)
    exported = benchgate("export", "--repo", "acme/two")
    assert {line.get("repo") for line in exported.rows} == {None, "acme/two"}
    benchgate("import", "-", "--repo", "new/name", "--db", other.url, stdin=exported.stdout)
    assert other.query("SELECT repo, count(*) FROM perf_results GROUP BY 1") == db.query(
        "SELECT 'new/name' AS repo, count(*) FROM perf_results WHERE repo = 'acme/two'")
    assert error_of(benchgate("export", "--repo", "acme/tow", status=2))[0] == (
        'error: nothing is stored for repository "acme/tow"')
    both = benchgate("import", "-", "--repo", "x/y", stdin=benchgate("export").stdout, status=2)
    assert error_of(both)[0].endswith('--repo cannot stand for both "acme/one" and "acme/two"')


def test_an_export_as_people_save_it_is_the_same(benchgate, db, other, small):
    crlf = small.replace("\n", "\r\n")
    for saved in (crlf.encode("utf-16"), crlf.encode("utf-8-sig"), small + small,
                  f"$ benchgate export\nnote: using it\n{small}note: exported\n"):
        benchgate.write("saved", saved)
        assert benchgate("import", "saved", "--dry-run").stdout in (
            "read 1 series, 2 runs and 2 rows, and stored nothing\n",
            "read 2 series, 4 runs and 4 rows, and stored nothing\n")
        benchgate("import", "saved", "--db", other.url)
        assert contents(other) == contents(db)


def test_a_damaged_export_is_refused_whole(benchgate, other, small):
    lines = small.splitlines(keepends=True)
    for damaged, message in (
            ("".join(lines[:-1]), 'the export is cut short: it has no "end" record'),
            (small.replace('"value":20', '"value":"20"'),
             'line 6: field "value" is not a finite number'),
            (small.replace('"dirty":false,"pr":null,"run_url":null,"run_at":"2', '"run_at":"x', 4),
             'line 5: field "run_at" has a value of the wrong kind'),
            ("".join(lines[:5] + ["<html>\n"] + lines[5:]), "line 6 is not JSON"),
            (small.replace('"version":1', '"version":2'),
             "this program does not know the export's version"),
            (small.replace('"series"', '"gadget"'),
             'line 2: this program does not know records of kind "gadget"'),
            (small.replace('"is_baseline":true,', ""), 'a record of kind "run" is damaged')):
        benchgate.write("bad", damaged)
        outcome = benchgate("import", "bad", "--db", other.url, status=2)
        assert error_of(outcome)[0].startswith(f'error: could not import file "bad": {message}')
    assert is_empty(other)


def test_a_clash_stores_nothing_unless_it_may_replace(benchgate, db, other, small):
    benchgate("ingest", "-", "--repo", "acme/one", "--db", other.url,
              stdin=json_lines([measurement("parse", 99, run_id="r2", sha="2" * 40)]))
    before = contents(other)
    assert error_of(benchgate("import", "-", "--db", other.url, stdin=small, status=2))[1] == (
        "hint: use --replace to overwrite the stored rows")
    assert contents(other) == before
    benchgate("import", "-", "--replace", "--db", other.url, stdin=small)
    assert contents(other)["results"] == contents(db)["results"]


def test_a_failed_export_leaves_the_old_file(benchgate, db):
    path = benchgate.write("backup.jsonl", "old")
    benchgate("export", "--output", path, "--repo", "no/such", status=2)
    assert [(file.name, file.read_text()) for file in benchgate.folder.iterdir()] == [
        ("backup.jsonl", "old")]


def test_progress_shows_on_a_terminal_only(benchgate, small):
    screen, terminal = pty.openpty()
    subprocess.run([BINARY, "export"], env=benchgate.env, cwd=benchgate.folder, check=True,
                   stdout=subprocess.DEVNULL, stderr=terminal)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"exported 2 of 2 rows" in shown.read(4096)
    assert " of 2 rows" not in benchgate("export").stderr


def test_ingest_reads_the_rows_of_an_export(benchgate, small):
    assert [row["value"] for row in benchgate.read("-", stdin=small)] == [10, 20]
