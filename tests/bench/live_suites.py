"""One small project for each real harness, with the same three kernels.

A kernel makes PASSES passes over its data, each depending on the last, so that a tenth more passes
is a tenth more work. TOOLS is a folder that `prepare` fills once, as a CI cache would be.
"""
from dataclasses import dataclass, field


@dataclass
class Suite:
    source: str  # the file that holds the kernels
    kernels: dict
    padding: str  # an exported function that nothing calls, of STEPS statements
    step: str
    keys: dict  # of the [suite] section
    top: str = ""
    bottom: str = ""
    files: dict = field(default_factory=dict)
    prepare: str = "true"


GOOGLE_BENCHMARK = Suite(
    source="kernels.cc",
    top="#include <algorithm>\n#include <map>\n#include <vector>\n"
        "using Data = std::vector<unsigned>;",
    kernels={
        "hash": """unsigned hash(const Data &data, unsigned x) {
    for (int pass = 0; pass < PASSES; pass++)
        for (unsigned item : data) x = (x ^ item) * 16777619u;
    return x;
}""",
        "sort": """unsigned sort(const Data &data, unsigned x) {
    for (int pass = 0; pass < PASSES; pass++) {
        Data copy = data;
        std::sort(copy.begin(), copy.end());
        x += copy[x % copy.size()];
    }
    return x;
}""",
        "count": """unsigned count(const Data &data, unsigned x) {
    for (int pass = 0; pass < PASSES; pass++) {
        std::map<unsigned, unsigned> counts;
        for (unsigned item : data) counts[item % 64]++;
        x += counts[x % 64];
    }
    return x;
}"""},
    padding="void padding(volatile unsigned &x) {\nSTEPS}", step="    x = x * 3 + 1;\n",
    files={"bench.cc": """#include <benchmark/benchmark.h>
#include <vector>
using Data = std::vector<unsigned>;
unsigned hash(const Data &, unsigned), sort(const Data &, unsigned), count(const Data &, unsigned);
static void run(benchmark::State &state, unsigned (*kernel)(const Data &, unsigned)) {
    Data data;
    for (unsigned i = 0; i < 300; i++) data.push_back(i * 7919 % 1009);
    for (auto _ : state) benchmark::DoNotOptimize(kernel(data, 1));
}
BENCHMARK_CAPTURE(run, hash, hash);
BENCHMARK_CAPTURE(run, sort, sort);
BENCHMARK_CAPTURE(run, count, count);
BENCHMARK_MAIN();
"""},
    keys={"build": "c++ -O2 -o bench kernels.cc bench.cc -lbenchmark -pthread",
          "run": "./bench --benchmark_format=json --benchmark_min_time=0.1",
          "only": "./bench --benchmark_format=json --benchmark_min_time=0.1"
                  " --benchmark_filter={regex}"})

GO = Suite(
    source="kernels.go",
    top='package kernels\n\nimport "slices"',
    kernels={
        "Hash": """func Hash(data []uint32, x uint32) uint32 {
    for range PASSES {
        for _, item := range data { x = (x ^ item) * 16777619 }
    }
    return x
}""",
        "Sort": """func Sort(data []uint32, x uint32) uint32 {
    for range PASSES {
        sorted := slices.Clone(data)
        slices.Sort(sorted)
        x += sorted[int(x)%len(sorted)]
    }
    return x
}""",
        "Count": """func Count(data []uint32, x uint32) uint32 {
    for range PASSES {
        counts := map[uint32]uint32{}
        for _, item := range data { counts[item%64]++ }
        x += counts[x%64]
    }
    return x
}"""},
    padding="func init() {\nSTEPS}", step="    Sink = Sink*Sink + 1\n", bottom="var Sink uint32",
    files={"go.mod": "module kernels\n\ngo 1.22\n", "kernels_test.go": """package kernels

import "testing"

func run(b *testing.B, kernel func([]uint32, uint32) uint32) {
    var data []uint32
    for i := range uint32(300) { data = append(data, i*7919%1009) }
    for range b.N { Sink = kernel(data, 1) }
}
func BenchmarkHash(b *testing.B) { run(b, Hash) }
func BenchmarkSort(b *testing.B) { run(b, Sort) }
func BenchmarkCount(b *testing.B) { run(b, Count) }
"""},
    prepare="go test -c -o TOOLS/first-build",
    keys={"build": "go test -c -o bench",
          "run": "./bench -test.bench . -test.benchtime 150ms",
          "only": "./bench -test.bench {regex} -test.benchtime 150ms"})

