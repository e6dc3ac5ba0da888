"""Uploading, choosing columns, sampling, downloading and editing as a table."""

import csv

import numpy as np
import pytest
from playwright.sync_api import expect

import lso_viz
from tests.browser.driver import Reader
from tests.data.files import as_bytes, npy, xlsx

HOSTILE = ["<img src=x onerror=alert(1)>", "</script>", "$x$", "=1+1"]
TOWNS = "town,n,e,people\nLeeds,53.8,-1.55,8\nLondon,51.51,-0.13,90\nManchester,53.48,-2.24,6\nHull,53.74,-0.33,3\n"


def upload(reader, content, name="points.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": as_bytes(content)}
    reader.page.get_by_label("Upload a table").set_input_files(file)


def paste(reader, text):
    reader.page.get_by_label("Or paste one").fill(text)
    press(reader, "Use this data")


def press(reader, name):
    reader.page.get_by_role("button", name=name, exact=True).click()


def alerts(reader, text):
    return reader.page.get_by_role("alert").filter(has_text=text)


def alert(reader, text):
    return alerts(reader, text).inner_text()


def select(reader, label, option):
    reader.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)


def download(reader, name):
    with reader.page.expect_download() as started:
        press(reader, f"Download {name}")
    assert started.value.suggested_filename == name
    return started.value.path()


def points_on_screen(reader):
    return lso_viz.read_points(download(reader, "points.csv"))


def open_table(reader):
    reader.page.get_by_role("switch", name="Edit as a table").check()
    return reader


def cell(reader, name):
    return reader.page.get_by_label(name, exact=True)


def enter(reader, name, text):
    cell(reader, name).fill(text)
    reader.press("Enter").settle()


def test_a_place_in_degrees_is_seen_whole_beside_its_hint(reader):
    upload(reader.open("voronoi"), "lat,lon\n45.47,-73.58\n45.54,-73.56\n45.48,-73.64\n")
    reader.page.locator(".player .settings").get_by_text("longitude, latitude").wait_for()
    field = reader.page.locator(".player").get_by_label("Query q at")
    field.fill("-73.57644, 45.51281")
    assert field.evaluate("(field) => field.scrollWidth <= field.clientWidth")


