"""An intended slowdown fails nothing, wherever its commit goes."""
import pytest

from support.made_up import by_name, statuses

SLOWED = {"parse": 2.5}


@pytest.fixture
def accepted(project, benchgate, git):
    """Pull request 7 is checked out, slowed and accepted."""
    project.grow(10)
    git("checkout", "-q", "-b", "feature")
    project.advance(SLOWED, "--pr", "7")
    project.gate(status=1)
    benchgate("accept", "--reason", "input is now validated", "--by", "maintainer")
    return project


def next_request(project, git, slower):
    git("checkout", "-q", "-B", "next", "main")
    project.advance(slower, "--pr", "8")
    return statuses(project.gate())


def test_it_holds_across_pushes_and_says_who_and_why(accepted):
    accepted.advance(SLOWED, "--pr", "7")
    result = by_name(accepted.gate(status=0))["parse"]
    assert result["status"] == "accepted"
    assert result["reason"].endswith(" by maintainer: input is now validated")


def test_more_than_was_accepted_still_fails(accepted):
    accepted.advance({"parse": 3.5, "sort": 2}, "--pr", "7")
    report = accepted.gate(status=1)
    assert statuses(report) == {"parse": "regressed", "sort": "regressed"}
    assert by_name(report)["parse"]["reason"].startswith("beyond the ×2.")


def test_it_does_not_excuse_another_request(accepted, git):
    assert next_request(accepted, git, SLOWED) == {"parse": "regressed"}


@pytest.mark.parametrize("merge", ["squash", "silent squash", "merge commit", "fast-forward"])
def test_it_follows_the_merge_into_main_and_the_next_request(accepted, git, merge):
    git("checkout", "-q", "main")
    if merge in ("squash", "merge commit"):
        accepted.advance()
    if "squash" in merge:
        git("merge", "-q", "--squash", "feature")
        git("commit", "-q", "-m", "Validate input" + (" (#7)" if merge == "squash" else ""))
    else:
        git("merge", "-q", "--no-edit", "feature")

    assert next_request(accepted, git, SLOWED) == {"parse": "accepted"}
    git("checkout", "-q", "main")
    accepted.measure(SLOWED)
    assert statuses(accepted.gate(status=0)) == {"parse": "accepted"}
    assert next_request(accepted, git, SLOWED) == {}
    assert next_request(accepted, git, {"parse": 5}) == {"parse": "regressed"}


def test_a_commit_is_accepted_by_pattern_and_revoked(project, benchgate):
    project.grow(5)
    sha = project.advance({"sort": 2, "scan": 2})
    benchgate("accept", "--sha", sha, "--scenario", "s*", "--ratio", "2.2", "--reason", "a | b")
    assert statuses(project.gate(status=0)) == {"sort": "accepted", "scan": "accepted"}

    (row,) = benchgate("accept", "--list").stdout.splitlines()[1:]
    assert f"commit {sha[:10]}  s*" in row and "×2.20" in row and row.endswith("a | b")
    benchgate("accept", "--revoke", row.split()[0])
    project.gate(status=1)


def test_there_must_be_a_reason_and_something_to_accept(project, benchgate):
    sha = project.grow(3)[-1]
    assert ('error: "accept" takes one of --reason, --list and --revoke\n'
            in benchgate("accept", status=2).stderr)
    assert (f"error: commit {sha[:10]} has no such slowdown to accept\n"
            in benchgate("accept", "--reason", "why", status=2).stderr)


def test_naming_a_request_takes_its_commit_whatever_is_checked_out(project, benchgate, git):
    project.grow(5)
    git("checkout", "-q", "-b", "seven")
    project.advance(SLOWED, "--pr", "7")
    assert next_request(project, git, {"sort": 3}) == {"sort": "regressed"}
    benchgate("accept", "--pr", "7", "--reason", "why")
    assert statuses(project.gate("--pr", "7", status=0)) == {"parse": "accepted"}
    assert statuses(project.gate(status=1)) == {"sort": "regressed"}
    assert ('error: no results are stored for pull request 9 of "'
            in benchgate("gate", "--pr", "9", status=2).stderr)


def test_an_acceptance_that_would_do_nothing_is_pointed_out(project, benchgate, git):
    git.commit(files={"code": "fast"})
    sha = project.grow(3)[-1]
    assert (f"warning: the pattern matches no series of commit {sha[:10]}\n" in benchgate(
        "accept", "--scenario", "prase", "--ratio", "2", "--reason", "why").stderr)
    benchgate.write("code", "slow")
    project.measure(SLOWED)
    assert ("error: cannot accept a slowdown of uncommitted changes\n"
            in benchgate("accept", "--reason", "why", status=2).stderr)


@pytest.mark.parametrize("message, same_changes", [(["--no-edit"], False), (["-m", "own"], True)])
def test_a_commits_acceptance_follows_a_squash_onto_a_moved_main(project, benchgate, git, message,
                                                                 same_changes):
    project.grow(10)
    git("checkout", "-q", "-b", "feature")
    git.commit()
    project.advance(SLOWED)
    benchgate("accept", "--reason", "intended")
    if not same_changes:
        git.commit("after the acceptance")
    git("checkout", "-q", "main")
    project.advance()
    assert next_request(project, git, SLOWED) == {"parse": "regressed"}
    git("checkout", "-q", "main")
    git("merge", "-q", "--squash", "feature")
    git("commit", "-q", *message)
    project.measure(SLOWED)
    assert statuses(project.gate(status=0)) == {"parse": "accepted"}


def test_once_it_is_reverted_the_old_level_counts_again(accepted, git):
    git("checkout", "-q", "main")
    accepted.advance(SLOWED, message="Validate input (#7)")
    accepted.advance(message="revert")
    assert next_request(accepted, git, {"parse": 1.6})["parse"] in ("suspect", "regressed")


@pytest.mark.parametrize("branch, flags", [("main", []), ("other", ["--pr", "8"])])
def test_a_subject_does_not_borrow_it(accepted, git, branch, flags):
    git("checkout", "-q", "-B", branch, "main")
    accepted.advance(SLOWED, *flags, message="Tidy up, as asked in (#7)")
    assert statuses(accepted.gate(status=1)) == {"parse": "regressed"}


def test_a_pattern_accepts_a_removal(project, benchgate):
    project.grow(3)
    project.advance({"sort": None, "scan": None})
    benchgate("accept", "--scenario", "sort", "--ratio", "1", "--reason", "gone")
    assert statuses(project.gate()) == {"sort": "accepted", "scan": "missing"}
    benchgate("accept", "--scenario", "sc*", "--ratio", "2", "--reason", "gone")
    assert project.gate()["verdict"] == "pass"
