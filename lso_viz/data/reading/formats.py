"""Telling a file's format from its content, so that pasted text and misnamed files read alike."""

import io
import math
import re
from dataclasses import replace
from itertools import islice

from charset_normalizer import from_bytes

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import check_bytes, check_size
from lso_viz.data.reading.binary import SIGNATURES, binary_grid
from lso_viz.data.reading.cells import is_numeral, number
from lso_viz.data.reading.delimited import count_words, delimited_grid
from lso_viz.data.reading.grid import Grid
from lso_viz.data.reading.json_tables import json_grid

_NOT_UNICODE = "The file is not UTF-8, so it was read as Western European. If letters look wrong, save it as UTF-8."
# Excel's note of the separator, and the fence around code that was copied from a page.
_WRAPPING = re.compile(r"\A\s*?(sep=.|```\w*)$|^```\s*\Z", re.MULTILINE)
# Formats that are refused by name, and how each one starts.
_OTHER_BINARY = {
    "an old or password-protected Excel workbook": rb"\xd0\xcf\x11\xe0",
    "compressed": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf",
    "a PDF": rb"%PDF",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0",
    "a Parquet or Arrow file": rb"PAR1|ARROW1",
    "an HDF5 or MATLAB file": rb"\x89HDF|MATLAB \d\.\d MAT",
    "a shapefile": rb"\0\0\x27\x0a",
    "a SQLite database or a GeoPackage": rb"SQLite format 3\0",
    "a LAS point cloud": rb"LASF",
    "rich text": rb"\{\\rtf",
    "a Python pickle, which is never loaded": rb"\x80[\x02-\x05]",
}
_OTHER_TEXT = {
    "a PLY mesh": rb"ply\s+format ",
    "an OBJ mesh": rb"(?s:.*\n)?v( +[-+\d.eE]+){3,}\s+(v|vn|vt|f) +[-+\d]",
    "an STL mesh": rb"solid\b.*\s+facet ",
    "a VTK, Gmsh or Medit mesh": rb"# vtk DataFile|\$MeshFormat|MeshVersionFormatted",
    "a PCD point cloud": rb"(#.*\s+)?VERSION .*\s+FIELDS ",
    "a PDB molecule": rb"HEADER {4}.{40}\d\d-[A-Z]{3}-\d\d|(?s:.*\n)?(ATOM  |HETATM)[ \d]{5} .{18}[- \d]{4}\.\d{3}",
    "an Esri grid of heights or other values": rb"(?i:ncols\s+\d+\s+nrows\s)",
    "in LIBSVM's sparse format": rb"[-+]?\d+( \d+:[-+\d.e]+){2,} *\r?\n",
    "a Matrix Market file": rb"%%MatrixMarket",
    "an ARFF file": rb"(%.*\n|\s)*(?i:@relation) ",
    "KML, GPX, HTML or other XML": rb"(\xef\xbb\xbf)?\s*<(?i:\?xml|!doctype|html|table|kml|gpx|svg)",
}


def is_binary(content: bytes) -> bool:
    return content.startswith(tuple(SIGNATURES)) or any(re.match(s, content) for s in _OTHER_BINARY.values())


def as_text(content: bytes) -> tuple[str, list[str]]:
    """The text, with lines that end in a line feed alone, and a note if its encoding is a guess."""
    check_bytes(len(content))
    # With one sample of one character, and no threshold, this takes the first encoding that decodes the whole.
    encodings = ["utf_8", "utf_16", "cp1252", "latin_1"]
    decoded = from_bytes(content, 1, 1, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False)[0]
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(str(decoded), final=True)
    if "\0" in text:
        raise InputError("The file is not text: it holds NUL bytes. Save it as CSV (UTF-8) or as .xlsx.")
    check_size(rows=text.count("\n") - 1)
    return text, [] if decoded.encoding.startswith("utf") else [_NOT_UNICODE]


def grid_of(content: bytes) -> Grid:
    check_bytes(len(content))
    for what, start in (_OTHER_BINARY | _OTHER_TEXT).items():
        if re.match(start, content[:4000]):
            raise InputError(f"The file is {what}. Save the table as CSV, .xlsx, .npy or JSON.")
    if content.startswith(tuple(SIGNATURES)):
        return binary_grid(content)
    text, notes = as_text(content)
    if "sep=" in text[:20] or "```" in text[:20]:
        text = _WRAPPING.sub("", text)
    grids = (read(text) for read in (json_grid, _off_grid, _tsplib_grid, _word_vector_grid, delimited_grid))
    grid = next(grid for grid in grids if grid is not None)
    return replace(grid, notes=[*notes, *grid.notes])


