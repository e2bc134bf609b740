#!/usr/bin/python3
"""How often `benchgate explain` names a planted line in simulated profiles, and invents a finding.

    tests/bench/accuracy_explain.py
"""
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.profiles import explain, places  # noqa: E402
from support.program import Program  # noqa: E402

PAIRS = 100
FUNCTIONS = 40
LINES = 3
SPEED_NOISE = 0.02


def program(shift):
    """Each line's share of the time. Function n takes about 1/n of what the first does."""
    weights = {f"main (m.c:1);f{function} (m.c:{10 * function + 2 * line + shift})":
               1 / function / (line + 1)
               for function in range(1, FUNCTIONS + 1) for line in range(LINES)}
    return {stack: weight / sum(weights.values()) for stack, weight in weights.items()}


def record(generator, shares, samples):
    expected = samples * sum(shares.values()) * generator.lognormvariate(0, SPEED_NOISE)
    count = round(generator.gauss(expected, expected ** 0.5))
    return Counter(generator.choices(list(shares), list(shares.values()), k=count))


def trial(benchgate, generator, samples, cost):
    """Whether the planted line comes first or, with no cost, whether anything is reported."""
    function = generator.randint(1, FUNCTIONS)
    line = 10 * function + 4
    head = {**program(shift=3), f"main (m.c:1);f{function} (m.c:{line});memcpy": cost}
    found = places(explain(benchgate, record(generator, program(shift=0), samples),
                           record(generator, head, samples)))
    return found[:1] == [(f"f{function}", line)] if cost else bool(found)


def main():
    generator = random.Random(1)
    costs = (0, 0.05, 0.2, 1)
    print("samples  " + "".join(f"{f'+{cost:.0%} named' if cost else 'false alarm':>14}"
                                for cost in costs))
    with tempfile.TemporaryDirectory() as folder:
        for samples in (100, 1000, 10000):
            hits = [sum(trial(Program(folder), generator, samples, cost) for _ in range(PAIRS))
                    for cost in costs]
            print(f"{samples:<9}" + "".join(f"{count / PAIRS:>14.0%}" for count in hits),
                  flush=True)


if __name__ == "__main__":
    main()
