"""`regressions`, on made-up histories that grow between updates."""
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.courses import history, sha_of, steady, step
from support.made_up import json_lines

REPO = ("--repo", "acme/widget")


class Branch:
    """A history that is uploaded a stretch at a time."""

    def __init__(self, benchgate, rows):
        self.benchgate, self.rows, self.runs = benchgate, rows, 0

    def grow(self, runs):
        self.benchgate("ingest", "-", *REPO, stdin=json_lines(
            row for row in self.rows if self.runs < int(row["run_id"]) <= runs))
        self.runs = runs
        return self

    def listed(self, *flags, **options):
        return self.benchgate("regressions", *REPO, "--format=json", *flags,
                              **options).json["regressions"]

    def until(self, runs):
        return self.grow(runs).listed("--update", "--all")

    def set(self, *arguments, **options):
        return self.benchgate("regressions", "set", *arguments, *REPO, **options)


@pytest.fixture
def branch(benchgate, db):
    return lambda levels, runs=100, **options: Branch(benchgate, history(levels, runs, **options))


def times(*courses):
    def level(run):
        value = 1000
        for course in courses:
            value *= course(run) / 1000
        return value
    return level


def creep(start, end, rate=1.03):
    return lambda run: 1000 * rate ** (min(max(run, start), end) - start)


def outline(listed, *keys):
    return [tuple(each[key] for key in keys or ("id", "name", "state")) for each in listed]


def test_steps_are_listed_worst_first_and_gains_and_outliers_are_not(branch, db):
    main = branch({**steady(5), "parse": step(20, 1.2), "sort": step(30, 1.5),
                   "faster": step(25, 0.7), "spiky": lambda run: 3000 if run in (9, 33) else 1000},
                  runner_noise=0.05)
    assert main.grow(45).listed() == []
    sort, parse = main.listed("--update")
    assert outline([sort, parse], "id", "name", "kind", "sha", "commits") == [
        (2, "sort", "step", sha_of(30), 1), (1, "parse", "step", sha_of(20), 1)]
    assert 1.45 < sort["ci_low"] < sort["ratio"] < sort["ci_high"] < 1.55
    assert main.listed("--update") == main.listed() == [sort, parse]
    assert db.query("SELECT repo, id, name, state, ratio FROM benchgate.perf_regressions "
                    "WHERE id = 2") == [{"repo": "acme/widget", "id": 2, "name": "sort",
                                         "state": "open", "ratio": pytest.approx(sort["ratio"])}]


@pytest.mark.parametrize("noise", [0, 0.003, 0.02])
@pytest.mark.parametrize("name", ["creep", None], ids=["series", "suite"])
def test_creep_is_one_regression_that_grows_under_its_id(branch, noise, name):
    course = creep(30, 50)
    main = branch({**steady(5), "creep": course} if name else steady(6, course), noise=noise)
    for runs in (34, 36, 38, 40, 42, 46, 51, 70):
        listed = main.until(runs)
        assert outline(listed) == [(1, name, "open")] or runs <= 38 and not listed, runs
    assert outline(listed, "kind", "ratio") == [("drift", pytest.approx(1.03 ** 20, rel=0.04))]


