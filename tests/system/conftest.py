import pytest

import servers
from browser import chromium
from harness import Reckon
from merchant import Merchant


@pytest.fixture(scope="session")
def temporal():
    with servers.temporal() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb():
    with servers.mariadb(*servers.QUICK_MARIADB) as server:
        yield server


@pytest.fixture(scope="session")
def mysql():
    with servers.mysql(*servers.QUICK, "--sync-binlog=0") as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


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
