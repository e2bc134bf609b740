"""Accepting a slowdown in a comment, against the stand-ins for GitHub and GitLab."""
import re

import pytest

from support import github, gitlab
from support.suites import SuiteProject, statuses

LINE = "/benchgate accept parse 1.3 input is now validated"


@pytest.fixture
def change(benchgate):
    made = SuiteProject(benchgate)
    made.head = made.slow_down()
    return made


@pytest.fixture
def hub(change):
    with github.GitHub(change.git) as forge:
        forge.access = {"maintainer": "maintain", "triager": "triage", "helper[bot]": "write"}
        yield forge


@pytest.fixture
def lab(change):
    with gitlab.GitLab(change.git) as forge:
        forge.access = {"maintainer": "maintainer", "reporter": "reporter",
                        gitlab.AUTHOR: "maintainer"}
        yield forge


def on_github(change, hub, event=None, token=github.TOKEN, **options):
    head = change.git("rev-parse", "HEAD")
    event = event or github.pull_request_event(change.outside, head, head, **options)
    return {**event, "GITHUB_API_URL": hub.url, "GITHUB_TOKEN": token}


def on_gitlab(change, lab, **more):
    return {**gitlab.merge_request_pipeline(change.head, "detached", DIFF_BASE_SHA=change.base),
            "CI_API_V4_URL": lab.url, "GITLAB_TOKEN": gitlab.TOKEN, **more}


def offered(forge):
    return re.findall("^/benchgate accept .*", forge.comments[0]["body"], re.MULTILINE)


def refusals(done):
    return [note for note in done.json["notes"] if "does not count" in note]


def test_the_offered_lines_clear_the_check(change, hub):
    change.git("checkout", "-q", "main")
    change.commit({"costs": "parse 1000\nrender 2000\nlegacy 5\n"})
    change.git("checkout", "-q", "-B", "change")
    change.slow_down()
    change.check("--post", env=on_github(change, hub), status=1)
    assert offered(hub) == ["/benchgate accept parse 1.23 intended",
                            "/benchgate accept legacy 1 intended"]
    body = hub.comments[0]["body"].replace("\\", "")
    assert "accept it in a comment" in body and "re-run this workflow" in body
    hub.add_comment(7, "maintainer", "Fine by me.\r\n" + "\r\n".join(offered(hub)))
    done = change.check("--post", env=on_github(change, hub))
    assert statuses(done.json)["parse"] == "accepted"
    assert (hub.states(), offered(hub)) == (["failure", "success"], [])
    change.slow_down(2000)
    change.check(env=on_github(change, hub), status=1)


def test_a_base_that_cannot_be_built_is_accepted_by_the_offered_line(change, hub):
    working = (change.folder / "build.sh").read_text()
    change.git("checkout", "-q", "main")
    change.commit({"build.sh": "exit 1"})
    change.git("checkout", "-q", "-B", "change")
    change.commit({"build.sh": working})
    change.check("--post", env=on_github(change, hub), status=4)
    assert offered(hub) == ["/benchgate accept * 1 intended"]
    hub.add_comment(7, "maintainer", offered(hub)[0])
    change.check(env=on_github(change, hub))


def test_only_a_writers_own_words_count(change, hub):
    hub.access["release-account"] = "admin"
    env = on_github(change, hub, token=github.USER_TOKEN)
    change.check("--post", env=env, status=1)
    hub.add_comment(7, "maintainer", f"> {LINE}\n\nNo.")
    hub.add_comment(8, "maintainer", LINE)
    for author in ("visitor", "visitor", "triager", "helper[bot]"):
        hub.add_comment(7, author, LINE)
    hub.add_comment(7, "maintainer", "/benchgate accept parse 20% slower")
    assert refusals(change.check(env=env, status=1)) == [
        "an acceptance by visitor does not count: its author may not write to the repository",
        "an acceptance by triager does not count: its author may not write to the repository",
        "an acceptance by helper[bot] does not count: it is by a bot",
        "an acceptance by maintainer does not count: it needs a pattern and then a ratio, such "
        "as 1.3"]
    assert len(hub.asked("/visitor/permission")) == 1


def test_a_fork_is_accepted_on_a_later_page_until_the_comment_is_edited(change, hub):
    env = on_github(change, hub, token=github.READ_ONLY_TOKEN, source="outsider/widget")
    for number in range(130):
        hub.add_comment(7, "visitor", f"remark {number}")
    comment = hub.add_comment(7, "maintainer", LINE)
    change.check("--post", env=env)
    comment["body"] = LINE.replace("1.3", "1.1")
    change.check("--post", env=env, status=1)


