"""Which line `explain` names for one profile and for two, and how it shows it."""
import random
import re

import pytest

from support.profiles import explain, folded, places, pprof


@pytest.mark.parametrize("own, library, theme", [
    ("example.com/kv.get", "runtime.mapaccess2_faststr;aeshashbody", "hashing"),
    ("kv/store.get (kv/store/s.go:4)", "encoding/json.Marshal (encoding/json/encode.go:9)",
     "I/O and decoding"),
    ("a.org/kv.get (a.org/kv/s.go:4)", "b.org/z.Pack (b.org/z@v1.2.0/z.go:9)", "computation"),
    ("copy_block", "malloc;sysmalloc;brk", "allocation and copying"),
    ("tick", "getppid;entry_SYSCALL_64;task_pid", "system calls"),
    ("save", "__GI___libc_write;ksys_write_[k]", "I/O and decoding"),
    ("grid::fill(int)", "void std::sort<int*>(int*, int*)", "iteration"),
    ("<kv::Db as core::ops::Drop>::drop", "<u8 as core::hash::Hash>::hash::h0123456789abcdef",
     "hashing"),
    ("io/acme/Db.get_[j]", "java/util/concurrent/locks/ReentrantLock.lock_[j]", "locking"),
    ("net.acme.db.Db.get", "java.util.HashMap.get", "hashing"),
    ("Db!Acme.Db.Get()", "System.Private.CoreLib!System.Buffer.Memmove();CPU_TIME",
     "allocation and copying"),
    ("get (/app/db.js:4)", "pad (/app/node_modules/pad/index.js:2);repeat", "computation"),
    ("__init__ (db.py:4)", "deepcopy (copy.py:128)", "allocation and copying"),
])
def test_the_deepest_own_frame_is_blamed(benchgate, own, library, theme):
    (target,) = explain(benchgate, {f"main;{own};{library}": 50})["targets"]
    assert [step["own"] for step in target["path"]][1:] == [True] + [False] * len(
        library.split(";"))
    assert (target["function"], target["self"], target["theme"]) == (
        target["path"][1]["function"], 0, theme)


@pytest.mark.parametrize("function, theme", [
    ("readBlock", "I/O and decoding"), ("block_offset", "computation"), ("ReadLock", "locking"),
    ("already_threaded", "computation"), ("github.com/lock/db.Get", "computation"),
])
def test_themes_go_by_whole_words(benchgate, function, theme):
    assert explain(benchgate, {f"main;{function}": 9})["targets"][0]["theme"] == theme


def test_the_name_of_the_process_is_not_code(benchgate):
    study = explain(benchgate, {"app;_start;main;work": 5, "app;_start;memcpy": 9})
    assert [(target["function"], target["own"]) for target in study["targets"]] == [
        ("memcpy", False), ("work", True)]


def test_ownership_can_be_overruled(benchgate):
    stacks = {"main;app::load;zip::inflate;std::copy": 9}
    assert places(explain(benchgate, stacks)) == [("zip::inflate", None)]
    assert places(explain(benchgate, stacks, options=["--own", "std::"])) == [("std::copy", None)]
    benchgate.write("benchgate.ini", "[profiles]\nlibrary = png::*, zip::*\n")
    assert places(explain(benchgate, stacks)) == [("app::load", None)]


def test_a_line_with_no_self_time_and_many_paths_comes_first(benchgate):
    stacks = {f"main (a.c:1);caller{n} (a.c:{n + 2});log (a.c:90);{leaf}": 2
              for n in range(10) for leaf in ("snprintf", "malloc", "write")}
    study = explain(benchgate, {**stacks, "main (a.c:1);crunch (a.c:50)": 40})
    assert places(study) == [("log", 90), ("crunch", 50)]
    assert [study["targets"][0][key] for key in ("share", "self", "path_count")] == [0.6, 0, 10]


@pytest.mark.parametrize("stacks, first", [
    ({"main (a.c:1);top (a.c:7);qsort": 30, "main (a.c:1);top (a.c:7);qsort;order (a.c:3)": 35,
      "main (a.c:1);top (a.c:7);qsort;order (a.c:4)": 35}, ("top", 7)),
    ({**{f"main (a.c:1);run (a.c:5);rule{n} (b.c:{n + 1})": 10 for n in range(8)},
      "main (a.c:1);run (a.c:6);other (a.c:9)": 20}, ("run", 5)),
    ({f"main (a.c:1);run (a.c:2);step (a.c:{n + 3});part{n} (b.c:{n + 1})": 10 + n
      for n in range(8)}, ("step", 10)),
], ids=["a library that calls back", "many small callees", "not the trunk"])
def test_a_line_behind_most_of_the_run(benchgate, stacks, first):
    assert places(explain(benchgate, stacks))[0] == first


def test_the_corpus_pair_names_the_call_of_revalidate(benchgate, shared):
    base, head = ((shared / "corpus" / "pprof" / f"cpu-{side}.pprof").read_bytes()
                  for side in ("baseline", "planted"))
    study = explain(benchgate, base, head)
    assert places(study)[0] == ("example.com/kv.(*Store).Scan", 43)
    assert study["targets"][0]["spent_in"]["function"] == "example.com/kv.revalidate"
    assert study["targets"][0]["file"] == "example.com/kv/kv.go"
    assert not [name for name, _ in places(study) if "checksum" in name]
    assert explain(benchgate, head, base)["targets"] == []


def test_growth_is_ranked_by_amount_and_not_by_ratio(benchgate):
    study = explain(benchgate, {"main;big": 1000, "main;small": 10, "main;same": 900},
                    {"main;big": 1500, "main;small": 200, "main;same": 940})
    assert [(target["function"], target["growth"]) for target in study["targets"]] == [
        ("big", 500), ("small", 190)]


