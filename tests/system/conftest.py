import pytest

import servers
from harness import Reckon
from merchant import Merchant


@pytest.fixture(scope="session")
def temporal():
    with servers.temporal() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb():
    # Tests kill workers and not the machine, so commits need not wait for the disk.
    with servers.mariadb("--innodb-flush-log-at-trx-commit=2", "--max-connections=500") as server:
        yield server


@pytest.fixture(scope="session")
def mysql():
    with servers.mysql("--innodb-flush-log-at-trx-commit=2", "--sync-binlog=0") as server:
        yield server


@pytest.fixture
def reckon(tmp_path, mariadb, temporal):
    """A deployment with a database and a Temporal namespace of its own."""
    with Reckon(tmp_path, mariadb, temporal) as deployment:
        yield deployment


@pytest.fixture(params=["mariadb", "mysql"])
def reckon_on_each_database(request, tmp_path, temporal):
    with Reckon(tmp_path, request.getfixturevalue(request.param), temporal) as deployment:
        yield deployment


@pytest.fixture
def standalone(tmp_path):
    """A deployment that names no servers, so it embeds them if it needs any."""
    with Reckon(tmp_path) as deployment:
        yield deployment


@pytest.fixture
def merchant():
    with Merchant() as service:
        yield service
