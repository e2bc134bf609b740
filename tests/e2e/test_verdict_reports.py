"""The verdict as text, JSON and Markdown."""
import os
import pty
import re
import subprocess

from support.program import BINARY
from support.made_up import compare, history, measurement, noisy_run

SLOWED = {"parse": 1.5, "sort": 3, "hash": 0.5}


def test_the_three_formats_say_the_same_worst_first(benchgate):
    base, head = history(25, n=30), noisy_run(99, SLOWED, sha="b" * 40, n=20)
    report = compare(benchgate, base, head, "--format", "json").json
    assert [result["name"] for result in report["results"][:3]] == ["sort", "parse", "hash"]
    worst = report["results"][0]
    for form in ("text", "markdown"):
        text = compare(benchgate, base, head, "--format", form).stdout
        (row,) = [line for line in text.splitlines() if "25/1" in line and "sort" in line]
        assert report["summary"] in text.splitlines()[0]
        assert f"×{worst['ratio']:.2f}" in row and "µs" in row and "30/20" in row
        assert f"{worst['ci_low']:.2f} to {worst['ci_high']:.2f}" in row
        assert text.index(row) < text.index(" parse ") < text.index(" hash ")
        assert "19aaaaaaaa, 25 runs on ci" in text and "bbbbbbbbbb, 1 run on ci" in text


def test_the_json_has_the_promised_keys(benchgate):
    report = compare(benchgate, history(2), noisy_run(9), "--format", "json").json
    assert report["schema_version"] == 1
    assert set(report["results"][0]) >= {
        "source", "scenario", "name", "runtime", "metric", "unit", "status", "base", "head",
        "ratio", "ratio_sd", "ci_low", "ci_high", "p_value", "base_runs", "head_runs", "method",
        "reason", "rule"}


def test_colour_is_for_terminals_only(benchgate):
    assert "\033" not in compare(benchgate, history(2), noisy_run(9, SLOWED)).stdout

    def on_terminal(**env):
        controller, terminal = pty.openpty()
        subprocess.run([BINARY, "compare", "base.jsonl", "head.jsonl"], cwd=benchgate.folder,
                       env={**benchgate.env, **env}, stdout=terminal)
        text = os.read(controller, 100)
        os.close(controller)
        os.close(terminal)
        return text

    assert on_terminal().startswith(b"\033[31mfail\033[0m: ")
    assert on_terminal(NO_COLOR="1").startswith(b"fail: ")


def test_a_long_comment_is_cut_between_rows_and_says_how_many_are_left_out(benchgate):
    suite = {f"benchmark with a long name {index}": 1000 + index for index in range(10_000)}
    worst = "benchmark with a long name 7777"
    text = compare(benchgate, noisy_run(1, suite=suite), noisy_run(2, {worst: 9}, suite=suite),
                   "--format", "markdown", status=1).stdout
    rows = re.findall(r"^\| \W*(?:regressed|unchanged).* \|$", text, re.MULTILINE)
    assert len(text.encode()) < 65_535
    assert worst in rows[0] and "▁&nbsp;█" in rows[0]
    assert f"\n{10_000 - len(rows)} more rows were left out to fit" in text


def test_a_name_stays_text(benchgate):
    name = "@team | <img src=x> [a](http://b) **x** #1\n::error::x ##[group] \033[2J"
    sides = [measurement(name, 100)], [measurement(name, 300)]
    for form in ("text", "json", "markdown"):
        text = compare(benchgate, *sides, "--format", form, status=1).stdout
        assert not re.search(r"^\s*::|##\[|\033", text, re.MULTILINE)
    assert not re.search(r"@team|<img|[^\\]\[a|://|\*\*x|#1", text)
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in text.splitlines()} == {0, 10}