def test_growth_is_per_operation(benchgate):
    base, head = {"main;a": 900, "main;b": 100}, {"main;a": 450, "main;b": 100, "main;c": 2}
    assert explain(benchgate, base, head)["targets"] == []
    study = explain(benchgate, base, head, options=["--base-ops", "100", "--head-ops", "50"])
    assert [(target["function"], target["growth"]) for target in study["targets"]] == [("b", 1)]
    assert benchgate("explain", "side0", "side1", "--head-ops", "5", status=2).stderr.startswith(
        "error: two sides need both --base-ops and --head-ops\n")


def test_even_growth_is_called_that(benchgate):
    study = explain(benchgate, {"main;a": 900, "main;b": 100}, {"main;a": 2700, "main;b": 300})
    assert study["notes"] == ["Everything grew in proportion, 3 times, as it does with more "
                              "operations or a slower machine."]


def test_cost_that_moved_within_a_function_is_a_note(benchgate):
    study = explain(benchgate, {"main;f (m.c:3)": 1000},
                    {"main;f (m.c:3)": 400, "main;f (m.c:4);memcpy": 600})
    assert study["targets"] == []
    assert study["notes"][0].startswith("Cost moved to f at m.c:4 from other lines")


def test_lines_that_moved_are_not_growth(benchgate):
    base = {"main (/a/m.c:3);f (/a/m.c:10)": 900, "main (/a/m.c:3);f (/a/m.c:12)": 100,
            "main (/a/m.c:4);g.isra.0 (/a/m.c:30)": 500}
    head = {"main (/b/m.c:8);f (/b/m.c:15)": 890, "main (/b/m.c:8);f (/b/m.c:17)": 400,
            "main (/b/m.c:9);g.constprop.1 (/b/m.c:35)": 510}
    study = explain(benchgate, pprof(base), pprof(head))
    assert places(study) == [("f", 17)]
    assert study["targets"][0]["line_growth"] == 3e9


def test_the_path_shown_is_the_one_that_grew(benchgate):
    base = {"main;read_all;sum": 900}
    (target,) = explain(benchgate, base, {**base, "main;audit;sum": 300})["targets"]
    assert [step["function"] for step in target["path"]] == ["main", "audit", "sum"]


def test_two_samplings_of_one_program_seldom_differ(benchgate):
    generator = random.Random(1)
    names = [f"main;f{n}" for n in range(40)]

    def sample():
        drawn = generator.choices(names, [1 / (n + 1) for n in range(40)], k=400)
        return {name: drawn.count(name) for name in set(drawn)}

    assert sum(bool(explain(benchgate, sample(), sample())["targets"]) for _ in range(20)) <= 1


def test_unlike_profiles_are_not_compared(benchgate):
    benchgate.write("a", pprof({"main": 1}))
    benchgate.write("b", "main;f 1\n")
    assert benchgate("explain", "a", "b", status=2).stderr == (
        'error: cannot compare "a" (cpu in ns) with "b" (unlabelled in samples)\n'
        "hint: record both sides in the same way\n")


def test_a_vanishing_base_gives_no_infinite_ratio(benchgate):
    study = explain(benchgate, {"main;a": 1e-300}, {"main;a": 1e25, "main;b": 1e25})
    assert study["notes"][0].endswith('side0" has no samples, so everything is new.')
    assert [target["share"] for target in study["targets"]] == [0.5, 0.5]


def test_a_profile_with_no_samples_says_so(benchgate):
    assert explain(benchgate, pprof({}))["notes"][0].endswith('side0" has no samples.')


def test_the_text_leads_with_the_finding(benchgate):
    benchgate.write("a", folded({"main (m.c:3);sum (m.c:9)": 100}))
    benchgate.write("b", folded({"main (m.c:3);sum (m.c:9)": 104, "main (m.c:4);memcpy": 196}))
    assert benchgate("explain", "a", "b").stdout.splitlines()[:3] == [
        "main at m.c:4 is new in the profile and costs 196 samples, 98% of all growth, "
        "by way of memcpy (allocation and copying).",
        "  path: main at m.c:4 98% → memcpy 98%",
        "  try:  Reuse or pre-size the buffer, or pass a reference instead of a copy."]


def test_out_writes_three_files_in_which_names_stay_text(benchgate):
    benchgate.write("p", pprof({"main;<img src=x>|[a](b)@team\x1b[31m\udcff": 90}))
    outcome = benchgate("explain", "p", "--out", "new/report")
    files = {path.name: path.read_text() for path in (benchgate.folder / "new/report").iterdir()}
    assert sorted(files) == ["insights.html", "insights.json", "insights.md"]
    assert files["insights.json"] == benchgate("explain", "p", "--format", "json").stdout
    assert "&lt;img src=x&gt;" in files["insights.html"]
    assert not re.search("<img|https?://", files["insights.html"])
    assert not re.search(r"(?<!\\)<img|(?<!\\)\]\(b\)", files["insights.md"])
    assert "\x1b" not in outcome.stdout


def test_a_folder_of_profiles_alone_is_paired_by_file_name(benchgate):
    for side, weight in (("base", 100), ("head", 900)):
        benchgate.write(f"{side}/get.folded", folded({"main;get": 500}))
        benchgate.write(f"{side}/put.folded", folded({"main;put": weight}))
        benchgate.write(f"{side}/README", "how these were made\n")
    studies = benchgate("explain", "base", "head", "--format", "json").json["profiles"]
    assert [places(study) for study in studies] == [[("put", None)], []]
    benchgate.write("head/benchprof_results.json", '{"runs": [{"keys": 1, "results": {')
    assert "benchprof_results.json" in benchgate("explain", "head", status=2).stderr
