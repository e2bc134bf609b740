#!/usr/bin/python3
"""Usage: run.py BENCHGATE FOLDER [HARNESS...]

Installs the newest version of each harness in FOLDER, runs the commands that docs/harnesses.md
gives for it on a small project, and checks what benchgate reads. Needs micromamba, Rust with a
nightly toolchain, Java with Maven, Valgrind and a C++ compiler. Delete FOLDER to update them.
"""
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MANUAL = HERE.parent.parent / "docs" / "harnesses.md"


@dataclass
class Harness:
    project: str  # a folder here
    install: str
    version: str  # a command that prints it
    source: str
    benchmark: str  # one that every command must yield
    commands: dict  # as in the manual, each with the path to ingest
    failed: tuple = ()  # the benchmarks that fail on purpose


def conda(*packages):
    return " && ".join(f"{{ ls $TOOLS/conda/conda-meta/{name}-[0-9]* || micromamba"
                       f" $([ -d $TOOLS/conda ] && echo install || echo create)"
                       f" -qy -p $TOOLS/conda -c conda-forge {name}; }}" for name in packages)


def conda_version(package):
    return f"basename $TOOLS/conda/conda-meta/{package}-[0-9]* | cut -d- -f2"


def npm(package, version="latest"):
    return (f"{conda('nodejs')} && npm install --prefix . --no-audit --no-fund {package}@{version}",
            f"node -p \"require('./node_modules/{package}/package.json').version"
            " + ' on Node ' + process.versions.node\"")


def pip(package):
    return (f"python3 -m venv $TOOLS/venv && pip install -qU {package}",
            f"pip show {package} | sed -n 's/^Version: //p'")


def crate_version(name):
    return f"cargo pkgid {name} | sed 's/.*@//'"


def cargo_tool(name):
    return (f"cargo fetch && cargo install --debug --root $TOOLS/cargo {name}",
            f"cargo install --list --root $TOOLS/cargo | sed -n 's/^{name} v\\(.*\\):/\\1/p'")


def counted(crate, target):
    install = (f"cargo fetch && cargo install --debug --root $TOOLS/cargo"
               f" {crate}-runner@$({crate_version(crate)})")
    return Harness("rust", f"{install} && echo {target} > target-name", crate_version(crate),
                   "gungraun", f"{target}::text::join short",
                   {"cargo bench --bench NAME > results.txt 2>&1": "results.txt",
                    "cargo bench --bench NAME -- --output-format=json > results.jsonl":
                    "results.jsonl"})


def cpp(program, libraries):
    return (f"c++ -std=c++17 -o {program} {program}.cc -I$TOOLS/conda/include -L$TOOLS/conda/lib"
            f" -Wl,-rpath,$TOOLS/conda/lib {libraries} -pthread")


