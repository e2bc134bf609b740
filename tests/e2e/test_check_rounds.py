"""The rounds of `check`: their environment, narrowing them, and counted instructions."""
import json
import shutil

import pytest

from support.program import FIXTURES
from support.suites import SuiteProject

AWKWARD = "it's \"$(touch x)\" a.b|c*"
# One benchmark is steady. The other swings, so that it stays undecided.
HARNESS = """import json, os, re, sys
with open("count", "a+") as count:
    turn = count.write("x") and count.tell()
with open(os.environ["LOG"], "a") as log:
    print(json.dumps(sys.argv[1:]), file=log)
swing = 1 + (0.04 + 0.1 * (-1) ** turn) * os.path.exists("changed")
for name, value in {"steady": 100, %r: 100 * swing}.items():
    if re.search((sys.argv[1:] or [""])[0].removeprefix("--filter="), name):
        print(json.dumps({"scenario": name, "metric": "median_ns", "value": value, "n": 9}))
""" % AWKWARD


def narrowing(benchgate, only):
    repo = SuiteProject(benchgate, {"bench.py": HARNESS})
    repo.commit({"changed": ""})
    done = repo.check("--run", "/usr/bin/python3 -S bench.py", "--only", only, "--max-rounds", 6,
                      status=(0, 4))
    return done, [json.loads(line) for line in repo.logged()]


@pytest.mark.parametrize("written", ["--filter={regex}", "'--filter={regex}'",
                                     '--filter="{regex}"'])
def test_later_rounds_run_only_what_is_undecided(benchgate, written):
    done, calls = narrowing(benchgate, f"/usr/bin/python3 -S bench.py {written} {{names}}")
    rounds = {result["name"]: result["head_runs"] for result in done.json["results"]}
    assert rounds[AWKWARD] == 6 > rounds["steady"]
    assert calls[0] == []
    assert calls[-1] == ["--filter=^it's \"\\$\\(touch x\\)\" a\\.b\\|c\\*$", AWKWARD]


@pytest.mark.parametrize("only, cause", [
    ("false {regex}", "command exited with status 1"),
    ("/usr/bin/python3 -S bench.py steady {regex}", f'command did not report "{AWKWARD}"')])
def test_a_filter_that_misses_costs_only_time(benchgate, only, cause):
    done, _ = narrowing(benchgate, only)
    assert f"{cause}, so every round ran all benchmarks" in done.json["notes"][0]
    assert [result["head_runs"] for result in done.json["results"]] == [6, 6]


@pytest.mark.parametrize("row, option, selection", [
    (("google-benchmark", "BM_sort<int>/8/min_time:0.100", {}), "--filter",
     r"^BM_sort<int>/8/min_time:0\.100$"),
    (("go", "example.com/kv.BenchmarkGet/size=1-8", {}), "-bench", "^BenchmarkGet$/^size=1(-8)?$"),
    (("criterion", "parse/json [big]/10", {}), "--", r"^parse/json \[big]/10$"),
    (("jmh", "org.x.Maps.put/size=10/mode=avgt", {}), "-f1", r"^org\.x\.Maps\.put$"),
    (("mitata", "text/pad 8", {"group": "text", "alias": "pad $width"}), "--", r"^pad \$width$"),
    (("mitata", "text/trim", {"group": "text"}), "--", "^trim$"),
    (("vitest", "a.bench.ts > maps > put", {}), "-t", "maps put$"),
    (("vitest", "a.bench.ts > maps > fill > put", {"test": "maps > fill"}), "-t", "maps > fill$"),
    (("benchmarkdotnet", "N.Maps.Put(Size: 8) [Server]", {}), "--", r"^N\.Maps\.Put$"),
    (("pytest-benchmark", "t/test_a.py::Maps::test_put[1-x]", {}), "-k", "test_put[1-x]"),
    (("pytest-benchmark", "t/test_a.py::test_put[a::b c]", {}), "-k", "test_put")])
