#!/usr/bin/python3
"""Replays real histories through `regressions --update`: how steady is it, and what does it find?

    tests/bench/accuracy_regressions.py FOLDER [NAME...]

FOLDER holds histories as NAME.csv.gz, as for accuracy_changes.py. Each is stored ten runs at a
time, with an update after each ten, in a throwaway Postgres.
"""
import argparse
import csv
import io
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from accuracy_changes import load, slowed  # noqa: E402
from support.postgres import Cluster  # noqa: E402
from support.program import Program  # noqa: E402

STRIDE = 10
PLANTED_RUNS = 150  # a slowdown begins at two thirds of these, and is reverted 25 runs later
SERIES_PER_PLANT = 10
SLOWDOWNS = ("step", "drift")


class Replay:
    def __init__(self, benchgate, repo):
        self.benchgate, self.flags = benchgate, ("--repo", repo, "--branch", "main")

    def update(self, rows):
        text = io.StringIO()
        out = csv.writer(text)
        out.writerow(["run_id", "sha", "run_at", "branch", "host", "scenario", "metric", "unit",
                      "better", "value"])
        out.writerows([row["run"], row["sha"], row["timestamp"], "main", row["host"] or "ci",
                       row["benchmark"], "value", row["unit"], row["better"], row["value"]]
                      for row in rows)
        self.benchgate("import", self.benchgate.write("rows.csv", text.getvalue()), *self.flags[:2])
        listed = self.benchgate("regressions", "--update", "--all", "--format", "json", *self.flags)
        return {each["id"]: each for each in listed.json["regressions"]}


def between(rows, start, end):
    return [row for row in rows if start <= row["run"] < end]


def steadiness(replay, rows):
    """What became of the open slowdowns in each next ten runs."""
    counts, before, now = Counter(), {}, {}
    for start in range(0, rows[-1]["run"] + 1, STRIDE):
        if not between(rows, start, start + STRIDE):
            continue
        before, now = now, replay.update(between(rows, start, start + STRIDE))
        for key, old in before.items():
            new = now.get(key)
            counts["reopened"] += old["state"] == "fixed" and new["state"] == "open"
            if old["state"] != "open" or old["kind"] not in SLOWDOWNS:
                continue
            counts["open"] += 1
            counts["lost"] += new is None
            counts["moved"] += new["sha"] != old["sha"]
            counts["withdrawn"] += new["reason"] == "later runs do not show it"
    counts["recorded"] = sum(each["kind"] in SLOWDOWNS for each in now.values())
    counts["at end"] = sum(each["kind"] in SLOWDOWNS and each["state"] == "open"
                           for each in now.values())
    return counts


def planted(replay, rows, dice):
    """In a random stretch, slows a tenth of the series by 25% for a while; others creep."""
    length = min(PLANTED_RUNS, rows[-1]["run"] + 1)
    start = dice.randint(0, rows[-1]["run"] + 1 - length)
    rows, begin = between(rows, start, start + length), start + length - 50
    names = sorted(name for name, count in Counter(row["benchmark"] for row in rows).items()
                   if count >= 0.9 * length)
    if len(names) < 2 or length < 100:
        return Counter()
    count = -(-len(names) // SERIES_PER_PLANT)
    chosen = dice.sample(names, 2 * count)
    stepping, creeping = chosen[:count], chosen[count:]

    def slowdown(name, since):
        if name in creeping:
            return 1.03 ** min(max(since, 0), 20)
        return 1.25 if name in stepping and 0 <= since < 25 else 1

    def found(listed):
        return {each["name"]: key for key, each in listed.items() if each["name"] in stepping
                and each["state"] == "open" and abs(int(each["run_id"]) - begin) <= 2}

    rows = [slowed(row, slowdown(row["benchmark"], row["run"] - begin)) for row in rows]
    early = found(replay.update(between(rows, start, begin + 10)))
    late = found(replay.update(between(rows, begin + 10, begin + 25)))
    end = replay.update(between(rows, begin + 25, start + length))
    creeps = Counter(each["name"] for each in end.values() if each["name"] in creeping
                     and each["state"] == "open" and -10 <= int(each["run_id"]) - begin <= 20)
    return Counter({"planted": count, "after 10": len(early), "after 25": len(late),
                    "fixed": sum(end[key]["state"] == "fixed" for key in late.values()),
                    "creep": len(creeps), "as one": list(creeps.values()).count(1)})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only these histories")
    parser.add_argument("--windows", type=int, default=3, help="planted stretches for each history")
    options = parser.parse_args()
    columns = ["recorded", "at end", "open", "lost", "moved", "withdrawn", "reopened", "planted",
               "after 10", "after 25", "fixed", "creep", "as one"]
    print(" " * 26 + "".join(f"{column:>10}" for column in columns))
    with Cluster() as cluster, tempfile.TemporaryDirectory() as folder:
        benchgate, total = Program(folder), Counter()
        benchgate.env["BENCHGATE_DB"] = cluster.new_database().url
        benchgate("db", "migrate")
        for path in sorted(options.folder.glob("*.csv.gz")):
            name = path.name.removesuffix(".csv.gz")
            if options.names and name not in options.names:
                continue
            rows, dice = load(path), random.Random(name)
            counts = steadiness(Replay(benchgate, f"as-is/{name}"), rows)
            for window in range(options.windows):
                counts.update(planted(Replay(benchgate, f"{window}/{name}"), rows, dice))
            total.update(counts)
            print(f"{name:<26}" + "".join(f"{counts[each]:10}" for each in columns), flush=True)
        print(f"{'all':<26}" + "".join(f"{total[each]:10}" for each in columns))


if __name__ == "__main__":
    main()
