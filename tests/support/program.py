"""Runs the real binary in a scratch folder, with none of the caller's CI or database settings."""
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = ROOT.parent / "shared"
BINARY = os.environ.get("BENCHGATE_UNDER_TEST", str(ROOT / "build" / "benchgate"))
INHERITED = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TMPDIR")


class Outcome:
    def __init__(self, done):
        self.status = done.returncode
        self.stdout = done.stdout.decode()
        self.stderr = done.stderr.decode()

    @property
    def json(self):
        return json.loads(self.stdout, parse_constant=refuse_constant)

    @property
    def rows(self):
        return [json.loads(line, parse_constant=refuse_constant)
                for line in self.stdout.split("\n") if line]


def refuse_constant(name):
    raise AssertionError(f"the output has {name}")


def clean_environment(home):
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    environment.update(
        HOME=str(home), no_proxy="*", BENCHGATE_RETRY_SECONDS="0.2", GIT_CONFIG_NOSYSTEM="1",
        GIT_CEILING_DIRECTORIES=str(Path(home).parent), BENCHGATE_PROFILING="off")
    return environment


class Program:
    """Call it with the arguments. It must exit with `status`, or one of a tuple of them."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.env = clean_environment(folder)

    def __call__(self, *arguments, status=0, stdin=b"", env=None, cwd=None):
        done = subprocess.run(
            [BINARY, *map(str, arguments)], cwd=cwd or self.folder, capture_output=True,
            input=stdin.encode() if isinstance(stdin, str) else stdin, timeout=120,
            env={name: str(value) for name, value in {**self.env, **(env or {})}.items()
                 if value is not None})
        outcome = Outcome(done)
        allowed = status if isinstance(status, tuple) else (status,)
        assert outcome.status in allowed, (
            f"exit status {outcome.status}\n{outcome.stdout[-3000:]}\n{outcome.stderr[-3000:]}")
        return outcome

    def write(self, name, content):
        """Saves bytes or text as they are, and anything else as JSON."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, *arguments, **options):
        """The rows that `ingest` finds."""
        return self("ingest", "--dry-run", "--format", "jsonl", *arguments, **options).rows
