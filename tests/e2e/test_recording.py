"""Profiles that `check`, `bisect` and `explain --run` record by themselves.

The profilers are real, and a test is skipped without its own. The benchmarks print a cost that
their source states, so no verdict depends on a timing.
"""
import os
import shutil
import subprocess

import pytest

from support.suites import SUITE, SuiteProject

C_SOURCE = """#include <stdio.h>
volatile unsigned sink;
__attribute__((noinline)) static void spin(unsigned steps)
{
    for (unsigned i = 0; i < steps; i++)
        sink = sink * 31 + i;
}
__attribute__((noinline)) static void parse(void)
{
    spin(STEPS);
    ADDED
    sink++;
}
int main(void)
{
    parse();
    puts("scenario,metric,unit,value\\nparse,median_ns,ns,COST");
}
"""
NODE_SOURCE = """function parse() {
  let sum = 0;
  for (let i = 0; i < 1e7; i++) sum = (sum * 31 + i) | 0;
  ADDED
  return sum;
}
if (process.execArgv.includes("--cpu-prof")) parse();
console.log("scenario,metric,unit,value\\nparse,median_ns,ns,COST");
"""
GO_SOURCE = """package parser

import "testing"

var sink []byte

func BenchmarkParse(b *testing.B) {
    for i := 0; i < b.N; i++ {
        sink = make([]byte, 1000)
        ADDED
    }
    b.ReportMetric(1, "ns/op")
}

func BenchmarkOther(b *testing.B) { b.ReportMetric(1, "ns/op") }
"""
FOLDED = ("printf 'main (a.c:1);scan (a.c:2) %s\\nmain (a.c:1);audit (a.c:3) %s\\n' $(cat shares)")


def needs(*probe):
    works = shutil.which(probe[0]) and not subprocess.run(probe, capture_output=True).returncode
    return pytest.mark.skipif(not works, reason=f"skipped: {probe[0]} does not work here")


needs_perf = needs("perf", "stat", "-e", "cpu-clock:u", "true")


@pytest.fixture(autouse=True)
def profiling(benchgate):
    del benchgate.env["BENCHGATE_PROFILING"]


def source(text, added="", steps=2000000):
    cost = "3000" if added else "1000"
    return text.replace("ADDED", added).replace("COST", cost).replace("STEPS", str(steps))


def planted(benchgate, name, text, added, suite, files=None, **options):
    project = SuiteProject(benchgate, {name: source(text, **options), **(files or {}),
                                       "benchgate.ini": "[suite parser]\n" + suite})
    project.commit({name: source(text, added, **options)})
    return project


def lead_of(project):
    return project.check("--base", "main", status=1).json["results"][0]["leads"][0]


def only_on_path(benchgate, *programs):
    folder = benchgate.folder / "programs"
    folder.mkdir()
    for program in programs:
        (folder / program).symlink_to(shutil.which(program))
    benchgate.env["PATH"] = folder
    return folder


@needs_perf
def test_perf_names_the_line_though_the_build_has_no_debug_information(benchgate):
    project = planted(benchgate, "bench.c", C_SOURCE, "spin(4000000);",
                      "build = cc -O1 -o bench bench.c\nrun = ./bench\n")
    assert "parse at bench.c:11 (changed) is new in the cpu profile" in lead_of(project)


@needs("valgrind", "--version")
def test_callgrind_names_the_line_for_a_count_of_instructions(benchgate):
    benchgate.env["BENCHGATE_COUNTER"] = "cachegrind"
    project = planted(benchgate, "bench.c", C_SOURCE, "spin(20000);",
                      "build = cc -g -O1 -o bench bench.c\nrun = ./bench\nmeasure = instructions\n",
                      steps=200000)
    assert "parse at bench.c:11 (changed)" in lead_of(project)


@needs("node", "--version")
def test_node_is_profiled_by_itself_within_a_script(benchgate):
    project = planted(benchgate, "bench.js", NODE_SOURCE,
                      "for (let i = 0; i < 1e7; i++) sum += Math.sin(i) | 0;", "run = sh run.sh\n",
                      {"run.sh": "node bench.js\n"})
    assert "bench.js:4 (changed)" in lead_of(project)


