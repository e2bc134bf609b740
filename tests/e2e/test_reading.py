"""What the store reads back for a gate or a history, and how much work that takes."""
import json
import struct

import pytest

from support import faults

REPO = "acme/parser"


def sha_of(number):
    return f"{number:04x}".ljust(40, "c")


@pytest.fixture
def upload(benchgate, db):
    def run(numbers, names_in=lambda number: "ab", value=1000, **fields):
        """One run on each numbered commit, whose parent is the number before it."""
        lines = [{"commit": sha_of(number), "parents": [sha_of(number - 1)] if number else []}
                 for number in numbers]
        lines += [{"scenario": name, "metric": "median_ns", "unit": "ns", "value": value,
                   "run_id": str(number), "sha": sha_of(number), "branch": "main", "host": "lab",
                   **fields} for number in numbers for name in names_in(number)]
        path = benchgate.write("rows.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
        benchgate("ingest", path, "--repo", REPO)
    return run


@pytest.fixture
def base_runs(benchgate):
    def gate(number):
        report = benchgate("gate", "--repo", REPO, "--sha", sha_of(number), "--branch", "main",
                           "--format", "json").json
        return {result["name"]: result["base_runs"] for result in report["results"]}
    return gate


def test_each_series_gets_its_own_nearest_runs(upload, base_runs):
    def names_in(number):
        return ["always", *["at-times"] * (number % 2 == 0), *["young"] * (number >= 235),
                *["long-ago"] * (number in (1, 2, 240)), *["new"] * (number == 240)]

    upload(range(241), names_in)
    assert base_runs(240) == {"always": 100, "at-times": 100, "long-ago": 2, "young": 5, "new": 0}


def test_a_run_that_is_set_aside_is_in_no_baseline(db, upload, base_runs):
    upload(range(4))
    db.query("UPDATE benchgate.runs SET set_aside_at = now(), set_aside_reason = 'noisy'"
             " WHERE run_id = '2'")
    assert base_runs(3) == {"a": 2, "b": 2}


def test_a_prefix_must_name_one_commit(benchgate, upload):
    upload([16, 17])
    assert benchgate("gate", "--repo", REPO, "--sha", "0011", "--format", "json").json["total"] == 2
    assert benchgate("gate", "--repo", REPO, "--sha", "001", status=2).stderr.endswith(
        f'error: commit "001" is ambiguous: it begins both {sha_of(16)} and {sha_of(17)}\n'
        "hint: give more of the SHA\n")


def history(benchgate, pattern):
    return benchgate("history", pattern, "--repo", REPO, "--format", "json").json["series"]


def test_values_come_back_bit_for_bit_where_the_server_rounds(benchgate, db, upload):
    db.query(f"ALTER DATABASE {db.name} SET extra_float_digits = 0")
    upload([0], value=0.1 + 0.2, stddev=1 / 3, n=2**40)
    upload([1], value=5e-324)
    points = history(benchgate, "a")[0]["points"]
    assert [struct.pack("d", point["value"]) for point in points] == [
        struct.pack("d", 0.1 + 0.2), struct.pack("d", 5e-324)]
    assert [(point["stddev"], point["n"]) for point in points] == [(1 / 3, 2**40), (None, None)]


def test_a_pattern_has_no_wildcards_but_its_own(benchgate, upload):
    upload([0], lambda _: ["x_1", "xy1", "x%1"])
    assert [series["name"] for series in history(benchgate, "x_*")] == ["x_1"]
    assert len(history(benchgate, "x?1")) == 3


def rows_read(db, tables="measurements"):
    """The server adds a session's counts when it ends."""
    faults.wait_until(lambda: not faults.sessions(db))
    return db.value("""
        SELECT sum(seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i
                                   WHERE i.relid = t.relid))
        FROM pg_stat_user_tables t WHERE relname LIKE %s""", tables)


@pytest.mark.parametrize("analyzed", [False, True])
def test_the_work_does_not_grow_with_what_is_stored(benchgate, db, upload, base_runs, analyzed):
    names = [f"case-{number}" for number in range(10)]
    upload(range(1000), lambda _: names)
    if analyzed:
        db.query("ANALYZE")

    def cost_of(action):
        before = rows_read(db)
        action()
        faults.wait_until(lambda: rows_read(db) > before)
        return rows_read(db) - before

    def upload_twice():
        for _ in range(2):
            upload([1000], lambda _: names)

    assert cost_of(upload_twice) < 5 * len(names)
    assert cost_of(lambda: base_runs(1000)) < 2 * 100 * len(names)
    assert cost_of(lambda: history(benchgate, "case-3")) < 2 * 100 * len(names)


@pytest.mark.parametrize("analyzed", [False, True])
def test_many_runs_in_a_nearly_empty_database_take_linear_work(db, upload, analyzed):
    runs = 500
    upload([0], samples=[1, 2], meta={"run": 0})
    if analyzed:
        db.query("ANALYZE")
    for _ in range(2):
        upload(range(1, runs), lambda number: ["a", f"only-{number}"], samples=[1, 2])
    faults.wait_until(lambda: rows_read(db) >= runs)
    assert rows_read(db, "%") < 100 * runs


def test_the_planner_knows_of_a_large_upload_at_once(db, upload):
    upload(range(100), lambda _: map(str, range(50)))
    assert db.value("SELECT reltuples FROM pg_class WHERE oid = 'benchgate.runs'::regclass") == 100
