"""A stand-in for a Slack incoming webhook. It has not been compared with the live service."""
from support.forge import Answer, Forge

SECRET = "T000/B000/s3cr3t"


class Webhook(Forge):
    root = f"/services/{SECRET}"

    def __init__(self):
        super().__init__(None)
        self.messages = []

    def act(self, request):
        if (request.method, request.path) != ("POST", self.root):
            return Answer(404, "no_service")
        if request.headers.get("Content-Type") != "application/json":
            return Answer(400, "invalid_payload")
        if not request.body.get("text"):
            return Answer(400, "no_text")
        self.messages.append(request.body["text"])
        return Answer(200, "ok")