def test_hostile_labels_stay_text_and_a_refusal_keeps_the_earlier_points(reader):
    reader.open("dfs-order")
    upload(reader, "name,x,y\n" + "".join(f"{label},{row},{row**2}\n" for row, label in enumerate(HOSTILE)))
    alert(reader, "Read 4 points")
    assert open_table(reader).page.get_by_label(f"x of {HOSTILE[0]}").input_value() == "0"
    with download(reader, "order.csv").open(newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {*HOSTILE[:3], "'=1+1"}
    upload(reader, "x,y\n1,2\n3,<b>$x$ **c**\n", "bad.csv")
    assert "Row 3, column 'y': '<b>$x$ **c**'" in alert(reader, "is not a number")
    assert points_on_screen(reader).labels == HOSTILE


def test_a_dropped_file_is_read_and_its_downloads_follow_a_drag_and_a_reload(reader):
    page = reader.open("quadtree?step=root").page
    files = page.evaluate_handle(
        "(text) => { const files = new DataTransfer(); files.items.add(new File([text], 'a.csv')); return files; }",
        "x (m),y (m)\n0,0\n16,16\n12,4\n",
    )
    page.locator(".player").dispatch_event("drop", {"dataTransfer": files})
    alert(reader, "Read 3 points")
    press(reader, "See it ↑")
    reader.settle().drag((12, 4), (4, 12))
    dragged = points_on_screen(reader).coords
    assert dragged == pytest.approx(np.array([[0, 0], [16, 16], [4, 12]]), abs=0.2)
    assert "side (m)" in download(reader, "cells.csv").read_text()
    page.reload()
    assert np.array_equal(points_on_screen(reader).coords, dragged)


def test_the_reader_settles_the_header_and_chooses_two_columns(reader):
    page = reader.open("quadtree").page
    paste(reader, "name\t1990\t2000\t2010\na\t1\t2\t3\nb\t4\t5\t6")
    alert(reader, "could be a point or the names of the columns")
    select(reader, "First row", "Column names")
    page.get_by_text("two of your 3 coordinates").wait_for()
    select(reader, "Up", "2010")
    page.locator(".player", has_text="columns 1990 and 2010").wait_for()
    assert points_on_screen(reader).coords.tolist() == [[1, 3], [4, 6]]
    press(reader, "Take out 2010")
    alert(reader, "with 2 coordinates")
    assert points_on_screen(reader).coords.tolist() == [[1, 2], [4, 5]]


def test_a_flat_array_is_asked_about_until_its_order_is_known(any_reader):
    reader = any_reader
    reader.open("single-linkage")
    upload(reader, npy([1, 2, 3, 7, 8, 9]), "data.npy")
    press(reader, "A distance matrix")
    press(reader, "Lower triangle, as Ripser")
    alert(reader, "distances among 4 items")
    reader.settle()
    assert lso_viz.read_distances(download(reader, "distances.csv")).matrix[3].tolist() == [7, 8, 9, 0]


def test_pairs_and_a_triangle_of_correlations_are_asked_about(any_reader):
    reader = any_reader
    reader.open("single-linkage")
    paste(reader, "from,to,dist\na,b,3\na,c,4\nb,c,5")
    alert(reader, "one pair a row")
    paste(reader, "1\n0.25,1\n0.75,0.5,1")
    press(reader, "Similarities, at distance 1 − s")
    alert(reader, "distances among 3 items")
    reader.settle()
    assert lso_viz.read_distances(download(reader, "distances.csv")).matrix[2].tolist() == [0.25, 0.5, 0]


def test_any_two_columns_become_places_whose_table_and_query_are_in_degrees(any_reader):
    reader = any_reader
    page = reader.open("voronoi").page
    paste(reader, TOWNS)
    select(reader, "Units", "Longitude and latitude")
    select(reader, "Longitude", "e")
    alert(reader, "columns 'e' and 'n'")
    query = page.get_by_label("Query q at")
    query.fill("51.51, -0.13")
    query.press("Enter")
    alert(reader, "Longitude comes first")
    query.fill("-0.13, 51.51")
    query.press("Enter")
    expect(query).to_have_value("-0.13, 51.51")
    reader.settle()
    with download(reader, "query-and-nearest.csv").open() as file:
        nearest = list(csv.DictReader(file))[1]
    assert (nearest["name"], nearest["distance (km)"], nearest["latitude"]) == ("London", "0.0", "51.51")
    enter(open_table(reader), "latitude of Hull", "53.7457")
    places = lso_viz.read_points(download(reader, "points.csv"))
    assert places.coords[[1, 3]].tolist() == [[-0.13, 51.51], [-0.33, 53.7457]]


def test_another_reading_keeps_the_edits_on_offer_and_the_pasted_text_stays(reader):
    page = reader.open("voronoi").page
    paste(reader, TOWNS)
    alert(reader, "Read 4 points")
    enter(open_table(reader), "n of Leeds", "50")
    expect(alerts(reader, "Read 4 points")).to_have_count(0)
    press(reader, "Take out people")
    assert "Your edited version is still in the list of examples" in alert(reader, "Read 4 points")
    assert points_on_screen(reader).coords[0, 0] == 53.8
    select(reader, "Example", "Your data: 4 points")
    assert points_on_screen(reader).coords[0, 0] == 50
    assert page.get_by_label("Or paste one").input_value() == TOWNS
    page.reload()
    assert page.get_by_label("Or paste one").input_value() == TOWNS


def test_too_many_points_bring_the_offer_of_a_sample_whose_table_has_pages(reader):
    reader.open("quadtree")
    before = len(points_on_screen(reader))
    upload(reader, "x,y\n" + "".join(f"{row % 80},{row // 80}\n" for row in range(6000)))
    alert(reader, "at most 5,000 points, not 6,000")
    assert len(points_on_screen(reader)) == before
    press(reader, "Use a random sample of 5,000")
    alert(reader, "5,000 of 6,000")
    sample = points_on_screen(reader)
    assert [f"#{x + 80 * y:.0f}" for x, y in sample.coords] == sample.labels
    assert len(set(sample.labels)) == 5000
    press(open_table(reader), "Next rows")
    reader.page.get_by_text("Rows 21 to 40 of 5,000").wait_for()
    cell(reader, "Find a name").fill(sample.labels[-1])
    enter(reader, f"y of {sample.labels[-1]}", "0.5")
    assert points_on_screen(reader).coords[-1, 1] == 0.5


def test_a_matrix_stays_symmetric_and_shows_numbers_as_typed(reader):
    reader.open("single-linkage")
    upload(reader, "3\n4,5\n", "ripser.txt")
    alert(reader, "distances among 3 items")
    open_table(reader)
    for name, text in ("a to b", "50"), ("b to a", "70"), ("a to b", "33"), ("c to a", "412"):
        enter(reader, name, text)
    for name, text in ("a to b", "33"), ("b to a", "33"), ("a to c", "412"), ("c to a", "412"):
        expect(cell(reader, name)).to_have_value(text)
    assert lso_viz.read_distances(download(reader, "distances.csv")).matrix[0].tolist() == [0, 33, 412]
    with download(reader, "barcode.csv").open() as file:
        assert [float(bar["death"]) for bar in csv.DictReader(file)] == [5, 33, np.inf]
    enter(reader, "a to b", "-1")
    alert(reader, "0 or more")
    expect(cell(reader, "a to b")).to_have_value("33")


def test_the_table_is_edited_by_keyboard_alone(reader):
    reader.open("quadtree")
    paste(reader, "name,x,y,class\na,0,0,red\nb,4,1,blue\nc,2,8,red")
    alert(reader, "Read 3 points")
    cell(open_table(reader), "name of a").focus()
    # Without waiting for any reply: two cells down a column, a class, and then a new row.
    reader.press("Tab", *"1.5", "Enter", *"7", "Tab", "Tab", *"red", "Enter", "Enter", "Shift+Tab", "9", "Shift+Tab")
    reader.press("3", "Shift+Tab", *"home", "Enter")
    enter(reader, "name of home", "work")
    reader.page.get_by_role("button", name="Remove a", exact=True).dblclick()
    table = points_on_screen(reader)
    assert (table.labels, table.classes) == (["b", "c", "work"], ["red"] * 3)
    assert table.coords.tolist() == [[7, 1], [2, 8], [3, 9]]
    press(reader, "Undo")
    expect(cell(reader, "x of a")).to_have_value("1.5")


def test_a_workbook_is_read_in_the_browser_and_never_sent(site_reader):
    sent = []
    page = site_reader.open("quadtree").page
    page.on("request", lambda request: request.post_data_buffer and sent.append(request.url))
    upload(site_reader, xlsx([["name", "x", "y"], ["é", 1, 2], ["b", 3, 5]]), "points.xlsx")
    alert(site_reader, "Read 2 points")
    assert (points_on_screen(site_reader).labels, sent) == (["é", "b"], [])


def test_another_visitor_does_not_see_the_data(reader, context):
    reader.open("quadtree")
    before = points_on_screen(reader).labels
    upload(reader, "name,x,y\nZanzibar,0,0\nb,1,1\n")
    reader.page.wait_for_url("**tab=*")
    with context.new_page() as page:
        other = Reader(page, reader.url).open("quadtree?" + reader.page.url.partition("?")[2])
        assert "Zanzibar" not in page.content()
        assert points_on_screen(other).labels == before
