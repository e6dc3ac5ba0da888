"""Running experiments in processes of their own, so that they hold up no one's edits and can be stopped."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

import lso_viz
from lso_viz.figures.chart import Plot
from lso_viz.scenes.link import to_link
from lso_viz.scenes.scene import Scene

MOST_SECONDS = 120
# A page asks after its job a few times a second. This long a silence means that the reader has left.
PATIENCE_SECONDS = 15
MOST_REMEMBERED = 64
WORKER = [sys.executable, "-m", "lso_viz.ui.experiment_worker"]

# One core is left for the server. Jobs wait in the order in which they came.
_QUEUE = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), 4), "experiment")
# Findings on unedited presets, since a class asks for the same one thirty times. Never a reader's own data.
_REMEMBERED: OrderedDict[str, Sequence[Plot]] = OrderedDict()
_REMEMBERING = threading.Lock()


class Job:
    """One run of a lesson's experiment on a scene."""

    share: float | None = None  # None while it waits for its turn
    findings: Sequence[Plot] = ()
    refusal = ""

    def __init__(self, scene: Scene) -> None:
        self._request = scene.lesson.name, to_link(scene) | {"step": "1"}
        self._memory_key = "" if scene.is_readers else repr(self._request)
        self._asked_at = time.monotonic()
        self._ended = threading.Event()
        if not self._recall():
            _QUEUE.submit(self._run)

    def is_over(self) -> bool:
        """Asking also shows that someone still waits for the findings."""
        self._asked_at = time.monotonic()
        return self._ended.is_set()

    def stop(self, reason: str = "") -> None:
        if not self._ended.is_set():
            self.refusal = reason
            self._ended.set()

    def _recall(self) -> bool:
        if findings := _REMEMBERED.get(self._memory_key):
            self.findings = findings
            self.stop()
        return bool(findings)

    def _run(self) -> None:
        try:
            if self._is_wanted() and not self._recall():
                self._supervise()
        finally:
            self.stop("The experiment failed on this data.")

    def _is_wanted(self) -> bool:
        if time.monotonic() - self._asked_at > PATIENCE_SECONDS:
            self.stop("The experiment was stopped while this page was away.")
        return not self._ended.is_set()

    def _supervise(self) -> None:
        self.share, deadline = 0.0, time.monotonic() + MOST_SECONDS
        # The working directory makes the worker import this very copy of the package.
        folder = Path(lso_viz.__file__).parents[1]
        with subprocess.Popen(WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder) as worker:
            listener = threading.Thread(target=self._converse, args=(worker.stdin, worker.stdout), daemon=True)
            listener.start()
            while listener.is_alive() and self._is_wanted():
                listener.join(0.1)
                if time.monotonic() > deadline:
                    self.stop(f"The experiment was stopped after {MOST_SECONDS} seconds. Try fewer points.")
            worker.kill()
            listener.join()

    def _converse(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):  # as the worker dies
            with requests:
                pickle.dump(self._request, requests)
            while isinstance(reply := pickle.load(replies), float):
                self.share = min(max(reply, 0.0), 1.0)
            if isinstance(reply, str):
                self.stop(reply)
            else:
                self._remember(reply)

    def _remember(self, findings: Sequence[Plot]) -> None:
        self.findings = findings
        if self._memory_key:
            with _REMEMBERING:
                _REMEMBERED[self._memory_key] = findings
                if len(_REMEMBERED) > MOST_REMEMBERED:
                    _REMEMBERED.popitem(last=False)
        self.stop()
