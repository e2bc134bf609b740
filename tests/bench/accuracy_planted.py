#!/usr/bin/python3
"""How often `benchgate explain` names a line planted in real programs, under real profilers.

    tests/bench/accuracy_planted.py FOLDER [PATTERN]

A line of a program in planted/ that ends in "//+NAME" is only in the case NAME, and one that ends
in "//-NAME" is in all the others. Recordings are kept in FOLDER, and made only where missing.
"""
import difflib
import itertools
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.program import Program  # noqa: E402

MARK = re.compile(r" (?://|#)([+-])([a-z-]+)$")
BASE_RECORDINGS = 4
PERF = ("perf record -q -e cpu-clock:u -F 499 --call-graph dwarf -o perf.data ./program && "
        "perf script -i perf.data -F +srcline --full-source-path >profile && rm perf.data")
COMMANDS = {
    ".c": f"cc -O2 -g -o program *.c -lm && {PERF}",
    ".cpp": f"c++ -O2 -g -o program *.cpp && {PERF}",
    ".rs": f"rustc -O -g -o program *.rs && {PERF}",
    ".go": "echo module example.com/market >go.mod && "
           "go test -bench . -benchtime 60000x -o program -cpuprofile profile",
    ".py": "py-spy record -r 400 -f raw -o profile -- python3 *.py; test -s profile",
    ".js": "node --cpu-prof --cpu-prof-name profile *.js",
}


def version(template, case):
    """The lines of one case, or of the base, and the number of the planted one."""
    lines, planted = [], None
    for line in template.read_text().splitlines():
        mark = MARK.search(line)
        if not mark or (mark[2] == case) == (mark[1] == "+"):
            lines.append(MARK.sub("", line) + "\n")
            planted = len(lines) if mark and mark[2] == case else planted
    return lines, planted


def record(folder, template, case):
    source = folder / template.stem / case / template.stem
    profile = source.with_name("profile")
    if not profile.exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text("".join(version(template, case)[0]))
        subprocess.run(COMMANDS[source.suffix], shell=True, cwd=source.parent, check=True,
                       stdout=subprocess.DEVNULL)
    return profile


def first_line(benchgate, *arguments):
    targets = benchgate("explain", *arguments, "--format", "json").json["profiles"][0]["targets"]
    return (Path(targets[0]["file"] or "").name, targets[0]["line"]) if targets else None


def try_case(benchgate, template, case, base):
    head = record(benchgate.folder, template, case)
    lines, planted = version(template, case)
    diff = benchgate.write("change.diff", "".join(difflib.unified_diff(
        version(template, "base")[0], lines, f"a/{template.stem}", f"b/{template.stem}")))
    found = {"pair": first_line(benchgate, base, head),
             "pair and diff": first_line(benchgate, base, head, "--diff", diff),
             "head alone": first_line(benchgate, head)}
    print(f"{template.stem:<16}{case:<16}{planted:>3}", *(
        f"{way}: {'right' if place == (template.stem, planted) else place and place[1]!s:<6}"
        for way, place in found.items()), sep="  ", flush=True)
    return [way for way, place in found.items() if place == (template.stem, planted)]


def main(folder, pattern=""):
    Path(folder).mkdir(parents=True, exist_ok=True)
    benchgate = Program(Path(folder).resolve())
    counts = Counter()
    for template in sorted((Path(__file__).parent / "planted").iterdir()):
        bases = [record(benchgate.folder, template, f"base{n}") for n in range(BASE_RECORDINGS)]
        for pair in itertools.permutations(bases, 2):
            counts["unchanged pairs"] += 1
            counts["unchanged pairs with a finding"] += bool(first_line(benchgate, *pair))
        for case in sorted(set(re.findall(r"[/#]\+([a-z-]+)$", template.read_text(), re.M))):
            if re.search(pattern, f"{template.stem}/{case}"):
                counts.update(["cases", *try_case(benchgate, template, case, bases[0])])
    for name, count in sorted(counts.items()):
        print(f"{name}: {count}")


if __name__ == "__main__":
    main(*sys.argv[1:])
