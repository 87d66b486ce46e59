import pytest

from tests.browser.pages import SET, SetPage, address


@pytest.fixture
def open_set(visit, served):
    return lambda name=SET, seed=None, **device: SetPage(
        visit(address(name, seed), served, **device)
    )


@pytest.fixture
def sheet(open_set):
    return open_set()