SAMPLED = " && echo sampled > target-name"
GO_TEST = "go test -run '^$' -bench . -benchmem -count 10 ./..."
HARNESSES = {
    "criterion": Harness(
        "rust", "cargo fetch" + SAMPLED, crate_version("criterion"), "criterion", "sum",
        {"cargo bench --bench NAME": "target/criterion",
         "cargo bench --bench NAME > results.txt 2>&1": "results.txt"}),
    "critcmp": Harness(
        "rust", cargo_tool("critcmp")[0] + " --locked && cargo bench --bench sampled",
        cargo_tool("critcmp")[1], "criterion", "sum",
        {"critcmp --export new > results.json": "results.json"}),
    "cargo-criterion": Harness(
        "rust", cargo_tool("cargo-criterion")[0] + "" + SAMPLED,
        cargo_tool("cargo-criterion")[1], "criterion", "sum",
        {"cargo criterion --bench NAME --message-format=json > results.jsonl": "results.jsonl"}),
    "divan": Harness("rust", "cargo fetch && echo tree > target-name", crate_version("divan"),
                     "divan", "tree::text::join::8",
                     {"cargo bench --bench NAME > results.txt 2>&1": "results.txt"}),
    "gungraun": counted("gungraun", "counted"),
    "iai-callgrind": counted("iai-callgrind", "counted_before"),
    "libtest": Harness("libtest", "true", "rustc +nightly -V | cut -d' ' -f2", "libtest", "repeat",
                       {"cargo +nightly bench > results.txt 2>&1": "results.txt"}),
    "jmh": Harness(
        "java", "mvn -q dependency:copy-dependencies -DoutputDirectory=lib"
        " && javac -cp 'lib/*' -d classes src/main/java/demo/Sums.java"
        " -processor org.openjdk.jmh.generators.BenchmarkProcessor"
        " && echo Class-Path: lib/*.jar | fold -w 70 | sed '2,$s/^/ /' > manifest"
        " && jar cfme benchmarks.jar manifest org.openjdk.jmh.Main -C classes .",
        "basename lib/jmh-core-* .jar | cut -d- -f3", "jmh",
        "demo.Sums.sum/kind=int/size=100/mode=avgt",
        {"java -jar benchmarks.jar -rf json -rff results.json": "results.json"}),
    "google-benchmark": Harness(
        "cpp", f"{conda('benchmark')} && {cpp('bench', '-lbenchmark')}", conda_version("benchmark"),
        "google-benchmark", "Repeat/min_time:0.010",
        {"./bench --benchmark_repetitions=10 --benchmark_out=results.json": "results.json"}),
    "catch2": Harness(
        "cpp", f"{conda('catch2')} && {cpp('tests', '-lCatch2Main -lCatch2')}",
        conda_version("catch2"), "catch2", "Text/repeat",
        {"./tests --reporter xml --out results.xml": "results.xml",
         "./tests > results.txt 2>&1": "results.txt"}),
    "go": Harness("go", conda("go-nocgo"), "go env GOVERSION", "go",
                  f"example.com/shop.BenchmarkRepeat-{len(os.sched_getaffinity(0))}",
                  {f"{GO_TEST} > results.txt 2>&1": "results.txt",
                   f"{GO_TEST} -json > results.jsonl": "results.jsonl"}),
    "hyperfine": Harness("go", conda("hyperfine"), conda_version("hyperfine"), "hyperfine",
                         "sleep 0.1",
                         {"hyperfine --export-json results.json 'sleep 0.1'": "results.json"}),
    "pytest-benchmark": Harness("python", *pip("pytest-benchmark"), "pytest-benchmark",
                                "shop_test.py::test_sum",
                                {"pytest --benchmark-json=results.json": "results.json"}),
    "pyperf": Harness("python", *pip("pyperf"), "pyperf", "join",
                      {"python bench.py -o results.json": "results.json"}),
    "asv": Harness(
        "asv", pip("asv")[0] + " && git init -q && git -c user.name=ci -c user.email=ci@example.com"
        " commit -q --allow-empty -m Start && HOME=$PWD asv machine --yes", pip("asv")[1], "asv",
        "shop.Text.time_join(8, 'a')",
        {"asv run -E existing --set-commit-hash HEAD --record-samples": "results"},
        ("shop.Text.time_join(64, 'b')",)),
    "vitest": Harness(
        "node", *npm("vitest"), "vitest", "shop.bench.mjs > arrays > whole > sum",
        {"npx vitest bench --run --reporter=json --outputFile=results.json": "results.json"},
        ("shop.bench.mjs > throws",)),
    "vitest4": Harness("vitest4", *npm("vitest", "4"), "vitest", "shop.bench.mjs > arrays > join",
                       {"npx vitest bench --run --outputJson results.json": "results.json"}),
    "tinybench": Harness("node", *npm("tinybench"), "tinybench", "sum",
                         {"node tinybench.mjs > results.json": "results.json",
                          "node tinybench.mjs table > results.txt 2>&1": "results.txt"},
                         ("throws",)),
    "mitata": Harness("node", *npm("mitata"), "mitata", "text/pad 8",
                      {"node mitata.mjs > results.txt 2>&1": "results.txt",
                       "node mitata.mjs markdown > results.md": "results.md",
                       "node mitata.mjs json > results.json": "results.json"}, ("throws",)),
    "benchmarkjs": Harness("node", *npm("benchmark"), "benchmarkjs", "parse",
                           {"node suite.mjs > results.txt 2>&1": "results.txt"}),
    "deno": Harness("deno", conda("deno"), conda_version("deno"), "deno", "shop_bench.mjs > join",
                    {"deno bench --json > results.json": "results.json"},
                    ("shop_bench.mjs > throws",)),
}
# In the manual's table, but no registry that this script uses has them.
NOT_RUN = ("dotnet run", "dart run", "unified-bench", "julia")


class Fault(Exception):
    pass


def shell(command, folder, environment, may_fail=False):
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode and not may_fail:
        raise Fault(f"{command}\n{done.stderr[-2000:]}")
    return done.stdout.strip()


def check(benchgate, tools, harness):
    folder = tools / harness.project
    shutil.copytree(HERE / harness.project, folder, dirs_exist_ok=True)
    bins = [str(tools / place / "bin") for place in ("venv", "conda", "cargo")]
    environment = {**os.environ, "TOOLS": str(tools), "DENO_NO_UPDATE_CHECK": "1",
                   "PATH": os.pathsep.join([*bins, os.environ["PATH"]])}
    for inherited in "GOROOT", "CARGO_TARGET_DIR":
        environment.pop(inherited, None)
    shell(harness.install, folder, environment)
    if harness.project == "asv":
        environment["HOME"] = str(folder)  # where asv describes the machine
    for command, output in harness.commands.items():
        shell(f"rm -rf {output}", folder, environment)
        shell(command.replace("NAME", "$(cat target-name)"), folder, environment,
              may_fail=bool(harness.failed))
        printed = shell(f"{benchgate} ingest --dry-run --format jsonl {output}", folder,
                        environment)
        rows = [json.loads(line) for line in printed.splitlines()]
        failed = {row["name"] for row in rows if row["metric"] == "error"}
        measured = {(row["source"], row["name"]) for row in rows
                    if row["better"] and row["value"] > 0}
        if (harness.source, harness.benchmark) not in measured or failed != set(harness.failed):
            raise Fault(f"{command}\nread {sorted(measured)}, and as failed {sorted(failed)}")
    return shell(harness.version, folder, environment)


def commands_without_a_run():
    """Those in the second column of the manual's first table."""
    table = re.search(r"(^\|.*\n)+", MANUAL.read_text(), re.MULTILINE).group()
    known = {command for harness in HARNESSES.values() for command in harness.commands}
    return [command for line in table.splitlines()
            for command in re.findall(r"`([^`]* [^`]*)`", line.split("|")[2])
            if command not in known and not command.startswith(NOT_RUN)]


def main(benchgate, tools, *names):
    faults = [f"docs/harnesses.md: nothing runs `{command}`"
              for command in commands_without_a_run()]
    for name in names or HARNESSES:
        try:
            version = check(Path(benchgate).resolve(), Path(tools).resolve(), HARNESSES[name])
            print(f"{name} {version}: ok", flush=True)
        except Fault as fault:
            print(f"{name}: failed", flush=True)
            faults.append(f"{name}: {fault}")
    sys.exit("\n\n".join(faults) or None)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
