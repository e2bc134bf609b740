#!/usr/bin/python3
"""How well `benchgate changes` finds steps planted in real histories, and how often it invents one.

    tests/bench/accuracy_changes.py FOLDER

FOLDER holds histories as NAME.csv.gz, with columns run, benchmark, unit, better, value and host.
"""
import argparse
import csv
import gzip
import random
import statistics
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.program import Program  # noqa: E402

WINDOW = 100
EDGE = 10  # runs at either end of a series in which no step is planted
TOLERANCE = 2
SERIES_PER_PLANT = 10
COLUMNS = ["+10% located", "+25% located", "runs shuffled", "each shuffled", "as they are"]


def load(path):
    with gzip.open(path, "rt") as file:
        return [{**row, "run": int(row["run"]), "value": float(row["value"])}
                for row in csv.DictReader(file)]


def window_of(rows, dice):
    """Consecutive runs, as the rows of each series that has most of them."""
    length = min(WINDOW, rows[-1]["run"] + 1)
    start = dice.randint(0, rows[-1]["run"] + 1 - length)
    series = {}
    for row in rows:
        if start <= row["run"] < start + length:
            series.setdefault(row["benchmark"], []).append(row)
    return {name: rows for name, rows in series.items() if len(rows) >= 0.7 * length}


def changes_in(benchgate, series):
    rows = sorted((row for rows in series.values() for row in rows), key=lambda row: row["run"])
    with open(benchgate.folder / "rows.csv", "w", newline="") as file:
        out = csv.writer(file)
        out.writerow(["run_id", "host", "scenario", "metric", "unit", "better", "value"])
        out.writerows([row["run"], row["host"], row["benchmark"], "value", row["unit"],
                       row["better"], row["value"]] for row in rows)
    return benchgate("changes", "rows.csv", "--format", "json").json["changes"]


def slowed(row, ratio):
    return {**row, "value": row["value"] * (1 / ratio if row["better"] == "higher" else ratio)}


def share_located(benchgate, series, places, ratio):
    """A step counts only where it is reported for that series itself, as a step for the worse."""
    planted = {name: [slowed(row, ratio) if row["run"] >= places.get(name, sys.maxsize) else row
                      for row in rows] for name, rows in series.items()}
    located = {change["name"] for change in changes_in(benchgate, planted)
               if change["name"] in places and change["kind"] == "step"
               and change["direction"] == "worse"
               and abs(int(change["run_id"]) - places[change["name"]]) <= TOLERANCE}
    return len(located) / len(places)


def with_runs_shuffled(series, dice):
    runs = sorted({row["run"] for rows in series.values() for row in rows})
    moved = dict(zip(runs, dice.sample(runs, len(runs))))
    return {name: [{**row, "run": moved[row["run"]]} for row in rows]
            for name, rows in series.items()}


def with_each_shuffled(series, dice):
    return {name: [{**row, "value": other["value"]}
                   for row, other in zip(rows, dice.sample(rows, len(rows)))]
            for name, rows in series.items()}


def score_window(benchgate, series, dice):
    chosen = dice.sample(sorted(series), max(1, len(series) // SERIES_PER_PLANT))
    places = {name: dice.choice(series[name][EDGE:-EDGE])["run"] for name in chosen}
    unplanted = [with_runs_shuffled(series, dice), with_each_shuffled(series, dice), series]
    return ([100 * share_located(benchgate, series, places, ratio) for ratio in (1.10, 1.25)]
            + [100 * len(changes_in(benchgate, each)) / len(series) for each in unplanted])


def print_means(label, table):
    means = [statistics.fmean(column) for column in zip(*table)]
    print(f"{label:<28}" + "".join(f"{mean:15.1f}" for mean in means), flush=True)
    return means


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--windows", type=int, default=20, help="for each history")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("Steps located, per 100 planted; then changes reported, per 100 series.")
    print(" " * 28 + "".join(f"{column:>15}" for column in COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        table = []
        for path in sorted(options.folder.glob("*.csv.gz")):
            rows, dice = load(path), random.Random(f"{options.seed} {path.name}")
            windows = filter(None, (window_of(rows, dice) for _ in range(options.windows)))
            scores = [score_window(Program(folder), each, dice) for each in windows]
            table.append(print_means(path.name.removesuffix(".csv.gz"), scores))
        print_means("mean of the histories", table)


if __name__ == "__main__":
    main()