def test_small_steps_far_apart_add_up(branch):
    main = branch({**steady(5), "stairs": lambda run: 1000 * 1.03 ** (run // 15)}, noise=0.002)
    assert outline(main.until(100), "name", "kind", "ratio") == [
        ("stairs", "drift", pytest.approx(1.03 ** 6, rel=0.03))]


def test_a_change_of_the_whole_suite_is_one_entry_and_its_revert_fixes_it(branch):
    main = branch(steady(8, times(step(20, 1.3), step(40, 1 / 1.3))))
    [whole] = main.until(30)
    assert (whole["scope"], whole["name"], whole["members"]) == ("suite", None, [*steady(8)])
    assert outline(main.until(46), "id", "state", "fixed_sha") == [(1, "fixed", sha_of(40))]


def test_a_fix_is_noticed_and_a_return_is_a_new_regression(branch):
    main = branch({**steady(5), "parse": times(step(20, 1.3), step(30, 1 / 1.3), step(38, 1.3))})
    assert outline(main.until(24)) == [(1, "parse", "open")]
    assert outline(main.until(31)) == [(1, "parse", "open")]
    assert outline(main.until(35), "state", "state_by", "fixed_sha") == [
        ("fixed", "benchgate", sha_of(30))]
    assert main.listed() == []
    assert outline(main.until(45), "id", "state", "sha") == [
        (2, "open", sha_of(38)), (1, "fixed", sha_of(20))]


def test_a_gain_fixes_the_regression_of_its_own_size(branch):
    main = branch({**steady(5), "parse": times(step(15, 1.2), step(30, 1.6), step(45, 1 / 1.2)),
                   "half": times(step(20, 2), step(45, 0.7))})
    main.until(40)
    listed = main.until(60)
    assert outline(listed, "name", "sha", "state") == [
        ("parse", sha_of(30), "open"), ("half", sha_of(20), "open"), ("parse", sha_of(15), "fixed")]
    assert listed[1]["ratio"] ** listed[1]["share_left"] == pytest.approx(1.4, abs=0.03)


@pytest.mark.parametrize("gain", [step(40, 0.7), creep(40, 55, 0.975)], ids=["step", "drift"])
def test_a_gain_of_the_whole_suite_is_no_fix(branch, gain):
    main = branch({**steady(6, gain), "parse": times(step(20, 1.25), gain, step(75, 0.8))})
    for runs in (30, 43, 46, 50, 70):
        assert outline(main.until(runs)) == [(1, "parse", "open")]
    assert outline(main.until(85)) == [(1, "parse", "fixed")]


def test_another_machine_is_neither_the_codes_regression_nor_its_fix(branch):
    main = branch({"parse": times(step(15, 1.3), step(30, 0.7), step(60, 1.5))},
                  fields=lambda run: {"host": f"runner-{run // 30}"})
    assert outline(main.until(80), "sha", "state") == [
        (sha_of(15), "open"), (sha_of(60), "environment")]


def test_text(branch, benchgate):
    main = branch({**steady(3), "parse": step(10, 1.5), "gone": step(0, 1)}, runs=20, noise=0)
    main.rows = [row for row in main.rows if row["name"] != "gone" or int(row["run_id"]) <= 12]
    main.until(20)
    lines = [re.sub(r" +\d+ days", " AGE", line)
             for line in benchgate("regressions", *REPO).stdout.splitlines()]
    assert lines[0] == "2 open regressions" and lines[3:] == [
        " 1  open   step      ×1.50  1.50 to 1.50 AGE  b1d5781111  this commit  parse",
        " 2  open   vanished      -             - AGE  7b52009b64  this commit  gone"]


def test_a_regression_outlasts_the_runs_that_are_read(branch):
    main = branch({**steady(4), "parse": times(step(20, 1.3), step(85, 1 / 1.3))})
    [found] = main.until(40)
    assert main.grow(80).listed("--update", "--limit", 30) == [found]
    assert outline(main.grow(95).listed("--update", "--all", "--limit", 30)) == [
        (1, "parse", "fixed")]


def test_runs_with_no_commits_keep_their_ids(branch):
    main = branch({**steady(4), "parse": step(20, 1.3)},
                  fields=lambda run: {"sha": None})
    assert outline(main.until(30)) == outline(main.until(40)) == [(1, "parse", "open")]


def test_a_late_job_for_an_older_commit_undoes_nothing(branch, git):
    shas = [git.commit() for _ in range(40)]
    main = branch({"parse": times(step(15, 1.3), step(30, 1 / 1.3))}, runs=40,
                  fields=lambda run: {"sha": shas[run]})
    fixed = main.until(40)
    assert outline(fixed) == [(1, "parse", "fixed")]
    assert main.listed("--update", "--all", "--sha", shas[25]) == fixed


def test_a_crash_and_a_disappearance_count_once_they_last(branch):
    main = branch({**steady(4), "crash": step(0, 1), "gone": step(0, 1), "flaky": step(0, 1)})

    def fate(row):
        run, name = int(row["run_id"]) - 1, row["name"]
        if name == "crash" and 20 <= run < 30 or name == "flaky" and run % 4:
            return [{**row, "metric": "error", "unit": None, "value": 1, "meta": {"error": "SEGV"}}]
        return [] if name == "gone" and 20 <= run < 35 else [row]

    main.rows = [kept for row in main.rows for kept in fate(row)]
    assert main.until(22) == []
    assert outline(main.until(24), "name", "kind", "sha", "note", "ratio") == [
        ("crash", "crash", sha_of(20), "SEGV", None), ("gone", "vanished", sha_of(20), None, None)]
    assert outline(main.until(32), "name", "state") == [("gone", "open"), ("crash", "fixed")]
    assert outline(main.until(40), "fixed_sha") == [(sha_of(30),), (sha_of(35),)]


def test_a_job_that_stops_is_one_entry_and_a_nightly_one_or_an_alias_none(branch, benchgate):
    main = branch({**steady(2), "old": step(0, 1)}, runs=40)
    main.rows = [{**row, "name": "new", "scenario": "new"}
                 if row["name"] == "old" and int(row["run_id"]) > 20 else row for row in main.rows]
    main.rows += history(steady(4), 25, fields=lambda run: {"runtime": "bun"})
    main.rows += [row for row in history(steady(4), 40, fields=lambda run: {"runtime": "deno"})
                  if int(row["run_id"]) % 12 == 4]
    benchgate.write("benchgate.ini", "[alias]\nfrom = old\nto = new\n")
    assert outline(main.until(39), "kind", "runtime", "members") == [
        ("vanished", "bun", [*steady(4)])]


def test_a_state_is_set_with_who_and_when_and_lasts(branch):
    main = branch({**steady(4), "parse": times(step(20, 1.3), step(50, 1 / 1.3))})
    main.until(30)
    assert "marked environment by maintainer on " in main.set(
        1, "environment", "--reason", "it's the 'new' disk", "--by", "maintainer").stdout
    [kept] = main.until(45)
    assert (kept["state"], kept["state_by"], kept["reason"]) == (
        "environment", "maintainer", "it's the 'new' disk")
    assert kept["state_at"] >= kept["detected_at"][:10] and main.listed() == []
    main.set(1, "open", "--reason", "it is ours")
    assert outline(main.until(60)) == [(1, "parse", "fixed")]
    main.set(1, "open", "--reason", "the benchmark was only made smaller")
    assert outline(main.until(70)) == [(1, "parse", "open")]


@pytest.mark.parametrize("words, message", [
    ([7, "fixed", "--reason", "x"], 'repository "acme/widget" has no regression 7'),
    ([1, "closed", "--reason", "x"], 'unknown state "closed"'),
    (["one", "open", "--reason", "x"], '"one" is not a regression\'s id'),
    ([1, "open"], '"regressions set" needs --reason')])
def test_bad_decisions(branch, words, message):
    assert message in branch({}).set(*words, status=2).stderr


def test_accepted_creep_does_not_hide_what_follows(branch):
    main = branch({**steady(4), "creep": creep(20, 60)})
    [early] = main.until(35)
    main.set(1, "accepted", "--reason", "so far")
    later, accepted = main.until(70)
    assert (accepted["ratio"], later["state"]) == (early["ratio"], "open")
    assert later["ratio"] * early["ratio"] == pytest.approx(1.03 ** 40, rel=0.03)
    assert outline(main.until(80)) == [(2, "creep", "open"), (1, "creep", "accepted")]


def test_an_acceptance_closes_what_it_covers_until_it_is_revoked(branch, benchgate):
    main = branch({**steady(5), "parse": step(20, 1.3), "sort": step(20, 2), "late": step(26, 1.3)})
    main.grow(40)
    benchgate("accept", *REPO, "--sha", sha_of(20), "--scenario", "*", "--ratio", 1.35,
              "--reason", "validation", "--by", "maintainer")
    assert outline(main.listed("--update", "--all"), "name", "state", "state_by", "reason") == [
        ("sort", "open", None, None), ("late", "open", None, None),
        ("parse", "accepted", "maintainer", "validation")]
    benchgate("accept", *REPO, "--revoke", 1)
    assert len(main.listed("--update")) == 3


def test_ci_updates_but_only_an_owner_decides(branch, benchgate, db):
    main = branch({"parse": step(20, 1.3)}).grow(30)
    role = f"ci_{db.name}"
    db.query(f"CREATE ROLE {role} LOGIN")
    for level in ("reader", "writer"):
        benchgate("db", "grant", role, "--as", level, *REPO)
    as_ci = {"BENCHGATE_DB": db.as_user(role).url}
    with ThreadPoolExecutor(4) as jobs:
        lists = list(jobs.map(lambda _: outline(main.listed("--update", env=as_ci)), range(4)))
    assert lists == [[(1, "parse", "open")]] * 4
    assert "refused" in main.set(1, "accepted", "--reason", "x", env=as_ci, status=3).stderr


def test_export_and_import_carry_them(branch, benchgate, db, cluster, migrated_template):
    main = branch({**steady(3), "parse": step(20, 1.3), "sort": step(25, 1.5)})
    main.until(40)
    main.set(1, "accepted", "--reason", "intended")
    exported = benchgate.write("all.jsonl", benchgate("export").stdout)
    copy = cluster.new_database(migrated_template)
    for _ in range(2):
        benchgate("import", exported, "--db", copy.url)
    view = "SELECT * FROM benchgate.perf_regressions ORDER BY id"
    assert len(db.query(view)) == 2 and copy.query(view) == db.query(view)
    assert main.listed("--update", "--all", "--db", copy.url) == main.listed("--all")
