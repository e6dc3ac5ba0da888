"""The process in which one experiment runs. It reads a scene, and writes its progress and then its findings."""

import os
import pickle
import sys
from contextlib import redirect_stdout, suppress

from lso_viz.core.inputs import InputError
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.link import from_link


def main() -> None:
    pipe = sys.stdout.buffer

    def send(message: object) -> None:
        pipe.write(pickle.dumps(message))
        pipe.flush()

    name, link = pickle.load(sys.stdin.buffer)  # from the server that started this process, and no one else
    lesson = find_lesson(name)
    assert lesson.experiment is not None
    try:
        with redirect_stdout(sys.stderr):
            send(list(lesson.experiment.run(from_link(lesson, link).run(), lambda share: send(float(share)))))
    except InputError as error:
        send(str(error))


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)  # Edits come first.
    with suppress(BrokenPipeError, KeyboardInterrupt):  # The server has stopped.
        main()
