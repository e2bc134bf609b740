"""`benchgate bisect` on real git histories, whose benchmarks report what their files say."""
import signal
import subprocess
import time

import pytest

from support.program import BINARY
from support.suites import BUILD, SuiteProject

LOGGED_BUILD = 'git rev-parse HEAD >>"$LOG"\ntest ! -e broken || exit 1\n' + BUILD


class History(SuiteProject):
    def __init__(self, benchgate, files=None):
        super().__init__(benchgate, {"build.sh": LOGGED_BUILD, **(files or {})})
        self.costs = {"parse": 1000, "render": 2000}

    def add(self, broken=False, files=None, **costs):
        self.costs.update(costs)
        text = "".join(f"{name} {cost}\n" for name, cost in self.costs.items())
        return self.commit({"costs": text, "broken": "" if broken else None, **(files or {})},
                           f"Set {costs}")

    def pad(self, count):
        return [self.add() for _ in range(count)]

    def bisect(self, *arguments, status=0, good=None):
        return self.benchgate("bisect", good or self.base, "HEAD", *arguments, "--format", "json",
                              cwd=self.folder, status=status).json


@pytest.fixture
def history(benchgate):
    return History(benchgate)


def test_names_the_commit_and_leaves_the_tree_alone(history):
    history.pad(3)
    broken = history.add(broken=True)
    parent = history.add()
    slow = history.add(parse=1150)
    history.pad(2)
    history.write({"costs": "edited\n", "untracked": "x"})
    before = history.git("status", "--porcelain", "--ignored"), history.git("reflog", "--all")

    report = history.bisect()

    assert (report["culprit"], report["candidates"]) == (slow, [slow])
    assert report["subject"] == "Set {'parse': 1150}"
    assert report["author"] == history.git("log", "-1", "--format=%an")
    assert [report[key] for key in ("ratio", "ci_low", "ci_high")] == pytest.approx([1.15] * 3)
    assert report["slowdowns"][0]["against"] == parent
    assert report["skipped"] == [{"sha": broken,
                                  "reason": "the commit's build exited with status 1"}]
    assert before == (history.git("status", "--porcelain", "--ignored"),
                      history.git("reflog", "--all"))
    built = history.logged()
    assert len(built) == len(set(built))

    text = history.benchgate("bisect", history.base, "HEAD", cwd=history.folder).stdout
    assert f"{slow[:10]} made parse worse: ×1.15 (1.15 to 1.15)" in text
    assert history.logged() == built + [broken]
    history.bisect("--fresh")
    assert history.logged() == built + [broken] + built


def test_builds_from_another_environment_are_not_reused(history):
    history.add(parse=1200)
    history.bisect()
    history.benchgate.env["OPTIMISE"] = "no"
    history.bisect()
    assert len(history.logged()) == 4


def test_ends_that_do_not_differ(history):
    history.add(parse=1500)
    history.add(parse=1000)
    report = history.bisect(status=4)
    assert (report["outcome"], report["culprit"], report["candidates"]) == ("no-slowdown", None, [])
    assert len(history.logged()) == 2


def test_pattern_chooses_the_benchmark(history):
    lesser = history.add(render=2400)
    worst = history.add(parse=2000)
    report = history.bisect()
    assert report["culprit"] == worst
    assert report["notes"] == ["worse at the bad commit too, and not searched for: render"]
    assert history.bisect("rend")["culprit"] == lesser
    done = history.benchgate("bisect", history.base, "HEAD", "paint", cwd=history.folder, status=2)
    assert 'matches "paint"' in done.stderr and "it has: parse, render" in done.stderr


def test_spread_and_hidden_slowdowns_list_their_commits(history):
    first = history.add(parse=1100)
    middle = history.add()
    second = history.add(parse=1250)
    report = history.bisect(status=4)
    assert (report["outcome"], report["culprit"]) == ("spread", None)
    assert report["candidates"] == [second, first]

    hidden = [history.add(broken=True, render=3000), history.add()]
    report = history.bisect("render", good=middle, status=4)
    assert (report["outcome"], report["candidates"]) == ("undecided", hidden)
    text = history.benchgate("bisect", middle, "HEAD", cwd=history.folder, status=4).stdout
    assert f"these 2 commits, and {hidden[0][:10]} cannot be measured" in text
    assert f"last good: {second[:10]}\nfirst bad: {hidden[1][:10]}\n" in text
    assert text.count("so it may be the cause") == 1


def test_a_spread_says_how_much_its_commits_explain_and_a_range_names_the_ends(history):
    history.add(parse=1100)
    history.add(parse=1250)
    text = history.benchgate("bisect", "main..", "parse", cwd=history.folder, status=4).stdout
    assert "the commits below account for ×1.25 of the ×1.25 between the ends" in text


