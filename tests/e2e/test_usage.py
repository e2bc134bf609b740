"""Help, the version and mistyped commands."""
import re


def test_version(benchgate):
    assert re.fullmatch(r"benchgate \d+\.\d+\.\d+\n", benchgate("--version").stdout)
