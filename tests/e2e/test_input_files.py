"""Files as people save them, folders, streams and the limits."""
import gzip
import json
import resource
import subprocess

import pytest

from support.program import BINARY, FIXTURES
from support.results import essence, refusal, values

SAMPLES = ["benchmarkdotnet/Shop.Text-report-full.json",
           "benchmarkdotnet/Shop.Text-report-github.md",
           "mitata/1.0.34.json", "js2il/results.json", "rows/rows.csv", "rows/rows.jsonl"]
ROW = '{"scenario": "%s", "metric": "time_ns", "value": 1}\n'
BEFORE = ('> shop@1.0.0 bench\n[1/2] Compiling {core}\n{ quiet: true }\n[\n'
          'note: "a": {b}\n{"level":"info"}\n')


def each_line(text, form):
    return "".join(form % line + "\n" for line in text.splitlines())


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "gzip padded with zeros": lambda text: gzip.compress(text.encode()) + bytes(99),
    "converted twice": lambda text: text.replace("\n", "\r\r\n") + "\x1a",
    "gzip in two members": lambda text: b"".join(
        gzip.compress(part.encode()) for part in (text[:50], text[50:])),
    "colour": lambda text: each_line(text, "\x1b[1;32m%s\x1b(B\x1b[m"),
    "github log": lambda text: each_line(text, "2025-01-02T03:04:05.1234567Z %s"),
    "gh run view": lambda text: each_line(text, "bench\tRun it\t2025-01-02T03:04:05.1234567Z %s"),
    "gitlab log": lambda text: each_line(text, "2025-01-02T03:04:05.123456Z 01O %s"),
    "jenkins log": lambda text: each_line(text, "[2025-01-02T03:04:05.123Z] %s"),
    "buildkite log": lambda text: each_line(text, "\x1b_bk;t=1735787045000\x07%s"),
    "build output": lambda text: BEFORE + text + "Done in 3s\n",
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_saved_forms_give_the_same_rows(benchgate, sample):
    path = FIXTURES / sample
    clean = essence(benchgate.read(path))
    for form, save in SAVED.items():
        saved = benchgate.write(f"résultats {form}/{path.name}", save(path.read_text()))
        assert essence(benchgate.read(saved)) == clean, form


def test_several_documents_in_one_stream(benchgate):
    paths = [FIXTURES / name for name in SAMPLES if "json" in name]
    texts = [path.read_text().strip() for path in paths]
    stream = f"{texts[0]}{texts[1]}\nresult: {texts[2]} (ok)\n\ufeff{texts[3]}"
    assert essence(benchgate.read("-", stdin=stream)) == essence(benchgate.read(*paths))


@pytest.mark.parametrize("content, message", [
    ("", "it is empty; expected the output of a benchmark harness, or rows with scenario, metric "
     "and value"),
    ('{"name": "shop"}', "it holds no benchmark results; expected the output of a benchmark "
     "harness, or rows with scenario, metric and value"),
    ('log\n{"Title": "a', "line 2, column 13: the JSON is cut short"),
    ("[" * 201, "line 1, column 201: the JSON is nested past the limit of 200 levels"),
    (gzip.compress(b"{}")[:-3], "the gzip data is cut short"),
    ("a\né\0" + "b" * 9,
     "line 2, column 2: found a NUL byte, so this is not text in the encoding UTF-8"),
    (b"\xff\xfea\0b", "line 1, column 2: the UTF-16LE text is cut short"),
    (gzip.compress((ROW % "a").encode()) + (ROW % "b").encode(),
     "other bytes follow the gzip data"),
    (gzip.compress(b"{}")[:-8] + bytes(8), "the gzip data is damaged: incorrect data check"),
], ids=range(9))
def test_input_that_no_format_takes(benchgate, content, message):
    assert refusal(benchgate, "-", stdin=content) == f'could not ingest "stdin": {message}'


def test_damage_gets_its_formats_diagnosis(benchgate):
    text = (FIXTURES / SAMPLES[0]).read_text()
    start = 'could not ingest "stdin" as BenchmarkDotNet JSON: '
    assert refusal(benchgate, "-", stdin=text + text.replace('"Method":', '"Method"')) == (
        f'{start}line {text.count(chr(10)) + 22}, column 13: expected ":"')
    assert refusal(benchgate, "-", stdin=text.replace('"RELEASE"', '"RELEASE"}')) == (
        f"{start}line 16, column 3: more JSON follows what should be its end")


