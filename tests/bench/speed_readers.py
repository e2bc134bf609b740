"""Reading large reports, against Node's JSON.parse of the same file; and how reading scales."""
import json
import multiprocessing
import random
import tempfile
from pathlib import Path

from support import dotnet, enlarged
from support.program import BINARY, clean_environment
from support.speed import race, report, run_once

MEGABYTE = 1_000_000
BENCHMARKS = 5000
NODE_READS = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))"


def mitata_stats(rng, count, batch_ns):
    """As mitata measures quick calls: sorted averages of batches of 4096."""
    samples = sorted(round(rng.lognormvariate(0, 0.2) * batch_ns) / 4096 for _ in range(count))
    return {"kind": "fn", "debug": "async function () {\n" * 50, "samples": samples,
            "min": samples[0], "max": samples[-1], "p50": samples[count // 2],
            "avg": sum(samples) / count, "ticks": count * 4096}


def mitata(rng, size):
    """Half of it is calibration, and half the samples of three very quick benchmarks."""
    count = size // 87
    return json.dumps({
        "layout": [{"name": None, "types": []}],
        "benchmarks": [{"alias": f"quick {i}", "args": {}, "group": 0, "runs": [
            {"name": f"quick {i}", "args": {}, "stats": mitata_stats(rng, count, 900)}]}
            for i in range(3)],
        "context": {"runtime": "node", "arch": "x64-linux", "cpu": {"name": "Example CPU"},
                    "noop": {kind: mitata_stats(rng, count, 400)
                             for kind in ("fn", "iter", "fn_gc")}},
    }, separators=(",", ":"))


def benchmarkdotnet(rng, size):
    """The compact export, which has the most to read per byte."""
    return json.dumps(dotnet.report(*(
        dotnet.benchmark(f"Method{i}", [[rng.randrange(10**8, 10**9) / 1024 for _ in range(30)]],
                         N=i) for i in range(size // 17_000))), separators=(",", ":"))


def markdown(rng, size):
    return "| Method | N | Mean | StdDev |\n|---|---|---:|---:|\n" + "".join(
        f"| Method{i} | {i} | {rng.uniform(1, 9999):,.2f} ns | 1.25 ns |\n"
        for i in range(size // 50))


def rows_csv(rng, size):
    return "run_id,scenario,metric,value,unit\n" + "".join(
        f"{i // 1000},bench {i % 1000},time,{rng.random()},ms\n" for i in range(size // 40))


def rows_jsonl(rng, size):
    return "".join(json.dumps({"run_id": str(i // 1000), "scenario": f"bench {i % 1000}",
                               "metric": "time", "value": rng.random(), "unit": "ms"}) + "\n"
                   for i in range(size // 105))


def write(path, make, size):
    path.write_text(make(size), encoding="utf-8")


def generate(folder, name, make, size):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    path = folder / f"{name}-{size}"
    writer = multiprocessing.Process(target=write, args=(path, make, size))
    writer.start()
    writer.join()
    return path


def seeded(make):
    return lambda size: make(random.Random(1), size)


def reading(path):
    return lambda: run_once([BINARY, "ingest", "--dry-run", path], cwd=path.parent,
                            env=clean_environment(path.parent))


def against_node(title, path, at_most):
    size = path.stat().st_size / MEGABYTE
    ours, node = race(reading(path), lambda: run_once(["node", "-e", NODE_READS, path]))
    report(f"Read a {size:.0f} MB {title} report, against Node", ours.seconds * 1000,
           node.seconds * 1000, "ms", at_most)
    return ours.peak_bytes / MEGABYTE, size


def scale(folder, name, make, size):
    large, small = race(reading(generate(folder, name, make, 10 * size)),
                        reading(generate(folder, name, make, size)), rounds=3)
    report(f"Read ten times as much {name}", large.seconds * 1000, small.seconds * 1000, "ms", 12)
    report("  its peak memory", large.peak_bytes / MEGABYTE, small.peak_bytes / MEGABYTE, "MB", 12)


def main(folder):
    peak, size = against_node("mitata", generate(folder, "a", seeded(mitata), 22 * MEGABYTE), 1)
    report("  its peak memory, against the file", peak, size, "MB", 3)
    against_node("BenchmarkDotNet",
                 generate(folder, "b", seeded(benchmarkdotnet), 20 * MEGABYTE), 2)
    for make, size in ((mitata, 2 * MEGABYTE), (benchmarkdotnet, 2 * MEGABYTE),
                       (markdown, 300_000), (rows_csv, MEGABYTE), (rows_jsonl, 2 * MEGABYTE)):
        scale(folder, make.__name__, seeded(make), size)
    for name, make in enlarged.MAKERS.items():
        scale(folder, name, make, BENCHMARKS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
