"""What `check` builds from, and that it leaves the user's tree and the machine as they were."""
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support.git import Repository
from support.program import BINARY
from support.suites import BUILD, SUITE, SuiteProject, statuses

SLOWER = {"parse": "regressed", "render": "unchanged"}
SLOW_COSTS = "parse 1200\nrender 2000\n"
LOCAL_SUBMODULES = {"GIT_CONFIG_COUNT": 1, "GIT_CONFIG_KEY_0": "protocol.file.allow",
                    "GIT_CONFIG_VALUE_0": "always"}


@pytest.fixture
def repo(benchgate):
    return SuiteProject(benchgate)


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns)
            for path in folder.rglob("*") if path.is_file()}


def test_the_head_has_every_kind_of_edit_and_the_tree_is_untouched(repo):
    repo.commit({"removed": "", "was-file": "", "staged": "old", "tool": ""})
    repo.write({"costs": SLOW_COSTS, "removed": None, "was-file": None, "staged": "new",
                "new folder/it's\nnew": "", "out/ignored": "", "was-file/inner": ""})
    (repo.folder / "link").symlink_to("costs")
    (repo.folder / "tool").chmod(0o755)
    repo.git("add", "staged")
    before = snapshot(repo.folder)
    look = ('echo $(pwd | wc -c) $(cat staged) $(readlink link) $(find . -type f -perm -100) '
            '$(find . -path ./.git -prune -o -type f -print | LC_ALL=C sort) >>"$LOG"; sh build.sh')
    report = repo.check("--build", look, "--run", "sh out/bench", status=1).json
    head, base = (line.split(" ", 1) for line in repo.logged())
    assert head[0] == base[0]
    assert head[1] == ("new costs ./tool ./.gitignore ./benchgate.ini ./build.sh ./costs "
                       "./new folder/it's ./staged ./tool ./was-file/inner new")
    assert base[1] == ("old ./.gitignore ./benchgate.ini ./build.sh ./costs ./removed ./staged "
                       "./tool ./was-file")
    assert (statuses(report), report["head"]["runs"][0]["dirty"]) == (SLOWER, True)
    assert snapshot(repo.folder) == before


def test_a_named_commit_is_measured_without_the_edits(repo):
    harmless = repo.commit({"README": ""})
    repo.write({"costs": SLOW_COSTS})
    report = repo.check("--sha", harmless).json
    assert (report["base"]["sha"], report["head"]["runs"][0]["dirty"]) == (repo.base, False)


def test_stale_products_in_the_tree_are_not_what_runs(benchgate):
    makefile = "bench: costs\n\tsh build.sh && cp out/bench bench\n"
    repo = SuiteProject(benchgate, {"Makefile": makefile})
    repo.slow_down()
    repo.write({"bench": "echo stale", "cmake/CMakeCache.txt": "", "cmake/deep/file": ""})
    done = repo.check("--build", "test ! -e cmake && make", "--run", "sh bench", status=1)
    assert statuses(done.json) == SLOWER


def test_a_build_can_ask_git_for_its_version(repo):
    repo.git("tag", "-a", "-m", "first", "v1")
    head = repo.commit({"README": ""})
    repo.check("--build", 'git describe --dirty >>"$LOG"; sh build.sh', "--run", "sh out/bench")
    assert repo.logged() == [f"v1-1-g{head[:7]}", "v1"]


def with_submodule(benchgate):
    repo = SuiteProject(benchgate, {"build.sh": "cp lib/costs .\n" + BUILD})
    (repo.outside / "lib").mkdir()
    lib = Repository(repo.outside / "lib")
    lib.commit(files={"costs": "parse 1000\nrender 2000\n"})
    repo.git("checkout", "-q", "main")
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", "../lib", "lib")
    repo.commit({})
    repo.git("checkout", "-q", "-B", "change")
    return repo, lib


def test_each_side_has_its_own_commit_of_a_submodule(benchgate):
    repo, lib = with_submodule(benchgate)
    lib.commit(files={"costs": SLOW_COSTS})
    repo.git("-C", "lib", "pull", "-q")
    repo.commit({})
    assert statuses(repo.check(status=1).json) == SLOWER

    clone = repo.outside / "clone"
    repo.git("clone", "-q", ".", clone)
    assert statuses(repo.check("--base", "main", cwd=clone, env=LOCAL_SUBMODULES,
                               status=1).json) == SLOWER
    assert list((clone / "lib").iterdir()) == []


