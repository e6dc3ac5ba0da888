"""Downloading the data on screen, and the lesson's results."""

import logging
import re
import threading
from collections.abc import Callable
from functools import partial
from itertools import cycle

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lso_viz.data.downloads import FILE_NAMES, result_file, table_file, with_unit
from lso_viz.data.tables import DistanceTable, PointTable
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.visit import Visit

MOST_HELD, HELD_SECONDS = 32, 60
# The columns of results that are in the unit of the data.
_LENGTHS = {"x", "y", "side", "length", "height", "birth", "death", "cost"}


class _Shelf:
    """Holds the latest files until browsers have had time to fetch them.

    Streamlit drops a file that was made on a click after any two reruns, anyone's, which in a class is at once.
    """

    def __init__(self) -> None:
        self._places, self._lock = cycle(range(MOST_HELD)), threading.Lock()
        self._clearing: threading.Timer | None = None

    def hold(self, make: Callable[[], bytes], name: str, mime: str) -> bytes:
        content, files = make(), runtime.get_instance().media_file_mgr
        with self._lock:
            # Outside a rerun, both calls act on one session that is no visitor's.
            files.add(content, mime, str(next(self._places)), name, is_for_static_download=True)
            if self._clearing:
                self._clearing.cancel()
            self._clearing = threading.Timer(HELD_SECONDS, files.clear_session_refs)
            self._clearing.daemon = True
            self._clearing.start()
        return content


_SHELF = _Shelf()
# The shelf works outside reruns on purpose, which Streamlit would log at each download.
logging.getLogger(get_script_run_ctx.__module__).addFilter(lambda record: "missing ScriptRunContext" not in record.msg)


def download_section(visit: Visit) -> None:
    """Each file is made when its button is clicked, since edits rerun the player alone."""
    if not visit.is_open:
        return
    files = {_file_name(name): partial(_result, visit, name) for name in visit.walkthrough.results}
    if (table := visit.scene.table) is not None:
        name = FILE_NAMES[type(table)]
        files = {name: partial(_data, visit)} | {f"result-{n}" if n == name else n: make for n, make in files.items()}
    with st.container(horizontal=True):
        for name, make in files.items():
            mime = "text/csv" if name.endswith(".csv") else "text/plain"
            held = partial(_SHELF.hold, make, name, mime)
            st.download_button(as_plain_text(f"Download {name}"), held, name, mime, on_click="ignore")


def _file_name(result: str) -> str:
    return "-".join(re.findall(r"\w+", result.lower())) + ".csv"


def _data(visit: Visit) -> bytes:
    table = visit.scene.shown
    assert table is not None
    return table_file(table)


def _result(visit: Visit, name: str) -> bytes:
    table = visit.scene.table
    unit = table.unit if isinstance(table, PointTable) else ""
    # Elsewhere a distance may be a cosine's, which has no unit.
    is_metric = visit.lesson.planar or DistanceTable in visit.lesson.takes
    lengths = _LENGTHS | {"distance", "tree distance"} if is_metric else _LENGTHS
    return result_file(with_unit(visit.walkthrough.results[name], lengths, unit))
