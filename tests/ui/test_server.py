"""The server's guards and its experiments, without a browser."""

import asyncio
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response

from lso_viz import InputError
from lso_viz.data.tables import PointTable
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.scene import Scene
from lso_viz.ui import experiment_jobs
from lso_viz.ui.experiment_jobs import Job
from lso_viz.ui.serve import serve, welcome
from lso_viz.ui.server import SameOriginOnly, keep_uploads_in_memory

QUADTREE = Scene.start(find_lesson("quadtree"))
OWN = QUADTREE.with_data(PointTable(np.array([[0.0, 0], [3, 4], [1, 5]])))
ENDLESS_WORKER = [sys.executable, "-c", "import time; time.sleep(100)"]


def awaited(coroutine):
    """In a thread of its own, since Playwright's event loop may be running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def http_scope(**headers):
    return {"type": "http", "headers": [(k.replace("_", "-").encode(), v.encode()) for k, v in headers.items()]}


def test_a_large_upload_is_not_moved_to_disk(monkeypatch):
    async def is_in_memory():
        async def receive():
            part = b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n%b\r\n--b--\r\n'
            return {"type": "http.request", "body": part % bytes(3 << 20)}

        async with Request(http_scope(content_type="multipart/form-data; boundary=b"), receive).form() as form:
            return form["f"].file.name is None

    monkeypatch.setattr(MultiPartParser, "spool_max_size", 1 << 20)
    assert not awaited(is_in_memory())
    keep_uploads_in_memory()
    assert awaited(is_in_memory())


@pytest.mark.parametrize(
    ("origin", "status"),
    [("http://127.0.0.1:8501", 200), ("http://127.0.0.1:8502", 403), ("null", 403), ("http://[", 403)],
)
def test_only_the_apps_own_pages_are_answered(origin, status):
    sent = []

    async def send(message):
        sent.append(message)

    awaited(SameOriginOnly(Response())(http_scope(host="127.0.0.1:8501", origin=origin), None, send))
    assert sent[0]["status"] == status


def test_the_welcome_says_when_the_app_is_shared():
    url, private = welcome("127.0.0.1", 8501, "")
    assert (url, "shared" in private) == ("http://127.0.0.1:8501", False)
    url, shared = welcome("0.0.0.0", 8501, "/course/lso/")
    assert (url, "shared" in shared) == ("http://127.0.0.1:8501/course/lso", True)


def test_a_taken_port_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Cannot listen"):
        serve("127.0.0.1", taken.getsockname()[1], open_browser=False)


def finished(job):
    while not job.is_over():
        time.sleep(0.02)
    return job


def test_a_worker_finds_what_the_library_does_and_only_presets_are_remembered(monkeypatch):
    for scene in QUADTREE, OWN:
        expected = scene.lesson.experiment.run(scene.run(), lambda share: None)
        job = finished(Job(scene))
        assert ([plot.caption for plot in job.findings], job.share) == ([plot.caption for plot in expected], 1)
    monkeypatch.setattr(experiment_jobs, "WORKER", [sys.executable, "-c", "raise SystemExit(1)"])
    assert finished(Job(QUADTREE)).findings
    assert finished(Job(OWN)).refusal == "The experiment failed on this data."


def test_an_experiment_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(experiment_jobs, "WORKER", ENDLESS_WORKER)
    monkeypatch.setattr(experiment_jobs, "MOST_SECONDS", 0)
    # More jobs than run at once: the last ends only if the first one's process was killed.
    assert all("stopped after" in finished(job).refusal for job in [Job(OWN) for _ in range(5)])


def test_an_experiment_that_no_one_waits_for_is_dropped(monkeypatch):
    monkeypatch.setattr(experiment_jobs, "WORKER", ENDLESS_WORKER)
    monkeypatch.setattr(experiment_jobs, "PATIENCE_SECONDS", -1)
    assert "away" in finished(Job(OWN)).refusal
