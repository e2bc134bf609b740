"""What an upload stores, repeats and refuses."""
import struct

import pytest

THREE_WAYS = ("hint: use --variant NAME for another matrix job, --repeat N for a second "
              "measurement in this run, or --replace to overwrite\n")
STAGED = {"BENCHGATE_PART_BYTES": 1}
TABLES = "repos commits runs hosts uploads series metas sample_sets measurements".split()


def row(name="sort", value=10, **more):
    return {"name": name, "scenario": name, "metric": "median_ns", "value": value, "unit": "ns",
            **more}


@pytest.fixture
def ingest(benchgate, db):
    def run(rows, *more, run_id=1, sha="a" * 40, host="lab", **options):
        return benchgate("ingest", benchgate.write("rows.json", rows), "--run-id", run_id,
                         "--sha", sha, "--host", host, *more, **options)
    return run


def everything(db):
    """With each row's version, so that rewriting a row with the same values shows too."""
    return [db.query(f"SELECT xmin::text, t::text FROM benchgate.{table} t ORDER BY 2")
            for table in TABLES]


def column(db, expression):
    return [found["it"] for found in
            db.query(f"SELECT {expression} AS it FROM perf_results ORDER BY run_id, name, runtime")]


def bits(numbers):
    return [struct.pack(">d", number) for number in numbers]


def test_every_field_comes_back_under_its_name(benchgate, db):
    given = row(
        run_id="7", run_attempt=2, repo="acme/parser", workflow="bench", event="pull_request",
        branch="topic", sha="a" * 40, dirty=True, pr=5, run_url="https://ci.example/7",
        run_at="2024-05-01T12:00:00.000123Z", source="custom", runtime="node", runtime_version="22",
        benchmark_version="3", better="lower", n=3, stddev=0.5, samples=[9, 10, 11],
        launch_sizes=[1, 2], host="lab", os_type="Linux", os_platform="linux", os_release="6.8",
        os_version="#1", os_arch="x64", cpu_model="EPYC", cpu_logical_cores=4,
        total_memory_bytes=1 << 34, runner_os="Linux", runner_arch="X64",
        github_image_os="ubuntu24", github_image_version="1.0", meta={"nested": {"a": [1]}})
    benchgate("ingest", benchgate.write("rows.json", [given]))
    db.query(f"ALTER DATABASE {db.name} SET timezone = 'UTC'")
    stored = db.value("SELECT to_json(p) FROM perf_results p")
    assert len(stored["meta"].pop("report_sha256")) == 64
    assert stored["meta"].pop("report_file").endswith("rows.json")
    stored["run_at"] = stored["run_at"].replace("+00:00", "Z")
    assert {key: stored[key] for key in given} == given


def test_numbers_keep_every_bit_where_the_server_rounds_its_output(benchgate, db, ingest):
    numbers = [-0.0, 0.1 + 0.2, 5e-324, 1.2345678901234567e150, 1 / 3, -2.5e-7]
    db.query(f"ALTER DATABASE {db.name} SET extra_float_digits = 0")
    rows = [row(f"n{place}", number, samples=numbers) for place, number in enumerate(numbers)]
    ingest(rows)
    assert list(map(bytes, column(db, "float8send(value)"))) == bits(numbers)
    samples = db.query("SELECT float8send(value) AS bits FROM benchgate.perf_samples"
                       " WHERE name = 'n0' ORDER BY sample")
    assert [bytes(sample["bits"]) for sample in samples] == bits(numbers)
    ingest([row("n1", 0.3)], status=2)
    ingest([row("n0", 0.0)], status=2)


@pytest.mark.parametrize("env", [None, STAGED], ids=["whole", "staged"])
def test_the_same_upload_again_changes_nothing(db, ingest, env):
    rows = [row("a", samples=[1, 2], meta={"k": 1}), row("b"), row("c", n=4, stddev=1.5)]
    ingest(rows, env=env)
    before = everything(db)
    ingest(rows, env=env)
    ingest(rows, "--replace", env=env)
    assert everything(db) == before
    assert column(db, "name") == ["a", "b", "c"]


