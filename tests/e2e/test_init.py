"""`init`, and the workflows that run `check`. A script stands in for the toolchain."""
import configparser
import os
import subprocess

import pytest
import yaml

from support import github, gitlab
from support.git import Repository
from support.program import BINARY, ROOT
from support.suites import SuiteProject
from support.workflow import Runner

WORKFLOW = ".github/workflows/benchgate.yml"
GO_PROJECT = {"benchgate.ini": None, "go.mod": "module example.invalid/widget\n",
              "speed_test.go": "func BenchmarkParse(b *testing.B) {}\n"}
GO = """#!/bin/sh
echo "$*" >>"$LOG"
case $* in *"-bench "*) ;; *) exit 0 ;; esac
printf 'goos: linux\\npkg: widget\\n'
while read -r name value; do echo "Benchmark_$name 100 $value ns/op"; done <costs
printf 'PASS\\nok widget 1s\\n'
"""


@pytest.fixture
def project(benchgate):
    """A Go project with no benchgate.ini."""
    benchgate.write("tools/go", GO).chmod(0o755)
    benchgate.env["PATH"] = f"{benchgate.folder / 'tools'}:{benchgate.env['PATH']}"
    made = SuiteProject(benchgate, GO_PROJECT)
    made.git("config", "uploadpack.allowAnySHA1InWant", "true")
    made.init = lambda *arguments, **options: benchgate(
        "init", *arguments, **{"cwd": made.folder, **options})

    def checkout(sha):
        folder = benchgate.folder / f"clone-{sha}"
        if not folder.exists():
            folder.mkdir()
            clone = Repository(folder)
            clone("remote", "add", "origin", made.folder.as_uri())
            clone("fetch", "-q", "--depth", "1", "origin", sha)
            clone("checkout", "-q", sha)
        return folder

    made.checkout = checkout
    return made


def suites(folder):
    parser = configparser.RawConfigParser()
    parser.read(folder / "benchgate.ini")
    return {name.split()[1]: dict(parser[name]) for name in parser.sections()}


def open_request(project, source):
    head = project.git("rev-parse", "HEAD")
    project.git("checkout", "-q", "-B", "test-merge", "main")
    project.git("merge", "-q", "--no-ff", "-m", "test merge", "change")
    merge = project.git("rev-parse", "HEAD")
    project.git("checkout", "-q", "change")
    return github.pull_request_event(project.outside, merge, head, source=source)


@pytest.fixture
def runner(project, benchgate):
    with github.GitHub(project.git) as forge:
        made = Runner(project.outside, project, {**benchgate.env, "GITHUB_API_URL": forge.url},
                      None, {})
        made.forge, made.token = forge, github.READ_ONLY_TOKEN
        yield made


def test_the_first_pull_request_passes_and_a_forks_slowdown_fails(project, runner):
    done = project.init()
    assert "suite go works: 2 benchmarks" in done.stdout
    assert len(project.logged()) == 3 and "-bench ^Benchmark_parse$" in project.logged()[2]
    assert project.git("status", "--short") == "?? .github/\n?? benchgate.ini"
    assert list(project.temporary.iterdir()) == []

    project.commit({})
    runner.token = github.TOKEN
    jobs = runner.run(project.folder / WORKFLOW, open_request(project, github.REPO))
    assert (jobs["benchmarks"]["result"], runner.forge.states()) == ("success", ["success"]), (
        runner.log)
    assert "compared 2 of 2" in runner.forge.comments[0]["body"]

    project.git("branch", "-f", "main")
    project.slow_down()
    runner.token = github.READ_ONLY_TOKEN
    jobs = runner.run(project.folder / WORKFLOW, open_request(project, "outsider/widget"))
    summary = (project.outside / "job-2" / "summary").read_text()
    assert jobs["benchmarks"]["result"] == "failure" and "/benchgate accept" in summary, runner.log


@pytest.mark.parametrize("example, results", [
    ("check.yml", ["success"]), ("pull-request.yml", ["success", "skipped"]),
    ("matrix.yml", ["success", "success", "skipped", "skipped"])])
def test_each_workflow_gives_a_fork_its_verdict(project, runner, example, results):
    project.git("checkout", "-q", "main")
    project.write({"bench": "#!/bin/sh\ngo test -bench . ./...\n"})
    (project.folder / "bench").chmod(0o755)
    project.commit({"benchgate.ini": "[suite]\nrun = ./bench\n"})
    project.git("checkout", "-q", "-B", "change")
    project.commit({"README": "harmless"})
    jobs = runner.run(example, open_request(project, "outsider/widget"))
    assert [job["result"] for job in jobs.values()] == results, runner.log
    assert "pass: no regression" in runner.log
    project.slow_down()
    jobs = runner.run(example, open_request(project, "outsider/widget"))
    assert "failure" in [job["result"] for job in jobs.values()] and "fail: 1 regr" in runner.log


def test_the_gitlab_job_needs_no_variable(project, benchgate):
    project.git("remote", "add", "origin", "git@gitlab.example.invalid:acme/widget.git")
    project.init("--no-trial", "--from", "acme/benchgate@v2")
    job = yaml.safe_load((project.folder / ".gitlab-ci.yml").read_text())["benchmarks"]
    assert job["image"] == "golang:1" and "/acme/benchgate v2" in "".join(job["before_script"])
    head = project.slow_down()
    done = subprocess.run(["sh", "-ec", "\n".join(job["script"])], cwd=project.folder, env={
        **benchgate.env, **gitlab.merge_request_pipeline(head, "detached",
                                                         DIFF_BASE_SHA=project.base),
        "PATH": f"{os.path.dirname(BINARY)}:{benchgate.env['PATH']}"})
    assert done.returncode == 1


