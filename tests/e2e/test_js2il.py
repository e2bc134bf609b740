"""js2il's three sources under the example configuration, without its ingester's twelve faults."""
import json

import pytest

from support.dotnet import benchmark, report
from support.program import FIXTURES, ROOT
from support.results import failures, read_with_warnings, refusal, row_of, values

SUITE = json.loads((FIXTURES / "js2il/results.json").read_text())
PRIMES = json.loads((FIXTURES / "prime-script/results.json").read_text())
PROJECT = """<Project><PropertyGroup><V8>7.5.0</V8></PropertyGroup><ItemGroup>
  <!-- <PackageReference Include="Jint" Version="0.1" /> -->
  <PackageReference Include="Jint" Version="4.2.1" />
  <PackageReference Include="Okojo"><Version>0.3.0</Version></PackageReference>
  <PackageReference Version="1.2.3" Include="YantraJS.Core" />
  <PackageReference Include="Microsoft.ClearScript.V8" Version="$(V8)" />
</ItemGroup></Project>"""


@pytest.fixture
def js2il(benchgate):
    benchgate.write("benchgate.ini", (ROOT / "ci/examples/js2il/benchgate.ini").read_text())
    benchgate.write("tests/performance/Benchmarks/Benchmarks.csproj", PROJECT)
    benchgate.env.update(NODE_VERSION="22.1.0", JROC_VERSION="0.9.0")
    return benchgate


def read(program, document):
    return program.read("-", stdin=document if isinstance(document, str) else json.dumps(document))


def engine(title="Jint", **more):
    return benchmark("Run" + "".join(filter(str.isalpha, title)), title=title, **more)


def suite(*entries):
    return {**SUITE, "runs": [{"runtime": "node", "iterations": 1, "benchmarks": [
        {"name": name, "avgNs": ns, "totalNs": ns, "error": error}
        for name, ns, error in entries]}]}


def keys(rows, metric="mean_ns"):
    return [(row["name"], row["runtime"]) for row in rows if row["metric"] == metric]


def test_engines_get_their_old_names_and_versions(js2il):
    expected = {
        "ClearScript": ("clearscript", "7.5.0"), "Jint": ("jint", "4.2.1"),
        "Okojo": ("okojo", "0.3.0"), "YantraJS": ("yantrajs", "1.2.3"),
        "'Node.js'": ("node", "22.1.0"), "'jroc (compile+execute)'": ("jroc-total", "0.9.0"),
        "'jroc compile'": ("jroc-compile", "0.9.0"), "jroc-execute": ("jroc-execute", "0.9.0"),
        "jint-execute": ("jint-execute", "4.2.1"), "okojo-execute": ("okojo-execute", "0.3.0"),
        "'Jint execute (prepared)'": ("jint-execute-prepared", "4.2.1"),
        "yantrajs-execute": ("yantrajs-execute", "1.2.3")}
    rows = read(js2il, report(*(
        engine(title, job="Job-ABCDEF(IterationCount=5)", ScriptName="Dromaeo_3d.cube")
        for title in expected)))
    assert {(row["name"], row["scenario"]) for row in rows} == {("dromaeo-3d-cube",) * 2}
    assert [(row["runtime"], row["runtime_version"]) for row in rows
            if row["metric"] == "mean_ns"] == list(expected.values())


def test_the_table_gets_the_same_names(js2il):
    rows = read(js2il, "| Method | ScriptName | Mean |\n|-|-|-|\n"
                       "| &#39;jroc (compile+execute)&#39; | 3d-cube | 2 ms |\n")
    assert keys(rows) == [("3d-cube", "jroc-total")]


def test_the_suite(js2il):
    rows = read(js2il, SUITE)
    assert [(row["name"], row["runtime"], row["metric"], row["value"], row["unit"])
            for row in rows[:4]] == [
        ("pad-start", "node", "avg_ns", 145250, "ns"),
        ("pad-start", "node", "total_ns", 290500, "ns"),
        ("pad-start", "node", "iterations", 2, "count"), ("split", "node", "error", 1, "flag")]
    assert (rows[0]["source"], rows[0]["run_at"]) == ("mitata", SUITE["timestamp"])
    assert "tick_ns" not in rows[0]["meta"]
    assert row_of(rows, "pad-start", "avg_ns", "jint")["meta"]["tick_ns"] == 500000
    assert keys(read(js2il, SUITE["runs"][0]), "avg_ns") == [("pad-start", "node")]


