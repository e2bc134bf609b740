"""A real git repository for a test."""
import subprocess
from pathlib import Path

from support.program import clean_environment

FIRST_COMMIT_TIME = 1_700_000_000


class Repository:
    def __init__(self, folder, create=True):
        self.folder = Path(folder)
        self.calls = 0
        if create:
            self("init", "-q", "-b", "main")

    def __call__(self, *arguments):
        """Runs git, an hour later than last time, and gives what it printed."""
        self.calls += 1
        environment = clean_environment(self.folder)
        for role in ("AUTHOR", "COMMITTER"):
            environment[f"GIT_{role}_NAME"] = "test"
            environment[f"GIT_{role}_EMAIL"] = "test@example.invalid"
            environment[f"GIT_{role}_DATE"] = f"{FIRST_COMMIT_TIME + 3600 * self.calls} +0000"
        return subprocess.run(["git", *map(str, arguments)], cwd=self.folder, env=environment,
                              check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    def commit(self, message="change", files=None):
        """Commits the given files, or else a new one so that each commit has its own tree."""
        for name, text in (files or {f"file-{self.calls}": message}).items():
            (self.folder / name).write_text(text)
            self("add", name)
        self("commit", "-q", "-m", message)
        return self("rev-parse", "HEAD")