def test_the_selection_is_in_the_harness_own_terms(benchgate, row, option, selection):
    source, name, meta = row
    files = {}
    for turn, value in enumerate((100, 94, 114)):
        files[f"rows{turn}"] = "".join(
            json.dumps({"source": source, "name": name, "scenario": slug, "metric": "median_ns",
                        "value": value, "meta": meta}) + "\n"
            for name, slug, value in ((name, "open", value), ("steady", "steady", 100)))
    repo = SuiteProject(benchgate, {**files, "run.sh": "cat rows0"})
    repo.commit({"run.sh": "echo >>count; cat rows$(( 1 + $(wc -l <count) % 2 ))"})
    repo.check("--run", "sh run.sh", "--max-rounds", 6, "--only",
               f'printf "%s\\n" {option} {{regex}} >>"$LOG"; sh run.sh', status=(0, 4))
    assert repo.logged()[-2:] == [option, selection]


def test_mitata_keeps_the_name_that_its_filter_sees(benchgate):
    reports = [path for path in (FIXTURES / "mitata").glob("*.json") if "$" in path.read_text()]
    aliases = {row["meta"].get("alias") for path in reports for row in benchgate.read(path)}
    assert any(alias and "$" in alias for alias in aliases)


def test_the_environment_changes_size_between_rounds_and_not_between_sides(benchgate):
    repo = SuiteProject(benchgate)
    repo.slow_down()
    repo.check("--build", "sh build.sh", "--run", 'env | wc -c >>"$LOG"; sh out/bench',
               "--seed", 1, status=1)
    sizes = repo.logged()
    assert sizes[0::2] == sizes[1::2]
    assert len(set(sizes)) == len(sizes) // 2 > 3


def test_a_head_that_hangs_after_some_rounds_is_an_error(benchgate):
    repo = SuiteProject(benchgate, {"run.sh": "sh out/bench"})
    repo.commit({"run.sh": "echo >>count; test $(wc -l <count) -lt 4 || sleep 300; sh out/bench"})
    done = repo.check("--build", "sh build.sh", "--run", "sh run.sh", "--time-limit", 8, status=2)
    assert "error: the head command hung in round 3\n" in done.stderr


@pytest.mark.parametrize("columns, extra, calls", [("", "", 3), (",n", ",10", 2)])
def test_a_harness_that_repeats_needs_no_warm_up_round(benchgate, columns, extra, calls):
    rows = f'printf "scenario,metric,unit,value{columns}\\na,median_ns,ns,5{extra}\\n"'
    for flags, expected in (([], calls), (["--warmup", 1], 3)):
        log = benchgate.write("log", "")
        benchgate("ab", "--base", rows, "--head", f"echo >>log; {rows}", "--max-rounds", 2, *flags)
        assert log.read_text().count("\n") == expected


PROGRAM = "int main(void) { for (volatile long i = 0; i < %d; i++) continue; return 0; }\n"


@pytest.mark.skipif(not shutil.which("valgrind"), reason="skipped: there is no valgrind")
@pytest.mark.parametrize("turns, status", [(4_120_000, "regressed"), (4_010_000, "unchanged")])
def test_three_percent_more_instructions_in_a_child_fail_in_three_rounds(benchgate, turns, status):
    suite = "[suite loop]\nbuild = cc loop.c -o loop\nrun = ./loop; :\nmeasure = instructions\n"
    repo = SuiteProject(benchgate, {"benchgate.ini": suite, "loop.c": PROGRAM % 4_000_000})
    repo.commit({"loop.c": PROGRAM % turns})
    [result] = repo.check("--max-rounds", 3, status=int(status == "regressed"),
                          env={"BENCHGATE_COUNTER": "cachegrind"}).json["results"]
    assert (result["name"], result["metric"], result["status"]) == ("loop", "instructions", status)
    assert result["ratio"] == pytest.approx(turns / 4_000_000, abs=0.002)


def test_counting_instructions_without_the_means_says_what_to_install(benchgate):
    done = benchgate("ab", "--base", "true", "--head", "true", "--measure", "instructions",
                     env={"PATH": benchgate.folder, "BENCHGATE_COUNTER": "cachegrind"}, status=3)
    assert done.stderr.endswith("hint: install valgrind\n")
