"""`ab`, with commands that report made-up results, so that no test depends on a timing."""
import pytest

HEADER = "scenario,metric,unit,value"


def reporting(**values):
    rows = "".join(f"{name},median_ns,ns,{value}\\n" for name, value in values.items())
    return f'printf "{HEADER}\\n{rows}"'


def ab(benchgate, base, head, *arguments, status=0):
    return benchgate("ab", "--base", base, "--head", head, "--seed", 1, "--format", "json",
                     *arguments, status=status)


def statuses(report):
    return {result["name"]: result["status"] for result in report["results"]}


def test_each_benchmark_is_decided_in_few_rounds(benchgate):
    report = ab(benchgate, reporting(slow=1000, fast=1000, same=1000),
                reporting(slow=1100, fast=800, same=1010), status=1).json
    assert statuses(report) == {"slow": "regressed", "fast": "improved", "same": "unchanged"}
    slow = report["results"][0]
    assert slow["ratio"] == pytest.approx(1.1)
    assert slow["method"] == "paired-sequential"
    assert slow["head_runs"] < 20


def test_a_machine_that_keeps_slowing_down_is_not_a_regression(benchgate):
    command = "echo >>log; " + reporting(parse="$((1000 + 20 * $(wc -l <log)))")
    report = ab(benchgate, command, command).json
    assert report["verdict"] == "pass"
    assert report["results"][0]["ci_high"] < 1.05


def test_the_order_is_random_and_the_seed_repeats_it(benchgate):
    def order(seed):
        benchgate.write("log", "")
        benchgate("ab", "--base", "printf b >>log; " + reporting(parse=1000),
                  "--head", "printf h >>log; " + reporting(parse=1200),
                  "--seed", seed, "--warmup", 3, "--max-rounds", 5, status=1)
        log = (benchgate.folder / "log").read_text()
        return [log[i:i + 2] for i in range(0, len(log), 2)]

    first = order(1)
    assert (len(first), set(first)) == (8, {"bh", "hb"})
    assert first == order(1) != order(2)


def test_warm_up_rounds_do_not_count(benchgate):
    cold = "test -e warm && v=1000 || v=9000; touch warm; " + reporting(parse="$v")
    [result] = ab(benchgate, reporting(parse=1000), cold).json["results"]
    assert result["reason"] == f"the same in all {result['head_runs']} rounds"


@pytest.mark.parametrize("measure, name", [("auto", "wall time"), ("cpu", "cpu time")])
def test_a_command_that_prints_no_results_is_timed(benchgate, measure, name):
    report = ab(benchgate, "echo hello", "echo hello", "--measure", measure, "--max-rounds", 1,
                "--strict", status=4).json
    assert (report["verdict"], statuses(report)) == ("inconclusive", {name: "suspect"})
    assert report["next_step"] == "run again with a higher --max-rounds"


def test_the_time_limit_ends_a_command_that_hangs(benchgate):
    report = ab(benchgate, "true", "sleep 1000", "--time-limit", 0.1).json
    assert (report["verdict"], report["compared"]) == ("inconclusive", 0)
    assert report["next_step"] == "run again with a higher --time-limit"


def test_the_policy_applies(benchgate):
    benchgate.write("benchgate.ini", "[rule loose]\nscenario = loose\nmin_change = 50%\n"
                                     "[rule flaky]\nscenario = flaky\naction = ignore\n")
    report = ab(benchgate, reporting(loose=100, flaky=100), reporting(loose=120, flaky=900)).json
    assert (report["verdict"], statuses(report)) == ("pass", {"loose": "unchanged"})


def test_a_benchmark_that_fails_in_the_head_fails(benchgate):
    head = f'printf "{HEADER}\\nsame,median_ns,ns,5\\nparse,error,flag,1\\n"'
    report = ab(benchgate, reporting(same=5, parse=5), head, status=1).json
    assert statuses(report) == {"parse": "failed", "same": "unchanged"}


def test_different_benchmarks_are_not_a_pass(benchgate):
    assert ab(benchgate, reporting(a=5), reporting(b=5)).json["verdict"] == "inconclusive"


def test_what_the_other_command_left_in_a_folder_is_not_read(benchgate):
    (benchgate.folder / "out").mkdir()
    both = f"{reporting(a=5)} >out/a.csv; {reporting(b=5)} >out/b.csv"
    more = f"{both}; {reporting(gone=5)} >out/gone.csv"
    report = ab(benchgate, more, both, "--output", "out").json
    assert statuses(report) == {"gone": "missing", "a": "unchanged", "b": "unchanged"}


@pytest.mark.parametrize("base, head, arguments, error", [
    ("true", "echo one; echo no such file >&2; exit 1", [],
     "the head command exited with status 1\nhint: its last line was: no such file"),
    (f"{reporting(a=5)} >out.csv", "true", ["--output", "out.csv"],
     'the head command: it wrote no results to "out.csv"'),
    (reporting(a=5), "echo crashed", [],
     "the base command prints benchmark results, but the head command does not\n"
     "hint: to time both commands instead, pass --measure wall"),
    ("true", "true", ["--output", "x", "--measure", "wall"],
     "--measure wall reads no results, so it cannot go with an output path")])
