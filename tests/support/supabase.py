"""The roles, keys and gateway of a Supabase project, for the PostgREST stand-in."""
import base64
import hmac
import json

JWT_SECRET = b"only-for-tests"
SECRET_KEY = "sb_secret_only-for-tests"
PUBLISHABLE_KEY = "sb_publishable_only-for-tests"
# Supabase's own "postgres" is no superuser, and this role stands for it.
PROJECT_OWNER = "project_owner"

ROLES = f"""
    CREATE ROLE anon NOLOGIN;
    CREATE ROLE authenticated NOLOGIN;
    CREATE ROLE service_role NOLOGIN BYPASSRLS;
    CREATE ROLE authenticator LOGIN NOINHERIT IN ROLE anon, authenticated, service_role;
    CREATE ROLE {PROJECT_OWNER} LOGIN CREATEROLE BYPASSRLS;
    ALTER ROLE anon SET statement_timeout = '3s';
    ALTER ROLE authenticated SET statement_timeout = '8s';
    ALTER ROLE authenticator SET statement_timeout = '8s';
    ALTER ROLE authenticator SET lock_timeout = '8s';
"""

# Older projects hand everything new in "public" to the API's roles, which is the harder case.
OPEN_DEFAULTS = "".join(
    f"""ALTER DEFAULT PRIVILEGES FOR ROLE {PROJECT_OWNER} IN SCHEMA public
        GRANT ALL ON {kind} TO anon, authenticated, service_role;"""
    for kind in ("TABLES", "FUNCTIONS"))


class Refusal(Exception):
    def __init__(self, status, body, headers=None):
        super().__init__(status)
        self.status, self.headers = status, headers or {}
        self.text = body if isinstance(body, str) else json.dumps(body)


def new_project(cluster):
    """An empty database, as its owner sees it, in a cluster that has had ROLES."""
    database = cluster.new_database()
    database.query(f"ALTER DATABASE {database.name} OWNER TO {PROJECT_OWNER}; "
                   f"GRANT ALL ON SCHEMA public TO {PROJECT_OWNER}; {OPEN_DEFAULTS}")
    return database.as_user(PROJECT_OWNER)


def encode(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def sign(text, secret):
    return encode(hmac.digest(secret, text.encode(), "sha256"))


def jwt(role, secret=JWT_SECRET):
    text = ".".join(encode(json.dumps(part).encode())
                    for part in ({"alg": "HS256", "typ": "JWT"}, {"role": role}))
    return f"{text}.{sign(text, secret)}"


def role_of_bearer(headers, otherwise="anon"):
    """What PostgREST itself does: believes a signed token, and takes none as anonymous."""
    if "Authorization" not in headers:
        return otherwise
    text, _, signature = headers["Authorization"].removeprefix("Bearer ").rpartition(".")
    if signature != sign(text, JWT_SECRET):
        raise Refusal(401, {"code": "PGRST301", "message": "No suitable key or wrong key type",
                            "details": None, "hint": None})
    return json.loads(base64.urlsafe_b64decode(text.split(".")[1] + "=="))["role"]


def role_of_key(headers):
    """What the gateway does first. A legacy key opens it, but only the bearer token has a role."""
    roles = {SECRET_KEY: "service_role", PUBLISHABLE_KEY: "anon",
             jwt("service_role"): "anon", jwt("anon"): "anon"}
    if "apikey" not in headers:
        raise Refusal(401, {"message": "No API key found in request"})
    if headers["apikey"] not in roles:
        raise Refusal(401, {"message": "Invalid API key"})
    return role_of_bearer(headers, roles[headers["apikey"]])
