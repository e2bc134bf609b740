#!/usr/bin/python3
"""`benchgate check` on real builds: false alarms where code only moves, and catches at +10%."""
import argparse
import collections
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from live_suites import SUITES  # noqa: E402
from support.git import Repository  # noqa: E402
from support.program import BINARY, Outcome  # noqa: E402

PASSES = 10


def source_of(suite, seed, slowed=None):
    """Each seed orders the functions anew, around padding of another size."""
    chance = random.Random(seed)
    functions = [text.replace("PASSES", str(PASSES + (name == slowed)))
                 for name, text in suite.kernels.items()]
    functions.append(suite.padding.replace("STEPS", suite.step * chance.randint(1, 40)))
    chance.shuffle(functions)
    return "\n\n".join([suite.top, *functions, suite.bottom]) + "\n"


def make_project(suite, folder, tools):
    settings = "".join(f"{key} = {value}\n" for key, value in suite.keys.items())
    files = {**suite.files, suite.source: source_of(suite, 0),
             "benchgate.ini": "[suite kernels]\n" + settings.replace("TOOLS", str(tools))}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    tools.mkdir(parents=True, exist_ok=True)
    if not any(tools.iterdir()):
        subprocess.run(suite.prepare.replace("TOOLS", str(tools)), shell=True, cwd=folder,
                       check=True, stdout=sys.stderr)
    git = Repository(folder)
    git.commit("Add the kernels", files)
    return git


def check(git, suite, seed, slowed, time_limit):
    """What became of one change, and how long that took."""
    git("switch", "-q", "-C", "change", "main")
    git.commit("Change the kernels", {suite.source: source_of(suite, seed, slowed)})
    started = time.monotonic()
    # The toolchains need the caller's own environment.
    done = Outcome(subprocess.run(
        [BINARY, "check", "--base", "main", "--format", "json", "--time-limit", str(time_limit)],
        cwd=git.folder, capture_output=True,
        env={**os.environ, "BENCHGATE_DB": "", "BENCHGATE_PROFILING": "off"}))
    seconds = time.monotonic() - started
    assert done.status in (0, 1, 4), done.stderr
    results = done.json["results"]
    print("   ", slowed or "moved", *(f"{result['name']} {result['status']} {result['ratio']:.3f}"
                                      f" in {result['head_runs']};" for result in results),
          file=sys.stderr)
    regressed = [result["name"] for result in results if result["status"] == "regressed"]
    if slowed and regressed and not any(slowed in name for name in regressed):
        return "another fails", seconds
    return done.json["verdict"], seconds


def summary(outcomes):
    counts = collections.Counter(outcome for outcome, _ in outcomes)
    return (", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
            + f" ({statistics.median(seconds for _, seconds in outcomes):.0f} s)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harnesses", nargs="*", default=SUITES, metavar="|".join(SUITES))
    parser.add_argument("--trials", type=int, default=6)
    parser.add_argument("--time-limit", type=float, default=120)
    options = parser.parse_args()
    for name in options.harnesses:
        suite = SUITES[name]
        kernels = list(suite.kernels)
        with tempfile.TemporaryDirectory() as folder:
            git = make_project(suite, Path(folder), Path(BINARY).parent / "harnesses" / name)
            moved = [check(git, suite, trial + 1, None, options.time_limit)
                     for trial in range(options.trials)]
            slowed = [check(git, suite, 0, kernels[trial % len(kernels)], options.time_limit)
                      for trial in range(options.trials)]
        print(f"{name}: moved code: {summary(moved)}; +10%: {summary(slowed)}", flush=True)


if __name__ == "__main__":
    main()
