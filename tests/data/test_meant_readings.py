"""A file is read as its writer meant it. Where two readings are plausible, the reader asks."""

import json
import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from lso_viz import InputError, lay_flat
from lso_viz.data.questions import Answers, OpenQuestion
from lso_viz.data.reading.readers import parse_table
from lso_viz.data.tables import DistanceTable, PointTable, TextTable
from tests.data.files import WORLD, as_bytes, npy, parse_distances, parse_points, savetxt

STOPS = [(48.10, 11.50, 900), (48.11, 11.50, 20), (48.50, 11.90, 905)]
LATITUDE_FIRST = "".join(f"{lat},{lon},{riders}\n" for lat, lon, riders in STOPS)
WKT = "".join(f"POINT ({lon} {lat}),{riders}\n" for lat, lon, riders in STOPS)
POINTS = [[10, 20], [35, 41], [52, 7]]
EITHER = PointTable, DistanceTable


def feature(kind, coordinates, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def question_of(content, takes):
    with pytest.raises(OpenQuestion) as asked:
        parse_table(as_bytes(content), takes, Answers())
    return asked.value


@pytest.mark.parametrize(
    "content",
    [
        *(
            f"{names},riders\n{LATITUDE_FIRST}"
            for names in (
                "stop_lat,stop_lon",
                "latitude_deg,longitude_deg",
                "Lat.,Long.",
                "decimalLatitude,decimalLongitude",
                "INTPTLAT,INTPTLONG",
                "Latitude (°N),Longitude (°E)",
                "latitud,longitud",
                "latitudine,longitudine",
                "lat_deg_N,lon_deg_E",
                "Breitengrad,Längengrad",
                "纬度,经度",
            )
        ),
        f"WKT,riders\n{WKT}",
        "geometry\n" + re.sub(",.*", "", WKT),
        "stop,geom\n" + "".join(f'Main Street,"SRID=4326;POINT({lon} {lat})"\n' for lat, lon, _ in STOPS),
        collection(*(feature("Point", [lon, lat, 520], x=riders, y=1) for lat, lon, riders in STOPS)),
        collection(feature("MultiPoint", [[lon, lat] for lat, lon, _ in STOPS])),
        "\n".join(json.dumps(feature("Point", [lon, lat])) for lat, lon, _ in STOPS),
    ],
    ids=lambda content: content[:24],
)
def test_places_are_known_under_their_usual_headings(content):
    table = parse_points(content)
    assert (table.coords.tolist(), table.unit) == ([[lon, lat] for lat, lon, _ in STOPS], "degrees")
    assert pdist(lay_flat(table).coords)[0] == pytest.approx(1.112, abs=0.001)


def test_a_longitude_that_happens_to_count_the_rows_is_no_index():
    table = parse_points("WKT,riders\nPOINT (1 50),900\nPOINT (2 51),20\nPOINT (3 49),905")
    assert table.coords.tolist() == [[1, 50], [2, 51], [3, 49]]


def test_any_two_columns_can_be_marked_as_degrees_or_as_plain_numbers():
    assert parse_points(f"b,l,riders\n{LATITUDE_FIRST}", ["l", "b"], degrees=True).unit == "degrees"
    assert parse_points(f"lat,lon,riders\n{LATITUDE_FIRST}", degrees=False).unit == ""
    with pytest.raises(InputError, match="Row 2, column 'riders': 900 is not a latitude"):
        parse_points(f"b,l,riders\n{LATITUDE_FIRST}", ["l", "riders"], degrees=True)


def test_geojson_in_map_units_is_read_as_plain_numbers():
    table = parse_points(collection(feature("Point", [907, 534], name="a"), feature("Point", [922, 574], name="b")))
    assert (table.coords.tolist(), table.labels, table.unit) == ([[907, 534], [922, 574]], ["a", "b"], "")
    assert "plain numbers" in table.note


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("OBJECTID,NAME,POINT_X,POINT_Y,AREA\n4,a,10,20,1\n9,b,35,41,2\n7,c,52,7,4", "'POINT_X' and 'POINT_Y'"),
        ("fid,northing,easting\n4,20,10\n9,41,35\n7,7,52", "'easting' and 'northing'"),
        ("UTM_N,UTM_E,depth\n20,10,1\n41,35,1\n7,52,1", "'UTM_E' and 'UTM_N'"),
        ("zip_code,a,b\n10115,10,20\n10117,35,41\n10119,52,7", "'a' and 'b'"),
        ("| a | b |\n|:--|---:|\n| 10 | 20 |\n| 35 | 41 |\n| 52 | 7 |", "'a' and 'b'"),
        ("gid,width,height\n4,10,20\n9,35,41\n7,52,7", "'width' and 'height'"),
        ("posY,posX,mass\n20,10,1\n41,35,1\n7,52,1", "'posX' and 'posY'"),
        ("1,10,20\n2,35,41\n3,52,7", "'2' and '3'"),
        ("0 10 20\n1 35 41\n2 52 7", "'2' and '3'"),
        ("a,b,digit\n10,20,3\n35,41,8\n52,7,3", "'a' and 'b'"),
        ("class_label,a,color_intensity\n0,10,20\n1,35,41\n1,52,7", "'a' and 'color_intensity'"),
        ("max,may\n10,20\n35,41\n52,7", "'max' and 'may'"),
    ],
)
def test_an_id_or_a_class_is_no_coordinate_and_the_note_names_the_columns(content, named):
    table = parse_points(content)
    assert table.coords.tolist() == POINTS
    assert f"The coordinates are columns {named}." in table.note


