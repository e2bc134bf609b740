"""A stand-in for GitLab's REST API, with its documented limits, and its pipelines' variables."""
import re
import zlib

from support.forge import Answer, Forge

TOKEN = "glpat-projectSecret"
JOB_TOKEN = "glcbt-jobSecret"
AUTHOR = "project_42_bot"
STATES = ("pending", "running", "success", "failed", "canceled", "skipped")
FOR_JOB_TOKEN = re.compile(
    r"GET /api/v4/(job|projects/42/(merge_requests/\d+(/notes)?|"
    r"repository/(commits/[^/]+(/merge_requests)?|files/[^/]+/raw)))")
LEVELS = {"guest": 10, "reporter": 20, "developer": 30, "maintainer": 40}
PIPELINE = 3_000_000_001


def user(name):
    return {"id": zlib.crc32(name.encode()), "username": name}


class GitLab(Forge):
    root = "/api/v4"
    default_page_size = 20
    routes = {
        "GET /user": "user",
        "GET /job": "job",
        "GET /projects/42/members/all/([0-9]+)": "member",
        "GET /projects/42/merge_requests/[0-9]+": "merge_request",
        "POST /projects/42/statuses/([^/]+)": "create_status",
        "GET /projects/42/merge_requests/([0-9]+)/notes": "list_notes",
        "POST /projects/42/merge_requests/([0-9]+)/notes": "create_note",
        "PUT /projects/42/merge_requests/[0-9]+/notes/([0-9]+)": "edit_note",
        "GET /projects/42/repository/commits": "list_commits",
        "GET /projects/42/repository/commits/([^/]+)": "read_commit",
        "GET /projects/42/repository/commits/([^/]+)/merge_requests": "list_merged",
        "GET /projects/42/repository/merge_base": "merge_base",
        "GET /projects/42/repository/files/([^/]+)/raw": "read_file",
    }

    def __init__(self, repository):
        super().__init__(repository)
        self.started_by = "contributor"
        self.job_names = ["measure", "measure-again", "benchmarks"]
        self.is_protected = False  # the branch, from the token's user

    def admit(self, request):
        may_read = (request.headers.get("JOB-TOKEN") == JOB_TOKEN
                    and FOR_JOB_TOKEN.fullmatch(f"{request.method} {request.path}"))
        if request.headers.get("PRIVATE-TOKEN") != TOKEN and not may_read:
            raise Answer(401, {"message": "401 Unauthorized"})

    def user(self, _):
        return Answer(200, {"username": AUTHOR})

    def job(self, _):
        return Answer(200, {"user": user(self.started_by)})

    def member(self, _, user_id):
        for name, role in self.access.items():
            if user(name)["id"] == int(user_id):
                return Answer(200, {**user(name), "state": "active", "access_level": LEVELS[role]})
        raise Answer(404, {"message": "404 Not found"})

    def merge_request(self, _):
        may_merge = self.access.get(self.started_by) == "maintainer"
        return Answer(200, {"user": {"can_merge": may_merge}})

    def create_status(self, request, sha):
        """Of the pipelines, only PIPELINE is not a child."""
        if request.body.get("pipeline_id", PIPELINE) != PIPELINE:
            raise Answer(404, {"message": "404 Pipeline for pipeline_id, sha and ref Not Found"})
        if self.is_protected:
            raise Answer(403, {"message": "403 Forbidden"})
        if request.body["name"] in self.job_names:
            raise Answer(400, {"message": {"name": ["has already been taken"]}})
        if request.body["state"] not in STATES:
            raise Answer(400, {"error": "state does not have a valid value"})
        for name in ("description", "target_url"):
            if len(request.body.get(name, "")) > 255:
                raise Answer(400, {"message": {name: ["is too long (maximum is 255 characters)"]}})
        if request.body["state"] == "pending" and self.states()[-1:] == ["pending"]:
            raise Answer(400, {"message": "Cannot transition status via :enqueue from :pending"})
        self.git("cat-file", "-e", sha)
        self.statuses.append({"sha": sha, **request.body})
        return Answer(201, request.body)

    def page(self, request, items):
        answer = super().page(request, items)
        has_next = 'rel="next"' in answer.headers.get("link", "")
        following = int(request.query.get("page", [1])[0]) + 1
        answer.headers["x-next-page"] = following if has_next else ""
        return answer

    def list_notes(self, request, number):
        return self.page(request, [
            {"id": note["id"], "body": note["body"], "author": user(note["author"]),
             "system": False, **note["more"]}
            for note in reversed(self.comments) if note["number"] == int(number)])

    def create_note(self, request, number):
        return Answer(201, self.add_comment(number, AUTHOR, request.body["body"]))

    def edit_note(self, request, note_id):
        note = self.comment(note_id)
        if note["author"] != AUTHOR:
            raise Answer(403, {"message": "403 Forbidden"})
        note["body"] = request.body["body"]
        return Answer(200, note)

    def list_commits(self, request):
        return self.page(request, [
            {"id": sha, "parent_ids": parents, "committed_date": date, "message": message}
            for sha, parents, date, message in self.history(request.query["ref_name"][0])])

    def read_commit(self, _, sha):
        sha, parents, date, message = self.history(sha)[0]
        return Answer(200, {"id": sha, "parent_ids": parents, "committed_date": date,
                            "message": message})

    def merge_base(self, request):
        return Answer(200, {"id": self.git("merge-base", *request.query["refs[]"])})

    def read_file(self, request, path):
        return Answer(200, self.git("show", f"{request.query['ref'][0]}:{path}") + "\n")


def pipeline(sha, **more):
    """The variables of a job. They name no API, so nothing is contacted until a test adds one."""
    return {
        "CI": "true", "GITLAB_CI": "true", "CI_PROJECT_ID": "42", "CI_PROJECT_PATH": "acme/widget",
        "CI_PIPELINE_ID": str(PIPELINE), "CI_PIPELINE_URL": "https://forge.invalid/pipelines/1",
        "CI_PIPELINE_SOURCE": "push", "CI_COMMIT_SHA": sha, "CI_COMMIT_BRANCH": "main",
        "CI_DEFAULT_BRANCH": "main", "CI_JOB_TOKEN": JOB_TOKEN, **more,
    }


def merge_request_pipeline(sha, kind, **more):
    """Of merge request 7. The keywords are given without their CI_MERGE_REQUEST_."""
    request = {"IID": "7", "ID": "991", "PROJECT_ID": "42", "SOURCE_PROJECT_ID": "42",
               "PROJECT_PATH": "acme/widget", "SOURCE_BRANCH_NAME": "feature",
               "TARGET_BRANCH_NAME": "main", "EVENT_TYPE": kind, "SOURCE_BRANCH_SHA": "",
               "TARGET_BRANCH_SHA": "", **more}
    return pipeline(sha, CI_PIPELINE_SOURCE="merge_request_event", CI_COMMIT_BRANCH="",
                    **{f"CI_MERGE_REQUEST_{name}": value for name, value in request.items()})
