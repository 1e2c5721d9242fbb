from contextlib import ExitStack

import pytest

from tests.support.browser import Served, driver, launch, new_page


@pytest.fixture(scope="module")
def playwright():
    """It runs an event loop on this thread, so it must not outlast the module."""
    with driver() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    with launch(playwright) as running:
        yield running


@pytest.fixture
def serve(models_folder, warm_home):
    """`serve("play", "dog")` starts the command with --phone, in this test's home."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Served(*args, **{"home": warm_home, **options}))


@pytest.fixture
def open_page(browser):
    """Opens the newest address that was printed, as a new device. The page may raise no error."""
    pages = []

    def open_it(served, microphone=True, **options):
        pages.append(page := new_page(browser, microphone, **options))
        page.goto(served.addresses[-1])
        return page

    yield open_it
    for page in pages:
        page.context.close()
    assert not [error for page in pages for error in page.errors]
