"""Help, the version and mistyped commands."""
import re
import shlex
import subprocess

import pytest

from support.program import BINARY


def commands(benchgate):
    listing = benchgate("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def test_version(benchgate):
    assert re.fullmatch(r"benchgate \d+\.\d+\.\d+\n", benchgate("--version").stdout)


def test_every_command_has_examples_that_use_only_its_own_options(benchgate):
    assert {"ingest", "gate", "compare", "db"} <= set(commands(benchgate))
    for command in commands(benchgate):
        text, examples = benchgate(command, "--help").stdout.split("Examples:\n")
        own = [shlex.split(line) for line in examples.splitlines()
               if line.split()[:2] == ["benchgate", command] and not re.search("[|&]", line)]
        assert own, command
        for word in sum(own, []):
            assert not re.fullmatch("--[a-z-]+", word) or f"\n  {word}" in text, (command, word)


@pytest.mark.parametrize("arguments, message", [
    (["gaet"], 'unknown command "gaet"\nhint: did you mean "gate"?'),
    (["frobnicate"], 'unknown command "frobnicate"\nhint: "benchgate --help" lists the commands'),
    (["gate", "--stirct"], 'unknown option "--stirct"\nhint: did you mean "--strict"?'),
    (["gate", "-db=postgres://u:secret@h"], 'unknown option "-db"\nhint: did you mean "--db"?'),
    (["gate", "--format", "jsno"], 'option "--format" takes one of text, json, markdown, not '
                                   '"jsno"\nhint: did you mean "json"?'),
    (["gate", "--base", "--strict"],
     'option "--base" needs a value\nhint: see "benchgate gate --help"'),
    (["gate", "--pr", "1.5"], 'option "--pr" takes a whole number from 1 to 2147483647, not "1.5"'
                              '\nhint: see "benchgate gate --help"'),
    (["compare"], 'too few arguments for "compare"\n'
                  'hint: usage: benchgate compare BASE HEAD [OPTION...]'),
])
def test_bad_usage_is_explained(benchgate, arguments, message):
    outcome = benchgate(*arguments, status=2)
    assert (outcome.stdout, outcome.stderr) == ("", f"error: {message}\n")


def test_output_that_cannot_be_written_is_an_error(benchgate):
    with open("/dev/full", "w") as full:
        done = subprocess.run([BINARY, "--help"], stdout=full, stderr=subprocess.PIPE, text=True,
                              env=benchgate.env)
    assert (done.returncode, done.stderr) == (
        3, "error: could not write to standard output: No space left on device\n")


@pytest.mark.parametrize("command", [["ingest"], ["import"], ["query", "runs"], ["compare", "a"]])
@pytest.mark.parametrize("address", ["postgres://u:SE@C/RET@/db", "postgres://u:SECRET=@/db",
                                     "user=u password='SE CRET'"])
def test_an_address_in_the_wrong_place_keeps_its_password(benchgate, command, address):
    assert not re.search("SE|RET", benchgate(*command, address, status=2).stderr)
