#!/usr/bin/python3
"""How often `benchgate ab` fails identical code, and how often it catches a tenth more work."""
import argparse
import collections
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.program import Program  # noqa: E402

# Sorts the same numbers PASSES times. With an argument, it reports its own time as a harness would.
WORKLOAD = r"""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(int argc, char **argv)
{
    int numbers[1000];
    struct timespec start, end;

    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int pass = 0; pass < PASSES; pass++) {
        srand(1);
        for (int i = 0; i < 1000; i++)
            numbers[i] = rand() % 100000;
        qsort(numbers, 1000, sizeof *numbers, compare);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    if (argc > 1)
        printf("scenario,metric,unit,value\nsort,median_ns,ns,%ld\n",
               (end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec);
    return numbers[0] > numbers[999];
}
"""
PASSES = 200


def build(benchgate, name, passes):
    source = benchgate.write("workload.c", WORKLOAD)
    subprocess.run(["cc", "-O2", f"-DPASSES={passes}", "-o", benchgate.folder / name, source],
                   check=True)


def measure(benchgate, head, options):
    argument = " report" if options.measure == "output" else ""
    start = time.monotonic()
    reports = [benchgate("ab", "--base", f"./base{argument}", "--head", f"./{head}{argument}",
                         "--measure", options.measure, "--time-limit", options.time_limit,
                         "--format", "json", status=(0, 1)).json for _ in range(options.trials)]
    counts = collections.Counter(report["verdict"] for report in reports)
    rounds = statistics.median(report["results"][0]["head_runs"] for report in reports)
    print(f"{head:<7} {counts['fail']} fail, {counts['pass']} pass, "
          f"{counts['inconclusive']} inconclusive; median {rounds:.0f} rounds, "
          f"mean {(time.monotonic() - start) / options.trials:.1f} s; "
          f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--measure", choices=["wall", "cpu", "output"], default="wall")
    parser.add_argument("--time-limit", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchgate = Program(folder)
        for name, passes in (("base", PASSES), ("same", PASSES), ("slower", PASSES * 11 // 10)):
            build(benchgate, name, passes)
        measure(benchgate, "same", options)
        measure(benchgate, "slower", options)


if __name__ == "__main__":
    main()