CRITERION = Suite(
    source="src/lib.rs",
    kernels={
        "hash": """pub fn hash(data: &[u32], mut x: u32) -> u32 {
    for _ in 0..PASSES {
        for item in data { x = (x ^ item).wrapping_mul(16777619); }
    }
    x
}""",
        "sort": """pub fn sort(data: &[u32], mut x: u32) -> u32 {
    for _ in 0..PASSES {
        let mut copy = data.to_vec();
        copy.sort();
        x += copy[x as usize % copy.len()];
    }
    x
}""",
        "count": """pub fn count(data: &[u32], mut x: u32) -> u32 {
    for _ in 0..PASSES {
        let mut counts = std::collections::BTreeMap::new();
        for item in data { *counts.entry(item % 64).or_insert(0) += 1; }
        x += counts[&(x % 64)];
    }
    x
}"""},
    padding="pub fn padding(mut x: u32) -> u32 {\nSTEPS    x\n}",
    step="    x = std::hint::black_box(x ^ 5);\n",
    files={"Cargo.toml": """[package]
name = "kernels"
version = "0.1.0"
edition = "2021"
[dev-dependencies]
criterion = { version = "0.5", default-features = false, features = ["cargo_bench_support"] }
[[bench]]
name = "all"
harness = false
""", "benches/all.rs": """use criterion::{black_box, criterion_group, criterion_main, Criterion};
use std::time::Duration;

fn all(c: &mut Criterion) {
    let data: Vec<u32> = (0..300).map(|i| i * 7919 % 1009).collect();
    black_box(kernels::padding as fn(u32) -> u32);
    c.bench_function("hash", |b| b.iter(|| kernels::hash(black_box(&data), 1)));
    c.bench_function("sort", |b| b.iter(|| kernels::sort(black_box(&data), 1)));
    c.bench_function("count", |b| b.iter(|| kernels::count(black_box(&data), 1)));
}
criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).nresamples(1001)
        .warm_up_time(Duration::from_millis(50)).measurement_time(Duration::from_millis(150));
    targets = all
}
criterion_main!(benches);
"""},
    # With the flag that `check` sets, so that its builds reuse the dependencies.
    prepare="CARGO_BUILD_RUSTFLAGS=-Cllvm-args=-align-all-functions=6 cargo bench --bench all"
            " --no-run && cargo clean --release -p kernels && mv target TOOLS/",
    keys={"build": "cp -a TOOLS/target . && cargo bench --offline --bench all --no-run",
          "run": "cargo bench --offline --bench all",
          "only": "cargo bench --offline --bench all -- {regex}",
          "output": "target/criterion"})

MITATA = Suite(
    source="kernels.mjs",
    kernels={
        "hash": """export function hash(data, x) {
  for (let pass = 0; pass < PASSES; pass++)
    for (const item of data) x = Math.imul(x ^ item, 16777619);
  return x;
}""",
        "sort": """export function sort(data, x) {
  for (let pass = 0; pass < PASSES; pass++) x += data.toSorted((a, b) => a - b)[x % data.length];
  return x;
}""",
        "count": """export function count(data, x) {
  for (let pass = 0; pass < PASSES; pass++) {
    const counts = new Map();
    for (const item of data) counts.set(item % 64, (counts.get(item % 64) ?? 0) + 1);
    x += counts.get(x % 64);
  }
  return x;
}"""},
    padding="export function padding(x) {\nSTEPS  return x;\n}", step="  x = x * 3 + 1;\n",
    files={"bench.mjs": """import { bench, do_not_optimize, run } from "mitata";
import { hash, sort, count } from "./kernels.mjs";

const data = Array.from({ length: 3000 }, (_, i) => (i * 7919) % 1009);
for (const kernel of [hash, sort, count])
  bench(kernel.name, () => do_not_optimize(kernel(data, 1)));
await run({ format: "json", filter: new RegExp(process.argv[2] ?? "") });
"""},
    prepare="npm install --prefix TOOLS --no-audit --no-fund mitata@1",
    keys={"build": "ln -s TOOLS/node_modules .", "run": "node bench.mjs",
          "only": "node bench.mjs {regex}"})

