"""A throwaway Postgres cluster on a Unix socket."""
import atexit
import functools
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
ROOM_FOR_CLUSTERS = 4 << 30


def postgres_program(name):
    """Of the newest installed server, or of the one whose programs POSTGRES_BIN names."""
    if "POSTGRES_BIN" in os.environ:
        return os.path.join(os.environ["POSTGRES_BIN"], name)
    debian = glob.glob(f"/usr/lib/postgresql/*/bin/{name}")
    return max(debian, key=lambda path: float(path.split("/")[4])) if debian else name


def scratch_folder(parent=None):
    """A socket's path is short, so this cannot be under the checkout."""
    folder = Path(tempfile.mkdtemp(prefix="benchgate-", dir=parent))
    if SERVER_USER:
        shutil.chown(folder, SERVER_USER)
    return folder


def memory_folder():
    """Copying a database is mostly making files, which is quickest in memory. None without room."""
    folder = "/dev/shm"
    has_room = os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > ROOM_FOR_CLUSTERS
    return folder if has_room else None


def run_as_server(folder, *command, check=True):
    subprocess.run(list(map(str, command)), user=SERVER_USER, cwd=folder, check=check,
                   stdout=subprocess.DEVNULL)


@functools.cache
def pristine_data():
    """One initdb, which all the clusters of this process copy."""
    folder = scratch_folder(memory_folder())
    atexit.register(shutil.rmtree, folder)
    run_as_server(folder, postgres_program("initdb"), "-A", "trust", "-U", "postgres", "-E", "UTF8",
                  "--locale=C", "-N", "data")
    return folder / "data"


class Database:
    def __init__(self, cluster, name, user="postgres"):
        self.cluster, self.name = cluster, name
        self.url = f"postgresql://{user}@/{name}?host={cluster.folder}&port={cluster.port}"

    def as_user(self, user):
        return Database(self.cluster, self.name, user)

    def query(self, statement, *parameters, **named):
        """The rows as dictionaries, on a connection of its own."""
        connection = psycopg2.connect(self.url, cursor_factory=psycopg2.extras.RealDictCursor)
        connection.autocommit = True
        try:
            cursor = connection.cursor()
            cursor.execute(statement, parameters or named or None)
            return [dict(row) for row in cursor] if cursor.description else []
        finally:
            connection.close()

    def value(self, statement, *parameters):
        (row,) = self.query(statement, *parameters)
        (value,) = row.values()
        return value


class Cluster:
    """Use it in a `with` block. `settings` are added to postgresql.conf.

    One with fsync on is on a real disk.
    """

    def __init__(self, port=5432, **settings):
        self.port = port
        self.folder = scratch_folder(None if settings.get("fsync") == "on" else memory_folder())
        self.data = self.folder / "data"
        self.settings = {"listen_addresses": "", "fsync": "off", "port": port,
                         "unix_socket_directories": self.folder, **settings}
        self.numbers = itertools.count(1)
        self.admin = Database(self, "postgres")

    def run(self, program, *arguments, check=True):
        run_as_server(self.folder, postgres_program(program), *arguments, check=check)

    def create(self):
        run_as_server(self.folder, "cp", "-Rp", pristine_data(), self.data)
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
        # Since 15 the default is to copy through the log, which is slower for a small database.
        strategy = "STRATEGY file_copy" if int((self.data / "PG_VERSION").read_text()) >= 15 else ""
        self.admin.query(f"CREATE DATABASE {name} TEMPLATE {template} {strategy}")
        return Database(self, name)

    def __enter__(self):
        self.create()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
