"""V8, JFR and Valgrind profiles, and the formats that are known and not read."""
import gzip
import json
import marshal
import re

import pytest

from support.profiles import explain, places
from support.program import FIXTURES


def fixture(name):
    return gzip.decompress((FIXTURES / "profiles" / f"{name}.gz").read_bytes()).decode()


def costs(analysis):
    return {(entry["function"], entry["line"]): (round(entry["flat"]), round(entry["cumulative"]))
            for entry in analysis["head"]["lines"]}


@pytest.mark.parametrize("ending, place", [
    ("cpuprofile", ("total", 8)), ("jfr.txt", ("Planted.total(int, boolean)", 6)),
    ("callgrind", ("note.constprop.0", 21))])
def test_a_real_recording_names_the_planted_line(benchgate, ending, place):
    base, head = fixture(f"baseline.{ending}"), fixture(f"planted.{ending}")
    assert places(explain(benchgate, base, head))[0] == place
    assert places(explain(benchgate, head))[0] == place
    assert places(explain(benchgate, head, head)) == []
    assert places(explain(benchgate, base.replace("\n", "\r\n").encode("utf-16"), head))[0] == place


@pytest.mark.parametrize("ending", ["callgrind", "cachegrind"])
def test_valgrinds_own_total_is_kept(benchgate, ending):
    text = fixture(f"planted.{ending}")
    head = explain(benchgate, text)["head"]
    assert (head["format"], head["sample_type"]) == (ending, "instructions")
    assert round(head["total"]) == int(text.split()[-1])


def test_a_profile_without_callers_is_not_set_against_one_with_them(benchgate):
    benchgate.write("a", fixture("baseline.cachegrind"))
    benchgate.write("b", fixture("planted.callgrind"))
    assert 'cannot compare "a" (cachegrind) with "b" (callgrind)' in benchgate(
        "explain", "a", "b", status=2).stderr


def test_cachegrind_cannot_say_who_called_the_library(benchgate):
    analysis = explain(benchgate, fixture("baseline.cachegrind"), fixture("planted.cachegrind"))
    assert (places(analysis), analysis["notes"]) == ([], [
        "100% of the growth is in stacks that miss your own code. "
        "Record with valgrind --tool=callgrind, which keeps the callers."])


def test_jfrs_default_depth_is_called_too_short(benchgate):
    text = re.sub(r"(stackTrace = \[\n(?:    .*\n){2})(?:    .*\n)+", r"\1    ...\n",
                  fixture("planted.jfr.txt"))
    assert "jfr print --stack-depth" in explain(benchgate, text)["notes"][0]


def test_jfr_counts_only_execution_samples(benchgate):
    text = fixture("planted.jfr.txt")
    other = "jdk.ThreadPark {\n  stackTrace = [\n    Planted.idle() line: 3\n  ]\n}\n\n"
    assert explain(benchgate, other + text)["head"]["total"] == text.count("jdk.ExecutionSample")


CALLGRIND = """\
# callgrind format
positions: instr line
events: Ir Dr

fl=(1) a.c
fn=(1) main
0x10 3 10 1
cfn=(2) walk
calls=1 0x40 20
+4 +1 390 39
jump=2 +8 +1
* *
fi=(2) inline.h
+4 7 100
fe=(1)

fn=(2)
0x40 20 90 9
cfn=(3) walk'2
calls=1 * *
+2 +1 300 30

fn=(3)
0x40 20 300 30
cfn=(3)
calls=5 * *
+2 +1 900 90
"""


def test_callgrind_reads_short_names_relative_lines_and_recursion(benchgate):
    assert costs(explain(benchgate, CALLGRIND)) == {
        ("main", 3): (10, 10), ("main", 4): (0, 390), ("main", 7): (100, 100),
        ("walk", 20): (390, 390), ("walk", 21): (0, 300)}
    assert explain(benchgate, CALLGRIND, options=["--sample-type", "Dr"])["head"]["total"] == 40


def cpuprofile(*nodes, **fields):
    return json.dumps({"nodes": [
        {"id": number, "callFrame": {"functionName": name, "url": "file:///app/a.js"}, **rest}
        for number, (name, rest) in enumerate(nodes, 1)], "startTime": 0, "endTime": 10, **fields})


