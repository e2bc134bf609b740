"""Every ready query, against one made-up history whose answers can be worked out by hand."""
import csv
import io
import subprocess

import pytest

from support.made_up import json_lines
from support.postgres import postgres_program
from support.program import ROOT, Program

FORMULA = '=HYPERLINK("x"), 100%_\'; --'


def sha(day):
    return f"{day}" * 40


def run_of(day):
    """In six runs "parse" steps up, "jumpy" alternates, "gone" stops and "flaky" fails twice."""
    values = {("parse", "node"): 100 if day <= 3 else 150, ("parse", "bun"): 50,
              ("jumpy", "node"): 1000 + 200 * (day % 2), (FORMULA, "node"): 0.30000000000000004}
    values.update({("gone", "node"): 7} if day <= 4 else {})
    rows = [{"name": name, "runtime": runtime, "metric": "mean_ns", "value": value, "n": 10,
             "runtime_version": "1" if runtime == "bun" else "20" if day < 4 else "22",
             "meta": {"report_file": f"day{day}.json", "report_sha256": "feed"}}
            for (name, runtime), value in values.items()]
    rows.append({"name": "flaky", "metric": "mean_ns", "value": 5} if day not in (3, 6) else
                {"name": "flaky", "metric": "error", "value": 1, "meta": {"error": f"boom {day}"}})
    return [{"repo": "acme/app", "run_id": f"r{day}", "sha": sha(day), "branch": "main",
             "run_at": f"2024-03-0{day}T12:00:00Z", "run_url": f"https://example.com/{day}",
             "host": "ci", "github_image_version": "v1" if day < 5 else "v2", **row}
            for row in rows]


@pytest.fixture(scope="module")
def site(cluster, migrated_template, tmp_path_factory):
    """With a pull request, another host and another repository, which must not leak in."""
    program = Program(tmp_path_factory.mktemp("query"))
    database = cluster.new_database(migrated_template)
    program.env["BENCHGATE_DB"] = database.url
    rows = [row for day in range(1, 7) for row in run_of(day)]
    rows += [{**run_of(7)[0], "pr": 9, "value": 999}, {**run_of(8)[0], "repo": "acme/other"},
             {**run_of(6)[0], "run_id": "arm", "workflow": "arm", "host": "arm", "name": "armed",
              "run_at": "2024-02-01T00:00:00Z"}]
    program("ingest", "-", stdin=json_lines(rows))
    database.query(f"ALTER DATABASE {database.name} SET extra_float_digits = 0; "
                   f"ALTER DATABASE {database.name} SET DateStyle = 'German'")
    return program


def ask(site, *words, **options):
    return site("query", *words, "--repo", "acme/app", **options)


ANSWERS = [
    ("history scenario=parse runtime=node limit=4", "run_id value ratio report_file",
     [("r6", 150, 1, "day6.json"), ("r5", 150, 1, "day5.json"), ("r4", 150, 1.5, "day4.json"),
      ("r3", 100, 1, "day3.json")]),
    ("history scenario=p?r* runtime=node all=true limit=1", "run_at value",
     [("2024-03-07T12:00:00Z", 999)]),
    ("history scenario=p_rse", "value", []),
    ("latest runtime=node host=ci", "name value run_id",
     [(FORMULA, 0.30000000000000004, "r6"), ("gone", 7, "r4"), ("jumpy", 1000, "r6"),
      ("parse", 150, "r6")]),
    ("compare base=1111 head=6666 runtime=node", "name host base head ratio change",
     [("parse", "ci", 100, 150, 1.5, "worse"), ("jumpy", "ci", 1200, 1000, 0.8333, "better"),
      (FORMULA, "ci", 0.30000000000000004, 0.30000000000000004, 1, "same"),
      ("armed", "arm", None, 150, None, None), ("gone", "ci", 7, None, None, None)]),
    ("runtimes", "name runtime value times_best run_id",
     [("parse", "bun", 50, 1, "r6"), ("parse", "node", 150, 3, "r6")]),
    ("noisiest limit=2", "name noise_percent cv_percent median runs",
     [("jumpy", 20, 9.96, 1100, 6), ("parse", 0, 21.91, 125, 6)]),
    ("movers", "name before after ratio change first_sha last_sha",
     [("parse", 100, 150, 1.5, "worse", sha(1), sha(6)),
      ("jumpy", 1200, 1000, 0.8333, "better", sha(1), sha(6))]),
    ("failed", "name still_failing failures first_sha message",
     [("flaky", True, 2, sha(3), "boom 6")]),
    ("vanished", "name last_run_id runs_missed", [("gone", "r4", 2)]),
    ("host-changes", "run_id what before after",
     [("r5", "image", "v1", "v2"), ("r4", "version of node", "20", "22")]),
    ("provenance scenario=parse runtime=node sha=444",
     "run_id run_url sha source scenario metric unit runtime_version host n report_sha256 meta",
     [("r4", "https://example.com/4", sha(4), "custom", "parse", "mean_ns", "ns", "22", "ci", 10,
       "feed", {})]),
    ("runs limit=2", "run_id pr hosts row_count in_baseline",
     [("r7", 9, "ci", 1, False), ("r6", None, "ci", 5, True)]),
]


@pytest.mark.parametrize("words, columns, expected", ANSWERS, ids=[case[0] for case in ANSWERS])
def test_the_answer_here_and_in_psql(site, words, columns, expected):
    name, *parameters = words.split()
    rows = ask(site, name, *parameters, "--format", "json").json
    assert [tuple(row[column] for column in columns.split()) for row in rows] == expected

    script = subprocess.run(
        [postgres_program("psql"), "-X", "--csv", "-v", "ON_ERROR_STOP=1", "-v", "repo=acme/app",
         *(f"--set={parameter}" for parameter in parameters), "-f", ROOT / "sql" / f"{name}.sql",
         site.env["BENCHGATE_DB"]], check=True, capture_output=True, text=True)
    assert len(list(csv.DictReader(io.StringIO(script.stdout)))) == len(expected)


