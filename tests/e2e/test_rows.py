"""Our own rows, as scripts, people and spreadsheets write them."""
import json

import pytest

from support.program import FIXTURES
from support.results import essence, read_with_warnings, refusal

HEADER = "scenario,metric,value,unit\n"


def read(benchgate, text, *flags):
    return benchgate.read("-", *flags, stdin=text)


def test_defaults_and_units(benchgate):
    rows = read(benchgate, json.dumps([
        {"scenario": "Parse JSON", "metric": "time", "value": 1.5, "unit": "ms", "samples": [1, 2]},
        {"scenario": "b", "metric": "peak_bytes", "value": 8, "run_id": 12345678901},
        {"scenario": "c", "metric": "rate", "value": 2, "unit": "ops/ms"},
        {"scenario": "d", "metric": "wall", "value": 2, "unit": "s", "better": None},
        {"scenario": "e", "metric": "score", "value": 2, "owner": "web"}]), "--better", "higher")
    assert [(row["value"], row["unit"], row["better"]) for row in rows] == [
        (1.5e6, "ns", "lower"), (8, "bytes", "lower"), (2000, "ops/s", "higher"), (2e9, "ns", None),
        (2, None, "higher")]
    assert [rows[0][key] for key in ("source", "name", "scenario", "runtime", "samples", "n")] == [
        "custom", "Parse JSON", "parse-json", "default", [1e6, 2e6], 2]
    assert (rows[1]["run_id"], rows[4]["meta"]["owner"]) == ("12345678901", "web")


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_what_is_written_reads_back_unchanged(benchgate, form):
    awkward = benchgate.write("awkward.jsonl", json.dumps({
        "name": ' =a,"b";\n\'c\\', "metric": "x_ns", "value": -5e-324, "unit": None, "better": None,
        "head_sha": "b" * 40, "sha": "a" * 40, "pr": 3, "dirty": True, "runner_label": "wide",
        "host": "narrow", "samples": [0.1, 1e300], "launch_sizes": [1, 1], "stddev": 1.234,
        "meta": {"Measurements": [1], "samples": [2]}}))
    inputs = [awkward, *(path for folder in sorted(FIXTURES.iterdir()) if folder.name in (
        "benchmarkdotnet", "mitata", "js2il", "prime-script", "rows") for path in folder.iterdir())]
    first = benchgate("ingest", *inputs, "--variant", "arm", "--dry-run", "--format", "jsonl")
    assert {row["variant"] for row in first.rows} == {"arm"}
    assert (first.rows[0]["meta"]["Measurements"], first.rows[0]["meta"]["samples"]) == ([1], [2])
    written = benchgate("ingest", "-", "--dry-run", "--format", form, stdin=first.stdout).stdout
    assert read(benchgate, written) == first.rows
    assert read(benchgate, written, "--variant", "arm") == first.rows


@pytest.mark.parametrize("text", [
    "scenario;metric;value;unit\na;time;1234,5;ms\nb;time;1,250;ms\n",
    "scenario;metric;value;unit\nb;time;1,250;ms\na;time;1.234,5;ms\n",
    'scenario,metric,value,unit\na,time,"1 234,5",ms\nb,time,"1,25",ms\n',
    'scenario,metric,value,unit\na,time,"1,234.5",ms\nb,time,1.250,ms\n',
    "scenario\tmetric\tvalue\tunit\na\ttime\t1234.5\tms\nb\ttime\t1.250\tms",
    "sep=;\nNightly, value in ms;;;\n;;;\n UNIT ; Value ;Metric;Scenario;\nms;1234.5;time;a;\n"
    "\n;;;;\nms;1.250;time;b;\n",
    HEADER + "a, time, +1.2345E3, ms\n# joined\n" + HEADER + "b,time,1.25,ms\nBuild finished\n",
])
def test_spreadsheet_forms(benchgate, text):
    rows = sorted(read(benchgate, text), key=lambda row: row["name"])
    assert essence(rows) == essence(read(benchgate, HEADER + "a,time,1234.5,ms\nb,time,1.25,ms\n"))


def test_dates(benchgate):
    expected = {
        "01/02/2024": "2024-02-01T00:00:00Z", "13/02/2024 3:04 PM": "2024-02-13T15:04:00Z",
        "1.2.2024 12:30:15": "2024-02-01T12:30:15Z", "2024/2/1": "2024-02-01T00:00:00Z",
        "Feb 1st, 2024 12:05 am": "2024-02-01T00:05:00Z", "01-Feb-2024": "2024-02-01T00:00:00Z",
        "Thu, 01 Feb 2024 10:00:00 +0200": "2024-02-01T08:00:00Z",
        "2024-02-01 10:00:00.5+01": "2024-02-01T09:00:00.500Z",
        "20240201T100000Z": "2024-02-01T10:00:00Z", "1706745600": "2024-02-01T00:00:00Z",
        "1706745600250": "2024-02-01T00:00:00.250Z"}
    rows = benchgate.read("-", env={"TZ": "Asia/Tokyo", "LC_ALL": "de_DE.UTF-8"}, stdin=(
        "Run ID;Run At;scenario;metric;value\n"
        + "".join(f"{i};{date};a;time_ns;1\n" for i, date in enumerate(expected))))
    assert [row["run_at"] for row in rows] == list(expected.values())