def test_the_primes(js2il):
    rows = read(js2il, PRIMES)
    assert {(row["source"], row["name"]) for row in rows} == {("prime-script", "prime-javascript")}
    assert [(row["runtime"], row["metric"], row["value"], row["unit"], row["better"])
            for row in rows[2:]] == [
        ("jroc", "passes_per_second", 99.75, "count_per_sec", "higher"),
        ("jroc", "passes", 500, "count", "higher"),
        ("jroc", "compile_duration_ms", 1250, "ms", "lower"),
        ("yantrajs", "error", 1, "flag", None)]


@pytest.mark.parametrize("source, path, document", [
    ("benchmarkdotnet", "Benchmarks/BenchmarkDotNet.Artifacts/results/a.json", report(benchmark())),
    ("mitata", "mitata/results.json", SUITE), ("prime-script", "results.json", PRIMES)])
def test_source_and_input(benchgate, git, source, path, document):
    written = benchgate.write(f"tests/performance/{path}", document)
    for more in ((), ("--input", written)):
        for folder in (benchgate.folder, written.parent):
            rows = benchgate.read("--source", source, *more, cwd=folder)
            assert {row["source"] for row in rows} == {source}


def test_fault_1_collections_are_scaled(js2il):
    rows = read(js2il, report(engine(ScriptName="cube")))
    assert values(rows, "gen0_collections_per_1000_ops") == {"cube": 3 / 2000 * 1000}


def test_faults_2_and_5_other_parameters_are_kept(js2il):
    rows = read(js2il, report(engine(ScriptName="cube", Size=1), engine(Size=2, ScriptName="cube"),
                              benchmark(N=1), benchmark(N=2)))
    assert keys(rows) == [("cube-size-1", "jint"), ("cube-size-2", "jint"),
                          ("Shop.Text.Parse(N: 1)", "net8.0"), ("Shop.Text.Parse(N: 2)", "net8.0")]


def test_fault_3_jobs_stay_apart(js2il):
    def under(*jobs):
        return keys(read(js2il, report(*(engine(job=job, ScriptName="cube") for job in jobs))))

    assert under("DefaultJob", ".NET 9.0(Runtime=.NET 9.0)") == [
        ("cube", "jint+net8.0"), ("cube", "jint+net9.0")]
    assert under("DefaultJob", "Job-ABCDEF(Server=True)") == [
        ('Shop.Text.RunJint(ScriptName: "cube")', "jint"),
        ('Shop.Text.RunJint(ScriptName: "cube") [Server=True]', "jint")]


def test_fault_4_a_failure_is_no_zero(js2il):
    assert list(failures(read(js2il, report(engine(launches=(), ScriptName="cube"))))) == ["cube"]


def test_fault_6_runtimes_are_not_matched_by_substring(js2il):
    rows = read(js2il, report(*(engine(title, ScriptName="cube")
                                for title in ("NodeList", "AppendNode", "jroc-total"))))
    assert [runtime for _, runtime in keys(rows)] == ["nodelist", "appendnode", "jroc-total"]


def test_fault_7_names_that_share_a_slug_stay_apart(js2il):
    names = ["a + b", "a - b", "parse", "parse", "排序", "解析"]
    rows = read(js2il, suite(*((name, i + 1, None) for i, name in enumerate(names))))
    assert values(rows, "avg_ns") == {
        "a + b": 1, "a - b": 2, "parse": 3, "parse #2": 4, "排序": 5, "解析": 6}
    assert len({row["scenario"] for row in rows}) == 6


def test_fault_8_an_empty_message_is_still_a_failure(js2il):
    assert list(failures(read(js2il, suite(("quiet", None, {"message": ""}))))) == ["quiet"]