def test_goes_into_a_branch_that_has_merged_its_base(history):
    history.pad(1)
    slow = history.add(parse=1200)
    history.git("checkout", "-q", "main")
    good = history.commit({"other": "1"})
    history.git("checkout", "-q", "change")
    history.git("merge", "-q", "--no-edit", "main")
    history.pad(1)
    history.git("checkout", "-q", "main")
    history.commit({"other": "2"})
    history.git("merge", "-q", "--no-ff", "--no-edit", "change")
    history.commit({"other": "3"})
    assert history.bisect(good=good)["culprit"] == slow


def test_old_commits_need_no_file_and_may_have_their_own_commands(benchgate):
    history = History(benchgate, {"benchgate.ini": None})
    slow = history.add(parse=1200)
    history.pad(1)
    assert history.bisect("--build", "sh build.sh", "--run", "sh out/bench")["culprit"] == slow

    suite = "[suite parser]\nbuild = sh %s\nrun = sh out/bench\n"
    good = history.add(files={"benchgate.ini": suite % "build.sh"})
    assert history.bisect()["culprit"] == slow

    slow = history.add(parse=1500)
    history.add(files={"benchgate.ini": suite % "make.sh", "make.sh": BUILD, "build.sh": None})
    report = history.bisect(good=good)
    assert report["culprit"] == slow
    assert f"{good[:10]} could only be built by the commands in its own file" in report["notes"]


def test_steps_run_only_that_benchmark(benchgate):
    history = History(benchgate, {"benchgate.ini": (
        '[suite parser]\nbuild = sh build.sh\nrun = echo all >>"$LOG" && sh out/bench\n'
        'only = echo {names} >>"$LOG" && sh out/bench | grep -e scenario -e {names}\n')})
    history.pad(2)
    slow = history.add(parse=1200)
    assert history.bisect("parse")["culprit"] == slow
    assert history.logged().count("all") == 1 and "render" not in history.logged()


def test_throughput_counts_from_zero_and_renames(benchgate):
    history = History(benchgate, {"benchgate.ini": (
        "[suite parser]\nrun = cat rows.csv\n[alias]\nfrom = old\nto = new\n")})

    def rows(name, rate, allocations):
        return history.commit({"rows.csv": (
            f"scenario,metric,unit,value,better\n{name},rate,ops/s,{rate},higher\n"
            f"{name},leaks,count,{allocations},lower\n")})

    history.base = rows("old", 100, 0)
    slow = rows("old", 80, 0)
    leaky = rows("old", 80, 3)
    rows("new", 80, 3)
    report = history.bisect("--metric", "rate")
    assert (report["culprit"], report["ratio"]) == (slow, pytest.approx(0.8))
    report = history.bisect("--metric", "leaks")
    assert (report["culprit"], report["ratio"], report["head"]) == (leaky, None, 3)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_search_resumes(history, ending):
    waiting = history.outside / "waiting"
    history.pad(4)
    slow = history.add(parse=1200)
    wait = f'test -e "{waiting}" || {{ touch "{waiting}"; sleep 100; }}\n'
    cut = history.add(files={"build.sh": LOGGED_BUILD + wait})
    history.add(files={"build.sh": LOGGED_BUILD})
    history.pad(1)
    environment = {name: str(value) for name, value in history.benchgate.env.items()}
    with subprocess.Popen([BINARY, "bisect", history.base, "HEAD"], cwd=history.folder,
                          env=environment, stderr=subprocess.DEVNULL) as search:
        while not waiting.exists():
            assert search.poll() is None
            time.sleep(0.02)
        search.send_signal(ending)

    done = history.benchgate("bisect", history.base, "HEAD", "--format", "json", cwd=history.folder)

    assert (done.json["culprit"], done.json["skipped"]) == (slow, [])
    assert "resuming" in done.stderr and "comparing the ends" not in done.stderr
    assert f"against {history.base[:10]}" not in done.stderr
    built = history.logged()
    assert [sha for sha in set(built) if built.count(sha) > 1] == [cut]


def test_refusals(history):
    broken = history.add(broken=True)
    history.add(parse=1200)
    for good, bad, message in [
        ("HEAD", history.base, "is newer than"),
        ("HEAD", "HEAD", "are the same commit"),
        ("nowhere", "HEAD", 'this repository has no commit "nowhere"'),
        (broken, "HEAD", f"cannot measure the good commit, {broken[:10]}"),
    ]:
        assert message in history.benchgate("bisect", good, bad, cwd=history.folder,
                                            status=2).stderr
