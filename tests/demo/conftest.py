import pytest
from gradio_client import Client

from dialect_norm.demo.server import running
from dialect_norm.demo.tabs.translation import Translations
from dialect_norm.demo.variety import bundled_varieties


@pytest.fixture(scope="session")
def varieties():
    """Swiss German comes first and opens the page, because it loads faster than Finnish."""
    bundled = bundled_varieties()
    return {"gsw": bundled["gsw"]} | bundled


@pytest.fixture(scope="module")
def server(varieties, tmp_path_factory):
    """As in a Space, which has no dictionaries of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DIALECT_NORM_SOURCES", raising=False)
        patch.setenv("DIALECT_NORM_CACHE", str(tmp_path_factory.mktemp("cache")))
        translations = Translations()
    with running(varieties, translations) as started:
        yield started


@pytest.fixture
def visit(tmp_path):
    """Opens an API client, which is one visitor."""
    clients = []

    def visit(server, **settings):
        settings = {
            "verbose": False,
            "analytics_enabled": False,
            "download_files": tmp_path / "got",
        } | settings
        clients.append(Client(server.url, token=False, httpx_kwargs={"timeout": 120}, **settings))
        return clients[-1]

    yield visit
    for client in clients:
        client.close()


@pytest.fixture
def dictionaries(tmp_path):
    """English to French is implied, through Spanish."""
    (tmp_path / "eng-spa.tsv").write_text("dog\tperro\nhouse\tcasa\nwater\tagua\n", "utf-8")
    (tmp_path / "spa-fra.tsv").write_text("perro\tchien\ncasa\tmaison\nagua\teau\n", "utf-8")
    return [tmp_path / "eng-spa.tsv", tmp_path / "spa-fra.tsv"]
