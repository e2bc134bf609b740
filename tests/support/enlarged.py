"""A report of any number of benchmarks in each format, from its fixture or from a line of it."""
import json

from support.program import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def renamed(value, keys, number):
    if isinstance(value, list):
        return [renamed(item, keys, number) for item in value]
    if isinstance(value, dict):
        return {key: f"{item}{number}" if key in keys and isinstance(item, str)
                else renamed(item, keys, number) for key, item in value.items()}
    return value


def repeating(fixture, path, *keys):
    """Repeats the first member of the array or object at `path`, numbering it and its `keys`."""
    def make(count):
        root = [json.loads((FIXTURES / fixture).read_text(encoding="utf-8"))]
        parent, last = root, 0
        for step in path:
            parent, last = parent[last], step
        members = parent[last]
        if isinstance(members, list):
            parent[last] = [renamed(members[0], keys, number) for number in range(count)]
        else:
            name, member = next(iter(members.items()))
            parent[last] = {f"{name}{number}": renamed(member, keys, number)
                            for number in range(count)}
        return json.dumps(root[0])
    return make


def lines(line, before="", after=""):
    """Repeats a line, with its number in place of "@"."""
    return lambda count: "".join(
        [before, *(line.replace("@", str(number)) + "\n" for number in range(count)), after])


def first_line(fixture):
    return json.loads((FIXTURES / fixture).read_text(encoding="utf-8").splitlines()[0])


def data_js(count):
    runs = [{"commit": {"id": f"{run:040x}", "timestamp": "2024-03-01T12:00:00Z"},
             "date": 1709294400000 + run, "tool": "cargo",
             "benches": [{"name": f"sum{number}", "value": 44, "unit": "ns/iter"}
                         for number in range(10)]} for run in range(1, count // 10 + 1)]
    return "window.BENCHMARK_DATA = " + json.dumps({"entries": {"Rust": runs}})


GO_LINE = "BenchmarkSum@-2 \t 46446\t 79.71 ns/op\t 80 B/op\t 1 allocs/op"
CATCH2_HEADER = "".join((FIXTURES / "catch2/console.txt").read_text().splitlines(True)[:15])

MAKERS = {
    "benchmarkjs": lines("sum@ x 258,384 ops/sec ±34.24% (5 runs sampled)"),
    "benchprof": repeating("benchprof/benchprof_results.json", ["runs", 0, "results"]),
    "bmf": repeating("bmf/results.json", []),
    "cargo-criterion": lines(json.dumps({**first_line("criterion/messages.jsonl"), "id": "sum@"})),
    "catch2-console": lines(f"{'sum @':<40} 10 519 653.94 us\n{'':40}164.881 ns 159.246 ns "
                            f"171.125 ns\n{'':40}9.10041 ns 5.55967 ns 14.3598 ns\n",
                            CATCH2_HEADER, "=" * 79 + "\nassertions: - none -\n"),
    "catch2-xml": lines('<BenchmarkResults name="sum@" samples="10" iterations="495">'
                        '<mean value="129.6"/><standardDeviation value="7.8"/></BenchmarkResults>',
                        '<Catch name="sums"><TestCase name="Sums">', "</TestCase></Catch>"),
    "critcmp": repeating("criterion/critcmp.json", ["benchmarks"], "fullname", "full_id",
                         "group_id", "directory_name"),
    "criterion-console": lines("sum@ time:   [840.22 ns 868.45 ns 904.22 ns]"),
    "github-action-benchmark": repeating("github-action-benchmark/custom.json", [], "name"),
    "github-action-benchmark-history": data_js,
    "go": lines(GO_LINE),
    "go-json": lines(json.dumps({"Action": "output", "Package": "sums", "Output": GO_LINE + "\n"}),
                     after='{"Action": "pass", "Package": "sums"}\n'),
    "google-benchmark": repeating("google-benchmark/results.json", ["benchmarks"], "name",
                                  "run_name"),
    "hyperfine": repeating("hyperfine/results.json", ["results"], "command"),
    "jmh": repeating("jmh/results.json", [], "benchmark"),
    "js2il": repeating("js2il/results.json", ["runs", 0, "benchmarks"], "name"),
    "libtest": lines("test sums::sum@ ... bench:  43.37 ns/iter (+/- 5.13)"),
    "prime-script": repeating("prime-script/results.json", ["results"]),
    "pytest-benchmark": repeating("pytest-benchmark/results.json", ["benchmarks"], "name",
                                  "fullname"),
    "tracelite": repeating("tracelite/workloads.json", ["workloads"]),
    "vitest": repeating("vitest/results.json", ["files", 0, "groups", 0, "benchmarks"], "name"),
}
