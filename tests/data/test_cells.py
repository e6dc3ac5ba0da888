"""Cells and rows, against Python reading a cell at a time and against what `csv` wrote."""

import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lso_viz.data.reading.cells import number, numbers
from lso_viz.data.reading.delimited import delimited_grid
from lso_viz.data.reading.grid import Grid

NUMBER_LIKE = st.floats().map(repr) | st.lists(st.sampled_from([*"0123.,-+e_ d−", "inf", "999"])).map("".join)


@settings(max_examples=150)
@given(st.lists(NUMBER_LIKE, max_size=4), st.sampled_from(".,"))
def test_a_column_has_the_values_of_its_cells(texts, decimal):
    np.testing.assert_equal(numbers(Grid.of([texts]).cells, decimal), [number(text.strip(), decimal) for text in texts])


@settings(max_examples=300)
@given(st.lists(st.lists(NUMBER_LIKE | st.text('a1 \u00a0\n\r#"', max_size=3), max_size=2), min_size=1, max_size=3))
def test_a_column_is_each_rows_cell_without_its_spaces(rows):
    for position in 0, 1:
        assert Grid.of(rows).column(position) == [row[position].strip() if position < len(row) else "" for row in rows]


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.text('a1é ,;\t\n"', max_size=4), max_size=3), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_the_rows_that_csv_writes_come_back_with_their_line_numbers(rows, delimiter, quoting):
    file, expected = io.StringIO(), []
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    for cells in [["x", "y"], *rows]:
        line, kept = file.getvalue().count("\n") + 1, [cell.split() for cell in cells]
        writer.writerow(cells)
        while kept and not kept[-1]:
            kept.pop()
        expected += [(line, kept)] * bool(kept)
    grid = delimited_grid(file.getvalue())
    found = [[cell.split() for cell in cells] for cells in grid.rows]
    assert list(zip(grid.numbers, found, strict=True)) == expected
