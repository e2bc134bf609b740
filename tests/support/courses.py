"""Made-up histories in which each benchmark follows a given course."""
import hashlib
import math
import random
import time

FIRST_RUN_TIME = 1_710_000_000


def sha_of(run):
    return hashlib.sha1(str(run).encode()).hexdigest()


def history(levels, runs=60, noise=0.01, runner_noise=0.0, fields=lambda run: {}, seed=1):
    """`levels` maps each name to a function from the run's number to its true value."""
    dice, rows = random.Random(seed), []
    for run in range(runs):
        runner = dice.gauss(0, runner_noise)
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(FIRST_RUN_TIME + 86400 * run))
        rows += [{"run_id": str(run + 1), "sha": sha_of(run), "run_at": stamp, "branch": "main",
                  "host": "ci", "name": name, "scenario": name, "metric": "median_ns", "unit": "ns",
                  "value": level(run) * math.exp(runner + dice.gauss(0, noise)), **fields(run)}
                 for name, level in levels.items()]
    return rows


def steady(count, level=lambda run: 1000):
    return {f"steady-{i}": level for i in range(count)}


def step(at, ratio, level=1000):
    return lambda run: level * ratio if run >= at else level