def test_fault_9_zero_is_not_a_time(js2il):
    js2il.write("s.json", suite(("quick", 0, None)))
    rows, warnings = read_with_warnings(js2il, "s.json")
    assert [row["metric"] for row in rows] == ["iterations"]
    assert warnings == ['s.json: "quick" on node was too quick for the clock, so it has no time']


def test_fault_10_unusable_input_is_an_error(js2il):
    assert js2il.read("--source", "mitata", "--input", FIXTURES / "mitata/1.0.34.json")
    assert read(js2il, "\ufeff" + json.dumps(SUITE))
    assert refusal(js2il, "--source", "mitata") == (
        'could not open "tests/performance/mitata/results.json": No such file or directory')
    assert refusal(js2il, "--source", "mitata", "-", stdin=json.dumps(SUITE)[:100]) == (
        'could not ingest "stdin" as js2il\'s mitata suite: '
        'line 1, column 101: the JSON is cut short')
    assert refusal(js2il, "--source", "mitata", "-", stdin=json.dumps(PRIMES)) == (
        'could not ingest "stdin": it is js2il\'s prime comparison, but --source asks for mitata')


def test_faults_11_and_12_table_cells(js2il):
    def table(*cells):
        return "| Method | ScriptName | Mean | Allocated |\n|-|-|-|-|\n" + "".join(
            f"| **Jint** | s{i} | {cell} | - |\n" for i, cell in enumerate(cells))

    rows = read(js2il, table("**1.5 ms**", "2.5 m", "2.5 \u00b5s"))
    assert values(rows, "mean_ns") == {"s0": 1.5e6, "s1": 150e9, "s2": 2500}
    assert set(values(rows, "allocated_bytes").values()) == {0}
    assert values(read(js2il, table("1,5 ms")), "mean_ns") == {"s0": 1.5e6}


def test_saved_rows_are_not_renamed_again(js2il):
    saved = js2il("ingest", "-", "--dry-run", "--format", "jsonl",
                  stdin=json.dumps(suite(("a + b", 1, None), ("a - b", 2, None)))).stdout
    assert list(values(read(js2il, saved), "avg_ns")) == ["a + b", "a - b"]


def test_other_rules(benchgate):
    benchgate.write("package.json", {"devDependencies": {"quickjs": "1.4.0"}})
    benchgate.write("benchgate.ini", """
        [naming engines]
        scenario = Shop.Text.Parse*
        scenario_from_parameter = file
        runtime_from = parameter Engine
        runtime_alias = qjs -> quickjs
        runtime_version = quickjs -> package quickjs in package.json
        runtime_version = v8 -> package v8 in package.json
        runtime_version = * -> $UNSET
        runtime_version = * -> 0.1""")
    rows, warnings = read_with_warnings(benchgate, benchgate.write("r.json", report(
        benchmark(File="A.js", Engine="qjs"), benchmark(File="A.js", Engine="v8"),
        benchmark("Other", File="A.js", Engine="v8"))))
    assert [(row["name"], row["runtime"], row["runtime_version"]) for row in rows
            if row["metric"] == "mean_ns"] == [
        ("A.js", "quickjs", "1.4.0"), ("A.js", "v8", "0.1"),
        ('Shop.Text.Other(File: "A.js", Engine: "v8")', "net8.0", "8.0.11")]
    assert [warning.split(":")[0] for warning in warnings] == ["no version for package v8"]


@pytest.mark.parametrize("line, message", [
    ("runtime_alais = a -> b", 'unknown key "runtime_alais"'),
    ("runtime_alias = a", '"runtime_alias" must have the form PATTERN -> VALUE'),
    ("runtime_version = a -> package b", 'expected "package ID in FILE"'),
    ("runtime_version = a -> $GITHUB_TOKEN",
     "$GITHUB_TOKEN may hold a secret, so it cannot be a version"),
    ("slugs = maybe", '"slugs" must be true or false')])
def test_bad_rules(benchgate, line, message):
    benchgate.write("rules.ini", f"[naming a]\n{line}\n")
    assert refusal(benchgate, "--config", "rules.ini", "-", stdin=json.dumps(SUITE)) == (
        f"rules.ini:2: {message}")
