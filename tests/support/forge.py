"""What the stand-ins for GitHub and GitLab share: a loopback server, paging and faults on demand.

Their history is that of a real git repository. Neither has been compared with the live service.
"""
import json
import re
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlencode, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: object


@dataclass
class Answer(Exception):
    """A status of None closes the connection without a word."""
    status: object
    body: object = None
    headers: dict = field(default_factory=dict)


@dataclass
class Fault:
    pattern: str
    answer: Answer
    times: int
    after_acting: bool


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.forge.handle(Request(
            self.command, url.path, parse_qs(url.query), self.headers, json.loads(sent or "null")))
        if answer.status is None:
            return
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {**answer.headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_PUT = respond

    def log_message(self, *_):
        pass


class Forge:
    root = ""
    routes = {}
    default_page_size = 30

    def __init__(self, repository):
        self.repository = repository
        self.requests = []
        self.faults = []
        self.statuses = []
        self.comments = []
        self.pulls = []
        self.access = {}  # each member's role, by name
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.forge = self
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = self.origin + self.root

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def fail(self, pattern, status, body=None, headers=None, times=1, after_acting=False):
        """Gives this answer to the next requests whose "METHOD path" matches."""
        self.faults.append(Fault(pattern, Answer(status, body, headers or {}), times, after_acting))

    def asked(self, pattern):
        return [request for request in self.requests
                if re.search(pattern, f"{request.method} {request.path}")]

    def handle(self, request):
        self.requests.append(request)
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, f"{request.method} {request.path}"):
                fault.times -= 1
                if fault.after_acting:
                    self.act(request)
                return fault.answer
        return self.act(request)

    def act(self, request):
        try:
            self.admit(request)
            for pattern, name in self.routes.items():
                method, path = pattern.split()
                found = re.fullmatch(self.root + path, request.path)
                if found and method == request.method:
                    return getattr(self, name)(request, *map(unquote, found.groups()))
            raise Answer(404, {"message": "Not Found"})
        except Answer as refusal:
            return refusal

    def admit(self, request):
        raise NotImplementedError

    def page(self, request, items):
        size = min(int(request.query.get("per_page", [self.default_page_size])[0]), 100)
        number = int(request.query.get("page", [1])[0])
        links = {"prev": number - 1} if number > 1 else {}
        if number * size < len(items):
            links.update(next=number + 1, last=-(-len(items) // size))
        link = ", ".join(
            f'<{self.origin}{request.path}?{urlencode({**request.query, "page": page}, True)}>; '
            f'rel="{name}"' for name, page in links.items())
        return Answer(200, items[(number - 1) * size:number * size], {"link": link} if link else {})

    def git(self, *arguments):
        try:
            return self.repository(*arguments)
        except subprocess.CalledProcessError:
            raise Answer(404, {"message": "Not Found"})

    def history(self, start):
        """The SHA, parents, date and message of each ancestor."""
        records = self.git("log", "--format=%H|%P|%cI|%B%x00", start, "--").split("\0")[:-1]
        return [(sha, parents.split(), date, message) for sha, parents, date, message
                in (record.strip().split("|", 3) for record in records)]

    def list_merged(self, request, sha):
        return self.page(request, [pull for pull in self.pulls
                                   if pull.get("merge_commit_sha") == sha])

    def add_comment(self, number, author, body, **more):
        """`more` are further members of the comment as it is listed."""
        self.comments.append({"id": 5_000_000_000 + len(self.comments), "number": int(number),
                              "author": author, "body": body, "more": more})
        return self.comments[-1]

    def comment(self, comment_id):
        for comment in self.comments:
            if comment["id"] == int(comment_id):
                return comment
        raise Answer(404, {"message": "Not Found"})

    def states(self):
        return [status["state"] for status in self.statuses]
