"""
A stand-in for PostgREST, which cannot be installed where the tests run. It serves on loopback and
runs each request as one transaction in a real database, under the role that its credentials name.
"""
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import psycopg2
from psycopg2 import sql

from support.supabase import Refusal, role_of_bearer, role_of_key

OPERATORS = {"eq": "=", "neq": "<>", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
# By the longest prefix of the SQLSTATE; any other is 400.
STATUSES = {"08": 503, "53": 503, "53400": 500, "40": 500, "55": 500, "57": 500, "54": 500,
            "21000": 500, "23505": 409, "23503": 409, "42883": 404, "42P01": 404, "25006": 405,
            "25": 500, "P0": 500, "P0001": 400, "XX": 500}


def api_error(status, code, message, details=None, hint=None):
    return Refusal(status, {"code": code, "message": message, "details": details, "hint": hint})


def database_error(error, role):
    code, diagnosis = error.pgcode, error.diag
    if code == "42501":
        status = 401 if role == "anon" else 403
    elif code.startswith("PT"):
        status = int(code[2:])
    else:
        status = STATUSES.get(code, STATUSES.get(code[:2], 400))
    return api_error(status, code, diagnosis.message_primary, diagnosis.message_detail,
                     diagnosis.message_hint)


def apply_settings(cursor, settings):
    """Gives the statements that follow the time limit of a role or of a function."""
    for setting in settings or ():
        name, value = setting.split("=", 1)
        if name == "statement_timeout":
            cursor.execute("SELECT set_config(%s, %s, true)", (name, value))


def find_function(cursor, schema, name, given):
    """The function that takes these named arguments, or else the whole body as one unnamed."""
    cursor.execute(
        """SELECT coalesce(proargnames, '{}'), proargtypes::regtype[]::text[], provolatile,
                  proconfig
           FROM pg_proc WHERE pronamespace = to_regnamespace(%s) AND proname = %s""",
        (schema, name))
    for names, types, volatility, settings in cursor.fetchall():
        if set(names) == set(given) or (not names and types in (["json"], ["jsonb"])):
            return names, types, volatility, settings
    raise api_error(404, "PGRST202", f"Could not find the function {schema}.{name}"
                    f"({', '.join(sorted(given))}) in the schema cache")


def call_function(cursor, schema, name, body):
    """Calls a function that returns one value."""
    try:
        given = json.loads(body)
    except ValueError:
        raise api_error(400, "PGRST102", "Empty or invalid json") from None
    names, types, volatility, settings = find_function(cursor, schema, name, given)
    apply_settings(cursor, settings)
    if volatility != "v":
        cursor.execute("SET TRANSACTION READ ONLY")
    if names:
        columns = ", ".join(f'"{key}" {kind}' for key, kind in zip(names, types))
        arguments = ", ".join(f'given."{key}"' for key in names)
        call = f"({arguments}))::text FROM json_to_record(%s) AS given ({columns})"
    else:
        call = f"(%s::{types[0]}))::text"
    cursor.execute(sql.SQL("SELECT to_json({}" + call).format(sql.Identifier(schema, name)),
                   (body.decode(),))
    return cursor.fetchone()[0] or "null"


def read_relation(cursor, schema, name, query, max_rows):
    """Reads a table or view with `select`, `order`, `limit`, `offset` and simple comparisons."""
    cursor.execute("SELECT 1 FROM pg_class WHERE relnamespace = %s::regnamespace AND relname = %s",
                   (schema, name))
    if not cursor.fetchone():
        raise api_error(404, "PGRST205",
                        f"Could not find the table '{schema}.{name}' in the schema cache")
    columns, filters, order = sql.SQL("*"), [sql.SQL("true")], []
    window = {"limit": max_rows, "offset": 0}
    for key, value in parse_qsl(query):
        operator, _, operand = value.partition(".")
        if key == "select":
            columns = sql.SQL(", ").join(map(sql.Identifier, value.split(",")))
        elif key == "order":
            order = [term.partition(".") for term in value.split(",")]
        elif key in window:
            window[key] = int(value)
        elif operator in OPERATORS:
            filters.append(sql.SQL(" ").join(
                [sql.Identifier(key), sql.SQL(OPERATORS[operator]), sql.Literal(operand)]))
        else:
            raise api_error(400, "PGRST100", f'"failed to parse filter ({value})"')
    terms = [sql.Identifier(column) + sql.SQL(" DESC" if way == "desc" else "")
             for column, _, way in order]
    cursor.execute("SET TRANSACTION READ ONLY")
    cursor.execute(sql.SQL(
        """SELECT coalesce(json_agg(page), '[]')::text
           FROM (SELECT {} FROM {} WHERE {} {} LIMIT {} OFFSET {}) AS page""").format(
        columns, sql.Identifier(schema, name), sql.SQL(" AND ").join(filters),
        sql.SQL("ORDER BY " if terms else "") + sql.SQL(", ").join(terms),
        sql.Literal(min(window["limit"], max_rows)), sql.Literal(window["offset"])))
    return cursor.fetchone()[0]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        stand_in = self.server.stand_in
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        stand_in.requests.append(self)
        try:
            fault = stand_in.faults.pop(len(stand_in.requests), None)
            status, text, headers = 200, (fault or stand_in.serve)(self), {}
        except Refusal as refusal:
            status, text, headers = refusal.status, refusal.text, refusal.headers
        if text is None:
            return
        self.send_response(status)
        for name, value in {"Content-Length": len(text.encode()), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET


class PostgREST:
    """
    Use it in a `with` block. With `gateway` it is as on Supabase: under /rest/v1, and asking for
    an API key. `requests` has what came; `inject` puts faults in the place of the next ones.
    """

    def __init__(self, database, schemas=("public",), gateway=True, max_rows=1000):
        self.database = database.as_user("authenticator")
        self.schemas, self.gateway, self.max_rows = schemas, gateway, max_rows
        self.requests, self.faults = [], {}
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.stand_in = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def inject(self, *faults, after=0):
        """A fault takes the request, and gives the reply's text or None to hang up."""
        self.faults.update(enumerate(faults, len(self.requests) + after + 1))

    def lose_reply(self, request):
        """The fault of a connection that is cut just after the commit."""
        self.serve(request)

    def serve(self, request):
        address = urlsplit(request.path)
        root = "/rest/v1/" if self.gateway else "/"
        if not address.path.startswith(root):
            raise Refusal(404, {"error": "requested path is invalid"})
        role = (role_of_key if self.gateway else role_of_bearer)(request.headers)
        profile = "Accept-Profile" if request.command == "GET" else "Content-Profile"
        schema = request.headers.get(profile, self.schemas[0])
        if schema not in self.schemas:
            raise api_error(406, "PGRST106", f"Invalid schema: {schema}", hint=(
                f"Only the following schemas are exposed: {', '.join(self.schemas)}"))
        name = unquote(address.path[len(root):])
        connection = psycopg2.connect(self.database.url, options="-c extra_float_digits=0")
        try:
            with connection, connection.cursor() as cursor:
                cursor.execute("SELECT rolconfig FROM pg_roles WHERE rolname = %s", (role,))
                apply_settings(cursor, cursor.fetchone()[0])
                cursor.execute("SELECT set_config('role', %s, true), "
                               "set_config('search_path', %s, true), "
                               "set_config('request.method', %s, true)",
                               (role, schema, request.command))
                if name.startswith("rpc/"):
                    return call_function(cursor, schema, name[len("rpc/"):], request.body)
                return read_relation(cursor, schema, name, address.query, self.max_rows)
        except psycopg2.Error as error:
            raise database_error(error, role) from None
        finally:
            connection.close()


def refuse(status, body="", **headers):
    """The fault of a given reply."""
    def fault(_):
        raise Refusal(status, body, {name.replace("_", "-"): headers[name] for name in headers})
    return fault
