import pytest
from hypothesis import HealthCheck, settings

from etl import sample
from tests.desk import Desk
from workspace import accounts

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
accounts.BCRYPT_ROUNDS = 4


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture(scope="session")
def new_desk(tmp_path_factory):
    """For tests that need several workspaces, and for fixtures that tests share."""
    return lambda: Desk(tmp_path_factory.mktemp("desk"))


@pytest.fixture(scope="session")
def sample_desk(new_desk):
    desk = new_desk()
    sample.load(desk.home)
    desk.refresh()
    desk.user("admin", "admin")
    desk.user("client", "viewer", "C02")
    return desk
