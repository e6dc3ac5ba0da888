"""Uploading, choosing columns, sampling, downloading and editing as a table."""

import csv
import re

import numpy as np
import pytest

import lso_viz
from tests.browser.driver import Reader

HOSTILE = ["<img src=x onerror=alert(1)>", "</script>", "$x$", "=1+1"]


def upload(reader, content, name="points.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content.encode()}
    reader.page.locator("input[type=file]").first.set_input_files(file)


def alert(reader, text):
    return reader.page.get_by_test_id("stAlert").filter(has_text=text).inner_text()


def download(reader, name):
    with reader.page.expect_download() as started:
        reader.settle().page.get_by_role("button", name=f"Download {name}").click()
    assert started.value.suggested_filename == name
    return started.value


def points_on_screen(reader):
    return lso_viz.read_points(download(reader, "points.csv").path())


def select(reader, label, option):
    """A list closes when the page scrolls or shifts, so the page comes to rest before it is opened."""
    page, box = reader.page, reader.page.get_by_role("combobox", name=label)
    box.wait_for()
    page.locator(".stApp[data-test-script-state=notRunning]").wait_for()
    reader.settle()
    box.scroll_into_view_if_needed()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()
    reader.page.get_by_role("option", name=option, exact=True).click()


def test_hostile_labels_stay_text_and_a_refusal_keeps_the_earlier_points(reader):
    reader.open("dfs-order")
    upload(reader, "name,x,y\n" + "".join(f"{label},{row},{row**2}\n" for row, label in enumerate(HOSTILE)))
    alert(reader, "Read 4 points")
    with download(reader, "order.csv").path().open(newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {*HOSTILE[:3], "'=1+1"}
    upload(reader, "x,y\n1,2\n3,![a](b) $x$ **c**\n", "bad.csv")
    refusal = alert(reader, "is not a number").replace("\u2060", "")
    assert "Row 3, column 'y': '![a](b) $x$ **c**'" in refusal
    assert points_on_screen(reader).labels == HOSTILE


def test_downloads_follow_a_drag_and_a_reload(reader):
    reader.open("quadtree?step=3")
    upload(reader, "x (m),y (m)\n0,0\n16,16\n12,4\n")
    reader.page.wait_for_url("**tab=*")
    reader.page.locator(".player").scroll_into_view_if_needed()
    reader.settle().drag((12, 4), (4, 12))
    dragged = points_on_screen(reader).coords
    assert dragged == pytest.approx(np.array([[0, 0], [16, 16], [4, 12]]), abs=0.2)
    assert "side (m)" in download(reader, "cells.csv").path().read_text()
    reader.page.reload()
    assert np.array_equal(points_on_screen(reader).coords, dragged)


def test_the_reader_settles_the_header_and_chooses_two_columns(reader):
    page = reader.open("quadtree").page
    page.get_by_label("Or paste one").fill("name\t1990\t2000\t2010\na\t1\t2\t3\nb\t4\t5\t6")
    page.get_by_role("button", name="Use this data").click()
    alert(reader, "could be a point or the names of the columns")
    select(reader, "First row", "Column names")
    page.get_by_text("two of your 3 coordinates").wait_for()
    select(reader, "Up", "2010")
    page.locator(".player", has_text="columns 1990 and 2010").wait_for()
    assert points_on_screen(reader).coords.tolist() == [[1, 3], [4, 6]]
    page.get_by_role("combobox", name="Coordinates").press("Backspace")
    alert(reader, "with 2 coordinates")
    assert points_on_screen(reader).coords.tolist() == [[1, 2], [4, 5]]


def test_too_many_points_bring_the_offer_of_a_sample(reader):
    reader.open("quadtree")
    upload(reader, "x,y\n" + "".join(f"{row % 80},{row // 80}\n" for row in range(6000)))
    alert(reader, "at most 5,000 points, not 6,000")
    assert len(points_on_screen(reader)) == 12
    reader.page.get_by_role("button", name="Use a random sample of 5,000").click()
    alert(reader, "5,000 of 6,000")
    sample = points_on_screen(reader)
    assert [f"#{x + 80 * y:.0f}" for x, y in sample.coords] == sample.labels
    assert len(set(sample.labels)) == 5000


def open_table(reader):
    reader.page.get_by_role("switch", name="Edit as a table").press("Space")
    reader.page.get_by_test_id("data-grid-canvas").focus()


def on_cell(reader, column, row):
    reader.page.locator(f"#glide-cell-{column}-{row}:focus").wait_for(state="attached")


def caught_up(reader):
    """The grid takes in what was typed a render later, and an Enter before that confirms the old value."""
    reader.page.wait_for_timeout(300)
    reader.page.evaluate("() => new Promise((done) => requestIdleCallback(() => requestAnimationFrame(done)))")


def enter(reader, text):
    reader.press("Enter")
    reader.page.locator(".gdg-input:focus").wait_for()
    caught_up(reader)
    reader.press("Control+a", *text)
    reader.page.wait_for_function(f"document.querySelector('.gdg-input').value === '{text}'")
    caught_up(reader)
    reader.press("Enter")


def test_a_matrix_entry_is_edited_in_the_page(reader):
    open_table(reader.open("single-linkage?step=3"))
    for column in range(2):
        on_cell(reader, column, 0)
        reader.press("ArrowRight")
    on_cell(reader, 2, 0)
    enter(reader, "2")
    reader.page.get_by_text("is 2, between point 1 and point 2").wait_for()


def test_the_table_is_edited_by_keyboard_alone(reader):
    page = reader.open("quadtree?step=3").page
    open_table(reader)
    on_cell(reader, 1, 0)
    reader.press("ArrowRight")
    on_cell(reader, 2, 0)
    enter(reader, "1.5")
    page.wait_for_url(re.compile(r"edits=m0_1\.5_6\.1"))
    on_cell(reader, 2, 1)  # The focus has stayed, and moved down a row.
    enter(reader, "7")
    page.wait_for_url(re.compile(r"m1_7\.0_8\.7"))
    assert reader.step == 3
    assert points_on_screen(reader).coords[:2].tolist() == [[1.5, 6.1], [7, 8.7]]


def test_another_visitor_neither_sees_the_data_nor_spoils_a_download(reader, context):
    reader.open("quadtree?step=3")
    upload(reader, "name,x,y\nsecret,0,0\nb,1,1\n")
    reader.page.wait_for_url("**tab=*")
    address = download(reader, "points.csv").url
    with context.new_page() as page:
        other = Reader(page, reader.url).open("quadtree?" + reader.page.url.partition("?")[2])
        assert "secret" not in page.content()
        assert len(points_on_screen(other)) == 12
    # A slow browser fetches its file after other visitors' reruns.
    assert "secret,0.0,0.0" in context.request.get(address).text()


def test_a_matrix_is_recognized_and_its_bars_download(reader):
    reader.open("single-linkage")
    upload(reader, "3\n4,5\n", "ripser.txt")
    alert(reader, "distances among 3 items")
    assert lso_viz.read_distances(download(reader, "distances.csv").path()).matrix[2].tolist() == [4, 5, 0]
    bars = np.loadtxt(download(reader, "barcode.csv").path(), delimiter=",", skiprows=1)
    assert bars.tolist() == [[0, 3], [0, 4], [0, np.inf]]