def test_nothing_is_overwritten(project):
    own = {"benchgate.ini": "[gate]\n", ".gitlab-ci.yml": "tests: { script: [make] }\n"}
    project.write(own)
    done = project.init()
    assert "[suite go]" in done.stdout and "include: [{ local: .gitlab/benchgate.yml }]" in (
        done.stdout)
    assert {name: (project.folder / name).read_text() for name in own} == own
    project.write({".gitlab/benchgate.yml": "edited", "benchgate.ini": "[suite a]\nrun = true\n"})
    assert "suite a works" in project.init().stdout
    assert (project.folder / ".gitlab/benchgate.yml").read_text() == "edited"


def test_a_failed_trial_says_why_and_keeps_the_files(project, benchgate):
    benchgate.write("tools/go", "#!/bin/sh\necho no such package; exit 1\n")
    done = project.init(status=2)
    assert "no such package" in done.stderr and 'suite "go" does not work yet' in done.stderr
    assert "go" in suites(project.folder) and (project.folder / WORKFLOW).exists()


def test_an_unknown_project_gets_no_files(project):
    project.write({"go.mod": None})
    assert "has no Cargo, Go, npm" in project.init(status=2).stderr
    assert project.git("status", "--short") == "D go.mod"


def test_a_project_in_a_folder_on_another_branch(project):
    project.git("branch", "-m", "main", "trunk")
    project.write({"it's here/go.mod": "module inner\n"})
    project.init("--no-trial", cwd=project.folder / "it's here")
    workflow = yaml.safe_load((project.folder / WORKFLOW).read_text())
    assert workflow[True]["push"] == {"branches": ["trunk"]}
    assert workflow["jobs"]["benchmarks"]["steps"][-1]["with"] == {
        "mode": "check", "working-directory": "it's here"}


@pytest.mark.parametrize("files, expected", [
    ({"Cargo.toml": "[dev-dependencies]\ncriterion = '0.5'\n"},
     {"cargo": {"only": "--nresamples 2000 {regex}", "output": "target/criterion"}}),
    ({"Cargo.toml": "[package]\n", "benches/a.rs": "#[bench]\n"}, {"cargo": {"only": "{names}"}}),
    ({"package.json": '{"scripts": {"prebench": "", "bench": "", "build": "tsc"}}',
      "package-lock.json": "{}", "bench/my run.js": "import { run } from 'mitata';", "a.js": "1",
      "node_modules/other/index.js": "import 'x' from 'mitata';"},
     {"npm": {"build": "npm ci --no-audit && npm run build",
              "only": "BENCHMARKS={regex}; npm run --silent bench",
              "benchmark_files": "bench/my?run.js benchgate-mitata.mjs"}}),
    ({"package.json": "{}", "a.bench.ts": "import {\n  bench,\n  describe,\n} from 'vitest'"},
     {"npm": {"run": "--outputJson", "only": "-t {regex}"}}),
    ({"package.json": "{}", "a.bench.ts": "import { test } from 'vitest'\ntest(({ bench }) =>"},
     {"npm": {"run": "--reporter=json --outputFile=", "only": "-t {regex}"}}),
    ({"pyproject.toml": "[project]\n[project.optional-dependencies]\r\na = []\r\ntest = []",
      "package.json": "{}", "tests/test_a.py": "def test_a(benchmark):\n",
      "perf/bench_b.py": "def test_b(data, benchmark):\n"},
     {"pytest": {"build": "-e '.[test]'", "only": "perf/bench_b.py tests -k {names}"}}),
    ({"CMakeLists.txt": "project(widget CXX)\noption(WIDGET_BENCHMARKS on OFF)\n",
      "speed tests/CMakeLists.txt":
          "# add_executable(old a.cc)\nADD_EXECUTABLE( ${PROJECT_NAME}_speed a.cc)\n"
          "add_executable(tool b.cc)\n"
          "target_link_libraries(${PROJECT_NAME}_speed\r\n  PRIVATE benchmark::benchmark_main)\n"},
     {"widget_speed": {"build": "-DWIDGET_BENCHMARKS=ON",
                       "only": "'build/speed tests/widget_speed' --benchmark_out"}}),
    ({"src/Shop.csproj": "<Project/>", "perf/Shop.Perf.csproj":
      '\ufeff<TargetFrameworks>net8.0;net9.0</TargetFrameworks>'
      '<PackageReference Include="BenchmarkDotNet" />'},
     {"shop-perf": {"build": "dotnet build perf/Shop.Perf.csproj -c Release -f net9.0",
                    "only": "{names}"}})])
def test_each_kind_of_project_is_recognised(benchgate, git, files, expected):
    for name, text in files.items():
        benchgate.write(name, text)
    assert "found no benchmarks" not in benchgate("init", "--no-trial").stderr
    written = suites(benchgate.folder)
    assert written.keys() == expected.keys()
    for name, keys in expected.items():
        for key, part in keys.items():
            assert part in written[name][key]


def test_the_demos_benchmarks_are_really_tried(benchgate, git):
    for path in (ROOT / "demo" / "project").iterdir():
        benchgate.write(path.name, path.read_bytes())
    git.commit()
    assert "suite words works: 2 benchmarks" in benchgate("init").stdout
