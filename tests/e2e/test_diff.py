"""`diff`, and `report` over a long range, on made-up histories of a real repository."""
import csv
import io
import time

import pytest

from support.courses import history, sha_of, steady, step
from support.git import Repository
from support.made_up import by_name, json_lines, statuses
from support.program import Program

COMMITS = 70
UNMEASURED = range(56, 62)
LEVELS = {
    **steady(6), "parse": step(30, 1.2), "=sort|fast": step(40, 0.5),
    "just-before": step(48, 1.3), "just-after": step(51, 1.3), "early": step(18, 1.4),
    "spiky": lambda run: 3000 if run in (20, 50) else 1000,
    "undone": lambda run: 1500 if 25 <= run < 35 else 1000,
    "removed": step(0, 1), "added": step(0, 1)}


@pytest.fixture(scope="module")
def project(cluster, migrated_template, tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    benchgate, git = Program(folder), Repository(folder)
    benchgate.env["BENCHGATE_DB"] = cluster.new_database(migrated_template).url
    for number in range(COMMITS):
        git("commit", "-q", "--allow-empty", "-m", f"Change *{number}* (#{number + 100})")
    benchgate.shas = shas = git("rev-list", "--reverse", "HEAD").split()
    for name, number in {"v1": 20, "v2": 50, "v3": 57, "v4": 61}.items():
        git("tag", "-a", "-m", name, name, shas[number])
    git("tag", "v1.1", git("commit-tree", "-p", shas[20], "-m", "Backport", "HEAD^{tree}"))
    today = time.time()

    def fields(run):
        return {"sha": shas[run], "run_url": f"https://forge.invalid/a/b/actions/runs/{run}",
                "run_at": time.strftime("%Y-%m-%dT%H:%M:%SZ",
                                        time.gmtime(today - 86400 * (COMMITS - run - 0.5)))}

    rows = [row for row in history(LEVELS, COMMITS, noise=0.02, runner_noise=0.02, fields=fields)
            for run in [int(row["run_id"]) - 1] if run not in UNMEASURED
            and row["name"] != ("added" if run < 33 else "removed")]
    rows += history({**steady(6), "parse": step(0, 2)}, 1, fields=lambda run: {
        "sha": git("rev-parse", "v1.1"), "run_id": "backport", "branch": "release"})
    benchgate("ingest", "-", stdin=json_lines(rows))
    return benchgate


def diff(project, *words):
    return project("diff", *words, "--format", "json").json


def test_each_end_pools_its_own_level(project):
    found = diff(project, "v1", "v2")
    assert statuses(found) == {"parse": "regressed", "just-before": "regressed", "added": "new",
                               "=sort|fast": "improved", "removed": "missing"}
    parse = by_name(found)["parse"]
    assert parse["ci_low"] < 1.2 < parse["ci_high"]
    assert parse["ratio"] == pytest.approx(1.2, abs=0.04)
    assert parse["base_runs"] > 10 and parse["head_runs"] == 10
    assert found["geometric_mean"] == pytest.approx((1.2 * 1.3 * 0.5) ** (1 / 13), abs=0.02)
    assert [(change["name"], change["pr"]) for change in found["changes"]] == [
        ("undone", 125), ("parse", 130), ("undone", 135), ("=sort|fast", 140), ("just-before", 148)]
    assert found["commits"] == 30 and diff(project, "v1..v2") == found
    gated = project("gate", "--sha", "v2", "--format", "json", status=(0, 1)).json
    assert parse.keys() == gated["results"][0].keys()


def test_an_unmeasured_tag_takes_the_nearest_measured_commit(project):
    found = diff(project, "v3", "v4")
    assert [found[end]["measured_sha"] for end in ("base", "head")] == [
        project.shas[55], project.shas[62]]
    assert found["notes"] == [
        f"{tag} was not measured, so the nearest measured commit stands for it: "
        f"{project.shas[number][:10]}, {distance}"
        for tag, number, distance in (("v3", 55, "2 commits earlier"),
                                      ("v4", 62, "1 commit later"))]


@pytest.mark.parametrize("length, stand_in", [(1, "fork"), (5, "merge")])
def test_a_tag_on_a_merged_branch_never_takes_a_commit_beside_it(
        benchgate, git, db, length, stand_in):
    def commit(message):
        git("commit", "-q", "--allow-empty", "-m", message)
        return git("rev-parse", "HEAD")

    shas = {"fork": commit("fork")}
    git("checkout", "-q", "-b", "release")
    tagged = [commit(f"release {number}") for number in range(length)][-1]
    git("checkout", "-q", "-")
    shas.update(beside=commit("beside"), next=commit("next"))
    git("merge", "-q", "--no-ff", "-m", "merge", "release")
    shas["merge"] = git("rev-parse", "HEAD")
    benchgate("ingest", "-", stdin=json_lines(history(
        steady(2), 4, fields=lambda run: {"sha": list(shas.values())[run]})))
    assert diff(benchgate, tagged)["base"]["measured_sha"] == shas[stand_in]


def test_dates_and_ages(project):
    assert diff(project, "--since", "25d")["base"]["sha"] == project.shas[44]
    assert statuses(diff(project, "--since", "25d")) == {
        "just-before": "regressed", "just-after": "regressed"}
    assert "nothing was measured before 2001-01-01" in diff(project, "2001-01-01")["notes"][0]
    idle = diff(project, "--since", "1h")
    assert (idle["results"], idle["geometric_mean"], idle["notes"]) == (
        [], None, ["nothing was measured between the two ends"])


def test_ends_in_reverse_or_on_another_branch(project):
    assert statuses(diff(project, "v2", "v1"))["parse"] == "improved"
    assert by_name(diff(project, "v1.1", "v2"))["parse"]["head"] == pytest.approx(1200, rel=0.04)
    assert "forked at" in diff(project, "v1.1", "v2")["notes"][0]
    assert diff(project, "v1", "v1.1")["head"]["run_id"] == "backport"


def test_a_series_that_stepped_with_its_host_is_not_compared(benchgate, db):
    benchgate("ingest", "-", stdin=json_lines(history(
        {"parse": step(15, 1.3), "disk": step(30, 2)}, runs=45,
        fields=lambda run: {"host": "old" if run < 30 else "new"})))
    found = diff(benchgate, "2024-03-20")
    assert {(result["name"], result["status"]) for result in found["results"]} == {
        ("parse", "regressed"), ("disk", "new"), ("disk", "missing")}
    assert [note.split("; ")[1][:20] for note in found["notes"]] == [
        "1 series did not ste", "1 series stepped whe"]


def test_one_newest_run_is_an_outlier_and_two_are_not(benchgate, db):
    benchgate("ingest", "-", stdin=json_lines(history(
        {**steady(5), "once": step(39, 2), "twice": step(38, 2)}, runs=40)))
    found = diff(benchgate, "2024-03-30")
    assert statuses(found) == {"twice": "regressed"}
    assert found["notes"][0].endswith("counts as an outlier until another agrees: once")


def test_a_benchmark_that_went_just_after_the_start_is_missing(benchgate, db):
    rows = history({**steady(5), "stepped": step(20, 2), "gone": step(0, 1)}, runs=45)
    benchgate("ingest", "-", stdin=json_lines(
        [row for row in rows if row["name"] != "gone" or int(row["run_id"]) <= 21]))
    assert statuses(diff(benchgate, sha_of(20))) == {"gone": "missing"}


def test_the_runs_between_settle_what_the_ends_of_a_backfill_cannot(benchgate, db):
    levels = {**steady(5), "parse": step(20, 1.08), "sort": step(30, 0.6), "hash": step(25, 0.7),
              "undone": lambda run: 1500 if 15 <= run < 35 else 1000}
    rows = history(levels, runs=50, noise=0.005, fields=lambda run: {
        "run_id": f"backfill-{run // 25}-r{run + 1}", "event": "backfill"})
    benchgate("ingest", "-", stdin=json_lines(rows))
    found = diff(benchgate, sha_of(10))
    assert statuses(found) == {"parse": "regressed", "sort": "improved", "hash": "improved"}
    parse = by_name(found)["parse"]
    assert parse["method"] == "changes" and 1 < parse["ci_low"] < 1.08 < parse["ci_high"]
    assert statuses(diff(benchgate, sha_of(49), sha_of(10))) == {
        "parse": "improved", "sort": "regressed", "hash": "regressed"}


def test_a_drift_that_began_earlier_is_not_passed_off_as_all_within(benchgate, db):
    benchgate("ingest", "-", stdin=json_lines(history(
        {**steady(5), "creep": lambda run: 1000 * 1.03 ** min(max(run - 20, 0), 20)})))
    assert "only some of them in this range" in benchgate("diff", sha_of(30)).stdout
    assert "only some" not in benchgate("diff", sha_of(10)).stdout


def test_release_notes_and_csv(project):
    notes = project("diff", "v1", "v2", "--format", "markdown").stdout
    assert "Performance from v1 to v2" in notes and "2 worse, 1 better, 10 unchanged" in notes
    assert f"(https://forge.invalid/a/b/commit/{project.shas[30]})" in notes
    assert r"Change \*30\*" in notes and r"sort\|fast" in notes
    assert "undone" not in notes and "undone" in project("diff", "v1", "v2", "--all").stdout
    table = list(csv.DictReader(io.StringIO(project("diff", "v1", "v2", "--format", "csv").stdout)))
    assert len(table) == 15 and ("'=sort|fast", "improved") in [
        (row["name"], row["status"]) for row in table]


@pytest.mark.parametrize("words, message", [
    ([], '"diff" needs FROM or --since'), (["v9"], '"v9" is no tag, branch or commit here'),
    (["abcdef123"], '"abcdef123" is not one commit of this history'),
    (["v1", "v2", "--since", "7d"], "option --since cannot go with both FROM and TO"),
    (["v1", "--runtime", "bun"], "there is no history on this branch")])
def test_bad_ends(project, words, message):
    assert message in project("diff", *words, status=2).stderr


def test_a_report_between_releases_uses_the_runs_between(project):
    report = project("report", "--base", "v1", "--sha", "v2", "--format", "json").json
    parse = by_name(report)["parse"]
    assert (report["verdict"], parse["status"], parse["head_runs"]) == ("fail", "regressed", 10)
    assert report["head"]["sha"] == project.shas[50]
    assert "29 measured commits lie between" in " ".join(report["notes"])
    assert by_name(report)["spiky"]["head_runs"] == 1
    page = project("report", "--base", "v1", "--sha", "v2", "--html=-").stdout
    assert project.shas[30][:10] in page


def test_the_ready_query_calls_a_small_difference_the_same(project):
    rows = project("query", "compare", "base=v1", "head=v2", "--format", "json").json
    small = [row for row in rows if 0 < abs((row["ratio"] or 1) - 1) < 0.04]
    assert small and {row["change"] for row in small} == {"same"}
    assert [row["change"] for row in rows if row["name"] == "parse"] == ["worse"]
