"""A real PgBouncer in transaction mode, in front of a test cluster and on a socket beside it."""
import os
import shutil
import socket
import subprocess
import time

from support.postgres import SERVER_USER


class PgBouncer:
    """Use it in a `with` block. All clients share one server connection, so that leaks show."""
    PORT = 6543

    def __init__(self, database):
        self.folder = database.cluster.folder
        self.url = f"postgresql://postgres@/pooled?host={self.folder}&port={self.PORT}"
        self.settings = self.folder / "pgbouncer.ini"
        self.settings.write_text(f"""[databases]
pooled = host={self.folder} port={database.cluster.port} dbname={database.name} user=postgres
[pgbouncer]
pool_mode = transaction
default_pool_size = 1
auth_type = any
listen_port = {self.PORT}
unix_socket_dir = {self.folder}
""")

    def is_listening(self):
        with socket.socket(socket.AF_UNIX) as client:
            return client.connect_ex(str(self.folder / f".s.PGSQL.{self.PORT}")) == 0

    def __enter__(self):
        program = shutil.which("pgbouncer", path=os.environ["PATH"] + ":/usr/sbin")
        self.process = subprocess.Popen([program, "-q", self.settings], user=SERVER_USER)
        while not self.is_listening():
            assert self.process.poll() is None, "PgBouncer did not start"
            time.sleep(0.01)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