def test_no_fault_is_a_pass(benchgate, base, head, arguments, error):
    done = ab(benchgate, base, head, *arguments, status=2)
    assert done.stdout == ""
    assert done.stderr.startswith(f"error: {error}\n")


@pytest.mark.parametrize("command", ["""echo '{"results": [{"comm'""", reporting(a="soon")])
def test_damaged_results_are_not_timed_instead(benchgate, command):
    error = ab(benchgate, command, command, status=2).stderr
    assert "command's output" in error
    assert error.endswith("hint: to time the commands instead, pass --measure wall\n")


@pytest.mark.parametrize("printed", ['{"status": "ok"}', '{"log": 1}\n{"log": 2}', "{a, b}"])
def test_other_json_is_timed_and_the_report_says_so(benchgate, printed):
    report = ab(benchgate, f"echo '{printed}'", "true", "--max-rounds", 2).json
    assert list(statuses(report)) == ["wall time"]
    assert report["notes"][-1] == ("the commands print no benchmark results, so each was timed "
                                   "whole; if they write results to a file, name it with --output")


def test_results_in_another_encoding_are_not_timed_instead(benchgate):
    command = reporting(**{"caf\\351": 5})
    assert "hint: name its encoding with --encoding" in ab(benchgate, command, command,
                                                           status=2).stderr
    assert statuses(ab(benchgate, command, command, "--encoding", "cp1252").json) == {
        "café": "unchanged"}


@pytest.mark.parametrize("command, harness", [
    ("printf 'Running b\\nRun on (2 X 3 MHz CPU s)\\n' >&2; echo BM_a 5 ns", "Google Benchmark"),
    ("echo '# JMH version: 1.37'", "JMH")])
def test_a_harness_that_prints_only_its_table_is_not_timed_instead(benchgate, command, harness):
    assert f"hint: this is {harness}'s console output" in ab(benchgate, command, command,
                                                             status=2).stderr


def test_the_command_that_used_up_the_time_is_named(benchgate):
    report = ab(benchgate, "sleep 60", "sleep 60", "--time-limit", 0.2).json
    assert report["notes"][-1].endswith(
        " command, or a process that it left behind, was still running")


def in_turn(benchgate, name, usual, rare, every):
    """A command that runs `rare` in the round after the warm-up, and in each `every` after it."""
    script = benchgate.write(f"{name}.sh", f"""echo >> {name}.count
        if [ $(( $(wc -l < {name}.count) % {every} )) = 2 ]; then {rare}; else {usual}; fi""")
    return f"sh {script}"


FAILING = f'printf "{HEADER}\\nparse,error,flag,1\\n"'


def test_a_rare_failure_of_the_base_does_not_excuse_the_head(benchgate):
    base = in_turn(benchgate, "base", reporting(parse=5), FAILING, 10)
    report = ab(benchgate, base, FAILING, status=1).json
    assert report["results"][0]["reason"].startswith("newly failed")


def test_a_rare_failure_of_the_head_does_not_fail_it(benchgate):
    head = in_turn(benchgate, "head", reporting(parse=5), FAILING, 10)
    report = ab(benchgate, reporting(parse=5), head).json
    assert (statuses(report), report["results"][0]["head_runs"]) == ({"parse": "unchanged"}, 8)
    assert ('the head command gave a failure of "parse" in 1 of 9 rounds; most rounds decide'
            in report["notes"])


def test_a_series_that_few_rounds_give_is_missing(benchgate):
    head = in_turn(benchgate, "head", reporting(a=5, b=5), reporting(a=5, b=5, c=9), 1000)
    report = ab(benchgate, reporting(a=5, b=5, c=5), head).json
    assert statuses(report) == {"a": "unchanged", "b": "unchanged", "c": "missing"}
    assert report["notes"][0].startswith("9 rounds")


def test_rounds_stay_paired_after_one_that_lacked_the_series(benchgate):
    def slowing(name):
        return f"echo >> {name}; " + reporting(parse=f"$(( 1 << $(wc -l < {name}) ))")

    head = in_turn(benchgate, "head", slowing("h"), f"echo >> h; {FAILING}", 1000)
    (result,) = ab(benchgate, slowing("b"), head).json["results"]
    assert (result["status"], result["ratio"]) == ("unchanged", 1)


def test_the_report_counts_rounds(benchgate):
    text = benchgate("ab", "--base", reporting(a=5), "--head", reporting(a=5), "--max-rounds", 3)
    assert text.stdout.count("3 rounds on") == 2


@pytest.mark.parametrize("times", [(8, 9, 5), (5, 9, 8), (9, 8, 5)])
def test_several_runs_in_one_output_count_by_their_median(benchgate, times):
    runs = "".join(f"{run},a,median_ns,ns,{time}\\n" for run, time in enumerate(times))
    report = ab(benchgate, reporting(a=5), f'printf "run_id,{HEADER}\\n{runs}"', status=1).json
    assert report["results"][0]["ratio"] == pytest.approx(1.6)
