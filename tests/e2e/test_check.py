"""`check`: its verdict, its suites, and what it does when a side fails."""
import pytest

from support.suites import BUILD, SUITE, SuiteProject, statuses

SLOWER = {"parse": "regressed", "render": "unchanged"}


@pytest.fixture
def repo(benchgate):
    return SuiteProject(benchgate)


def test_a_slowdown_fails_with_no_database_and_no_history(repo):
    head = repo.slow_down(1100)
    done = repo.check(status=1)
    report = done.json
    assert (statuses(report), report["results"][0]["ratio"]) == (SLOWER, pytest.approx(1.1))
    assert (report["base"]["sha"], report["head"]["sha"]) == (repo.base, head)
    assert "progress: parser: round 1, at most 30 min left\n" in done.stderr
    assert sorted(path.name for path in repo.outside.iterdir()) == ["project", "temporary"]


def test_a_harmless_change_passes(repo):
    repo.commit({"README": "words"})
    report = repo.check().json
    assert (report["verdict"], report["compared"]) == ("pass", 2)


def test_the_base_is_where_the_branch_left_main(repo):
    repo.slow_down()
    repo.commit({"README": "words"})
    repo.git("checkout", "-q", "main")
    repo.slow_down(5000)
    repo.git("checkout", "-q", "change")
    assert repo.check(status=1).json["base"]["sha"] == repo.base
    assert repo.check("--base", "HEAD~1").json["verdict"] == "pass"


def test_flags_need_no_file_and_run_in_the_current_folder(benchgate):
    repo = SuiteProject(benchgate, {"benchgate.ini": None, "lib/build.sh": BUILD,
                                    "lib/costs": "inner 10\n"})
    repo.commit({"lib/costs": "inner 20\n"})
    done = repo.check("--build", "sh build.sh", "--run", "sh out/bench", cwd=repo.folder / "lib",
                      status=1)
    assert statuses(done.json) == {"inner": "regressed"}


def test_output_and_folder(benchgate):
    suite = ("[suite lib]\nfolder = lib\nbuild = sh build.sh ; mkdir results\n"
             "run = sh out/bench >results/r.csv\noutput = results\n")
    repo = SuiteProject(benchgate, {"benchgate.ini": suite, "lib/build.sh": BUILD,
                                    "lib/costs": "inner 10\n"})
    repo.commit({"lib/costs": "inner 20\n"})
    assert statuses(repo.check(cwd=repo.folder / "lib", status=1).json) == {"inner": "regressed"}


def test_inconclusive_exits_4(repo):
    repo.slow_down()
    report = repo.check("--max-rounds", 1, status=4).json
    assert report["next_step"] == "run again, or raise the suite's max_rounds"


def test_the_page_is_written_beside_the_report(repo):
    repo.slow_down()
    repo.check("--html", repo.outside / "page.html", status=1)
    assert "parse" in (repo.outside / "page.html").read_text()


def two_suites(benchgate, extra=""):
    suites = (f"{SUITE}paths = costs, build.sh\n{extra}"
              "[suite lib]\nfolder = lib\nbuild = sh build.sh\nrun = sh out/bench\n"
              "paths = lib/**/cost? !lib/docs\n")
    return SuiteProject(benchgate, {"benchgate.ini": suites, "lib/build.sh": BUILD,
                                    "lib/costs": "inner 10\nparse 7\n"})


def test_several_suites_give_one_verdict_and_may_share_a_name(benchgate):
    repo = two_suites(benchgate)
    repo.commit({"costs": "parse 1001\nrender 2000\n", "lib/costs": "inner 10\nparse 14\n"})
    report = repo.check(status=1).json
    assert [(result["name"], result["runtime"], result["base"]) for result in report["results"]
            if result["status"] == "regressed"] == [("parse", "default@lib", 7)]
    assert report["compared"] == 4
    assert repo.check("--suite", "parser").json["compared"] == 2


def test_a_suite_that_the_change_cannot_affect_is_skipped(benchgate):
    repo = two_suites(benchgate)
    repo.commit({"lib/docs/costs": "words"})
    report = repo.check().json
    assert (report["verdict"], report["total"]) == ("pass", 0)
    assert report["notes"] == [f"suite {name} was skipped: the change touches none of its paths"
                               for name in ("parser", "lib")]
    repo.write({"lib/costs": "inner 20\nparse 7\n"})
    assert statuses(repo.check(status=1).json) == {"inner": "regressed", "parse": "unchanged"}


def test_a_misspelt_path_skips_nothing(benchgate):
    repo = SuiteProject(benchgate, {"benchgate.ini": SUITE + "paths = cost\n"})
    repo.slow_down()
    assert ('warning: "cost" in the paths of suite "parser" selects no file'
            in repo.check(status=1).stderr)


