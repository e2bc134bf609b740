"""Each format of profile gives the right totals, and a damaged one a clear error."""
import csv
import gzip
import re
import shutil
import subprocess

import pytest

from support.profiles import explain, message, places, pprof
from support.program import FIXTURES

PROFILES = FIXTURES / "profiles"
PLANTED_LINE = 1 + next(place for place, line in enumerate((PROFILES / "planted.c").open())
                        if "the planted line" in line)
STACKS = {"main (m.go:3);walk (m.go:9);walk (m.go:9);leaf (m.go:20)": 30,
          "main (m.go:3);walk (m.go:11)": 10}


def totals(study):
    return {entry["function"]: (entry["flat"], entry["cumulative"])
            for entry in study["head"]["functions"]}


def speedscope(*threads):
    return {"shared": {"frames": [{"name": "main", "file": "app.py", "line": 1},
                                  {"name": "load", "file": "app.py", "line": 8},
                                  {"name": "loads", "file": "json/__init__.py", "line": 346}]},
            "profiles": list(threads)}


def sampled(samples, weights, unit="milliseconds"):
    return {"type": "sampled", "unit": unit, "samples": samples, "weights": weights}


def evented(*events, end=0):
    return {"type": "evented", "unit": "microseconds", "startValue": 0, "endValue": end,
            "events": [{"type": kind, "frame": frame, "at": at} for kind, frame, at in events]}


def top_table(path):
    """What `go tool pprof -top` printed, in base units."""
    scales = {"ms": 1e6, "ns": 1, "B": 1, "": 1}
    for line in path.read_text().split("cum%\n")[1].splitlines():
        flat, _, _, cumulative, _, name = line.split(None, 5)
        yield re.sub(r" \((partial-)?inline\)$", "", name), tuple(
            int(digits) * scales[unit] for digits, unit in
            (re.fullmatch(r"(\d+)(\D*)", value).groups() for value in (flat, cumulative)))


@pytest.mark.parametrize("name", ["cpu-baseline", "cpu-planted", "allocs-baseline",
                                  "allocs-planted", "block", "mutex"])
def test_totals_agree_with_go_tool_pprof(benchgate, shared, name):
    folder = shared / "corpus" / "pprof"
    study = explain(benchgate, (folder / f"{name}.pprof").read_bytes())
    assert study["kind"] == name.split("-")[0]
    assert totals(study) == dict(top_table(folder / "expected" / f"{name}.top-functions.txt"))
    assert {"{function} {file}:{line}".format(**entry): (entry["flat"], entry["cumulative"])
            for entry in study["head"]["lines"]
            } == dict(top_table(folder / "expected" / f"{name}.top-lines.txt"))


def test_corpus_profiles_have_their_expected_values(benchgate, shared):
    table = csv.DictReader((shared / "corpus" / "expected.tsv").open(), delimiter="\t")
    expectations = [row for row in table if row["file"].endswith((".pprof", ".folded"))]
    assert expectations
    for expected in expectations:
        head = explain(benchgate, (shared / "corpus" / expected["file"]).read_bytes())["head"]
        assert (head["records"], head["total"]) == (
            int(expected["benchmarks"]), int(expected["how"].split()[-1]))
        assert (head["functions"][0]["function"], head["functions"][0]["flat"]) == (
            expected["first_name"], int(expected["first_value"]))


@pytest.mark.parametrize("options", [{}, {"packed": False, "compressed": False},
                                     {"extra": [(99, b"unknown"), (98, 1)]}])
def test_pprof_counts_recursion_once(benchgate, options):
    assert totals(explain(benchgate, pprof(STACKS, **options))) == {
        "leaf": (3e8, 3e8), "walk": (1e8, 4e8), "main": (0, 4e8)}


def test_pprof_columns_are_chosen_by_name(benchgate):
    types = [("alloc_objects", "count"), ("alloc_space", "bytes"), ("inuse_space", "bytes")]
    stacks = {"main;grow": (2, 4096, 16), "main;shrink": (-1, -1024, 0)}
    assert explain(benchgate, pprof(stacks, types))["head"]["total"] == 3072
    with_default = pprof(stacks, types, extra=[(14, "inuse_space")])
    assert explain(benchgate, with_default)["head"]["total"] == 16
    assert explain(benchgate, pprof(stacks, types),
                   options=["--sample-type", "alloc_objects"])["head"]["total"] == 1
    assert benchgate("explain", "side0", "--sample-type", "cpu", status=2).stderr == (
        'error: could not read profile "side0": it has no sample type "cpu", '
        "only alloc_objects, alloc_space, inuse_space\n")


