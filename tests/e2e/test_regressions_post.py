"""`regressions --post` against the stand-ins for GitHub, GitLab and a webhook."""
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import github, gitlab
from support.courses import history, steady, step
from support.git import Repository
from support.made_up import json_lines
from support.webhook import SECRET, Webhook

NAME = "parse <!channel> & @all"
SUBJECTS = {12: "Validate input (#7)", 13: "Tidy (#8)", 16: "Rebased, first", 17: "Rebased, second"}


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    git = Repository(tmp_path_factory.mktemp("upstream"))
    for number in range(24):
        git("commit", "-q", "--allow-empty", "-m", SUBJECTS.get(number, "Change"))
    git.shas = git("rev-list", "--reverse", "HEAD").split()
    return git


class Job:
    def __init__(self, benchgate, git, hub, chat):
        self.benchgate, self.git, self.hub, self.chat = benchgate, git, hub, chat
        self.env = {**github.event(benchgate.folder, "push", git.shas[-1]),
                    "GITHUB_API_URL": hub.url, "GITHUB_TOKEN": github.TOKEN,
                    "BENCHGATE_WEBHOOK_URL": chat.url}

    def measure(self, levels, unmeasured=()):
        rows = history({**steady(4), **levels}, 24, fields=lambda run: {"sha": self.git.shas[run]})
        self.benchgate("ingest", "-", "--repo", github.REPO, stdin=json_lines(
            row for row in rows if int(row["run_id"]) - 1 not in unmeasured))

    def post(self, status=0, **env):
        done = self.benchgate("regressions", "--update", "--post", "--repo", github.REPO,
                              cwd=self.git.folder, env={**self.env, **env}, status=status)
        assert SECRET not in done.stdout + done.stderr
        return done

    def told(self):
        return [comment["number"] for comment in self.hub.comments], len(self.chat.messages)


@pytest.fixture
def job(benchgate, db, upstream):
    with github.GitHub(upstream) as hub, Webhook() as chat:
        yield Job(benchgate, upstream, hub, chat)


def test_jobs_that_race_announce_once(job):
    job.measure({NAME: step(12, 1.3), "sort": step(12, 1.5)})
    with ThreadPoolExecutor(4) as jobs:
        list(jobs.map(lambda _: job.post(), range(4)))
    assert "Validate input (#7)" in job.post().stdout
    assert job.told() == ([7], 1)
    assert len(job.hub.asked("^(POST|PATCH)")) == 1
    assert "2 lasting regressions on main" in job.hub.comments[0]["body"]
    assert "benchgate bisect 2" in job.hub.comments[0]["body"]
    heading, sort, parse = job.chat.messages[0].split("\n")
    assert heading == f"{github.REPO}: 2 new regressions on main"
    assert sort.startswith("2. sort: step ×1.5") and sort.endswith("Validate input (#7)")
    assert parse.startswith("1. parse &lt;!channel&gt; &amp; @\u200ball: step ×1.")


def test_a_delivery_that_fails_is_repeated_and_the_other_is_not(job):
    job.measure({"parse": step(12, 1.3)})
    job.chat.fail("POST", 500, f"cannot serve {SECRET}")
    assert "error: the webhook answered with status 500" in job.post(status=3).stderr
    assert job.told() == ([7], 0)
    job.post()
    job.post()
    assert job.told() == ([7], 1) and len(job.hub.asked("^(POST|PATCH)")) == 1


def test_a_refused_comment_does_not_hold_up_the_webhook(job):
    job.measure({"parse": step(12, 1.3)})
    assert "could not comment on pull request 7" in job.post(
        status=3, GITHUB_TOKEN=github.READ_ONLY_TOKEN).stderr
    assert job.told() == ([], 1)
    job.post()
    assert job.told() == ([7], 1)


def test_the_claim_of_a_job_that_died_lapses(job, db):
    job.measure({"parse": step(12, 1.3)})
    job.post(BENCHGATE_WEBHOOK_URL=None)
    for age, messages in (("1 minute", 0), ("11 minutes", 1)):
        db.query("UPDATE benchgate.regressions SET webhook_claimed_at = now() - %s::interval", age)
        job.post()
        assert job.told() == ([7], messages)


def test_no_part_of_the_webhooks_address_is_printed(job):
    job.measure({"parse": step(12, 1.3)})
    job.chat.fail("POST", None)
    stderr = job.post(status=3).stderr
    assert "could not reach the webhook: " in stderr and job.chat.origin not in stderr
    assert "BENCHGATE_WEBHOOK_URL is not a valid http or https URL" in job.post(
        status=2, BENCHGATE_WEBHOOK_URL=f"ftp:{SECRET}").stderr


def test_only_a_pull_request_that_is_surely_the_cause_is_told(job):
    job.hub.pulls += [{"number": 9, "merged_at": "2024-01-01", "merge_commit_sha": sha}
                      for sha in job.git.shas[16:18]]
    job.measure({"parse": step(12, 1.3), "sort": step(16, 1.5)}, unmeasured=(12, 16))
    assert job.post().stdout.count("one of 2 commits") == 2
    assert job.told() == ([9], 1)


def test_a_push_to_another_branch_records_nothing_for_the_base(job):
    job.measure({"parse": step(12, 1.3)})
    assert "not of the base branch" in job.post(GITHUB_REF="refs/heads/topic").stderr
    assert job.told() == ([], 0)


def test_a_merge_request_gets_a_note(job):
    job.measure({"parse": step(12, 1.3)})
    with gitlab.GitLab(job.git) as lab:
        job.env = {**gitlab.pipeline(job.git.shas[-1]), "CI_API_V4_URL": lab.url,
                   "GITLAB_TOKEN": gitlab.TOKEN}
        job.post()
        job.post()
        assert [comment["number"] for comment in lab.comments] == [7]
