import pytest

from support.served import CRYPT, served


@pytest.fixture(autouse=True)
def own_links(tmp_path_factory, monkeypatch):
    home = str(tmp_path_factory.mktemp("home"))
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, home)


@pytest.fixture
def api(table):
    """It is Mira's turn, and a secret Zlurker waits."""
    table.run(CRYPT)
    with served() as client:
        yield client
