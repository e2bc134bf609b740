"""One sample of every format, saved in the ways that people save files, cut short and damaged."""
import codecs
import gzip
import re

import pytest

from support.program import FIXTURES, Program
from support.results import essence, refusal

# By format: a sample, and a piece of it that lies in the middle of a result.
SAMPLES = {
    "benchmarkdotnet": ("benchmarkdotnet/Shop.Text-report-full.json", '"Mean": 1'),
    "benchmarkdotnet-markdown": ("benchmarkdotnet/Shop.Text-report-github.md", "|     2.5"),
    "mitata": ("mitata/1.0.34.json", '"p75":45'),
    "js2il": ("js2il/results.json", '"avgNs": 145'),
    "prime-script": ("prime-script/results.json", '"passesPerSecond": 99'),
    "rows-csv": ("rows/rows.csv", '"parse, sm'),
    "rows-json": ("rows/rows.jsonl", '"value": 0.3'),
    "cargo-criterion": ("criterion/messages.jsonl", '"iteration_count":[39'),
    "critcmp": ("criterion/critcmp.json", '"point_estimate": 904'),
    "criterion-console": ("criterion/console.txt", "[137.89 ns 140"),
    "tracelite": ("tracelite/workloads.json", '"median_us": 3'),
    "benchprof": ("benchprof/benchprof_results.json", '"TreeDB": 250'),
    "jmh": ("jmh/results.json", '"score" : 48'),
    "google-benchmark": ("google-benchmark/results.json", '"repetition_index": 2'),
    "pytest-benchmark": ("pytest-benchmark/results.json", '"rounds": 5'),
    "hyperfine": ("hyperfine/results.json", '"median": 0.01'),
    "catch2-xml": ("catch2/results.xml", '<mean value="136'),
    "catch2-console": ("catch2/console.txt", "13.3979 us    12"),
    "go": ("go/results.txt", "\t       129"),
    "go-json": ("go/events.jsonl", '"Elapsed":0.02'),
    "libtest": ("libtest/results.txt", "bench:          43"),
    "vitest": ("vitest/results.json", '"sampleCount": 3'),
    "benchmarkjs": ("benchmarkjs/results.txt", "slow x 40"),
    "github-action-benchmark": ("github-action-benchmark/custom.json", '"value": 90'),
    "github-action-benchmark-history": ("github-action-benchmark/data.js", '"value": 43'),
    "benchmarkdotnet-csv": ("benchmarkdotnet/Shop.Text-report.csv", '"1,234.5'),
    "mitata-console": ("mitata/console.txt", "79.07 n"),
    "mitata-markdown": ("mitata/results.md", "` 53.1"),
    "vitest-reporter": ("vitest/reporter.json", '"samplesCount":8'),
    "vitest-saved": ("vitest/saved/sum.json", '"samplesCount": 8'),
    "tinybench": ("tinybench/6.2.6.json", '"samplesCount":8'),
    "tinybench-table": ("tinybench/table.txt", "'2041"),
    "deno": ("deno/results.json", '"avg": 591'),
    "gungraun": ("gungraun/gungraun.jsonl", '"Ir":{'),
    "gungraun-console": ("gungraun/gungraun.txt", "Estimated Cycles:   "),
    "divan": ("divan/results.txt", "│ 1.86"),
    "pyperf": ("pyperf/results.json", '"values":['),
    "asv": ("asv/ci/4473a7f8-existing-py_usr_bin_python3.json", '[["8", "64"'),
    "benchmarktools": ("benchmarktools/results.json", '"times":['),
    "bmf": ("bmf/results.json", '"value": 42'),
}
# Only the file's name says which class or benchmark these are of.
NAMED_BY_FILE = ("benchmarkdotnet-markdown", "benchmarkdotnet-csv", "vitest-saved")
BUILD_LOG = ("[1/2] Compiling {module}\n"
             "warning: unused variable `x` [-Wunused]\n"
             "> demo@1.0.0 bench\n")
every_format = pytest.mark.parametrize("name", SAMPLES)


def each_line(text, pattern):
    return "".join(pattern.format(line) + "\n" for line in text.splitlines())


VARIANTS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "powershell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no-last-newline": lambda text: text.rstrip("\n"),
    "colour": lambda text: each_line(text, "\x1b[1;32m{}\x1b[0m"),
    "ci-log": lambda text: each_line(text, "2024-03-01T12:00:00.1234567Z {}"),
    "build-output": lambda text: BUILD_LOG + text + "\nDone in 3.2s.\n",
    "gzip": lambda text: gzip.compress(text.encode()),
}


def sample(name):
    return (FIXTURES / SAMPLES[name][0]).read_text()