def test_a_numeric_class_gives_the_classes_and_row_numbers_give_the_labels():
    assert parse_points("a,b,class_label\n1,2,7\n3,4,9").classes == ["7", "9"]
    assert parse_points("1,10,20\n2,35,41\n3,52,7").labels == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("content", "takes", "keyword"),
    [
        ("0,1\n40,70\n13,18\n22,5", [PointTable], "header"),
        ("0,1,2\n40,70,1\n13,18,2\n22,5,9\n1,1,1", EITHER, "header"),
        ("x\ty\n1,234\t2", [PointTable], "decimal"),
        ("from_lat,from_lon,to_lat,to_lon\n1,2,3,4", [PointTable], "columns"),
        ("1 2 3 7 8 9", EITHER, "triangle"),
        ("1\n2\n3\n7\n8\n9", [DistanceTable], "triangle"),
        (npy([1, 2, 3, 7, 8, 9]), [DistanceTable], "triangle"),
        ("1,0.2,0.7\n0.2,1,0.4\n0.7,0.4,1", EITHER, "read_as"),
        (",a,b\na,1,0.2\nb,0.2,1", EITHER, "read_as"),
        ("100,20,70\n20,100,40\n70,40,100", EITHER, "read_as"),
        ("1\n0.2,1\n0.7,0.4,1", EITHER, "read_as"),
        ("1,0.2,0.7\n1,0.4\n1", [DistanceTable], "read_as"),
        (npy([[1, 0.2], [0.2, 1]]), [DistanceTable], "read_as"),
        ("The Matrix, 1999, 8.7\nBlade Runner, 1982, 8.1", [PointTable, TextTable], "read_as"),
    ],
    ids=lambda value: ascii(value)[1:20],
)
def test_each_option_of_a_question_gives_another_table(content, takes, keyword):
    question = question_of(content, takes)
    assert question.keyword == keyword
    tables = [parse_table(as_bytes(content), takes, Answers(**{keyword: answer})) for answer in question.options]
    assert len(set(map(repr, tables))) == len(tables)
    assert all(f"{keyword}={answer!r}" in str(question) for answer in question.options)


LIST, LOWER, UPPER = "1 2 3 7 8 9", [1, 2, 7, 3, 8, 9], [1, 2, 3, 7, 8, 9]


@pytest.mark.parametrize(
    ("content", "name", "answers", "condensed"),
    [
        (LIST, "", {"triangle": "lower"}, LOWER),
        (LIST, "", {"triangle": "upper"}, UPPER),
        (LIST, "four.lower_distance_matrix", {}, LOWER),
        (LIST.replace(" ", "\n"), "pdist.txt", {}, UPPER),
        (npy(UPPER), "condensed.npy", {}, UPPER),
        (npy(UPPER), "", {"triangle": "lower"}, LOWER),
        ('"x"\n' + LIST.replace(" ", "\n"), "", {}, UPPER),
        ('"","x"\n' + "".join(f'"{row}",{value}\n' for row, value in enumerate(UPPER, 1)), "", {}, UPPER),
        ("3 4 5", "", {}, [3, 4, 5]),
    ],
    ids=lambda value: ascii(value)[1:12],
)
def test_a_flat_list_is_in_the_order_that_is_given_or_named(content, name, answers, condensed):
    assert squareform(parse_distances(content, name, **answers).matrix).tolist() == condensed


