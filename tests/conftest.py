"""The fixtures of the end-to-end and stress tests: one cluster a process, one database a test."""
import pytest

from support.git import Repository
from support.postgres import Cluster
from support.program import SHARED, Program
from support.made_up import Project


@pytest.fixture
def benchgate(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def git(tmp_path):
    """A repository in the folder where `benchgate` runs."""
    return Repository(tmp_path)


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as running:
        yield running


@pytest.fixture(scope="session")
def migrated_template(cluster, tmp_path_factory):
    template = cluster.new_database()
    Program(tmp_path_factory.mktemp("migrate"))("db", "migrate", "--db", template.url)
    return template.name


def lend_database(cluster, benchgate, template):
    database = cluster.new_database(template)
    benchgate.env["BENCHGATE_DB"] = database.url
    yield database
    cluster.admin.query(f"DROP DATABASE IF EXISTS {database.name} WITH (FORCE)")


@pytest.fixture
def db(cluster, benchgate, migrated_template):
    """A migrated database, which `benchgate` uses by default."""
    yield from lend_database(cluster, benchgate, migrated_template)


@pytest.fixture
def empty_db(cluster, benchgate):
    yield from lend_database(cluster, benchgate, "template1")


@pytest.fixture
def project(benchgate, git, db):
    return Project(benchgate, git)


@pytest.fixture
def shared():
    """Other projects' results and histories, which are read in place and are not ours to ship."""
    if not SHARED.is_dir():
        pytest.skip("skipped: there is no ../shared")
    return SHARED
