"""Files that come close to one of the reader's rules, on either side of it."""

import pytest
from scipy.spatial.distance import squareform

from lso_viz import InputError
from lso_viz.data.questions import Answers
from lso_viz.data.reading.readers import parse_table
from lso_viz.data.tables import DistanceTable, PointTable
from tests.data.files import parse_distances, parse_points

TWO = [[1, 2], [3, 5]]


@pytest.mark.parametrize(
    ("content", "coords"),
    [
        # Notes, and rows that only start like one
        ("x,y\n1,2\n3,5\nSource: survey, second edition", TWO),
        ("x y\n1 2\n3 5\nNote: made in 2024", TWO),
        ("name,x,y\nSource: Nile,1,2\nSource: Rhine,3,5", TWO),
        # Numbers that are not years in a row
        ("1950,1987,2004\n1,2,3", [[1950, 1987, 2004], [1, 2, 3]]),
        ("3001,3002,3003\n1,2,3", [[3001, 3002, 3003], [1, 2, 3]]),
        # R's column of row numbers, and an X that is none
        ("X,x,y\n1,1,2\n2,3,5", TWO),
        (",X,Y\n1,1,7\n2,2,9", [[1, 7], [2, 9]]),
        # A column of distances that is no list of pairs
        ("speed,load,dist\n4,70,2\n7,90,4", [[4, 70, 2], [7, 90, 4]]),
        ("a,b,dist\n0.5,1.5,2\n1.5,0.5,4", [[0.5, 1.5, 2], [1.5, 0.5, 4]]),
        ("name,a,dist\n1,2,7\n2,1,9", [[2, 7], [1, 9]]),
        ("t,a,b,dist\n5,1,2,7\n6,2,1,9", [[5, 1, 2, 7], [6, 2, 1, 9]]),
        # The sides of a box, which are no place
        ("lat_n,lat_s,lon_e,lon_w\n4,3,2,1", [[4, 3, 2, 1]]),
        # Rows that are no totals
        ("name,x,y\na,1,2\nb,3,5\nc,4,7", [*TWO, [4, 7]]),
        ("name,x,y\na,1,2\nb,3,5\nTotal station,9,9", [*TWO, [9, 9]]),
        ("name,x,y\na,1,2\n,3,5\n,4,7", [*TWO, [4, 7]]),
        # Decimal commas, and a delimiter that ends each line
        ("a;b;\n1,0;2,0;\n3,0;5,0;", TWO),
    ],
    ids=lambda value: ascii(value)[1:28],
)
def test_points_that_resemble_something_else_are_points(content, coords):
    assert parse_points(content).coords.tolist() == coords


@pytest.mark.parametrize("last", ["Total of both,4,7", ",4,7"])
def test_a_last_row_that_sums_the_others_under_no_name_of_its_own_is_refused(last):
    with pytest.raises(InputError, match=r"Row 4.* looks like totals"):
        parse_points(f"name,x,y\na,1,2\nb,3,5\n{last}")


def test_one_faulty_diagonal_entry_does_not_turn_a_matrix_into_points():
    with pytest.raises(InputError, match="diagonal must be 0"):
        parse_table(b"0,1,2,3\n1,0,4,5\n2,4,9,6\n3,5,6,0", [PointTable, DistanceTable], Answers())


def test_rows_may_be_named_while_columns_are_numbered():
    table = parse_distances(",0,1,2\n2,0,3,4\nb,3,0,5\nc,4,5,0")
    assert (squareform(table.matrix).tolist(), table.labels) == ([3, 4, 5], ["2", "b", "c"])


@pytest.mark.parametrize("name", ['"a\nb"', '"a\n"', '"\na"'])
def test_a_line_break_in_a_cell_is_no_empty_row(name):
    assert parse_points(f"name,x,y\n{name},1,2\nc,3,5").note == ""