@pytest.mark.parametrize("content", [npy(UPPER), savetxt(UPPER), b'"x"\n' + savetxt(UPPER)], ids=["npy", "text", "R"])
def test_a_column_that_could_be_points_or_distances_is_asked_about(content):
    assert list(question_of(content, EITHER).options) == ["points", "distances"]
    assert parse_table(content, EITHER, Answers(read_as="points")).coords.ravel().tolist() == UPPER
    for table in (
        parse_table(content, EITHER, Answers(triangle="upper")),
        parse_table(content, EITHER, Answers(), "pdist"),
    ):
        assert squareform(table.matrix).tolist() == UPPER


@pytest.mark.parametrize(
    "content", [npy([*UPPER, 10]), npy([-1, *UPPER[1:]]), b"age\n" + savetxt(UPPER)], ids=["count", "sign", "name"]
)
def test_a_column_that_is_no_list_of_distances_is_points(content):
    assert isinstance(parse_table(content, EITHER, Answers()), PointTable)


@pytest.mark.parametrize(
    "content", ["c,b,a,town\n4,3,0,a\n5,0,3,b\n0,5,4,c", ",a,b,c,people,remark\na,0,3,4,70,old\nb,3,0,5,9,\nc,4,5,0,8,"]
)
def test_a_matrix_among_other_columns_does_not_pass_as_points(content):
    table = parse_table(as_bytes(content), EITHER, Answers())
    assert (squareform(table.matrix).tolist(), table.labels) == ([3, 4, 5], ["a", "b", "c"])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_one_minus_a_correlation_matrix_is_distances_and_the_matrix_itself_is_similarities(dtype):
    rows = np.random.default_rng(0).normal(size=(30, 9))
    correlations, expected = np.corrcoef(rows, dtype=dtype), squareform(pdist(rows, "correlation"))
    assert parse_table(savetxt(1 - correlations), EITHER, Answers()).matrix == pytest.approx(expected, abs=1e-6)
    assert "similarities" in question_of(savetxt(correlations), EITHER).options
    assert parse_distances(savetxt(correlations), read_as="similarities").matrix == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "condensed"),
    [
        ("1\n0.25,1\n-0.5,0.5,1", [0.75, 1.5, 0.5]),
        ("100 25 75\n100 50\n100", [75, 25, 50]),
        (",a,b\na,100,25\nb,25,100", [75]),
    ],
)
def test_similarities_may_be_a_triangle_or_in_percent(content, condensed):
    assert squareform(parse_distances(content, read_as="similarities").matrix).tolist() == condensed


@pytest.mark.parametrize(("content", "condensed"), [("1\n2,1", [1, 2, 1]), ("1\n1,1", [1, 1, 1])])
def test_a_triangle_with_ones_along_its_edge_and_nothing_smaller_is_distances(content, condensed):
    assert squareform(parse_distances(content).matrix).tolist() == condensed


@pytest.mark.parametrize("takes", [[PointTable], [DistanceTable], EITHER])
@pytest.mark.parametrize(
    "content",
    [
        "from,to,dist\na,b,3\na,c,4\nb,c,5",
        ",InputID,TargetID,Distance (km)\n0,1,2,3.5\n1,1,3,4\n2,2,3,5",
        '[{"i": 0, "j": 1, "distance": 3}, {"i": 1, "j": 2, "distance": 5}]',
    ],
)
def test_a_list_of_pairs_is_refused_as_one_unless_its_columns_are_chosen(content, takes):
    with pytest.raises(InputError, match="one pair a row"):
        parse_table(as_bytes(content), takes, Answers())
    assert parse_points(content, [2]).coords.shape[1] == 1