def test_a_token_that_may_not_ask_believes_only_the_owner(change, hub):
    hub.fail("/permission", 403, {"message": "Must have push access"}, times=9)
    hub.add_comment(7, "maintainer", LINE)
    (refusal,) = refusals(change.check(env=on_github(change, hub), status=1))
    assert "could not confirm that its author may write" in refusal and "403" in refusal
    hub.add_comment(7, "acme", LINE, author_association="OWNER")
    change.check(env=on_github(change, hub))


def test_it_holds_through_the_queue_and_the_merge_and_no_further(change, hub):
    hub.add_comment(7, "maintainer", LINE)
    change.git("checkout", "-q", "--detach", "main")
    squash = change.commit({"costs": "parse 1200\nrender 2000\n"}, "Validate input")
    queue = "refs/heads/gh-readonly-queue/main/pr-7-" + change.base
    change.check(env=on_github(change, hub, github.event(
        change.outside, "merge_group", squash, queue, {"merge_group": {"base_sha": change.base}})))
    change.git("checkout", "-q", "-B", "main")
    push = on_github(change, hub, github.event(change.outside, "push", squash))
    change.check(env=push, status=1)
    hub.pulls = [{"number": 7, "merge_commit_sha": squash, "merged_at": "2026-01-01T00:00:00Z"}]
    change.check(env=push)
    later = change.commit({"costs": "parse 1440\nrender 2000\n"}, "Follow up (#7)")
    change.check(env=on_github(change, hub, github.event(change.outside, "push", later)), status=1)


def test_gate_honours_it_before_and_after_the_merge(change, hub, benchgate, db):
    def measure(scale, env, status=0):
        rows = [{"scenario": name, "metric": "median_ns", "unit": "ns", "value": value}
                for name, value in [("big file", 1000 * scale), ("b", 500), ("c", 70)]]
        benchgate("ingest", benchgate.write("rows.json", rows), env=env, cwd=change.folder)
        return benchgate("gate", "--post", "--format=json", env=env, cwd=change.folder,
                         status=status)

    def push(number, scale, message="change"):
        sha = change.commit({"step": str(number)}, message)
        hub.pulls += [{"number": 7, "merge_commit_sha": sha, "merged_at": "2026-01-01T00:00:00Z"}
                      ] * message.endswith("(#7)")
        return measure(scale, on_github(change, hub, github.event(change.outside, "push", sha,
                                                                  run_id=number)))

    change.git("checkout", "-q", "main")
    for number in range(1, 7):
        push(number, 1 + number / 1000)
    change.git("checkout", "-q", "-B", "change")
    change.commit({})
    measure(4, on_github(change, hub), status=1)
    (line,) = offered(hub)
    assert line.startswith('/benchgate accept "big file" 4.')
    hub.add_comment(7, "maintainer", line)
    assert statuses(measure(4, on_github(change, hub)).json)["big file"] == "accepted"
    change.git("checkout", "-q", "main")
    assert push(7, 4.01, "Validate (#7)").json["verdict"] == "pass"
    assert [push(number, 4 + number / 1000).json["verdict"] for number in range(8, 14)] == [
        "pass"] * 6


def test_a_gitlab_note_counts_and_the_newest_replaces_an_older_one(change, lab):
    lab.add_comment(7, "reporter", LINE)
    lab.add_comment(7, gitlab.AUTHOR, LINE)
    lab.add_comment(7, "maintainer", f"added 1 commit\n\n{LINE}", system=True)
    lab.add_comment(7, "maintainer", LINE, internal=True)
    assert len(refusals(change.check(env=on_gitlab(change, lab), status=1))) == 3
    lab.add_comment(7, "maintainer", LINE.replace("1.3", "1.05"))
    lab.add_comment(7, "maintainer", LINE)
    change.check(env=on_gitlab(change, lab))


def test_gitlabs_job_token_vouches_for_whoever_started_the_job(change, lab):
    env = on_gitlab(change, lab, GITLAB_TOKEN=None)
    lab.add_comment(7, "reporter", LINE)
    lab.add_comment(7, "maintainer", LINE)
    for lab.started_by in ("contributor", "reporter"):
        assert "have the note's author retry the job" in refusals(
            change.check(env=env, status=1))[1]
    lab.started_by = "maintainer"
    change.check(env=env)


def test_a_misspelt_pattern_gets_a_warning(change, hub):
    hub.add_comment(7, "maintainer", "/benchgate accept prase 1.3 x\n/benchgate accept render 2 x")
    report = change.check("--post", env=on_github(change, hub), status=1).json
    assert report["warnings"] == ['the acceptance of "prase" by maintainer matches no series']
    assert "matches no series" in hub.comments[-1]["body"]