@pytest.mark.parametrize("change, difference", [
    ({"value": 12}, "its value is 10, not 12"),
    ({"samples": [1, 3]}, "its samples differ"),
    ({"unit": "cycles"}, "its unit is ns, not cycles"),
    ({"n": 9}, "its n is 2, not 9"),
    ({"benchmark_version": "2"}, "its benchmark version is unset, not 2")])
def test_other_values_are_refused_and_nothing_of_them_is_stored(db, ingest, change, difference):
    first = row(samples=[1, 2], n=2, stddev=1)
    ingest([first])
    before = everything(db)
    refused = ingest([row("another"), {**first, **change}], env=STAGED, status=2)
    assert refused.stderr.endswith('run "1" (attempt 1) already has other values for median_ns of '
                                   f'"sort" (custom, default): {difference}\n' + THREE_WAYS)
    assert everything(db) == before


def test_a_matrix_job_with_equal_values_is_not_taken_for_a_repeat(db, ingest):
    ingest([row()])
    assert "its host is lab, not arm\n" in ingest([row()], host="arm", status=2).stderr
    ingest([row()], "--variant", "arm", host="arm")
    assert column(db, "runtime || ' on ' || host") == ["default on lab", "default@arm on arm"]


def test_replace_overwrites_those_keys_and_no_others(db, ingest):
    ingest([row("a", 1, samples=[1]), row("b", 2, samples=[2])])
    ingest([row("a", 1)], run_id=2)
    ingest([row("a", 3, samples=[3]), row("c", 4)], "--replace")
    assert column(db, "ARRAY[value] || samples") == [[3, 3], [2, 2], [4], [1]]
    assert db.value("SELECT count(*) FROM benchgate.sample_sets") == 2


FAILED = [row(metric="error", value=1, unit="flag")]
MEASURED = [row(samples=[9, 11]), row(metric="min_ns")]


@pytest.mark.parametrize("env", [None, STAGED], ids=["whole", "staged"])
@pytest.mark.parametrize("first, second, metric, difference", [
    (FAILED, MEASURED, "error", "it failed, and these rows say it was measured"),
    (MEASURED[:1], FAILED, "median_ns", "it was measured, and these rows say it failed")])
def test_a_benchmark_either_failed_or_was_measured(db, ingest, first, second, metric, difference,
                                                   env):
    ingest(first + [row("other"), {**first[0], "runtime": "other"}])
    before = everything(db)
    assert ingest(second, env=env, status=2).stderr.endswith(
        f'run "1" (attempt 1) already has other values for {metric} of "sort" (custom, default): '
        f"{difference}\n" + THREE_WAYS)
    assert everything(db) == before

    assert ingest(second, "--replace", env=env).stdout.endswith(" replaced\n")
    kept = db.query("SELECT metric FROM perf_results WHERE (name, runtime) = ('sort', 'default')")
    assert sorted(found["metric"] for found in kept) == [given["metric"] for given in second]
    assert db.value("SELECT count(*) FROM perf_results") == len(second) + 2


@pytest.mark.parametrize("env", [None, STAGED], ids=["whole", "staged"])
def test_a_failure_keeps_the_rows_of_its_own_report(db, ingest, env):
    rows = FAILED + [row(metric="iterations", unit="count")]
    for more in ([], [], ["--replace"]):
        ingest(rows, *more, env=env)
        assert sorted(column(db, "metric")) == ["error", "iterations"]


def test_an_error_flag_of_zero_is_no_failure(db, ingest):
    ingest([row(metric="error", value=0, unit="flag")])
    ingest(MEASURED)
    assert len(column(db, "metric")) == 3


