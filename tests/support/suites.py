"""A project whose benchmarks report what its files say, so that no test of `check` is timed."""
from pathlib import Path

from support.git import Repository

# The "binary" that the build makes prints a row for each "name value" line that it was built from.
BUILD = """mkdir -p out
{ echo 'echo scenario,metric,unit,value'
  while read -r name value; do echo "echo $name,median_ns,ns,$value"; done <costs
} >out/bench
"""
SUITE = "[suite parser]\nbuild = sh build.sh\nrun = sh out/bench\n"


class SuiteProject:
    """A repository with one commit on main and the branch "change" checked out."""

    def __init__(self, benchgate, files=None):
        self.benchgate = benchgate
        self.outside = benchgate.folder
        self.folder = self.outside / "project"
        self.temporary = self.outside / "temporary"
        self.folder.mkdir()
        self.temporary.mkdir()
        benchgate.env.update(TMPDIR=self.temporary, LOG=self.outside / "log")
        self.git = Repository(self.folder)
        self.base = self.commit({"costs": "parse 1000\nrender 2000\n", "build.sh": BUILD,
                                 "benchgate.ini": SUITE, ".gitignore": "out/\n", **(files or {})})
        self.git("checkout", "-q", "-b", "change")

    def write(self, files):
        """None removes a file."""
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink(missing_ok=True)
            else:
                path.write_text(text)

    def commit(self, files, message="change"):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def slow_down(self, parse=1200):
        return self.commit({"costs": f"parse {parse}\nrender 2000\n"})

    def check(self, *arguments, cwd=None, **options):
        done = self.benchgate("check", "--format", "json", *arguments, cwd=cwd or self.folder,
                              **options)
        assert list(self.temporary.iterdir()) == []
        return done

    def logged(self):
        """The lines that commands have appended to $LOG."""
        path = Path(self.benchgate.env["LOG"])
        return path.read_text().splitlines() if path.exists() else []


def statuses(report):
    return {result["name"]: result["status"] for result in report["results"]}