@pytest.fixture(scope="module")
def titles(tmp_path_factory):
    listed = Program(tmp_path_factory.mktemp("formats"))("formats", "--format", "json").json
    return {entry["name"]: entry["title"] for entry in listed}


def test_every_format_has_a_sample(titles):
    assert set(titles) == {*SAMPLES, "criterion", "asv-folder"}


@every_format
def test_a_saved_file_reads_like_a_clean_one(benchgate, name):
    text, original = sample(name), FIXTURES / SAMPLES[name][0]
    clean = essence(benchgate.read(benchgate.write(f"clean/a/{original.name}", text)))
    for variant, save in VARIANTS.items():
        path = benchgate.write(f"mes résultats/{variant} (1)/{original.name}", save(text))
        assert essence(benchgate.read(path)) == clean, variant
    abroad = {"LC_ALL": "de_DE.UTF-8", "TZ": "NPT-5:45"}
    piped = essence(benchgate.read("-", stdin=text, env=abroad))
    if name in NAMED_BY_FILE:
        assert [row["value"] for row in piped] == [row["value"] for row in clean]
    else:
        assert piped == clean


@pytest.mark.parametrize("name", ["mitata-console", "mitata-markdown", "tinybench-table", "divan",
                                  "gungraun-console"])
def test_a_console_copied_from_a_web_page_reads_like_a_clean_one(benchgate, name):
    copied = each_line(sample(name).replace(" ", "\u00a0"), "{}  ")
    assert essence(benchgate.read("-", stdin=copied)) == essence(
        benchgate.read("-", stdin=sample(name)))


@pytest.mark.parametrize("variant", ["bom", "powershell", "crlf"])
def test_a_saved_criterion_tree_reads_like_a_clean_one(benchgate, variant):
    tree = FIXTURES / "criterion/tree"
    for path in tree.rglob("*.json"):
        benchgate.write(f"mes résultats/{path.relative_to(tree)}",
                        VARIANTS[variant](path.read_text()))
    assert essence(benchgate.read("mes résultats")) == essence(benchgate.read(tree))


def test_documents_of_every_json_format_can_share_a_stream(benchgate):
    names = [name for name, (path, _) in SAMPLES.items()
             if ".js" in path and name != "vitest-saved"]
    together = benchgate.read("-", stdin="\n".join(sample(name) + BUILD_LOG for name in names))
    apart = benchgate.read(*(FIXTURES / SAMPLES[name][0] for name in names))
    assert sorted((row["source"], row["metric"], row["value"]) for row in together) == sorted(
        (row["source"], row["metric"], row["value"]) for row in apart)


@pytest.mark.parametrize("name, word", [
    ("catch2-xml", "Sums"), ("catch2-console", "Sums"), ("go", "demo"), ("libtest", "sums"),
    ("benchmarkjs", "slow"), ("criterion-console", "sum")])
def test_the_text_of_two_runs_can_share_a_stream(benchgate, name, word):
    texts = [sample(name), sample(name).replace(word, word.upper())]
    together = benchgate.read("-", stdin=BUILD_LOG.join(texts))
    apart = [row for text in texts for row in benchgate.read("-", stdin=text)]
    assert sorted(row["value"] for row in together) == sorted(row["value"] for row in apart)


@every_format
@pytest.mark.parametrize("fault", ["cut", "garbled"])
def test_a_broken_file_gets_its_formats_diagnosis(benchgate, titles, name, fault):
    text, piece = sample(name), SAMPLES[name][1]
    place = text.index(piece) + len(piece)
    broken = text[:place] + ('"&;' + text[place:] if fault == "garbled" else "")
    line = text.count("\n", 0, place) + 1
    message = refusal(benchgate, "-", stdin=broken)
    assert re.match(f'could not ingest "stdin" as {re.escape(titles[name])}: '
                    f"line {line}, column [0-9]+: ", message), message


@pytest.mark.parametrize("name, last_line, message", [
    ("catch2-console", "long <ranges>", "expected the run's totals"),
    ("libtest", "sums::long", "expected the outcome of every test that was started"),
    ("criterion-console", "4096: Warming up",
     'expected the time of "fill a Vec<u8> with zeroes/macro/4096"'),
    ("go", "BenchmarkPrints-2", 'expected the numbers of "BenchmarkPrints-2"'),
])
def test_text_cut_between_lines_is_refused_where_it_shows(benchgate, name, last_line, message):
    text = sample(name)
    end = text.index("\n", text.index(last_line)) + 1
    assert refusal(benchgate, "-", stdin=text[:end]).endswith(message)


def test_damage_is_placed_in_a_text_with_redrawn_lines(benchgate):
    text = "working 1%\rworking 99%\ndone\n" + '{"a": {"b": [1, 2}}\n'
    assert re.search(r"line \d, column 18: ", refusal(benchgate, "-", stdin=text))