def test_edits_within_a_submodule_count(benchgate):
    repo, _ = with_submodule(benchgate)
    repo.write({"lib/costs": SLOW_COSTS})
    assert statuses(repo.check(status=1).json) == SLOWER


@pytest.mark.parametrize("branch, arguments", [
    ("change", []), ("change", ["--base", "main"]), ("change", ["--base", "origin/main"]),
    ("change", ["--base", "HEAD~20"]), ("change", ["--base", "first"]), ("slow-main", None)])
def test_a_shallow_clone_fetches_its_base(repo, branch, arguments):
    repo.git("tag", "first")
    repo.git("branch", "slow-main", repo.slow_down())
    for _ in range(19):
        repo.git("commit", "-q", "--allow-empty", "-m", "more")
    repo.git("checkout", "-q", "main")
    repo.commit({"README": "main has moved on"})
    if arguments is None:
        repo.git("checkout", "-q", branch)
    clone = repo.outside / "clone"
    repo.git("clone", "-q", "--depth=1", "--no-tags", "-b", branch, f"file://{repo.folder}", clone)
    report = repo.check(*arguments or [], cwd=clone, status=1).json
    assert (report["base"]["sha"], statuses(report)) == (repo.base, SLOWER)
    assert repo.git("-C", clone, "status", "--porcelain") == ""


def test_a_base_that_cannot_be_found_is_an_error(repo):
    repo.slow_down()
    assert 'error: the base "mian" is no branch' in repo.check("--base", "mian", status=2).stderr
    repo.git("branch", "-D", "main")
    assert "hint: name the base with --base" in repo.check(status=2).stderr


@pytest.mark.parametrize("program", ["{shared}/bench", "$SHARED/bench", "bench"])
def test_builds_that_write_one_shared_program_are_refused(repo, program):
    shared = repo.outside / "bin"
    shared.mkdir()
    repo.slow_down()
    done = repo.check("--build", f"sh build.sh; install out/bench {shared}",
                      "--run", program.format(shared=shared), status=2,
                      env={"SHARED": shared, "PATH": f"{shared}:{os.environ['PATH']}"})
    assert f'both sides would run "{shared}/bench", which each build writes' in done.stderr


@pytest.mark.parametrize("build, run", [("sh build.sh", "sh {tree}/out/bench"),
                                        ("cd {tree} && sh build.sh", "sh out/bench")])
def test_a_command_that_leads_back_to_the_users_tree_is_refused(repo, build, run):
    repo.slow_down()
    done = repo.check("--build", build.format(tree=repo.folder),
                      "--run", run.format(tree=repo.folder), status=2)
    assert "from your working tree\n" in done.stderr
    assert not (repo.folder / "out").exists()


def test_a_linked_worktree_of_a_sparse_partial_clone_with_the_scratch_folder_inside(repo):
    repo.commit({"deep/costs": SLOW_COSTS, "build.sh": "cp deep/costs .\n" + BUILD})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone, tree = repo.outside / "clone", repo.outside / "a tree"
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", f"file://{repo.folder}", clone)
    repo.git("-C", clone, "worktree", "add", "-q", "-b", "other", tree)
    (tree / "tmp").mkdir()
    done = repo.check("--base", "main", cwd=tree, env={"TMPDIR": "tmp"}, status=1)
    assert statuses(done.json) == SLOWER
    assert not (tree / "deep").exists() and not any((tree / "tmp").iterdir())


def test_variables_do_not_lead_to_the_users_tree_or_a_shared_target(benchgate):
    repo = SuiteProject(benchgate, {"pyproject.toml": "", "src/package.py": ""})
    repo.commit({})
    look = ('echo "${CARGO_TARGET_DIR-none} $WORKSPACE $PYTHONPATH" | sed "s|$PWD|HERE|g" >>"$LOG"'
            "; sh build.sh")
    repo.check("--build", look, "--run", "sh out/bench",
               env={"CARGO_TARGET_DIR": repo.outside / "target", "WORKSPACE": repo.folder,
                    "PYTHONPATH": f"{repo.folder}/lib:/opt"})
    assert repo.logged() == ["none HERE HERE/src:HERE/lib:/opt"] * 2