def test_a_folder(benchgate):
    for name, content in {"b/a.jsonl": ROW % "a", "b/copy.jsonl": ROW % "a", "c.txt": ROW % "c",
                          "notes.txt": "hello", "settings.json": "{}", "run.log": ROW % "log",
                          "tool": b"\x7fELF\0\0\0\0\0", ".cache/old.json": ROW % "old"}.items():
        benchgate.write(f"out/{name}", content)
    (benchgate.folder / "out/b/loop").symlink_to("..")
    outcome = benchgate("ingest", "out", "out/c.txt", "--dry-run", "--format", "jsonl")
    assert list(values(outcome.rows, "time_ns")) == ["a", "c"]
    assert outcome.stderr.splitlines() == [
        "warning: out/b/copy.jsonl: a copy of another file counts once",
        "note: passed over 4 files with no results to read: out/notes.txt, out/run.log, "
        "out/settings.json, ..."]


@pytest.mark.parametrize("name, content, message", [
    ("empty.json", "", "it is empty"), ("cut.json", '{"Tit', "line 1, column 6: the JSON is cut"),
    ("cut.csv.gz", gzip.compress(b"a")[:-3], "the gzip data is cut short")], ids=range(3))
def test_a_damaged_report_in_a_folder_is_an_error(benchgate, name, content, message):
    benchgate.write("out/a.jsonl", ROW % "a")
    benchgate.write(f"out/{name}", content)
    assert refusal(benchgate, "out").startswith(f'could not ingest "out/{name}": {message}')


def test_no_results(benchgate):
    benchgate.write("out/index.html", "<p>")
    assert refusal(benchgate, "out", "--source", "mitata") == (
        'found no results in "out"; expected mitata with at least one benchmark')
    assert refusal(benchgate, "-", stdin='{"HostEnvironmentInfo": {}, "Benchmarks": []}') == (
        'found no results in "stdin"; expected a report with at least one benchmark')
    assert refusal(benchgate, "out", "--source", "mitta") == 'unknown source "mitta"'


def test_the_limit_on_names(benchgate):
    assert benchgate.read("-", stdin=ROW % ("x" * 4096))
    assert refusal(benchgate, "-", stdin=ROW % ("x" * 4097)) == (
        f'could not ingest "stdin" as rows in JSON: the name "{"x" * 40}..." is over the limit of '
        "4 KiB")


def refusal_within(benchgate, path, megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)

    if b"libasan" in subprocess.run(["ldd", BINARY], capture_output=True).stdout:
        pytest.skip("skipped: AddressSanitizer cannot run under a limit on address space")
    done = subprocess.run([BINARY, "ingest", "--dry-run", path.name], cwd=benchgate.folder,
                          env=benchgate.env, capture_output=True, text=True, preexec_fn=limit)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr.splitlines()[0].removeprefix("error: ")


def test_a_gzip_bomb_gets_no_memory(benchgate):
    bomb = benchgate.write("bomb.gz", gzip.compress(b" " * (1 << 24)) * 65)
    assert refusal_within(benchgate, bomb, 256) == (
        'could not ingest "bomb.gz": it inflates to more than the limit of 1 GiB')


def test_the_limit_on_file_size(benchgate):
    with open(benchgate.folder / "huge.json", "wb") as huge:
        huge.truncate((1 << 30) + 1)
    assert refusal_within(benchgate, benchgate.folder / "huge.json", 256) == (
        'cannot read "huge.json": it is over the limit of 1 GiB')


def test_the_limit_on_rows(benchgate):
    many = benchgate.write("many.csv", "scenario,metric,value\n" + "a,t,1\n" * 1000001)
    assert refusal_within(benchgate, many, 400) == (
        'could not ingest "many.csv" as rows in CSV: line 1000002: the input is over the limit of '
        "1,000,000 rows")


def test_a_large_gzip_file_is_read_whole(benchgate):
    packed = gzip.compress(b"\n" * 9 + b" " * (1 << 23)) * 5 + gzip.compress((ROW % "end").encode())
    assert values(benchgate.read("-", stdin=packed), "time_ns") == {"end": 1}


def test_escapes(benchgate):
    (row,) = benchgate.read("-", stdin=ROW % r"\ud83d\ude00 \ud83d \u0000 \u00e9")
    assert json.dumps(row["name"]) == r'"\ud83d\ude00 \ufffd \u2400 \u00e9"'
