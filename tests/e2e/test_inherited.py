"""Red means this change did it: what the base shows already is named, and holds nothing."""
import pytest

from support.made_up import by_name, measurement, noisy_run

PARTIAL = dict.fromkeys(["sort", "hash", "copy", "scan"])


def request(project, git, rows):
    git("checkout", "-q", "-B", "feature", "main")
    git.commit()
    project.upload(rows, "--pr", "7")
    return project.gate()


def crashed(seed):
    """The crash of one benchmark takes a later one with it."""
    return noisy_run(seed, {"copy": None, "scan": None}) + [
        measurement("copy", 1, metric="error", unit="", meta={"error": "segfault"})]


def test_a_crash_on_the_base_is_named(project, git):
    project.grow(5)
    git.commit()
    project.upload(crashed(1))
    assert project.gate()["verdict"] == "fail"
    report = request(project, git, crashed(2))
    assert (report["verdict"], report["compared"], report["total"]) == ("pass", 4, 6)
    assert "1 already failing on the base (copy); 1 already absent on the base (scan)" in (
        report["summary"])
    assert by_name(report)["copy"]["inherited"]


@pytest.mark.parametrize("policy", ["", "[gate]\nmissing = fail\n"])
def test_a_partial_run_of_the_base_does_not_shrink_the_total(project, git, policy):
    git.commit(files={"benchgate.ini": policy})
    project.grow(5)
    project.advance(PARTIAL)
    report = request(project, git, noisy_run(2, PARTIAL))
    assert (report["verdict"], report["compared"], report["total"]) == ("pass", 2, 6)
    assert "4 already absent on the base (copy, hash, scan, …)" in report["summary"]
    assert report["absent_jobs"] == []
    assert request(project, git, noisy_run(3, {"sort": 3}))["verdict"] == "fail"


def test_a_partial_run_of_the_base_is_no_cover_for_a_removal(project, git):
    project.grow(5)
    project.advance(PARTIAL)
    report = request(project, git, noisy_run(2, {"sort": None}))
    assert (report["verdict"], report["compared"], report["total"]) == ("inconclusive", 5, 6)


def test_a_removal_on_the_base_is_forgotten_in_time(project, git):
    project.grow(3)
    project.grow(2, {"sort": None})
    assert request(project, git, noisy_run(2, {"sort": None}))["total"] == 6
    git("checkout", "-q", "main")
    project.grow(1, {"sort": None})
    assert request(project, git, noisy_run(3, {"sort": None}))["total"] == 5


def test_an_unmeasured_base_is_said_first(project, git):
    project.grow(5)
    base = git.commit()
    report = request(project, git, noisy_run(2, {"parse": 3}))
    assert report["summary"].startswith("the base was not measured, so the cause may be older; "
                                        "1 regressed (parse")
    assert report["next_step"].startswith(f"the base, {base[:10]}, was not measured: measure it")


def test_what_only_nightly_runs_measure_is_not_asked_of_a_request(project, git):
    project.grow(3, event="schedule")
    assert request(project, git, noisy_run(2, {"sort": None}))["verdict"] == "inconclusive"
    git("checkout", "-q", "main")
    project.advance({"sort": None}, event="push")
    project.measure(event="schedule")
    report = request(project, git, noisy_run(3, {"sort": None}))
    assert (report["verdict"], report["total"]) == ("pass", 5)