@needs("go", "version")
def test_go_is_profiled_for_the_metric_that_got_worse(benchgate):
    benchgate.env["GOCACHE"] = subprocess.check_output(["go", "env", "GOCACHE"], text=True).strip()
    project = planted(benchgate, "parser_test.go", GO_SOURCE, "sink = make([]byte, 3000)",
                      "build = go test -c -o parser.test\n"
                      "run = ./parser.test -test.bench . -test.benchmem -test.benchtime 100x\n",
                      {"go.mod": "module example.invalid/parser\n"})
    assert "parser_test.go:10 (changed) is new in the allocs profile" in lead_of(project)


@pytest.mark.parametrize("destination", [' >"$BENCHGATE_PROFILE"', " >stacks.folded", ""])
def test_a_suite_has_its_own_command_and_equal_totals_hide_nothing(benchgate, destination):
    suite = f'{SUITE}profile = echo {{regex}} >>"$LOG" && {FOLDED}{destination}\n'
    project = SuiteProject(benchgate, {"benchgate.ini": suite, "shares": "9001 999",
                                       "a.c": "main\nscan\naudit\n"})
    slow = project.commit({"costs": "parse 1200\nrender 2000\n", "shares": "7501 2499",
                           "a.c": "main\nscan\naudit twice\n"})
    lead = lead_of(project)
    assert "audit at a.c:3 (changed) grew" in lead and "from 99.9 ns/op to 300 ns/op" in lead
    assert project.logged() == ["^parse$"] * 2

    project.commit({"shares": "1 9999"})
    report = benchgate("bisect", "main", "HEAD", "--format", "json", cwd=project.folder).json
    assert (report["culprit"], report["leads"][0]) == (slow, lead)


def test_a_line_of_an_untracked_file_counts_as_changed(benchgate):
    project = SuiteProject(benchgate, {"benchgate.ini": f"{SUITE}profile = {FOLDED}\n",
                                       "shares": "9001 999"})
    project.commit({"costs": "parse 1200\nrender 2000\n", "shares": "7501 2499"})
    assert "audit at a.c:3 grew" in lead_of(project)
    project.write({"a.c": "main\nscan\naudit\n"})
    assert "audit at a.c:3 (changed) grew" in lead_of(project)


def test_a_profiler_that_is_missing_or_fails_costs_only_the_lead(benchgate):
    project = SuiteProject(benchgate)
    project.slow_down()
    programs = only_on_path(benchgate, "git", "sh", "mkdir", "rm", "cat")
    lead = lead_of(project)
    assert lead.startswith("No line is named: ") and "install perf" in lead

    (programs / "perf").write_text(
        "#!/bin/sh\nprintf 'Error:\\nAccess is limited\\n' >&2\nexit 1\n")
    (programs / "perf").chmod(0o755)
    assert "perf cannot record here: Access is limited" in lead_of(project)
    assert "Access is limited" in benchgate("explain", "--run", "true", status=3).stderr

    project.write({"benchgate.ini": SUITE + "profile = exit 3\n"})
    assert lead_of(project) == "No line is named: the profiled command exited with status 3."
    project.write({"benchgate.ini": SUITE + "profile = off\n"})
    assert project.check("--base", "main", status=1).json["results"][0]["leads"] == []


@needs_perf
def test_a_command_too_short_to_sample_is_not_called_dead(benchgate):
    done = benchgate("explain", "--run", "true", status=2)
    assert "no samples" in done.stderr and "died" not in done.stderr


@needs_perf
def test_explain_records_through_a_build_system(benchgate):
    benchgate.write("bench.c", source(C_SOURCE, "spin(200000000);"))
    benchgate.write("Makefile", "run: bench\n\t./bench\nbench: bench.c\n\tcc -g -O1 -o $@ $<\n")
    report = benchgate("explain", "--run", "make", "--format", "json").json
    target = report["profiles"][0]["targets"][0]
    assert (os.path.basename(target["file"]), target["line"]) in [("bench.c", 11), ("bench.c", 6)]
    assert any(step["line"] == 11 for step in target["path"])
    assert not list(benchgate.folder.glob("perf.data*")) + list(benchgate.folder.glob(".debug"))


def test_explain_shows_why_a_command_failed(benchgate):
    done = benchgate("explain", "--run", "echo no input >&2; exit 7", status=2)
    assert "no input" in done.stderr and "exited with status 7" in done.stderr
