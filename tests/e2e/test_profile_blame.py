"""Which call is held responsible, what is not a finding, and how the page shows it."""
import re

import pytest

from support.profiles import explain, folded, places, pprof

STEP = "main (t.c:30);tick (t.c:13);step (t.c:9)"
CHECK = "main (t.c:30);tick (t.c:15);check (t.c:7);zeroed (t.c:4)"


def scaled(stacks, factor):
    return {stack: round(weight * factor) for stack, weight in stacks.items()}


def test_the_call_is_blamed_and_not_its_helper_or_the_trunk(benchgate):
    base, head = {STEP: 200, CHECK: 10}, {STEP: 200, CHECK: 600}
    assert places(explain(benchgate, base, head)) == [("tick", 15)]
    first = explain(benchgate, head)["targets"][0]
    assert first["summary"] == ("tick at t.c:15 accounts for 75% of the profile, 600 samples, "
                                "spent in zeroed at t.c:4.")
    assert [step["share"] for step in first["path"]] == [1, 0.75, 0.75, 0.75]


def test_a_helper_is_blamed_when_only_part_of_it_grew_or_all_its_callers_did(benchgate):
    other = CHECK.replace("check (t.c:7);zeroed (t.c:4)", "check (t.c:8)")
    base = {STEP: 900, CHECK: 100, other: 300}
    assert places(explain(benchgate, base, {**base, CHECK: 500})) == [("check", 7)]
    calls = {f"main (t.c:30);f{n} (t.c:{n + 10});zeroed (t.c:4)": 100 for n in range(3)}
    assert places(explain(benchgate, {STEP: 900, **calls}, {STEP: 900, **scaled(calls, 3)})) == [
        ("zeroed", 4)]


def test_a_line_that_calls_something_new_is_blamed_and_not_its_caller(benchgate):
    line = "main (t.c:30);tick (t.c:15);valid (t.c:7);"
    base = {STEP: 500, line + "regexec": 30}
    assert places(explain(benchgate, base, {**base, line + "regcomp": 300})) == [("valid", 7)]
    assert places(explain(benchgate, base, {**base, line + "regexec": 330})) == [("tick", 15)]


def test_a_library_call_keeps_the_blame_that_its_callers_share(benchgate):
    stacks = {f"main (m.c:1);run (m.c:5);f{n} (m.c:{n + 10});note (m.c:20);strlen": weight
              for n, weight in enumerate((70, 30))}
    assert places(explain(benchgate, {**stacks, STEP: 50}))[0] == ("note", 20)


def test_being_preempted_is_not_a_call(benchgate):
    stacks = {"main (m.go:1);sum (m.go:5);runtime.asyncPreempt": 9}
    (target,) = explain(benchgate, stacks)["targets"]
    assert target["summary"] == "sum at m.go:5 accounts for 100% of the profile, 9 samples."


def test_main_calling_a_function_says_no_more_than_its_name(benchgate):
    base = {"main (m.c:9);parse (m.c:20)": 500, "main (m.c:10);sort (m.c:40)": 500}
    head = {**base, "main (m.c:9);parse (m.c:20)": 1500}
    assert places(explain(benchgate, base, head)) == [("parse", 20)]
    assert places(explain(benchgate, head))[0] == ("parse", 20)


@pytest.mark.parametrize("member", ["shop::Order::Order", "shop::Order::~Order",
                                    "<shop::Order as core::clone::Clone>::clone"])
def test_an_implicit_copy_is_blamed_on_the_line_that_made_it(benchgate, member):
    stacks = {f"main (o.cc:30);total{n} (o.cc:{n + 20});{member} (o.cc:3);malloc": 50 - n
              for n in range(2)}
    assert places(explain(benchgate, stacks)) == [("total0", 20), ("total1", 21)]


def test_an_inlined_line_is_one_row_under_whatever_name(benchgate):
    stacks = {"main (a.c:5);digest (a.c:10)": 30, "main (a.c:6);rank (a.c:10)": 20}
    assert [target["cost"] for target in explain(benchgate, stacks)["targets"]] == [50]
    assert places(explain(benchgate, {**stacks, STEP: 900},
                          {"main (a.c:10)": 50, STEP: 900})) == []


def test_minified_functions_stay_apart(benchgate):
    assert len(explain(benchgate, {f"run;f{n} (a.js:1)": 10 for n in range(9)})["targets"]) == 9


