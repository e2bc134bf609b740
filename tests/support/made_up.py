"""Made-up results in the rows format, and a project that commits and uploads them."""
import json
import random

SUITE = {"parse": 1000.0, "render": 52000.0, "sort": 8000.0, "hash": 310.0, "copy": 150000.0,
         "scan": 2400.0}


def measurement(name, value, **fields):
    return {"scenario": name, "metric": "time", "unit": "ns", "value": value, "host": "ci",
            **fields}


def noisy_run(seed, slower=None, suite=SUITE, noise=0.01, **fields):
    """`slower` maps a benchmark to its factor, or to None to leave it out."""
    draw = random.Random(seed)
    factors = {name: (slower or {}).get(name, 1) for name in suite}
    return [measurement(name, round(value * factors[name] * draw.lognormvariate(0, noise), 3),
                        **fields)
            for name, value in suite.items() if factors[name] is not None]


def history(count, **options):
    return [row for run in range(count) for row in noisy_run(
        run, run_id=f"past-{run}", sha=f"{run + 1:x}".ljust(40, "a"), **options)]


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def compare(benchgate, base, head, *flags, status=(0, 1)):
    benchgate.write("base.jsonl", json_lines(base))
    benchgate.write("head.jsonl", json_lines(head))
    return benchgate("compare", "base.jsonl", "head.jsonl", *flags, status=status)


def by_name(report):
    return {result["name"]: result for result in report["results"]}


def statuses(report):
    """The benchmarks that are anything but unchanged."""
    return {result["name"]: result["status"] for result in report["results"]
            if result["status"] != "unchanged"}


class Project:
    """A repository whose commits are measured through the real binary."""

    def __init__(self, benchgate, git):
        self.benchgate, self.git = benchgate, git
        self.runs = 0

    def upload(self, rows, *flags, **options):
        self.runs += 1
        self.benchgate("ingest", "-", "--run-id", f"run-{self.runs}", *flags,
                       stdin=json_lines(rows), **options)

    def measure(self, slower=None, *flags, **fields):
        self.upload(noisy_run(1000 + self.runs, slower, **fields), *flags)

    def advance(self, slower=None, *flags, message="change", **fields):
        sha = self.git.commit(message)
        self.measure(slower, *flags, **fields)
        return sha

    def grow(self, count, slower=None, **fields):
        """Many measured commits on main, in one upload."""
        rows, shas = [], []
        for _ in range(count):
            self.runs += 1
            self.git("commit", "-q", "--allow-empty", "-m", f"change {self.runs}")
            shas.append(self.git("rev-parse", "HEAD"))
            rows += noisy_run(self.runs, slower, run_id=f"run-{self.runs}", sha=shas[-1],
                              branch="main", **fields)
        self.benchgate("ingest", "-", stdin=json_lines(rows))
        return shas

    def gate(self, *flags, status=(0, 1), **options):
        outcome = self.benchgate("gate", "--format", "json", *flags, status=status, **options)
        assert (outcome.status == 1) == (outcome.json["verdict"] == "fail")
        return outcome.json
