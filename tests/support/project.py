"""A project on a forge: main has moved on since a pull request branched, and a test merge exists.

    first - fork_point - main - merge
                     \\         /
                      head ----
"""
from support import github
from support.git import Repository


def results(scale=1.0, wobble=0.0, count=6, name="sort"):
    """Rows of a suite whose first benchmark, `name`, takes `scale` times as long as usual."""
    names = [name] + [f"steady-{number}" for number in range(1, count)]
    return [{"scenario": scenario, "metric": "mean_ns", "unit": "ns",
             "value": 1000 * (1 + wobble * (-1) ** place) * (scale if place == 0 else 1)}
            for place, scenario in enumerate(names)]


class Project:
    def __init__(self, folder):
        self.folder = folder / "upstream"
        self.folder.mkdir()
        self.git = git = Repository(self.folder)
        git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.first = git.commit("first")
        self.fork_point = git.commit("second")
        self.main = git.commit("third")
        git("checkout", "-q", "-b", "feature", self.fork_point)
        self.head = git.commit("work")
        git("checkout", "-q", "-b", "test-merge", "main")
        git("merge", "-q", "--no-ff", "-m", "test merge", "feature")
        self.merge = git("rev-parse", "HEAD")
        self.checkouts = {}

    def clone_into(self, folder, sha):
        """As CI checks out: one commit, detached, and no branch."""
        clone = Repository(folder)
        clone("fetch", "-q", "--depth", "1", self.folder.as_uri(), sha)
        clone("checkout", "-q", sha)
        return folder

    def checkout(self, sha):
        """A clone that tests share, and so must leave as it is."""
        if sha not in self.checkouts:
            folder = self.folder.parent / f"clone-{sha}"
            folder.mkdir()
            self.checkouts[sha] = self.clone_into(folder, sha)
        return self.checkouts[sha]

    def measure_main(self, benchgate, *arguments, rows=results):
        """Uploads each commit of main from a push, as a depth-1 checkout would."""
        for number, sha in enumerate([self.first, self.fork_point, self.main], start=1):
            path = benchgate.write("main.json", rows(wobble=number / 1000))
            benchgate("ingest", path, *arguments, cwd=self.checkout(sha),
                      env=github.event(benchgate.folder, "push", sha, run_id=number))

    def suspect_scale(self, benchgate, rows=results):
        """The largest slowdown that one run cannot settle, wherever the verdict's limits lie."""
        env = github.pull_request_event(benchgate.folder, self.merge, self.head)
        for scale in (1.4, 1.3, 1.2, 1.17, 1.14, 1.11, 1.08):
            outcome = benchgate("gate", benchgate.write("probe.json", rows(scale)), "--format=json",
                                env=env, cwd=self.checkout(self.merge), status=(0, 1, 4))
            if outcome.json["verdict"] == "inconclusive":
                return scale
        raise AssertionError("no slowdown is inconclusive")