def test_pprof_drops_the_frames_that_it_says_to(benchgate):
    stacks = {"tc_new;main;tc_new;refill": 5, "main;tc_keep;inner": 3}
    assert totals(explain(benchgate, pprof(stacks, extra=[(7, "tc_.*"), (8, "tc_keep")]))) == {
        "main": (5e7, 8e7), "inner": (3e7, 3e7), "tc_new": (0, 5e7), "tc_keep": (0, 3e7)}


@pytest.mark.parametrize("kind, line", [("cpu", 28), ("allocs", 28), ("mutex", 30), ("block", 25)])
def test_profiles_written_by_go(benchgate, kind, line):
    study = explain(benchgate, (PROFILES / "go" / "planted" / f"{kind}.pprof").read_bytes())
    assert study["kind"] == kind
    assert places(study)[0] == ("example.com/shop.(*Till).Sell", line)


@pytest.mark.parametrize("label, frame", [
    ("parse (app/io.py:12)", ("parse", "app/io.py", 12)),
    ("JS:*load /srv/app.js:7:21", ("load", "/srv/app.js", 7)),
    ("block in run - lib/job.rb:4", ("block in run", "lib/job.rb", 4)),
    ("fill:grid.c:31", ("fill", "grid.c", 31)),
    ("com/acme/Grid.fill:88_[j]", ("com/acme/Grid.fill", None, 88)),
    ("Acme!Acme.Grid.Fill(int32)", ("Acme.Grid.Fill(int32)", None, None)),
    ("grid::fill(int, char const*) const", ("grid::fill(int, char const*) const", None, None)),
    ("grid::operator!=(grid const&)", ("grid::operator!=(grid const&)", None, None)),
    ("shop.(*Till).Sell", ("shop.(*Till).Sell", None, None)),
])
def test_folded_frames_give_up_their_places(benchgate, label, frame):
    entry = explain(benchgate, {f"main;{label}": 1})["head"]["lines"][0]
    assert (entry["function"], entry["file"], entry["line"]) == frame


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_folded_text_as_people_save_it(benchgate, encoding):
    text = "Collapsing stacks...\r\nmain;café 2.5\r\nmain;b 1\r\n\r\nmain;café\t 4\r\n"
    outcome = benchgate("explain", "-", "--format", "json",
                        stdin=gzip.compress(text.encode(encoding)))
    assert totals(outcome.json["profiles"][0]) == {
        "café": (6.5, 6.5), "b": (1, 1), "main": (0, 7.5)}
    assert outcome.stderr == (
        'warning: skipped 1 line of "-" with no stack and weight, first line 1\n')


def test_speedscope_threads_are_summed(benchgate):
    study = explain(benchgate, speedscope(
        sampled([[0, 1, 2], [0], []], [3, 1, 0]),
        evented(("O", 0, 0), ("O", 1, 1000), ("O", 2, 1000), ("C", 2, 3000), ("C", 1, 3500),
                end=4000)))
    assert totals(study) == {"loads": (5e6, 5e6), "main": (2.5e6, 8e6), "load": (5e5, 5.5e6)}
    assert places(study) == [("load", 8), ("main", 1)]


PERF = """\
# captured on : a day
my app 71/72 [003] 10.000100:     300 cycles:u:
\t            1217 pack<int>(int) const+0x17 (inlined)
\t            1217 outer+0x17 (/build/my app (deleted))
\t            2000 [unknown] (/usr/lib/libc.so.6)

my app 71/72 [003] 10.000200:     100 instructions:u:
\t            1300 outer+0x30 (/build/my app (deleted))

             cc1 73 [000] 10.000300:      50 cycles:u:      55aa outer+0x1 (/build/cc1)
  outer.c:9 (discriminator 2)
"""


def test_perf_weighs_samples_by_period_and_keeps_events_apart(benchgate):
    study = explain(benchgate, PERF)
    assert totals(study) == {"pack<int>(int) const": (300, 300), "outer": (50, 350),
                             "[libc.so.6]": (0, 300)}
    assert places(study) == [("pack<int>(int) const", None), ("outer", 9)]
    assert totals(explain(benchgate, PERF, options=["--sample-type", "instructions"])) == {
        "outer": (100, 100)}


def assert_names_planted_line(study):
    first = study["targets"][0]
    assert (first["function"].split(".")[0], first["line"]) == ("note", PLANTED_LINE)
    assert first["file"].endswith("planted.c")
    assert (first["theme"], first["path_count"]) == ("iteration", 2)
    assert first["self"] < first["cost"] / 10


def test_a_kept_perf_recording_names_the_planted_line(benchgate):
    base, head = ((PROFILES / f"{side}.perf.gz").read_bytes() for side in ("baseline", "planted"))
    assert_names_planted_line(explain(benchgate, head))
    assert_names_planted_line(explain(benchgate, base, head))


