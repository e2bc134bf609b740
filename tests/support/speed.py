"""Timing whole processes, and printing each figure beside its baseline and target."""
import os
import statistics
import subprocess
import time
from collections import namedtuple

Usage = namedtuple("Usage", "seconds cpu_seconds peak_bytes")


def run_once(command, statuses=(0,), **options):
    """Output is discarded unless `options`, which go to Popen, say otherwise."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], **options)
    _, status, used = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in statuses, f"{command} exited with {process.returncode}"
    return Usage(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024)


def race(*contenders, rounds=7):
    """The median Usage of each function. They take turns, so that drift touches all alike."""
    turns = [[contender() for contender in contenders] for _ in range(rounds + 1)]
    after_warm_up = zip(*turns[1:])
    return [Usage(*map(statistics.median, zip(*usages))) for usages in after_warm_up]


def report(work, figure, baseline, unit, at_most):
    """`at_most` is the target for figure / baseline."""
    ratio = figure / baseline
    print(f"{work:<58} {figure:9.1f} against {baseline:9.1f} {unit:<5} {ratio:6.2f}x, "
          f"target {at_most:.2f}x: {'met' if ratio <= at_most else 'MISSED'}", flush=True)