def test_v8_ticks_give_lines_and_the_rest_stays_with_the_function(benchgate):
    ticks = {"hitCount": 10, "positionTicks": [{"line": 4, "ticks": 6}, {"line": 5, "ticks": 3}]}
    assert costs(explain(benchgate, cpuprofile(
        ("(root)", {"children": [2]}), ("", {"children": [3]}), ("f", ticks)))) == {
        ("f", 4): (6000, 6000), ("f", 5): (3000, 3000), ("f", None): (1000, 1000),
        ("(anonymous)", None): (0, 10000)}


@pytest.mark.parametrize("process", ["gmond", "memray-live", "FLR"])
def test_a_process_may_be_named_like_a_format(benchgate, process):
    assert places(explain(benchgate, {f"{process};_start;work": 5})) == [("work", None)]


def test_v8_samples_serve_where_nodes_have_no_counts(benchgate):
    text = cpuprofile(("(root)", {"children": [2, 3]}), ("f", {}), ("g", {}), samples=[2, 3, 3, 3])
    assert costs(explain(benchgate, text)) == {("f", None): (2500, 2500), ("g", None): (7500, 7500)}


@pytest.mark.parametrize("content, cause", [
    (cpuprofile(("(root)", {"children": [7]})), "node 1: there is no node with the id 7"),
    (cpuprofile(("(root)", {"children": [2]}), ("f", {"children": [2]})),
     "node 2: its child 2 is elsewhere in the tree"),
    (cpuprofile(("(root)", {"hitCount": -1})), 'node 1: field "hitCount" is negative'),
    (CALLGRIND.replace("fn=(3)\n", "fn=(9)\n", 1), "line 23: no name was given the number (9)"),
    (CALLGRIND.replace(" 90 ", " ninety "), 'line 18: "ninety" is not a count'),
    ("".join(fixture("planted.callgrind").splitlines(True)[:90]),
     "line 90: the file ends before its totals"),
    ("".join(fixture("planted.cachegrind").splitlines(True)[:90]),
     "line 90: the file ends before its totals"),
    ("jdk.ExecutionSample {\n  stackTrace = [\n    A.b() li",
     "line 3: the file ends in the middle of an event"),
    ("jdk.ExecutionSample {\n" * 2, "line 2: an event before it lacks its start or end"),
    ("jdk.ThreadPark {\n}\n", "it has no jdk.ExecutionSample events"),
], ids=lambda value: value[:12])
def test_damage_is_named(benchgate, content, cause):
    assert benchgate("explain", benchgate.write("p", content).name, status=2).stderr.startswith(
        f'error: could not read profile "p": {cause}\n')


@pytest.mark.parametrize("content, name, instead", [
    (marshal.dumps({("a.py", 1, "f"): (1, 1, 0.5, 0.5, {})}), "cProfile", "py-spy record"),
    ("  3 function calls\n\n   ncalls  tottime  percall  cumtime\n", "cProfile", "py-spy record"),
    (b"FLR\0\0\2\0\1", "Java Flight Recorder", "jfr print"),
    (b"gmon\1\0\0\0", "gprof", "perf record"),
    (b"go 1.22 trace\0\0\0", "Go execution trace", "-cpuprofile"),
    ("v8-version,11,3,244,8,-node.26,0\n", "node --prof", "--cpu-prof"),
    ('{"traceEvents": []}', "Chrome trace", "speedscope"),
    ("desc: (none)\ncmd: ./a\ntime_unit: i\n", "Massif", "heaptrack"),
    ("# To display\n#\n# Overhead  Command\n", "perf report", "perf script"),
    (gzip.compress(b"v 10400 3\nX ./a\n"), "heaptrack", "heaptrack_print"),
], ids=lambda value: value if isinstance(value, str) and len(value) < 21 else "")
def test_a_known_format_is_named_with_what_to_record(benchgate, content, name, instead):
    outcome = benchgate("explain", benchgate.write("out", content), status=2)
    error, hint = outcome.stderr.splitlines()
    assert name in error and instead in hint