def test_points_may_have_a_column_of_distances():
    assert parse_points("a,b,dist\n1,2,3\n2,1,4", read_as="points").coords.tolist() == [[1, 2, 3], [2, 1, 4]]
    assert parse_points("name,a,b,dist\np,1,2,3\nq,2,1,4").coords.tolist() == [[1, 2, 3], [2, 1, 4]]
    assert parse_points("x,y,dist\n1,2,3\n2,1,4").coords.tolist() == [[1, 2], [2, 1]]
    assert parse_points("name,speed,dist\na,4,2\nb,7,4").coords.tolist() == [[4, 2], [7, 4]]


TSPLIB = "NAME: three\nTYPE: TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE: {}\nNODE_COORD_SECTION\n{}\nEOF\n"


@pytest.mark.parametrize(
    ("content", "coords", "labels"),
    [
        ("OFF\n3 0 0\n0 0 0\n0 4 0\n0 4 5", [[0, 0, 0], [0, 4, 0], [0, 4, 5]], None),
        ("# a face\nCOFF 2 1 0\n0 0 0 9 9 9 1\n\n0 4 0 9 9 9 1 # red\n3 0 1 1", [[0, 0, 0], [0, 4, 0]], None),
        (TSPLIB.format("EUC_2D", " 1 10 20\n 2 3.5E+01 41\n 3 52 7"), POINTS, ["1", "2", "3"]),
        (TSPLIB.format("GEO", "1 38.30 20.45\n2 -5.15 1\n3 0 0"), [[20.75, 38.5], [1, -5.25], [0, 0]], ["1", "2", "3"]),
        ('3 2\n" 10 20 \n# 35 41 \n1999 52 7 \n', POINTS, ['"', "#", "1999"]),
        ('the 10 20\n, 35 41\n" 52 7', POINTS, ["the", ",", '"']),
    ],
    ids=lambda value: ascii(value)[1:12],
)
def test_meshes_tours_and_word_vectors_give_their_points(content, coords, labels):
    table = parse_points(content)
    assert (table.coords.tolist(), table.labels) == (coords, labels)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ply\nformat ascii 1.0\nelement vertex 1\nend_header\n0 0 0", "a PLY mesh"),
        ("# cube\no cube\nv 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 3", "an OBJ mesh"),
        ("solid cube\n facet normal 0 0 1\n", "an STL mesh"),
        ("# vtk DataFile Version 2.0\n", "a VTK"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5", "Matrix Market"),
        ('<?xml version="1.0"?>\n<gpx><wpt lat="1" lon="2"/></gpx>', "GPX"),
        ("REMARK\nATOM      1  N   MET A   1      27.340  24.430   2.614  1.00  9.67           N", "a PDB molecule"),
        ("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2", "an Esri grid"),
        ("+1 1:0.5 3:0.25\n-1 2:1e-3 3:1\n", "LIBSVM"),
        (b"\x89HDF\r\n", "HDF5"),
        ("OFF\n3 0 0\n0 0 0", "announces 3 points, but has 1"),
        ("OFF\n1 0 0\n0 oops 0", "Row 3, column 'y'"),
        ("NAME: m\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_SECTION\n0 1 0", "TSPLIB problem without coordinates"),
        (collection(feature("Point", [1, 2]), feature("Polygon", [])), "Feature 2 of the GeoJSON is a Polygon"),
        (collection({"type": "Feature", "geometry": None}), "Feature 1 of the GeoJSON has no position"),
        ('area,WKT\n5,"POLYGON ((0 0, 1 0, 0 1, 0 0))"', "POLYGON shapes"),
        ("x,y\n1700000000000000001,0\n1700000000000000002,0", "Row 3, column 'x'.*too long to tell"),
    ],
    ids=lambda value: ascii(value)[1:16],
)
def test_other_formats_are_refused_by_name(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_points(content)


def test_places_around_the_world_are_one_region_or_plain_degrees():
    table = parse_points(WORLD)
    with pytest.raises(OpenQuestion, match=r"over 5%.*world='region'.*world='degrees'"):
        lay_flat(table)
    region, plain = lay_flat(table, world="region"), lay_flat(table, world="degrees")
    assert region.labels == ["Oslo", "Helsinki", "Berlin", "Reykjavik"]
    assert pdist(region.coords)[:3] == pytest.approx([787, 838, 1747], rel=0.005)
    assert "4 of 7 places" in region.note
    assert (plain.unit, plain.map, plain.coords.tolist()) == ("", None, table.coords.tolist())