NAMING_SUITE = "[suite s]\nrun = sh bench/list.sh\nbenchmark_files = bench\n"


def listing(*names):
    return "echo scenario,metric,unit,value\n" + "".join(
        f"echo {name},median_ns,ns,$(cat cost)\n" for name in names)


def test_new_and_renamed_benchmarks_are_compared_through_the_heads_files(benchgate):
    repo = SuiteProject(benchgate, {"benchgate.ini": NAMING_SUITE, "cost": "100",
                                    "bench/list.sh": listing("old"), "bench/gone": ""})
    repo.commit({"cost": "150", "bench/list.sh": listing("renamed", "added"), "bench/gone": None})
    report = repo.check(status=1).json
    assert statuses(report) == {"renamed": "regressed", "added": "regressed"}
    assert ("suite s: the head has removed benchmark files, which neither side ran: bench/gone"
            in report["notes"])


@pytest.mark.parametrize("names, status, expected", [
    (["kept"], 4, {"kept": "unchanged", "old": "missing"}),
    (["kept", "new"], 0, {"kept": "unchanged", "new": "unchanged"})])
def test_the_heads_benchmark_files_cannot_hide_a_removal(benchgate, names, status, expected):
    repo = SuiteProject(benchgate, {"benchgate.ini": NAMING_SUITE, "cost": "100",
                                    "bench/list.sh": listing("kept", "old")})
    repo.commit({"bench/list.sh": listing(*names)})
    report = repo.check(status=status).json
    assert statuses(report) == expected
    renamed = "the head no longer has old; new was compared instead"
    assert (renamed in report["notes"]) == (status == 0)


def test_an_edit_to_the_benchmark_files_is_said_not_to_be_compared(benchgate):
    repo = SuiteProject(benchgate, {"benchgate.ini": NAMING_SUITE, "cost": "100",
                                    "bench/list.sh": listing("kept")})
    note = ("suite s: both sides ran the head's benchmark_files, "
            "so the edits to those were not compared")
    repo.commit({"cost": "101"})
    assert note not in repo.check().json["notes"]
    repo.commit({"bench/list.sh": listing("kept") + "\n"})
    assert note in repo.check().json["notes"]


@pytest.mark.parametrize("odd_run, is_doubted", [(2, False), (0, True)])
def test_rounds_that_differ_were_evidently_run_again(repo, odd_run, is_doubted):
    repo.commit({})
    run = ("echo >>runs; echo scenario,metric,unit,value;"
           f" echo parse,median_ns,ns,$((1000 + ($(wc -l <runs) == {odd_run})))")
    notes = repo.check("--run", run).json["notes"]
    assert any("byte for byte" in note for note in notes) == is_doubted


def test_a_link_into_the_users_tree_leads_into_each_checkout(benchgate):
    repo = SuiteProject(benchgate, {"build.sh": BUILD.replace("<costs", "<link")})
    (repo.folder / "link").symlink_to(repo.folder.resolve() / "costs")
    base = repo.commit({})
    repo.slow_down()
    assert statuses(repo.check("--base", base, status=1).json) == SLOWER


def test_a_check_of_edits_says_that_it_left_out_the_branchs_commits(repo):
    repo.slow_down()
    repo.write({"build.sh": BUILD + "\n"})
    report = repo.check().json
    assert report["notes"][0].endswith("not this branch's commits; for both, pass --base main")
    assert report["base"]["branch"] == "change"
    assert statuses(repo.check("--base", "main", status=1).json) == SLOWER


def test_the_summary_says_that_the_base_failed_for_one_of_two_suites(repo):
    repo.commit({"benchgate.ini": SUITE + "[suite added]\nrun = sh added.sh\n",
                 "added.sh": listing("added"), "cost": "100"})
    report = repo.check(status=4).json
    assert report["summary"] == "the base could not be built or run; 1 new; compared 2 of 3 series"
    assert len(report["base"]["runs"]) == 1


def test_a_base_that_cannot_run_the_heads_benchmarks_keeps_its_own(benchgate):
    repo = SuiteProject(benchgate, {"benchgate.ini": NAMING_SUITE, "cost": "100",
                                    "bench/list.sh": listing("old")})
    repo.commit({"cost": "150", "api": "", "bench/list.sh": "test -e api || exit 1\n" +
                 listing("old", "added")})
    assert statuses(repo.check(status=1).json) == {"old": "regressed", "added": "new"}


@pytest.mark.parametrize("suite", ["[suite parser]\nrun = echo fake\n", SUITE + "paths = docs\n",
                                   SUITE + "[gate]\naction = ignore\n", None])
def test_a_change_cannot_choose_how_it_is_measured(repo, suite):
    repo.commit({"benchgate.ini": suite, "docs": ""})
    repo.slow_down()
    assert statuses(repo.check(status=1).json) == SLOWER


