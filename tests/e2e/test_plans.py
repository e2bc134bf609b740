"""An analyst's first queries read what they give, however much else is stored."""
import pytest

from support.program import Program
from support.stored_history import FIRST_QUERIES, add_history, create_released_schema

RUNS, SERIES = 400, 1000


def shas_of(repo):
    return [f"{repo}{number:039x}" for number in range(RUNS)]


@pytest.fixture(scope="module")
def history(cluster, tmp_path_factory):
    db = cluster.new_database()
    create_released_schema(db)
    add_history(db, "acme/ours", shas_of(1), SERIES, jobs=2)
    add_history(db, "acme/theirs", shas_of(2)[:20], SERIES)
    Program(tmp_path_factory.mktemp("plans"))("db", "migrate", "--db", db.url)
    db.query("CREATE ROLE planner LOGIN;"
             "SELECT benchgate.grant_access('planner', 'reader', 'acme/ours')")
    return db


def measurements_read(node):
    own = node["Actual Loops"] * (node["Actual Rows"] + node.get("Rows Removed by Filter", 0))
    return (own * (node.get("Relation Name") == "measurements")
            + sum(map(measurements_read, node.get("Plans", ()))))


@pytest.mark.parametrize("role", ["postgres", "planner"])
@pytest.mark.parametrize("name", FIRST_QUERIES)
def test_a_query_reads_few_measurements(history, role, name):
    if name == "the newest 100 rows" and int(history.value("SHOW server_version_num")) < 150000:
        pytest.skip("skipped: before Postgres 15 the views are barriers, which no order passes")
    query = FIRST_QUERIES[name].format(sha=shas_of(1)[7])
    (explained,) = history.as_user(role).value("EXPLAIN (ANALYZE, FORMAT JSON) " + query)
    assert explained["Plan"]["Actual Rows"] >= 100
    assert measurements_read(explained["Plan"]) <= 10 * SERIES