def test_the_list_has_every_query_and_each_is_tested(benchgate):
    names = {query["name"] for query in benchgate("query", "--format", "json").json}
    assert names - {"replaced"} == {words.split()[0] for words, _, _ in ANSWERS}  # test_replaced
    assert "\n    base=... head=... [scenario=*]" in benchgate("query").stdout


def test_the_base_branch_is_read_unless_another_is_named(benchgate, git, db):
    def branches(*words):
        outcome = benchgate("query", *words, "--format", "json")
        return {row["run_id"] for row in outcome.json}, outcome.stderr.splitlines()[1:]

    def store(*runs):
        benchgate("ingest", "-", stdin=json_lines(
            {"name": run["run_id"], "metric": "mean_ns", "value": 1, "sha": sha(1), **run}
            for run in runs))

    store({"run_id": "feature", "branch": "feature"})
    assert branches("latest") == (
        {"feature"}, ['note: reading every branch, since "main" has no runs'])
    store({"run_id": "main", "branch": "main"}, {"run_id": "pr", "branch": "fix", "pr": 3},
          {"run_id": "release", "branch": "v1", "event": "release"}, {"run_id": "none"})
    db.query("UPDATE benchgate.runs SET branch = NULL WHERE run_id = 'none'")
    usual = {"main", "release", "none"}
    assert branches("latest") == branches("history", "scenario=*") == (usual, [
        'note: reading branch "main", releases and runs with no branch; '
        "branch='*' reads them all"])
    assert branches("latest", "releases=false")[0] == {"main"}
    assert branches("latest", "branch=feature") == ({"feature"}, [])
    assert branches("latest", "branch=*") == (usual | {"feature"}, [])
    assert branches("runs") == branches("history", "scenario=*", "all=true") == (
        usual | {"feature", "pr"}, [])
    benchgate.write("benchgate.ini", "[gate]\nbase_branch = feature\n")
    assert branches("latest")[0] == {"feature", "release", "none"}


def test_every_query_of_baseline_runs_follows_the_base_branch(benchgate):
    assert {query["name"] for query in benchgate("query", "--format", "json").json
            if "[branch=BASE]" not in query["parameters"]} == {
        "compare", "provenance", "replaced", "runs"}


def test_a_commit_may_be_a_git_ref(benchgate, git, db):
    for value in (100, 150):
        git("commit", "--allow-empty", "-m", f"take {value}")
        benchgate("ingest", "-", stdin=json_lines([{"name": "a", "metric": "ns", "value": value}]))
    git("update-ref", "refs/remotes/origin/stable", "HEAD~")
    for base in ("main~1", "stable"):
        (row,) = benchgate("query", "compare", f"base={base}", "head=HEAD", "--format", "json").json
        assert (row["base"], row["head"]) == (100, 150)
    (row,) = benchgate("query", "provenance", "scenario=a", "sha=HEAD^", "--format", "json").json
    assert row["value"] == 100


def test_a_table_says_once_what_all_rows_share(site):
    assert ask(site, "runtimes").stdout == (
        "source:  custom\nname:    parse\nmetric:  mean_ns\nhost:    ci\n"
        f"sha:     {sha(6)}\nrun_id:  r6\n\n"
        "runtime  runtime_version   value  times_best\n"
        "bun      1                 50 ns      1.0000\n"
        "node     22               150 ns      3.0000\n")


def test_values_are_bound_and_csv_runs_no_formula(site):
    text = ask(site, "history", f"scenario={FORMULA}", "limit=1", "--format", "csv").stdout
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["name"], row["value"]) == ("'" + FORMULA, "0.30000000000000004")
    (read_back,) = site.read("-", stdin=text)
    assert (read_back["name"], read_back["value"]) == (FORMULA, 0.30000000000000004)


@pytest.mark.parametrize("words, lines", [
    ("histroy", ['error: there is no query "histroy"', 'hint: did you mean "history"?']),
    ("runs limt=3", ['error: query "runs" has no parameter "limt"', 'hint: did you mean "limit"?']),
    ("compare base=1", ['error: query "compare" needs the parameter "head"',
                        "hint: add head=VALUE: the newer commit, likewise"]),
    ("compare base=111 head=abc", ['error: could not run query "compare": repository "acme/app" '
                                   'has no results of commit "abc"']),
    ("runs limit=ten", ['error: could not run query "runs": the database refused: invalid input '
                        'syntax for type integer: "ten"'])])
def test_a_mistake_is_named(site, words, lines):
    assert ask(site, *words.split(), status=2).stderr.splitlines()[-len(lines):] == lines


def test_a_rare_workflow_is_not_crowded_out_but_a_retired_one_is(benchgate, db):
    dates = {"retired": ["2023-01-01"], "weekly": ["2024-03-01"],
             "push": ["2024-03-02", "2024-03-03", "2024-03-04"]}
    benchgate("ingest", "-", stdin=json_lines(
        {"run_id": date, "run_at": date, "workflow": name, "name": name, "metric": "mean_ns",
         "value": 1, "sha": sha(1), "branch": "main"} for name in dates for date in dates[name]))
    assert [each["name"] for each in benchgate(
        "query", "latest", "runs=2", "--format", "json").json] == ["push", "weekly"]
