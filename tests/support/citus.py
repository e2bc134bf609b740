"""A Citus coordinator and two workers on loopback, where the server has that extension."""
import contextlib
import socket
from pathlib import Path

from support.postgres import Cluster, postgres_program

SETTINGS = {"listen_addresses": "127.0.0.1", "shared_preload_libraries": "citus",
            "citus.local_hostname": "127.0.0.1", "citus.node_conninfo": "sslmode=disable",
            "citus.enable_statistics_collection": "off", "citus.shard_count": 4}
# A worker's own settings must not show in what is stored or exported.
WORKER_SETTINGS = {**SETTINGS, "extra_float_digits": 0, "timezone": "Asia/Kathmandu"}


def is_installed():
    folder = Path(postgres_program("postgres")).resolve().parent.parent
    return any(folder.glob("lib/**/citus.so"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Citus(contextlib.ExitStack):
    """Use it in a `with` block. `db` is the coordinator's database, with no nodes yet."""

    def __enter__(self):
        super().__enter__()
        self.coordinator, *self.workers = (
            self.enter_context(Cluster(free_port(), **settings))
            for settings in (SETTINGS, WORKER_SETTINGS, WORKER_SETTINGS))
        self.db = self.coordinator.admin
        return self

    def add_nodes(self):
        for node in (self.coordinator, *self.workers):
            node.admin.query("CREATE EXTENSION citus")
        self.db.query("SELECT citus_set_coordinator_host('127.0.0.1', %s)", self.coordinator.port)
        for worker in self.workers:
            self.db.query("SELECT citus_add_node('127.0.0.1', %s)", worker.port)