@pytest.mark.parametrize("factors", [(1.3, 1.3, 1.3), (1.7, 1.4, 1.3), (2.6, 2, 2.2), (9, 8, 7)])
@pytest.mark.parametrize("samples", [300, 300000])
def test_a_slower_machine_is_no_finding(benchgate, factors, samples):
    base = {f"main (m.c:{n + 1});f{n} (m.c:{n + 10})": samples // (n + 1) for n in range(3)}
    head = {stack: round(base[stack] * factor) for stack, factor in zip(base, factors)}
    assert places(explain(benchgate, base, head)) == []
    slow_line = {"main (m.c:2);f1 (m.c:19);memcpy": round(samples * factors[0] / 2)}
    assert places(explain(benchgate, base, {**head, **slow_line})) == [("f1", 19)]


def test_a_run_of_fixed_length_shows_its_new_call(benchgate):
    base = {STEP: 600, "main (t.c:30);tick (t.c:14);memcpy": 400}
    assert places(explain(benchgate, base, {**scaled(base, 0.4), CHECK: 600})) == [("tick", 15)]


def test_a_renamed_or_extracted_function_is_not_growth(benchgate):
    base = {STEP: 500, "main (t.c:30);tick (t.c:15);check (t.c:7)": 500}
    for new in ("verify (t.c:7)", "verify (v.c:70)", "check (t.c:7);inner (v.c:2)"):
        head = {STEP: 500, f"main (t.c:30);tick (t.c:15);{new}": 500}
        assert places(explain(benchgate, base, head)) == []


@pytest.mark.parametrize("beneath, advice", [
    ("", None), (";regcomp", "Compile once"), (";snprintf;memcpy", "Format or encode"),
    (";qsort", "Sort once"), (";std::for_each;strlen", "Look for a scan"), (";pow", None)])
def test_advice_fits_what_the_line_calls(benchgate, beneath, advice):
    (target,) = explain(benchgate, {f"main (m.c:1);lock_table (m.c:5){beneath}": 50})["targets"]
    assert target["advice"].startswith(advice) if advice else target["advice"] is None


DIFF = """\
diff --git a/src/t.c b/src/t.c
--- a/src/t.c
+++ b/src/t.c
@@ -5,3 +5,3 @@ int check(void)
 int b;
+++ counted;
--- uncounted;
 int ok = 0;
@@ -20,0 +21 @@
+step();
"""


def test_a_diff_marks_lines_and_settles_a_tie(benchgate):
    base, head = ({stack.replace("t.c", "/build/src/t.c").replace(":7", ":6"): weight
                   for stack, weight in ((STEP, 200), (CHECK, cost))} for cost in (10, 600))
    (target,) = explain(benchgate, base, head,
                        options=["--diff", benchgate.write("d", DIFF)])["targets"]
    assert target["summary"].startswith("check at t.c:6 (changed) grew")
    assert [step["changed"] for step in target["path"]] == [False, False, True, False]
    elsewhere = benchgate.write("d", DIFF.replace("src/t.c", "lib/t.c"))
    assert places(explain(benchgate, base, head, options=["--diff", elsewhere])) == [("tick", 15)]
    assert benchgate("explain", "side0", "--diff", "side1", status=2).stderr.startswith(
        'error: could not read diff "side1": it is not a unified diff\n')


def test_folded_counts_can_be_labelled(benchgate):
    assert explain(benchgate, {STEP: 9})["kind"] == "unlabelled"
    analysis = explain(benchgate, {STEP: 2048}, options=["--sample-type", "bytes"])
    assert "of the allocs profile, 2.00 KiB" in analysis["targets"][0]["summary"]


def graphs(benchgate, *profiles):
    paths = [benchgate.write(f"side{n}", content) for n, content in enumerate(profiles)]
    page = benchgate("explain", *paths, "--format", "html").stdout
    assert page.index('<svg class="flame"') < page.index("<table")
    return [{name: (colour, float(left), int(top)) for colour, left, top, name in re.findall(
        r'<svg class="([a-z ]+)" x="([\d.]+)%" y="(\d+)".*?<text.*?>(.*?)</text>', graph)}
        for graph in page.split('<svg class="flame"')[1:]]


def test_the_flame_graph_is_left_heavy_and_differential(benchgate):
    top_down, _ = graphs(benchgate, folded({"main;a": 100, "main;b": 900, "main;c": 100}),
                         folded({"main;a": 100, "main;b": 300, "main;c": 600}))
    assert top_down == {"main": ("same", 0, 0), "c": ("grew much guilty", 0, 20),
                        "b": ("shrank much", 60, 20), "a": ("same", 90, 20)}


def test_boxes_start_at_own_code_with_names_and_lines_and_turn_bottom_up(benchgate):
    start = "runtime.main (/usr/local/go/proc.go:1);a.org/long/path.Run (r.go:3);"
    top_down, bottom_up = graphs(benchgate, pprof({
        start + "a.org/long/path.(*Store).Get (s.go:8);runtime.memmove": 75,
        start + "a.org/long/path.put (s.go:20)": 25}))
    assert top_down == {"Run r.go:3": ("own", 0, 0), "Get s.go:8": ("own guilty", 0, 20),
                        "memmove": ("library", 0, 40), "put s.go:20": ("own", 75, 20)}
    assert [bottom_up[name][2] for name in ("memmove", "Get s.go:8", "put s.go:20")] == [0, 20, 0]
