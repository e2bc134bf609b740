"""A stand-in for GitHub's REST API, with its documented limits, and the variables of its events."""
import json

from support.forge import Answer, Forge

REPO = "acme/widget"
TOKEN = "ghs_workflowSecret"
READ_ONLY_TOKEN = "ghs_readOnlySecret"
USER_TOKEN = "ghp_personalSecret"
AUTHORS = {TOKEN: "github-actions[bot]", READ_ONLY_TOKEN: "github-actions[bot]",
           USER_TOKEN: "release-account"}
PERMISSIONS = {"admin": "admin", "maintain": "write", "write": "write", "triage": "read",
               "read": "read"}
SCOPES = {"/statuses/": "statuses", "/check-runs": "checks", "/issues/": "pull-requests",
          "/pulls": "pull-requests", "/commits": "contents", "/compare/": "contents",
          "/contents/": "contents"}
CONCLUSIONS = ("success", "failure", "neutral", "action_required")


def require(condition, field):
    if not condition:
        raise Answer(422, {"message": "Validation Failed",
                           "errors": [{"field": field, "code": "invalid"}]})


def token_of(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


class GitHub(Forge):
    root = "/api/v3"
    routes = {
        "GET /user": "user",
        f"POST /repos/{REPO}/statuses/([^/]+)": "create_status",
        f"POST /repos/{REPO}/check-runs": "create_check_run",
        f"GET /repos/{REPO}/issues/([0-9]+)/comments": "list_comments",
        f"POST /repos/{REPO}/issues/([0-9]+)/comments": "create_comment",
        f"PATCH /repos/{REPO}/issues/comments/([0-9]+)": "edit_comment",
        f"GET /repos/{REPO}/collaborators/([^/]+)/permission": "permission",
        f"GET /repos/{REPO}/commits": "list_commits",
        f"GET /repos/{REPO}/commits/([^/]+)/pulls": "list_merged",
        f"GET /repos/{REPO}/compare/(.+)[.][.][.](.+)": "compare",
        f"GET /repos/{REPO}/contents/(.+)": "read_file",
        f"GET /repos/{REPO}/pulls": "list_pulls",
    }

    def __init__(self, repository):
        super().__init__(repository)
        self.check_runs = []
        self.granted = None  # the workflow's "permissions"; None for all

    def admit(self, request):
        token = token_of(request)
        if not request.headers.get("User-Agent"):
            raise Answer(403, "Request forbidden by administrative rules.")
        if request.headers.get("X-GitHub-Api-Version") != "2022-11-28":
            raise Answer(400, {"message": "Unsupported version"})
        if (token or request.method != "GET") and token not in AUTHORS:
            raise Answer(401, {"message": "Bad credentials"})
        needed = next((name for part, name in SCOPES.items() if part in request.path), None)
        level = "read" if request.method == "GET" else "write"
        if (level == "write" and token == READ_ONLY_TOKEN) or (
                needed and token.startswith("ghs_") and self.granted is not None
                and self.granted.get(needed) not in (level, "write")):
            raise Answer(403, {"message": "Resource not accessible by integration"},
                         {"x-accepted-github-permissions": f"{needed}={level}"})

    def permission(self, request, name):
        if not token_of(request):
            raise Answer(401, {"message": "Requires authentication"})
        role = self.access.get(name, "read")
        return Answer(200, {"permission": PERMISSIONS[role], "role_name": role})

    def user(self, request):
        if token_of(request) != USER_TOKEN:
            raise Answer(403, {"message": "Resource not accessible by integration"})
        return Answer(200, {"login": AUTHORS[USER_TOKEN]})

    def create_status(self, request, sha):
        description = request.body.get("description", "")
        require(request.body["state"] in ("pending", "success", "failure", "error"), "state")
        require(len(description) <= 140 and max(description) <= "\uffff", "description")
        require(len(request.body["context"]) <= 255, "context")
        self.git("cat-file", "-e", sha)
        self.statuses.append({"sha": sha, **request.body})
        return Answer(201, request.body)

    def create_check_run(self, request):
        output = request.body["output"]
        require(request.body["name"] and request.body["conclusion"] in CONCLUSIONS, "conclusion")
        require(output["title"] and 0 < len(output["summary"].encode()) <= 65535, "output")
        self.git("cat-file", "-e", request.body["head_sha"])
        self.check_runs.append(request.body)
        return Answer(201, {"id": len(self.check_runs)})

    def list_comments(self, request, number):
        return self.page(request, [
            {"id": comment["id"], "body": comment["body"],
             "user": {"login": comment["author"],
                      "type": "Bot" if comment["author"].endswith("[bot]") else "User"},
             "author_association": "MEMBER" if comment["author"] in self.access else "NONE",
             **comment["more"]}
            for comment in self.comments if comment["number"] == int(number)])

    def create_comment(self, request, number):
        require(len(request.body["body"].encode()) <= 65535, "body")
        return Answer(201, self.add_comment(number, AUTHORS[token_of(request)],
                                            request.body["body"]))

    def edit_comment(self, request, comment_id):
        require(len(request.body["body"].encode()) <= 65535, "body")
        self.comment(comment_id)["body"] = request.body["body"]
        return Answer(200, self.comment(comment_id))

    def list_commits(self, request):
        return self.page(request, [
            {"sha": sha, "parents": [{"sha": parent} for parent in parents],
             "commit": {"message": message, "committer": {"date": date}}}
            for sha, parents, date, message in self.history(request.query["sha"][0])])

    def compare(self, _, base, head):
        return Answer(200, {"merge_base_commit": {"sha": self.git("merge-base", base, head)}})

    def read_file(self, request, path):
        require("raw" in request.headers["Accept"], "accept")
        return Answer(200, self.git("show", f"{request.query['ref'][0]}:{path}") + "\n")

    def list_pulls(self, request):
        return self.page(request, [pull for pull in self.pulls
                                   if pull["head"]["label"] == request.query["head"][0]])


def event(folder, name, sha, ref="refs/heads/main", payload=None, run_id=9_000_000_001):
    """The variables of a job. They name no API, so nothing is contacted until a test adds one."""
    path = folder / f"event-{name}-{run_id}.json"
    path.write_text(json.dumps({"repository": {"default_branch": "main"}, **(payload or {})}))
    return {
        "CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": REPO, "GITHUB_SHA": sha,
        "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path), "GITHUB_REF": ref,
        "GITHUB_RUN_ID": str(run_id), "GITHUB_RUN_ATTEMPT": "1", "GITHUB_WORKFLOW": "benchmarks",
        "GITHUB_SERVER_URL": "https://forge.invalid", "GITHUB_HEAD_REF": "", "GITHUB_BASE_REF": "",
    }


def pull_request_event(folder, sha, head, branch="feature", source=REPO, name="pull_request",
                       **options):
    """Of pull request 7. Its base.sha is of no use, as the real one may be stale."""
    request = {"number": 7, "base": {"ref": "main", "sha": "0" * 40},
               "head": {"sha": head, "ref": branch, "repo": {"full_name": source}}}
    ref = "refs/pull/7/merge" if name == "pull_request" else "refs/heads/main"
    return {**event(folder, name, sha, ref, {"number": 7, "pull_request": request}, **options),
            "GITHUB_HEAD_REF": branch, "GITHUB_BASE_REF": "main"}


def workflow_run_event(folder, main, head, branch="main", source="outsider/widget", workflow=None,
                       **trigger):
    """Triggered by run 9000000001, by default that of a fork's pull request."""
    trigger = {"id": 9_000_000_001, "run_attempt": 1, "name": "benchmarks", "head_sha": head,
               "event": "pull_request", "conclusion": "success", "head_branch": branch,
               "head_repository": {"full_name": source}, "pull_requests": [], **trigger}
    payload = {"workflow_run": trigger, "workflow": workflow}
    return {**event(folder, "workflow_run", main, payload=payload, run_id=77),
            "GITHUB_WORKFLOW": "benchmark verdict"}
