"""`make install`, `make deb` and `make demo`, on the program that is already built."""
import subprocess
from pathlib import Path

import pytest

from support.program import BINARY, ROOT

BUILD = Path(BINARY).parent


def run(benchgate, *command, **env):
    return subprocess.run(command, cwd=ROOT, env={**benchgate.env, **env}, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


@pytest.fixture
def prefix(benchgate, tmp_path):
    run(benchgate, "make", "-o", f"{BUILD}/benchgate", "install", f"BUILD={BUILD}",
        f"DESTDIR={tmp_path}/debian/benchgate", "PREFIX=/usr")
    return tmp_path / "debian/benchgate/usr"


def complete(benchgate, prefix, *words):
    script = (f'. "{prefix}/share/bash-completion/completions/benchgate"; COMP_WORDS=("$@");'
              'COMP_CWORD=$(($# - 1)); _benchgate "$1" "${@: -1}" "${@: -2:1}";'
              'echo "${COMPREPLY[*]}"')
    return run(benchgate, "bash", "-c", script, "bash", prefix / "bin/benchgate", *words).split()


def test_what_is_installed_works_and_packs(benchgate, prefix, tmp_path):
    page = (prefix / "share/man/man1/benchgate.1").read_text()
    assert ".SS ingest\n" in page and ".SS doctor\n" in page and "\\-\\-strict" in page
    assert complete(benchgate, prefix, "ga") == ["gate"]
    assert complete(benchgate, prefix, "gate", "--str") == ["--strict"]
    assert complete(benchgate, prefix, "gate", "--format", "") == ["text", "json", "markdown"]
    assert complete(benchgate, prefix, "db", "mi") == ["migrate"]

    run(benchgate, "packaging/deb", tmp_path, tmp_path)
    (package,) = tmp_path.glob("benchgate_*.deb")
    depends = run(benchgate, "dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libpq5", "libcurl", "libcjson1", "libgsl", "git"))
    assert "./usr/bin/benchgate\n" in run(benchgate, "dpkg-deb", "--contents", package)


def test_the_demo_passes_one_request_and_fails_the_other(benchgate):
    output = run(benchgate, "demo/run", BUILD=str(BUILD), GITHUB_ACTIONS="true")
    assert output.index("\npass: no regression") < output.index("\nfail: 2 regressed (worst: parse")
    assert "checksum" in output
    assert "</html>" in (BUILD / "demo/report.html").read_text()
    home = output.split("private database in ")[1].split("\n")[0]
    assert not Path(home).exists()
