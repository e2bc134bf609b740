#!/usr/bin/python3
"""`benchgate bisect` on real builds: 20 commits, two of them broken, and +15% in one."""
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
from support.git import Repository  # noqa: E402
from support.program import BINARY, Outcome  # noqa: E402

COMMITS = 20
SUITE = "[suite hashing]\nbuild = cc -O2 -o bench bench.c\nrun = ./bench\n"
SOURCE = r"""#include <stdio.h>
#include <time.h>

static unsigned char text[1 << 15];
volatile unsigned sink;

void padding(void) { PADDING }

__attribute__((noinline)) static unsigned hash(unsigned seed)
{
    for (size_t i = 0; i < sizeof text; i++)
        seed = (seed ^ text[i]) * 16777619u;
    return seed;
}

int main(void)
{
    struct timespec start, end;

    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (unsigned char)(i * 31);
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int pass = 0; pass < PASSES; pass++)
        sink = hash(sink);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("scenario,metric,unit,value\nhash,median_ns,ns,%ld\n",
           (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
}
"""


def make_history(folder, chance):
    """Every commit moves the code. The slow commit and its parent build, or none could tell."""
    slow = chance.randint(1, COMMITS)
    broken = chance.sample([n for n in range(1, COMMITS) if n not in (slow - 1, slow)], 2)
    git = Repository(folder)
    commits = []
    for number in range(COMMITS + 1):
        padding = f"sink += {number};" * chance.randint(1, 30) + "?" * (number in broken)
        passes = "460" if number >= slow else "400"
        source = SOURCE.replace("PADDING", padding).replace("PASSES", passes)
        commits.append(git.commit(f"Change {number}", {"bench.c": source, "benchgate.ini": SUITE}))
    return commits[0], commits[slow]


def search(seed):
    """What became of one search, and how long it took."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "project")
        folder.mkdir()
        good, slow = make_history(folder, random.Random(seed))
        started = time.monotonic()
        done = Outcome(subprocess.run(
            [BINARY, "bisect", good, "HEAD", "--format", "json"], cwd=folder, capture_output=True,
            env={**os.environ, "XDG_CACHE_HOME": temporary, "BENCHGATE_PROFILING": "off"}))
        seconds = time.monotonic() - started
    assert done.status in (0, 4), done.stderr
    culprit = done.json["culprit"]
    if culprit != slow:
        print(done.stderr, file=sys.stderr)
    return "found" if culprit == slow else "wrong" if culprit else "undecided", seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=int, default=20)
    searches = parser.parse_args().searches
    outcomes, times = zip(*map(search, range(searches)))
    counts = collections.Counter(outcomes)
    print(f"{counts['found']} of {searches} searches found the commit, {counts['wrong']} named "
          f"another, and {counts['undecided']} named none; the median took "
          f"{statistics.median(times):.1f} s")
    return int(counts["wrong"] > 0 or counts["found"] < 0.95 * searches)


if __name__ == "__main__":
    sys.exit(main())