def test_lists_of_samples(benchgate):
    cells = ['"[1.5, 2]"', '"{1.5,2}"', "1.5 2", "1.5;2", '"1.5,2"']
    rows = read(benchgate, "scenario,metric,value,samples\n" + "".join(
        f"s{i},time_ns,1,{cell}\n" for i, cell in enumerate(cells)))
    assert [row["samples"] for row in rows] == [[1.5, 2]] * len(cells)


@pytest.mark.parametrize("text, message", [
    ("scenario;metric;value\na;t;1,234\n", 'line 2, column 3: field "value" is "1,234", and '
     "nothing in the file tells a decimal mark from a separator of thousands"),
    ("scenario,metric,value,run_at\na,t,1,01/02/2024\n", 'line 2, column 4: field "run_at" is '
     '"01/02/2024", and nothing in the file tells the day from the month'),
    (HEADER + "a,t,1,5,ms\n", "line 2, column 5: the row has 5 cells and the header 4"),
    (HEADER + "a,t,1,ms\nb,t,12", "line 3, column 4: the row has 3 cells and the header 4"),
    (HEADER + "a,t,1,ms\nb", "line 3, column 2: the row has 1 cell and the header 4"),
    (HEADER + '"a\nb",t,1,ms\nc,"t,1,ms\n', "line 4, column 2: a quote is not closed"),
    (HEADER + "a,t,NaN,ms\n",
     'line 2, column 3: field "value" is "NaN", which is not a finite number'),
    (HEADER + "a,t,1e308,ms\n", "line 2: the value or its deviation is too large"),
    (HEADER + ",t,1,ms\n", 'line 2: field "scenario" is missing'),
    ("scenario,metric,vaule\na,t,1\n", 'line 1: the header has no column "value"'),
    ("scenario,metric,value,Value\na,t,1,2\n", 'line 1: the header has column "value" twice'),
])
def test_bad_tables(benchgate, text, message):
    assert refusal(benchgate, "-", stdin=text) == (
        f'could not ingest "stdin" as rows in CSV: {message}')


@pytest.mark.parametrize("second, message", [
    ('{"scenario":"b","value":1}', 'line 2: field "metric" is missing'),
    ('{"scenario":"b","metric":"t","value":1,"value":2}', 'line 2: field "value" is given twice'),
    ('{"scenario":"b","metric":"t","value":1,"run_id":9007199254740993}',
     'line 2: field "run_id" is too large a number to be exact; quote it'),
    ('{"scenario":"b","metric":"t","value":1,"samples":[1,2],"launch_sizes":[3]}',
     'line 2: field "launch_sizes" does not add up to the 2 samples'),
    ('{"scenario":"b","metric":"t","value":1,"better":"less"}',
     'line 2: field "better" is "less", which is not "lower" or "higher"'),
    ('{"scen', "line 2, column 7: a string is not closed"),
    ('rio":"b","metric":"t","value":1}', 'line 2, column 1: expected "{"'),
])
def test_bad_json_lines(benchgate, second, message):
    good = '{"scenario":"a","metric":"t","value":1}\n'
    assert refusal(benchgate, "-", stdin=f"{good}{second}\n{good}") == (
        f'could not ingest "stdin" as rows in JSON: {message}')


def test_only_a_repeat_within_a_run_is_numbered(benchgate):
    rows, warnings = read_with_warnings(benchgate, benchgate.write("rows.csv", (
        "run_id,scenario,metric,value\n1,a,t_ns,1\n2,a,t_ns,2\n1,a #2,t_ns,3\n1,a,t_ns,4\n")))
    assert [row["name"] for row in rows] == ["a", "a", "a #2", "a #2 #2"]
    assert len(warnings) == 2


def test_a_hash_parts_names_that_share_a_slug(benchgate):
    def slugs(*names):
        return [row["scenario"] for row in read(benchgate, HEADER + "".join(
            f"{name},t,1,ns\n" for name in names))]

    plus, plain, minus = slugs("a + b", "a-b", "a - b")
    assert (plain, plus[:4], minus[:4], len(plus)) == ("a-b", "a-b-", "a-b-", 12)
    assert slugs("a - b", "a + b") == [minus, plus] != [plus, plus]


def test_thinning_keeps_launches_and_their_order(benchgate):
    first, second = list(range(15000, 0, -1)), [10**6 + i for i in range(5000)]
    (row,) = read(benchgate, json.dumps({"scenario": "a", "metric": "t_ns", "value": 1,
                                         "samples": first + second + [7],
                                         "launch_sizes": [15000, 5000, 1]}))
    assert (row["n"], row["launch_sizes"]) == (20001, [7498, 2501, 1])
    kept = row["samples"][:7498]
    assert kept == sorted(kept, reverse=True) and (kept[0], kept[-1]) == (15000, 1)
    assert row["samples"][-2:] == [10**6 + 4999, 7]