def test_perf_without_source_lines_names_the_function(benchgate):
    text = gzip.decompress((PROFILES / "planted.perf.gz").read_bytes()).decode()
    study = explain(benchgate, re.sub(r"(?m)^  \S.*\n", "", text))
    assert places(study)[0] == ("note", None)
    assert study["notes"] == ["For source lines, build with -g and use perf script -F +srcline."]


def test_a_live_perf_recording_names_the_planted_line(benchgate):
    def run(*command):
        return subprocess.run(command, cwd=benchgate.folder, env=benchgate.env, capture_output=True)

    if not shutil.which("perf"):
        pytest.skip("skipped: perf is not installed")
    run("cc", "-O2", "-g", "-DPLANTED", "-o", "ledger", PROFILES / "planted.c").check_returncode()
    recording = run("perf", "record", "-q", "-e", "cpu-clock:u", "-F", "499", "--call-graph",
                    "dwarf,1024", "-o", "perf.data", "./ledger")
    if recording.returncode:
        pytest.skip(f"skipped: perf cannot record here: {recording.stderr[:80]}")
    script = run("perf", "script", "-i", "perf.data", "-F", "+srcline")
    assert_names_planted_line(explain(benchgate, script.stdout))


def damaged_pprof(*fields):
    return pprof({"main": 1}, extra=fields)


@pytest.mark.parametrize("content, cause", [
    (b"", "it is empty\nhint: the program may have died while it was being profiled"),
    (b"PERFILE2\x68\0\0\0", "it is perf's binary recording, not its text\n"
                            "hint: convert it with: perf script -F +srcline > FILE"),
    ("hello\n", "it is not pprof, folded stacks, the text of perf script or jfr print, "
                "speedscope JSON, a V8 .cpuprofile, or the output of callgrind or cachegrind"),
    (pprof(STACKS, compressed=False)[:20], "byte 12: a field is cut short"),
    (damaged_pprof((2, message((1, 5), (2, 1), (2, 1)))),
     "sample 2: there is no location with the id 5"),
    (damaged_pprof((2, message((1, 1000), (2, 1)))), "sample 2: it has 1 value for 2 sample types"),
    (damaged_pprof((5, message((1, 4), (2, 77)))),
     "function 2: string 77 is not in the table of 6"),
    (damaged_pprof((5, message((1, 1000)))), "two functions have the id 1000"),
    (damaged_pprof((4, message((1, 4), (4, message((1, 9)))))),
     "location 2: there is no function with the id 9"),
    (damaged_pprof((4, message((1, 4), (2, 3)))), "location 2: there is no mapping with the id 3"),
    ("main;a 1e300\n", "its values add up to more than 1e+30"),
    ("main;a 1 2\nmain;b 3 4\n", "every line has two weights, as in a differential file\n"
                                 "hint: give the two folded files that it was made from"),
    (speedscope(sampled([[0, 3]], [1])),
     "profile 1: sample 1: frame 3 is not one of the 3 shared frames"),
    (speedscope(sampled([[0], [1]], [1])),
     "profile 1: sample 2: its weight is missing, negative or not a number"),
    (speedscope(evented(("O", 0, 0), ("C", 1, 5))),
     "profile 1: event 2: it closes a frame that is not the last one opened"),
    (speedscope(evented(("O", 0, 5), ("C", 0, 4))),
     "profile 1: event 2: it is earlier than the event before it"),
], ids=lambda value: value[:30] if isinstance(value, str) else "")
def test_damage_is_named(benchgate, content, cause):
    benchgate.write("cpu.prof", content)
    outcome = benchgate("explain", "cpu.prof", status=2)
    assert (outcome.stdout, outcome.stderr) == (
        "", f'error: could not read profile "cpu.prof": {cause}\n')


@pytest.mark.parametrize("text, complaint", [
    ("main;a 5\nmain;b 3\nmain;c", "line 3: the file ends in the middle of a stack"),
    ("app 1 1.0: 1000 cpu-clock:\n\t12 work+0x1 (/app)\n\t34 mai",
     "line 3: the file ends in the middle of a sample")])
def test_a_text_profile_that_was_cut_is_refused(benchgate, text, complaint):
    assert complaint in benchgate("explain", benchgate.write("cut.txt", text), status=2).stderr
    benchgate("explain", benchgate.write("whole.txt", text.rpartition("\n")[0]))


def test_a_profile_made_by_subtraction_says_what_its_shares_are_of(benchgate):
    path = benchgate.write("delta.pprof", pprof({"main (m.go:3);a (m.go:9)": 300,
                                                 "main (m.go:4);b (m.go:20)": -100}))
    assert "2 s in all, net of negative samples. Shares are of their sizes' sum, 4 s." in benchgate(
        "explain", path).stdout.replace(".00", "")
