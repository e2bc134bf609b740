"""Text is UTF-8 unless a byte-order mark or --encoding declares otherwise."""
import gzip

import pytest

from support.results import refusal, values

NAME = "разбор"
TABLE = f"scenario,metric,value\n{NAME},time_ns,12\n"


@pytest.mark.parametrize("codec, encoding, name", [
    ("cp1251", "cp1251", NAME), ("cp1252", "windows-1252", "größe €"),
    ("shift_jis", "shift_jis", "解析表"), ("utf-16-le", "utf-16le", NAME),
    ("utf-16-be", "UTF-16BE", "😀"), ("cp1255", "cp1255", "שלום")])
def test_a_declared_encoding(benchgate, codec, encoding, name):
    saved = f"value,metric,scenario\r\n12,time_ns,{name}".encode(codec)
    for content in (saved, gzip.compress(saved)):
        rows = benchgate.read("-", "--encoding", encoding, stdin=content)
        assert values(rows, "time_ns") == {name: 12}


@pytest.mark.parametrize("codec, message", [
    ("cp1251", "line 2, column 1: byte 0xF0 is not valid in the encoding UTF-8"),
    ("utf-16-le", "line 1, column 2: found a NUL byte, so this is not text in the encoding UTF-8")])
def test_nothing_is_guessed(benchgate, codec, message):
    benchgate.write("out/good.csv", TABLE)
    benchgate.write("out/rows.csv", TABLE.encode(codec))
    assert benchgate("ingest", "out", "--dry-run", status=2).stderr.splitlines() == [
        f'error: could not ingest "out/rows.csv": {message}',
        "hint: name the file's encoding with --encoding, such as cp1252, cp1251 or utf-16le, or "
        "save it as UTF-8"]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_mark_outranks_the_flag(benchgate, codec):
    rows = benchgate.read("-", "--encoding", "cp1251", stdin=TABLE.encode(codec))
    assert values(rows, "time_ns") == {NAME: 12}


def test_utf8_ends_where_unicode_does(benchgate):
    assert refusal(benchgate, "-", stdin="\U0010ffff".encode() + b"\xf4\x90\x80\x80") == (
        'could not ingest "stdin": line 1, column 2: byte 0xF4 is not valid in the encoding UTF-8')


def test_an_unknown_encoding(benchgate):
    assert refusal(benchgate, "-", "--encoding", "cp9", stdin=TABLE) == 'unknown encoding "cp9"'


def test_compare_and_explain_take_the_flag(benchgate):
    table = benchgate.write("a.csv", TABLE.encode("cp1251"))
    profile = benchgate.write("a.folded", f"main;{NAME} 500\n".encode("cp1251"))
    for command in (("compare", table, table), ("explain", profile)):
        assert "--encoding" in benchgate(*command, status=2).stderr
        assert NAME in benchgate(*command, "--encoding", "cp1251", "--format", "json",
                                 status=(0, 4)).stdout


def test_import_decodes_once(benchgate, db):
    history = f"sha,run_at,scenario,metric,value\n{'a' * 40},2024-02-01,{NAME},time_ns,12\n"
    benchgate("import", "-", "--encoding", "cp1251", "--repo", "a/b", "--db", db.url,
              stdin=history.encode("cp1251"))
    assert db.value("SELECT name FROM perf_results") == NAME


@pytest.mark.parametrize("date", ["12345", "99999", "123456789", "12340101", "Feb 2024",
                                  "24-02-01", "30.02.2024", "2024-02-01 10:00 CET"])
def test_what_is_no_date_of_a_run(benchgate, date):
    assert f'field "run_at" is "{date}", which is not a date' in refusal(
        benchgate, "-", stdin=f"scenario,metric,value,run_at\na,time_ns,1,{date}\n")


@pytest.mark.parametrize("command", [["history"], ["changes"], ["backtest"], ["site", "pages"]])
def test_commands_that_read_a_history_take_the_flag(benchgate, command):
    runs = "".join(f"{run},{run:040},2024-05-{run:02},{NAME},time_ns,12\n" for run in range(1, 25))
    history = benchgate.write(
        "a.csv", f"run_id,sha,run_at,scenario,metric,value\n{runs}".encode("cp1251"))
    assert "encoding with --encoding" in benchgate(*command, history, status=2).stderr
    benchgate(*command, history, "--encoding", "cp1251")
