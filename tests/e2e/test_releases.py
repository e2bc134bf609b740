"""What each release stored and printed, which every later one must still open and print."""
import gzip
import hashlib
import os
import re
import shutil
import subprocess

import pytest

from support.postgres import postgres_program
from support.program import BINARY, ROOT

RELEASES = sorted(path for path in (ROOT / "tests" / "releases").iterdir() if path.is_dir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def steps_of(script):
    """Each "$ " line is a command. What follows is its output, then "[N]" for a status but 0."""
    for step in re.split(r"^\$ ", re.sub(r"^#.*\n", "", script, flags=re.M), flags=re.M)[1:]:
        command, _, output = step.partition("\n")
        yield command, output.strip()


def output_of(command, benchgate):
    path = os.pathsep.join([os.path.dirname(BINARY), benchgate.env["PATH"]])
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=benchgate.folder,
                          env={**benchgate.env, "PATH": path}, stdout=subprocess.PIPE,
                          encoding="utf-8")
    return (done.stdout + (f"[{done.returncode}]" if done.returncode else "")).strip()


def replay(release, benchgate):
    shutil.copytree(release / "files", benchgate.folder, dirs_exist_ok=True)
    steps = list(steps_of((release / "script.txt").read_text(encoding="utf-8")))
    assert steps
    for command, expected in steps:
        assert output_of(command, benchgate) == expected, command


@each_release
def test_released_migrations_are_unchanged(release):
    lines = (release / "migrations.sha256").read_text().splitlines()
    released = {path: checksum for checksum, path in map(str.split, lines)}
    assert released
    assert released == {path: hashlib.sha256((ROOT / path).read_bytes()).hexdigest()
                        for path in released}


@each_release
def test_its_database_opens_and_its_script_gives_the_same_output(release, benchgate, empty_db):
    if int(empty_db.value("SHOW server_version_num")) < 150000:
        pytest.skip("skipped: the dump is from Postgres 15, which an older server cannot restore")
    subprocess.run([postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", empty_db.url],
                   input=gzip.decompress((release / "database.sql.gz").read_bytes()), check=True,
                   stdout=subprocess.DEVNULL)
    benchgate("db", "migrate")
    replay(release, benchgate)


@each_release
def test_its_export_opens_and_its_script_gives_the_same_output(release, benchgate, db):
    benchgate("import", release / "export.jsonl.gz")
    replay(release, benchgate)