@pytest.mark.parametrize("env, flags", [({}, "-Cllvm-args=-align-all-functions=6"),
                                        ({"CARGO_BUILD_RUSTFLAGS": "--cfg=own"}, "--cfg=own"),
                                        ({"CARGO_BUILD_RUSTFLAGS": ""}, "")])
def test_rust_functions_are_aligned_alike_in_builds_and_runs(benchgate, env, flags):
    repo = SuiteProject(benchgate)
    repo.commit({})
    look = 'echo "[$CARGO_BUILD_RUSTFLAGS]" >>"$LOG"; '
    repo.check("--build", look + "sh build.sh", "--run", look + "sh out/bench", env=env)
    assert set(repo.logged()) == {f"[{flags}]"}


@pytest.mark.parametrize("name, own, flags", [
    ("RUSTFLAGS", "-D warnings", "-D warnings -Cllvm-args=-align-all-functions=6"),
    ("RUSTFLAGS", "-Cllvm-args=-align-all-functions=5", "-Cllvm-args=-align-all-functions=5"),
    ("CARGO_ENCODED_RUSTFLAGS", "-g", "-g\x1f-Cllvm-args=-align-all-functions=6"),
    ("CARGO_ENCODED_RUSTFLAGS", "", "-Cllvm-args=-align-all-functions=6")])
def test_a_jobs_own_rust_flags_do_not_displace_the_alignment(benchgate, name, own, flags):
    repo = SuiteProject(benchgate)
    repo.commit({})
    repo.check("--build", f'echo "${name}" >>"$LOG"; sh build.sh', "--run", "sh out/bench",
               env={name: own})
    assert repo.logged() == [flags] * 2


# One stays in the group, one leaves the session, and one ignores the polite signal.
STUBBORN = """mkdir -p locked/in; chmod 0 locked/in; chmod 500 locked
sleep 300 & echo $! >>"$LOG"
setsid sh -c 'sleep 300 & echo $! >>"$LOG"' >/dev/null 2>&1
sh -c 'trap "" TERM; echo $$ >>"$LOG"; exec sleep 300'
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def leftovers(repo):
    return [pid for pid in repo.logged() if Path("/proc", pid).exists()] + list(
        repo.temporary.iterdir())


@pytest.mark.parametrize("number, flags", [
    (signal.SIGINT, ["--run", STUBBORN]), (signal.SIGTERM, ["--build", STUBBORN, "--run", "true"]),
    (signal.SIGKILL, ["--run", STUBBORN])], ids=["interrupt", "terminate", "kill"])
def test_nothing_is_left_after_a_signal(repo, number, flags):
    repo.commit({})
    running = subprocess.Popen(
        [BINARY, "check", *flags], cwd=repo.folder, stderr=subprocess.DEVNULL,
        env={name: str(value) for name, value in repo.benchgate.env.items()},
        start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: len(repo.logged()) == 3)
    os.killpg(running.pid, number)
    assert running.wait(60) == -number
    if number == signal.SIGKILL:
        wait_until(lambda: not leftovers(repo))
    assert leftovers(repo) == []


def test_nothing_is_left_after_the_time_limit(repo):
    repo.commit({})
    report = repo.check("--run", STUBBORN, "--time-limit", 0.5, status=4).json
    assert report["notes"][-1].endswith("was still running")
    assert leftovers(repo) == []


def test_the_time_limit_ends_a_build_too(benchgate):
    repo = SuiteProject(benchgate, {"benchgate.ini": SUITE + "time_limit = 200 ms\n"})
    repo.commit({"build.sh": "sleep 300"})
    assert "the head's build did not end within the time limit of 0.2 s" in repo.check(
        status=2).stderr


def test_a_daemon_of_the_build_is_not_waited_for_and_does_not_stay(repo):
    repo.commit({})
    repo.check("--build", 'setsid sleep 300 & echo $! >>"$LOG"; sh build.sh',
               "--run", "sh out/bench")
    assert (len(repo.logged()), leftovers(repo)) == (2, [])