def _off_grid(text: str) -> Grid | None:
    """An OFF mesh: its keyword, the counts of vertices and faces, the vertices, and then the faces."""
    if not (start := re.match(r"(?:\s*#.*\n)*\s*([STCN4n]*)OFF(?=[\s\d])", text)):
        return None
    rows = _words(re.sub("#.*", "", "\n" * start[0].count("\n") + text[start.end() :]))
    if set(start[1]) & set("4n") or not rows or not re.fullmatch(r"\d{1,9}", rows.row(0)[0]):
        raise InputError("The file is an OFF mesh, but not one with a count of vertices in three dimensions.")
    count = int(rows.row(0)[0])
    vertices = rows.with_rows(cells[:3] for cells in rows.rows)[1 : count + 1]
    return _counted(vertices, count, ["x", "y", "z"], "These are the vertices of an OFF mesh.")


def _tsplib_grid(text: str) -> Grid | None:
    """A TSPLIB problem: lines like "DIMENSION : 52", and then sections, of which one has the nodes' coordinates."""
    facts = dict(re.findall(r"^ *([A-Z_]+) *: *(\S*)", text[:4000], re.MULTILINE))
    if "EDGE_WEIGHT_TYPE" not in facts and "NODE_COORD_SECTION" not in text[:4000]:
        return None
    if not (section := re.search(r"(?:NODE_COORD|DISPLAY_DATA)_SECTION.*\n([^A-DF-Z]*?)\s*(EOF|[A-Z_]{5}|\Z)", text)):
        raise InputError("The file is a TSPLIB problem without coordinates. Save its distances as a square matrix.")
    nodes = _words("\n" * text.count("\n", 0, section.start(1)) + section[1])
    count = int(facts["DIMENSION"]) if re.fullmatch(r"\d{1,9}", facts.get("DIMENSION", "")) else len(nodes)
    header = ["id", "x", "y", "z"][: nodes.widths[0] if nodes else 0]
    if facts.get("EDGE_WEIGHT_TYPE") == "GEO":
        header = ["id", "latitude", "longitude"]
        nodes = nodes.with_rows([name, *map(_from_minutes, angles)] for name, *angles in nodes.rows)
    return _counted(nodes, count, header, "These are the nodes of a TSPLIB problem.")


def _word_vector_grid(text: str) -> Grid | None:
    """Lines of a word and its numbers, perhaps below their two counts. Any word may occur, such as " or #."""
    lines = [line[0].rstrip().split(" ") for line in islice(re.finditer(".+", text), 50) if not line[0].isspace()]
    counts = re.match(r"(\d{1,9}) (\d{1,4}) *\n", text)
    vectors = lines[1:] if counts else lines
    ends = (cell for line in vectors for cell in line[1:][-9:])
    if len(widths := set(map(len, vectors))) != 1 or not all(is_numeral(cell) and cell[-1] != "," for cell in ends):
        return None
    dimension, words = widths.pop() - 1, [line[0] for line in vectors]
    # Without the counts, an ordinary table is read alike, unless a word is one that a table gives a meaning to.
    is_marked = dimension == int(counts[2]) if counts else not {'"', ","}.isdisjoint(words)
    if dimension < 2 or not is_marked:
        return None
    return replace(_words(text, " ")[1 if counts else 0 :], header=["name", *map(str, range(1, dimension + 1))])


def _words(text: str, separator: str | None = None) -> Grid:
    check_size(cells=count_words(text))
    return Grid.of_texts(line.split(separator) for line in text.split("\n")).trimmed()


def _counted(points: Grid, count: int, header: list[str], note: str) -> Grid:
    if len(points) != count:
        raise InputError(f"The file announces {count:,} points, but has {len(points):,}.")
    return replace(points, header=header, notes=[note])


def _from_minutes(cell: str) -> str:
    """TSPLIB writes 38 degrees and 24 minutes as 38.24."""
    minutes, degrees = math.modf(number(cell))
    return cell if math.isnan(minutes) else f"{degrees + minutes / 0.6:.7f}"
