"""Names that repeat, and histories that were stored under a name which is read otherwise now."""

import json

import pytest

from support import dotnet
from support.made_up import by_name, json_lines, statuses


def rates(*suites, frames=""):
    return "".join(
        f"{heading}{frames}  mylib x {rate:,} ops/sec ±1.00% (50 runs sampled)\n"
        for heading, rate in suites
    )


def toolchain(time):
    return json.dumps(
        dotnet.report(
            dotnet.benchmark(
                launches=((time * 0.99, time, time * 1.01),),
                job="Job-ABCDEF(Runtime=.NET 9.0, Toolchain=net90)",
            )
        )
    )


def appended(time):
    return (
        json.dumps(
            {
                "context": {"num_cpus": 1},
                "benchmarks": [{"name": "BM_Get", "run_type": "iteration", "real_time": time}],
            }
        )
        + "\n"
    )


def stored(source, metric, unit, runtime="default", **values):
    return [
        {
            "source": source,
            "name": name,
            "runtime": runtime,
            "metric": metric,
            "unit": unit,
            "value": value,
            "host": "ci",
        }
        for name, value in values.items()
    ]


def rate_rows(**values):
    return stored("benchmarkjs", "ops_per_second", "ops/s", **values)


# The gated rows that release 1.0.0 made of a report, that report when `k` times slower, and the
# names that it has now.
RENAMED = {
    "headings": (
        rate_rows(**{"mylib": 90000, "mylib #2": 3000}),
        lambda k: rates(("# star\n", 90000 // k), ("# braces\n", 3000 // k)),
        ["braces/mylib", "star/mylib"],
    ),
    "erased text": (
        rate_rows(**{"running  mylib": 9000}),
        lambda k: rates(("", 9000 // k), frames="running\x1b[2K\x1b[G"),
        ["mylib"],
    ),
    "frames": (
        rate_rows(**{"mylib": 5, "mylib #2": 9000}),
        lambda k: rates(("", 9000 // k), frames="mylib x 5 ops/sec ±0.00% (1 run sampled)\r"),
        ["mylib"],
    ),
    "categories": (
        stored("benchmarkdotnet", "mean_ns", "ns", "net8.0", **{"Json": 10, "Json #2": 300}),
        lambda k: dotnet.table(
            "Method | Categories | Mean",
            f"Json | Read | {10 * k}.00 ns",
            f"Json | Write | {300 * k}.00 ns",
        ),
        ["Json [Read]", "Json [Write]"],
    ),
    "toolchain": (
        stored(
            "benchmarkdotnet",
            "median_ns",
            "ns",
            "net9.0",
            **{"Shop.Text.Parse [Toolchain=net90]": 100},
        ),
        lambda k: toolchain(100 * k),
        ["Shop.Text.Parse"],
    ),
    "toolchain alone": (
        stored("benchmarkdotnet", "mean_ns", "ns", "net90", Parse=100),
        lambda k: dotnet.table("Method | Toolchain | Mean", f"Parse | net90 | {100 * k}.0 ns"),
        ["Parse"],
    ),
    "appended": (
        stored(
            "google-benchmark",
            "median_ns",
            "ns",
            **{"BM_Get": 100, "BM_Get #2": 100, "BM_Get #3": 100},
        ),
        lambda k: appended(100 * k) * 2,
        ["BM_Get"],
    ),
    "clock": (
        stored("custom", "time", "ns", **{"replay": 12, "replay #2": 150}),
        lambda k: (
            f"scenario,metric,value,unit\n09:30:00 replay,time,{12 * k},ns\n"
            f"16:00:00 replay,time,{150 * k},ns\n"
        ),
        ["09:30:00 replay", "16:00:00 replay"],
    ),
}


def store_past(benchgate, git, rows, count=6):
    past = []
    for run in range(count):
        sha = git.commit()
        past += [
            {
                **row,
                "value": row["value"] * (1 + run % 3 / 200),
                "run_id": f"old-{run}",
                "sha": sha,
                "branch": "main",
            }
            for row in rows
        ]
    benchgate("ingest", "-", stdin=json_lines(past))


def judge(benchgate, git, text, *flags):
    sha = git.commit()
    benchgate("ingest", "-", "--host", "ci", "--run-id", sha, *flags, stdin=text + "\n" * git.calls)
    return benchgate("gate", "--format", "json", status=(0, 1)).json


def compared(report):
    return {
        result["name"]: (result["status"], result["base_runs"])
        for result in report["results"]
        if result["metric"] != "allocated_bytes"
    }


@pytest.mark.parametrize("kind", RENAMED)
def test_a_stored_history_carries_on(benchgate, git, db, kind):
    rows, report, names = RENAMED[kind]
    store_past(benchgate, git, rows)
    git("checkout", "-q", "-b", "slow")
    verdict = judge(benchgate, git, report(3), "--pr", 1)
    assert verdict["verdict"] != "pass" and sorted(compared(verdict)) == names
    assert all(
        status in ("regressed", "suspect") and runs == 6
        for status, runs in compared(verdict).values()
    )
    git("checkout", "-q", "main")
    for runs in range(6, 11):
        verdict = judge(benchgate, git, report(1))
        assert (verdict["verdict"], compared(verdict)) == (
            "pass",
            dict.fromkeys(names, ("unchanged", runs)),
        )
    for pattern, expected in ((), names), ((names[0],), names[:1]):
        listed = benchgate(
            "history", *pattern, "--metric", rows[0]["metric"], "--format", "json"
        ).json
        assert {
            series["name"]: len(series["points"]) for series in listed["series"]
        } == dict.fromkeys(expected, 11)


def test_a_history_is_found_by_its_former_name_and_follows_its_first_successors(benchgate, git, db):
    rows, report, _ = RENAMED["headings"]
    store_past(benchgate, git, rows)
    judge(benchgate, git, report(1))
    for _ in range(4):
        judge(benchgate, git, rates(("# extglob\n", 70), ("# braces\n", 3000), ("# star\n", 90000)))
    [series] = benchgate("history", "star/mylib", "--format", "json").json["series"]
    assert [round(point["value"], -4) for point in series["points"]] == [90000] * 11


def test_rules_and_failures_of_the_former_name_still_hold(benchgate, git, db):
    store_past(
        benchgate, git, rate_rows(mylib=9000) + stored("benchmarkjs", "error", "flag", throws=1)
    )
    git.commit("rule", {"benchgate.ini": "[rule noisy]\nscenario = mylib\naction = ignore\n"})
    verdict = judge(
        benchgate, git, "# star\nmylib x 90 ops/sec ±1.00% (50 runs sampled)\nthrows: \n"
    )
    assert verdict["verdict"] != "fail"
    assert [(result["name"], result["reason"].split(":")[0]) for result in verdict["results"]] == [
        ("star/throws", "already failing on the base")
    ]


def test_former_names_are_not_matched_by_place_when_a_suite_is_inserted(benchgate, git, db):
    store_past(benchgate, git, RENAMED["headings"][0])
    verdict = judge(
        benchgate, git, rates(("# extglob\n", 70), ("# star\n", 90000), ("# braces\n", 3000))
    )
    assert verdict["verdict"] == "inconclusive"
    assert set(statuses(verdict).values()) == {"new", "missing"}


@pytest.mark.parametrize(
    "base, head, verdict",
    [
        ((9000, 300), (9000, 300), "pass"),
        ((9000, 300), (70, 9000, 300), "inconclusive"),
        ((9000,), (70, 9000), "inconclusive"),
        ((9000, 300), (300,), "inconclusive"),
        ((9000, 300), (9000, 30), "fail"),
    ],
)
@pytest.mark.parametrize(
    "command", [("compare", "a", "b"), ("ab", "--base", "cat a", "--head", "cat b")]
)
def test_repeated_names_are_matched_only_if_equally_many(benchgate, command, base, head, verdict):
    for name, side in ("a", base), ("b", head):
        benchgate.write(
            name,
            "other x 50.00 ops/sec ±1.00% (50 runs sampled)\n"
            + rates(*(("", rate) for rate in side)),
        )
    report = benchgate(*command, "--format", "json", status=(0, 1)).json
    assert report["verdict"] == verdict
    if verdict == "inconclusive":
        assert {result["reason"] for result in report["results"] if result["name"] == "mylib"} == {
            f"the base has {len(base)} of this name and this commit {len(head)}, so they cannot be "
            "matched; give each a name of its own"
        }


def test_older_runs_with_more_of_a_name_are_no_baseline(benchgate, git, db):
    store_past(benchgate, git, rate_rows(**{"mylib": 900000, "mylib #2": 9000, "mylib #3": 300}))
    for runs in range(5):
        verdict = judge(benchgate, git, rates(("", 9000), ("", 300)))
        assert runs == 0 or by_name(verdict)["mylib #2"]["base_runs"] == runs


def test_numbers_that_are_part_of_names_are_no_places(benchgate):
    for name, count in ("a", 2), ("b", 3):
        benchgate.write(
            name,
            "scenario,metric,value\n" + "".join(f"case #{i + 1},t_ns,50\n" for i in range(count)),
        )
    report = benchgate("compare", "a", "b", "--format", "json").json
    assert (report["verdict"], statuses(report)) == ("pass", {"case #3": "new"})
