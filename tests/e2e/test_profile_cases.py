"""The real profiles in ../shared/cases, each with the result that its table expects."""
import pytest

from support.profiles import places


@pytest.fixture
def run(benchgate, shared):
    def run(*names, layout="json", status=0):
        paths = [shared / "cases" / "profiles" / name for name in names]
        return benchgate("explain", *paths, "--format", layout, status=status)
    return run


def test_every_row_of_the_table_is_tested_here(shared):
    source = open(__file__).read()
    for row in (shared / "cases" / "expected.tsv").read_text().splitlines():
        if row.startswith("profiles/"):
            assert row.split("\t")[0].split("/")[1].split("{")[0].split(",")[0] in source


@pytest.mark.parametrize("names, said", [
    ("tigerbeetle.perf.gz", ["at cluster.zig:502 accounts for 66%", "spent in stdx.zeroed"]),
    ("tick_base.perf.gz tick_head.perf.gz", ["tick at tick.c:15 ", "spent in zeroed at tick.c:5"]),
    ("tick_head.perf.gz", ["tick at tick.c:15 ", "spent in zeroed at tick.c:5"]),
    ("c_base.perf.gz c_inline_head.perf.gz", ["rank at app.c:36 ", "spent in mix at app.c:10"]),
    ("node_base.cpuprofile node_head.cpuprofile", ["tally at app.js:5 "]),
    ("jfr_base.txt.gz jfr_head.txt.gz", ["App.tally at App.java:8 "]),
    ("cachegrind.out.base cachegrind.out.head", ["rank at app.c:42 ", "1.4% more instructions"]),
    ("callgrind.out.base callgrind.out.head",
     ["at app.c:26 ", "1.6% more instructions", "by way of snprintf"]),
    ("heaptrack_base.folded heaptrack_head.folded", ["shop::total in app.cpp "]),
    ("heaptrack_head.folded", ["shop::total in app.cpp "]),
])
def test_the_first_line_names_the_call(run, names, said):
    report = run(*names.split()).json
    assert said[0] in report["profiles"][0]["targets"][0]["summary"].split(", spent")[0]
    assert [part for part in said if part not in report["headline"]] == []


def test_zigs_library_is_not_own_code(run):
    targets = run("tigerbeetle.perf.gz").json["profiles"][0]["targets"]
    files = {step["file"] for target in targets for step in target["path"] if step["own"]}
    assert {file.split("/")[1] for file in files} == {"project"}


def test_an_inlined_line_is_one_row_and_its_path_grew(run):
    (alone,) = run("c_inline_head.perf.gz").json["profiles"]
    assert [round(target["share"], 2) for target in alone["targets"]
            if target["line"] == 10] == [0.52]
    assert "digest" not in run("c_base.perf.gz", "c_inline_head.perf.gz", layout="text").stdout


def test_stacks_that_miss_own_code_blame_nothing(run):
    report = run("c_fp_base.perf.gz", "c_fp_head.perf.gz").json
    assert "stacks that miss your own code" in report["headline"]
    assert "--call-graph dwarf" in report["advice"]
    assert places(report["profiles"][0]) == []


@pytest.mark.parametrize("names", [("rs_same_a.perf.gz", "rs_same_b.perf.gz"),
                                   ("rs_same_b.perf.gz", "rs_same_a.perf.gz")])
def test_one_binary_on_a_slower_machine_has_no_finding(run, names):
    assert places(run(*names).json["profiles"][0]) == []


def test_cprofile_is_refused_by_name(run):
    complaint = run("cprofile_head.prof", status=2).stderr
    assert "Python's cProfile" in complaint and "py-spy record" in complaint


def test_unlabelled_counts_are_not_called_time(run):
    report = run("heaptrack_base.folded", "heaptrack_head.folded", layout="text").stdout
    assert not {"cpu", "time"} & set(report.lower().split())
