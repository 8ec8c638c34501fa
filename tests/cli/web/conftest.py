import pytest

from support.browser import Pages, chromium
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


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield Pages(started)


@pytest.fixture
def pages(browser):
    """None of them may complain, or fetch from anywhere else."""
    browser.complaints.clear()
    browser.requests.clear()
    yield browser
    browser.close()
    assert browser.complaints == []
    assert [url for url in browser.requests if not url.startswith("http://127.0.0.1:")] == []
