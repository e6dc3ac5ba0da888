"""A lesson works before Streamlit has started, and goes on unchanged once it has."""

import re
from urllib.parse import quote

import pytest

from tests.browser.driver import Reader
from tests.browser.test_player import E

STREAMLIT = "**/static/js/index.*.js"


class EarlyReader(Reader):
    """Streamlit's script is held back until `connect`."""

    def open(self, path):
        self.held = []
        self.page.route(STREAMLIT, lambda route: self.held.append(route))
        self.page.goto(f"{self.url}/{path}", wait_until="commit")
        self.page.locator(".lso-early .main-svg").first.wait_for()
        return self

    def connect(self):
        self.held[0].continue_()
        self.page.unroute(STREAMLIT)
        return self.settle()


@pytest.fixture
def early(context, url):
    with context.new_page() as page:
        reader = EarlyReader(page, url)
        yield reader
        assert reader.faults == []


def test_early_steps_and_edits_are_kept_and_nothing_moves(early):
    page = early.open("quadtree?step=10").press("ArrowRight").page
    place, picture = page.locator(".stage").bounding_box(), early.picture()
    page.mouse.click(*early.on_screen(*E), button="right")
    assert early.connect().picture() != picture
    page.wait_for_url(re.compile("edits=x4&step=11"))
    assert page.locator(".stage").bounding_box() == place
    assert early.press("Control+z").settle().picture() == picture
    page.get_by_role("button", name="Run the experiment").wait_for()


def test_a_reader_may_leave_before_streamlit_has_started(early):
    early.open("quadtree").press("End").page.get_by_role("link", name="Next:").click()
    assert early.connect().text("h1") == "Depth-first order"
    assert early.page.locator(".player").count() == 1


def test_markup_in_a_link_stays_text_in_the_page(early):
    markup = "</script><img src=x>"
    assert markup in early.open(f"quadtree?preset={quote(markup)}").text(".message")
    assert markup in early.connect().text(".message")