JMH_RUN = "java -cp 'classes:TOOLS/*' org.openjdk.jmh.Main -rf json -rff results.json"
JMH = Suite(
    source="Kernels.java",
    top="""package bench;
import java.util.*;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

@State(Scope.Thread) @BenchmarkMode(Mode.AverageTime) @OutputTimeUnit(TimeUnit.NANOSECONDS) @Fork(1)
@Warmup(iterations = 3, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 100, timeUnit = TimeUnit.MILLISECONDS)
public class Kernels {
int[] data = java.util.stream.IntStream.range(0, 300).map(i -> i * 7919 % 1009).toArray();""",
    kernels={
        "hash": """@Benchmark public int hash() {
    int x = 1;
    for (int pass = 0; pass < PASSES; pass++)
        for (int item : data) x = (x ^ item) * 16777619;
    return x;
}""",
        "sort": """@Benchmark public int sort() {
    int x = 1;
    for (int pass = 0; pass < PASSES; pass++) {
        int[] copy = data.clone();
        Arrays.sort(copy);
        x += copy[x % copy.length];
    }
    return x;
}""",
        "count": """@Benchmark public int count() {
    int x = 1;
    for (int pass = 0; pass < PASSES; pass++) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int item : data) counts.merge(item % 64, 1, Integer::sum);
        x += counts.get(x % 64);
    }
    return x;
}"""},
    padding="public int padding(int x) {\nSTEPS    return x;\n}", step="    x = x * 3 + 1;\n",
    bottom="}",
    files={"pom.xml": """<project><modelVersion>4.0.0</modelVersion>
<groupId>bench</groupId><artifactId>kernels</artifactId><version>1</version>
<dependencies><dependency><groupId>org.openjdk.jmh</groupId>
<artifactId>jmh-generator-annprocess</artifactId><version>1.37</version></dependency></dependencies>
</project>
"""},
    prepare="mvn -q dependency:copy-dependencies -DoutputDirectory=TOOLS",
    keys={"build": "mkdir classes && javac -cp 'TOOLS/*' -d classes Kernels.java"
                   " -processor org.openjdk.jmh.generators.BenchmarkProcessor",
          "run": JMH_RUN, "only": JMH_RUN + " {regex}", "output": "results.json"})

PYTEST_RUN = "TOOLS/bin/pytest -q --benchmark-max-time=0.2 --benchmark-json=results.json"
PYTEST_BENCHMARK = Suite(
    source="kernels.py",
    kernels={
        "checksum": """def checksum(data, x):
    for _ in range(PASSES):
        for item in data:
            x = (x ^ item) * 16777619 & 0xffffffff
    return x""",
        "sort": """def sort(data, x):
    for _ in range(PASSES):
        x += sorted(data, key=str)[x % len(data)]
    return x""",
        "count": """def count(data, x):
    for _ in range(PASSES):
        counts = {}
        for item in data:
            counts[item % 64] = counts.get(item % 64, 0) + 1
        x += counts[x % 64]
    return x"""},
    padding="def padding(x):\nSTEPS    return x", step="    x = x * 3 + 1\n",
    files={"test_kernels.py": """import pytest
from kernels import checksum, sort, count


@pytest.mark.parametrize("kernel", [checksum, sort, count])
def test_kernel(benchmark, kernel):
    benchmark(kernel, [i * 7919 % 1009 for i in range(300)], 1)
"""},
    prepare="python3 -m venv TOOLS && TOOLS/bin/pip install -q pytest-benchmark",
    keys={"run": PYTEST_RUN, "only": PYTEST_RUN + " -k {names}", "output": "results.json"})

SUITES = {"google-benchmark": GOOGLE_BENCHMARK, "go": GO, "criterion": CRITERION, "mitata": MITATA,
          "jmh": JMH, "pytest-benchmark": PYTEST_BENCHMARK}