def test_replace_counts_only_the_rows_that_differ(ingest):
    ingest([row("same"), row("value"), row("meta"), *FAILED])
    again = ingest([row("same"), row("value", 11), row("meta", meta={"k": 1}), row("new"),
                    *MEASURED], "--replace")
    assert again.stdout.endswith(": 1 new, 1 unchanged, 4 replaced\n")


@pytest.mark.parametrize("other, subject", [
    ({"sha": "b" * 40}, f"commit {'b' * 40}"),
    ({"pr": 5}, f"commit {'a' * 40} in pull request 5"),
    ({"dirty": True}, f"commit {'a' * 40} with uncommitted changes")])
def test_a_run_is_never_relabelled(benchgate, db, other, subject):
    first = row(run_id="1", sha="a" * 40)
    benchgate("ingest", benchgate.write("rows.json", [first]))
    before = everything(db)
    path = benchgate.write("rows.json", [{**first, **row("another"), **other}])
    assert benchgate("ingest", path, "--replace", status=2).stderr.endswith(
        f'run "1" (attempt 1) measured commit {"a" * 40}, but these rows are of {subject}\n'
        "hint: a run has one commit; make this another run with --repeat N or --run-id ID\n")
    assert everything(db) == before


def test_a_stored_slug_never_changes_and_a_taken_one_gets_a_hash(db, ingest):
    def named(*names):
        return [{**row(name), "scenario": "a-b"} for name in names]

    ingest(named("a - b"))
    ingest(named("a + b"), run_id=2)
    ingest(named("a + b", "a - b", "a / b"), run_id=3)
    slugs = db.query("SELECT DISTINCT name, scenario FROM perf_results ORDER BY 1")
    assert [found["name"] for found in slugs] == ["a + b", "a - b", "a / b"]
    assert slugs[1]["scenario"] == "a-b"
    assert len({found["scenario"] for found in slugs}) == 3


def test_a_hashed_slug_that_is_taken_too_is_hashed_again(db, ingest):
    ingest([row("a-b")])
    taken = db.value("SELECT 'a-b-' || left(encode(sha256('a+b'), 'hex'), 6)")
    ingest([row(taken)], run_id=2)
    ingest([{**row("a+b"), "scenario": "a-b"}], run_id=3)
    assert column(db, "scenario") == ["a-b", taken, taken + taken[3:]]


def test_long_and_hostile_names_are_stored_as_they_are(db, ingest):
    incompressible = "".join(f"{number**7 % 65521:04x}" for number in range(1024))
    names = sorted([incompressible, "'); DROP TABLE runs; --", '{"a\\b",NULL}', "größe 🚀"])
    ingest([row(name) for name in names])
    assert column(db, "name") == names


def test_a_series_whose_unit_changes_keeps_both(db, ingest):
    ingest([row(metric="cost", unit="cycles")])
    ingest([row(metric="cost", unit="joules")], run_id=2)
    assert column(db, "unit") == ["cycles", "joules"]
    assert db.value("SELECT unit FROM benchgate.perf_series") == "joules"


def test_one_upload_may_span_runs_and_repositories(benchgate, db):
    rows = [row(name, run_id=run_id, repo=repo, sha=run_id * 40)
            for name in "ab" for run_id in "12" for repo in ("x/one", "x/two")]
    benchgate("ingest", benchgate.write("rows.json", rows))
    assert db.query("SELECT repo, run_id, row_count FROM benchgate.perf_runs ORDER BY 1, 2") == [
        {"repo": repo, "run_id": run_id, "row_count": 2}
        for repo in ("x/one", "x/two") for run_id in "12"]


def test_samples_are_listed_with_their_launches(db, ingest):
    ingest([row(samples=[5, 6, 7], launch_sizes=[1, 2]), row("plain", samples=[8]), row("bare")])
    found = db.query("SELECT launch, sample, value FROM benchgate.perf_samples ORDER BY value")
    assert [tuple(sample.values()) for sample in found] == [
        (1, 1, 5), (2, 2, 6), (2, 3, 7), (1, 1, 8)]