@pytest.mark.parametrize("branch, switched", [("change", "head"), ("main", "base")])
def test_a_change_of_build_system_has_a_way_through(repo, branch, switched):
    repo.git("checkout", "-q", branch)
    repo.commit({"build.sh": None, "make.sh": BUILD, "costs": "parse 1200\nrender 2000\n",
                 "benchgate.ini": SUITE.replace("build.sh", "make.sh")})
    report = repo.check(status=1).json
    assert statuses(report) == SLOWER
    assert any(f"so the {switched} was built and run by the commands in its own file" in note
               for note in report["notes"])


def test_a_file_that_is_being_edited_applies_at_once(repo):
    repo.write({"benchgate.ini": SUITE.replace("out/bench", "out/bench | sed s/render/draw/")})
    assert sorted(statuses(repo.check().json)) == ["draw", "parse"]


@pytest.mark.parametrize("files, error", [
    ({"build.sh": "seq 100; echo 'x.c:3: no' >&2; exit 2"},
     "the head's build exited with status 2"),
    ({"build.sh": "mkdir out\n"
                  "echo \"seq 100; echo 'x.c:3: no' >&2; kill -SEGV \\$PPID\" >out/bench"},
     "the head command was ended by signal 11 (Segmentation fault)")])
def test_a_head_that_fails_is_an_error_with_the_end_of_its_output(repo, files, error):
    repo.commit(files)
    done = repo.check(status=2)
    assert done.stdout == ""
    assert f'output: 100\noutput: x.c:3: no\nerror: suite "parser": {error}\n' in done.stderr
    assert "output: 1\n" not in done.stderr


def test_a_head_that_prints_no_results_is_not_timed_instead(repo):
    repo.commit({"build.sh": "mkdir out; echo 'echo fine' >out/bench"})
    assert "but the head command does not" in repo.check(status=2).stderr


@pytest.mark.parametrize("broken", ["echo no compiler; exit 1",
                                    "mkdir out; echo 'echo no compiler; exit 1' >out/bench"])
def test_a_base_that_fails_with_no_history_is_inconclusive(benchgate, broken):
    repo = SuiteProject(benchgate, {"build.sh": broken})
    repo.commit({"build.sh": BUILD})
    report = repo.check(status=4).json
    assert (report["verdict"], report["compared"]) == ("inconclusive", 0)
    assert "exited with status 1, so the head ran alone" in report["notes"][0]
    assert report["notes"][1] == "suite parser: the base's last line was: no compiler"


def test_the_first_commit_has_no_baseline(repo):
    repo.git("checkout", "-q", "main")
    assert repo.check().json["verdict"] == "no-baseline"


@pytest.mark.parametrize("suite, error", [
    ("[suite a]\nbuild = make\n", 'benchgate.ini:1: a suite needs "run", the command to measure'),
    ("[suite a]\nrun = x\nonyl = y\n", 'benchgate.ini:3: unknown key "onyl"'),
    ("[suite a]\nrun = x\nonly = y\n", 'benchgate.ini:1: "only" needs {regex} or {names}'),
    ("[suite a]\nrun = x\ntime_limit = soon\n",
     'benchgate.ini:3: key "time_limit" takes a time such as 90 s or 20 min, not "soon"'),
    ("[suite a]\nrun = x\nfolder = ../y\n", 'benchgate.ini:3: key "folder" names "../y", which'),
    ("[suite a]\nrun = x\n[suite a]\nrun = y\n", 'benchgate.ini:3: there is already a suite "a"'),
    ("[gate]\n", "there is nothing to measure: benchgate.ini has no [suite]")])
def test_a_faulty_suite_is_named_with_its_line(benchgate, suite, error):
    repo = SuiteProject(benchgate, {"benchgate.ini": None})
    repo.commit({"benchgate.ini": suite})
    assert f"error: {error}" in repo.check(status=2).stderr


def test_an_unknown_suite_is_refused(repo):
    assert repo.check("--suite", "lexer", status=2).stderr == (
        'error: there is no suite "lexer"\nhint: the suites are parser\n')


def test_a_new_file_in_a_folder_below_leaves_the_bases_suites_in_theirs(benchgate):
    repo = SuiteProject(benchgate, {"part/list.sh": listing("part"), "part/cost": "5"})
    repo.commit({"part/benchgate.ini": "[suite part]\nrun = sh list.sh\n"})
    repo.slow_down()
    report = repo.check(cwd=repo.folder / "part", status=1).json
    assert statuses(report) == {**SLOWER, "part": "unchanged"}


def test_a_benchmark_that_falls_to_zero_gets_a_note(repo):
    repo.slow_down(0)
    assert any('"parse" takes almost no time' in note for note in repo.check().json["notes"])
