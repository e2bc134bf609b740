"""Seeded databases with every kind of record, and what an analyst can see of a database."""
import math
import random
import struct

from support.made_up import json_lines

VIEWS = ("results", "runs", "hosts", "series", "commits", "verdicts", "acceptances", "profiles",
         "replaced")
# Several share a slug, and several would be markup or a formula somewhere.
NAMES = ("a + b", "a - b", "a-b", "A B", "日本語", "中文", "=SUM(A1)", "'quoted'", 'say "x", then; y',
         "line\nbreak", "back\\slash", " padded ", "🙂" * 300, "NULL", "{1,2}")
EDGES = (0.0, -0.0, 5e-324, 1.7976931348623157e308, 0.30000000000000004, 2.0 ** 53 + 2, -1e-7)


def any_number(draw):
    if draw.random() < 0.2:
        return draw.choice(EDGES)
    (number,) = struct.unpack("d", draw.randbytes(8))
    return number if math.isfinite(number) else 1.0


def any_row(draw, name, metric):
    samples = [any_number(draw) for _ in range(draw.choice((0, 0, 1, 5)))]
    return {"name": name, "metric": metric, "value": any_number(draw), "samples": samples,
            "source": draw.choice(("custom", "go")), "unit": draw.choice(("ns", "furlongs", None)),
            "better": draw.choice(("lower", "higher", None)), "n": draw.choice((1, 7, 2 ** 40)),
            "stddev": draw.choice((None, abs(any_number(draw)))),
            "launch_sizes": [2, 3] if len(samples) == 5 and draw.random() < 0.5 else None,
            "meta": draw.choice(({}, {"k": [any_number(draw), None, {name: True}]}))}


def any_run(draw, number):
    """The rows of a run, in jobs that have hosts and times of their own."""
    run = {"repo": draw.choice(("acme/one", "acme/two")), "run_id": f"r{number // 2}",
           "run_attempt": 1 + number % 2, "sha": f"{number:040x}", "dirty": draw.random() < 0.2,
           "pr": draw.choice((None, None, 7)), "branch": draw.choice(("main", "ü/x", None)),
           "workflow": draw.choice(("bench", None))}
    rows = []
    for variant in draw.sample((None, "arm", "win"), draw.randint(1, 2)):
        job = {"variant": variant, "runtime": f"node@{variant}" if variant else "node",
               "host": f"host-{variant}", "cpu_model": draw.choice(("Some CPU", None)),
               "total_memory_bytes": 2 ** 36, "run_url": f"https://example.com/{variant}",
               "runtime_version": draw.choice(("22.1", None)),
               "run_at": f"2024-03-{1 + number:02}T12:00:00.{draw.randrange(10 ** 6):06}Z"}
        rows += [{**run, **job, **any_row(draw, name, metric)}
                 for name in draw.sample(NAMES, 4) for metric in ("time", "size")]
    return rows


def fill(benchgate, seed):
    """Stores rows in several uploads, so that a slug depends on which name came first."""
    draw = random.Random(seed)
    for first in (0, 1, 2):
        rows = [row for number in range(first, 9, 3) for row in any_run(draw, number)]
        benchgate("ingest", "-", stdin=json_lines(rows))
    return rows


def add_decisions(benchgate, git):
    """Commits, a profile, a verdict, two acceptances, a run set aside and a replaced row."""
    profile = benchgate.write("cpu.folded", "main;parse 30\nmain;lex 12\n")
    for run_id, value in (("old", 100), ("new", 300)):
        git.commit(run_id)
        benchgate("ingest", "-", "--run-id", run_id, "--profile", f"parse={profile}",
                  stdin=json_lines([{"scenario": "parse", "metric": "mean_ns", "value": value}]))
    benchgate("gate", status=(0, 1))
    for ratio in ("1.1", "3.3000000000000003"):
        benchgate("accept", "--scenario", "parse", "--ratio", ratio, "--reason", "it \"validates\"")
    benchgate("accept", "--revoke", 1)
    benchgate("set-aside", "old", "--reason", "swapping")
    for value, more in ((90, []), (100, ["--replace"])):
        benchgate("ingest", "-", "--run-id", "redone", "--sha", "e" * 40, *more,
                  stdin=json_lines([{"scenario": "lex", "metric": "mean_ns", "value": value}]))


def contents(db):
    """Every row of every view as text, which has each bit of a number and the sign of a zero."""
    return {view: sorted(row["text"] for row in db.query(
        f"SELECT v::text AS text FROM (TABLE benchgate.perf_{view} OFFSET 0) v")) for view in VIEWS}
