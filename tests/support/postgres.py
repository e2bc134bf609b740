"""A throwaway Postgres cluster on a Unix socket."""
import glob
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg2
import psycopg2.extras

# The server refuses to run as root.
SERVER_USER = "postgres" if os.geteuid() == 0 else None


def postgres_program(name):
    """Of the newest installed server, or of the one whose programs POSTGRES_BIN names."""
    if "POSTGRES_BIN" in os.environ:
        return os.path.join(os.environ["POSTGRES_BIN"], name)
    debian = glob.glob(f"/usr/lib/postgresql/*/bin/{name}")
    return max(debian, key=lambda path: float(path.split("/")[4])) if debian else name


class Database:
    def __init__(self, cluster, name, user="postgres"):
        self.cluster, self.name = cluster, name
        self.url = f"postgresql://{user}@/{name}?host={cluster.folder}&port={cluster.port}"

    def as_user(self, user):
        return Database(self.cluster, self.name, user)

    def query(self, statement, *parameters):
        """The rows as dictionaries, on a connection of its own."""
        connection = psycopg2.connect(self.url, cursor_factory=psycopg2.extras.RealDictCursor)
        connection.autocommit = True
        try:
            cursor = connection.cursor()
            cursor.execute(statement, parameters or None)
            return [dict(row) for row in cursor] if cursor.description else []
        finally:
            connection.close()

    def value(self, statement, *parameters):
        (row,) = self.query(statement, *parameters)
        (value,) = row.values()
        return value


class Cluster:
    """Use it in a `with` block. `settings` are added to postgresql.conf."""

    def __init__(self, port=5432, **settings):
        self.port = port
        # A socket's path is short, so this cannot be under the checkout.
        self.folder = Path(tempfile.mkdtemp(prefix="benchgate-"))
        self.data = self.folder / "data"
        self.settings = {"listen_addresses": "", "fsync": "off", "port": port,
                         "unix_socket_directories": self.folder, **settings}
        self.numbers = itertools.count(1)
        self.admin = Database(self, "postgres")
        if SERVER_USER:
            shutil.chown(self.folder, SERVER_USER)

    def run(self, program, *arguments, check=True):
        subprocess.run([postgres_program(program), *map(str, arguments)], user=SERVER_USER,
                       cwd=self.folder, check=check, stdout=subprocess.DEVNULL)

    def create(self):
        self.run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "-N",
                 self.data)
        self.configure()

    def configure(self):
        with open(self.data / "postgresql.conf", "a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in self.settings.items())

    def start(self):
        self.run("pg_ctl", "-w", "-D", self.data, "-l", self.folder / "log", "start")

    def stop(self):
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "-w", "-D", self.data, "-m", "immediate", "stop", check=False)

    def new_database(self, template="template1"):
        name = f"test_{next(self.numbers)}"
        self.admin.query(f"CREATE DATABASE {name} TEMPLATE {template}")
        return Database(self, name)

    def __enter__(self):
        self.create()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
