"""A stand-in for GitHub's runner: as much of it as the example workflows and the Action use.

Every job gets a fresh folder, and the Action's own steps and scripts really run.
"""
import re
import shutil
import subprocess
from pathlib import Path

import yaml

from support.program import BINARY, ROOT

ACTION = ROOT / "ci" / "action"
EXAMPLES = ROOT / "ci" / "examples"
TOKEN = re.compile(r"'[^']*'|[A-Za-z_][\w.-]*\(?|&&|\|\||!(?!=)")
OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}
FUNCTIONS = {"format": str.format, "cancelled": lambda: False}


def evaluate(expression, context):
    def look_up(path):
        value = context
        for key in path.split("."):
            value = value.get(key, "") if isinstance(value, dict) else ""
        return value

    def translate(found):
        word = found.group()
        if word.startswith("'") or word.endswith("("):
            return word
        return OPERATORS.get(word) or f"look_up({word!r})"

    names = {**FUNCTIONS, "look_up": look_up, "failure": lambda: context["failed"]}
    return eval(TOKEN.sub(translate, expression).strip(), names)


def expand(value, context):
    if not isinstance(value, str):
        return str(value).lower()
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1], context)), value)


def expand_all(values, context):
    return {name: expand(value, context) for name, value in (values or {}).items()}


def is_due(step, context):
    condition = step.get("if", "1").removeprefix("${{").removesuffix("}}")
    survives_failure = "cancelled()" in condition or "failure()" in condition
    return (survives_failure or not context["failed"]) and evaluate(condition, context)


class Runner:
    """`measure(job, matrix)` gives what ./bench prints in that job, or None to crash it.

    With no `measure`, the project brings its own benchmarks.
    """

    def __init__(self, folder, project, env, measure, secrets):
        self.folder, self.project, self.env = folder, project, env
        self.measure, self.secrets = measure, secrets
        self.artifacts = {}
        self.log = ""
        self.job_count = 0
        self.token = ""
        self.forge = None  # which is told the workflow's permissions
        self.commands = {}  # stands in for a step, by its id

    def run(self, example, variables, env=None):
        """Gives each job's result and outputs. `example` is a file's name there, or a path."""
        workflow = yaml.safe_load((EXAMPLES / example).read_text())
        variables = {**self.env, **workflow.get("env", {}), **variables, **(env or {})}
        jobs = {}
        for name, job in workflow["jobs"].items():
            needs = job.get("needs", [])
            needs = {key: jobs[key] for key in ([needs] if isinstance(needs, str) else needs)}
            context = {
                "needs": needs, "secrets": self.secrets, "permissions": workflow["permissions"],
                "failed": any(need["result"] != "success" for need in needs.values()),
                "github": {"token": self.token, "sha": variables["GITHUB_SHA"],
                           "run_attempt": variables["GITHUB_RUN_ATTEMPT"],
                           "event": yaml.safe_load(
                               Path(variables["GITHUB_EVENT_PATH"]).read_text())}}
            jobs[name] = (self.run_matrix(name, job, context, variables) if is_due(job, context)
                          else {"result": "skipped"})
        return jobs

    def run_matrix(self, name, job, context, variables):
        legs = [{key: value} for key, values in job.get("strategy", {}).get("matrix", {}).items()
                for value in values]
        ended = [self.run_job(name, job, {**context, "matrix": leg}, variables)
                 for leg in legs or [{}]]
        return {"result": "failure" if any(leg["failed"] for leg in ended) else "success",
                "outputs": expand_all(job.get("outputs"), ended[-1])}

    def run_job(self, name, job, context, variables):
        self.job_count += 1
        home = self.folder / f"job-{self.job_count}"
        for part in ("work", "temp"):
            (home / part).mkdir(parents=True)
        if self.measure:
            printed = self.measure(name, context["matrix"])
            bench = home / "work" / "bench"
            bench.write_text("#!/bin/sh\n" + (f"echo '{printed}'" if printed else "exit 9"))
            bench.chmod(0o755)
        context = {**context, "home": home, "runner": {"temp": home / "temp"}}
        return self.run_steps(job["steps"], context, {
            **variables, "RUNNER_OS": "Linux", "RUNNER_TEMP": str(home / "temp"),
            "GITHUB_PATH": str(home / "path"), "GITHUB_STEP_SUMMARY": str(home / "summary")})

    def run_steps(self, steps, context, variables):
        context = {**context, "steps": {}, "failed": False}
        for step in steps:
            if not is_due(step, context):
                continue
            if step.get("id") in self.commands:
                worked, outputs = self.commands[step["id"]](), {}
            elif "run" in step:
                worked, outputs = self.run_script(step, context, variables)
            else:
                worked, outputs = self.use(step, context, variables)
            context["failed"] |= not worked
            context["steps"][step.get("id")] = {
                "outputs": outputs, "outcome": "success" if worked else "failure"}
        return context

    def run_script(self, step, context, variables):
        assert "${{" not in step["run"], "an expression is spliced into a script"
        outputs = context["home"] / "outputs"
        outputs.write_text("")
        if self.forge:
            self.forge.granted = context["permissions"]
        done = subprocess.run(
            ["bash", "-e", "-c", step["run"]], cwd=context["home"] / "work", text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env={**variables, **expand_all(step.get("env"), context), "GITHUB_OUTPUT": outputs})
        self.log += done.stdout
        return done.returncode == 0, dict(
            line.split("=", 1) for line in outputs.read_text().splitlines())

    def use(self, step, context, variables):
        action, inputs = step["uses"].split("@")[0], expand_all(step.get("with"), context)
        if action == "OWNER/benchgate/ci/action":
            return self.use_benchgate(inputs, context, variables)
        assert re.fullmatch("[^@]+@[0-9a-f]{40}", step["uses"]), "the action is not pinned"
        if action == "actions/checkout":
            source = self.project.checkout(inputs.get("ref", variables["GITHUB_SHA"]))
            shutil.copytree(source, context["home"] / "work", dirs_exist_ok=True)
        elif action == "actions/cache/restore":
            Path(inputs["path"]).mkdir()
            (Path(inputs["path"]) / "benchgate").symlink_to(BINARY)
            return True, {"cache-hit": "true"}
        elif action == "actions/upload-artifact":
            self.artifacts[inputs["name"]] = context["home"] / "work" / inputs["path"]
        else:
            assert action == "actions/download-artifact"
            shutil.copytree(self.artifacts[inputs["name"]], inputs["path"], dirs_exist_ok=True)
        return True, {}

    def use_benchgate(self, inputs, context, variables):
        action = yaml.safe_load((ACTION / "action.yml").read_text())
        assert set(inputs) <= set(action["inputs"])
        defaults = {name: entry.get("default", "") for name, entry in action["inputs"].items()}
        ended = self.run_steps(
            action["runs"]["steps"],
            {**context, "inputs": {**expand_all(defaults, context), **inputs}},
            {**variables, "GITHUB_ACTION_PATH": str(ACTION)})
        return not ended["failed"], {name: expand(entry["value"], ended)
                                     for name, entry in action["outputs"].items()}
