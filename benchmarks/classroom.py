"""A class on one server, on loopback: each visitor opens lessons and edits, about once every two seconds.

    python -m benchmarks.classroom [--visitors 30] [--seconds 60]

Times run from an edit's request to its reply, without the browser's drawing. The visitors share the machine
with the server. The exit status is 1 after any error, or if memory passes its limit or keeps growing.
"""

import argparse
import asyncio
import sys
import time
from itertools import count

import numpy as np
import psutil

from benchmarks.timing import report
from benchmarks.visitor import Visitor
from lso_viz.data.tables import PointTable
from lso_viz.scenes.catalog import all_lessons
from lso_viz.scenes.link import to_link
from lso_viz.scenes.scene import Scene
from tests.browser.driver import serving

MOST_MEGABYTES = 1500
MOST_GROWTH = 0.1  # over the second half of the class, and the pause after it
EDITS_PER_LESSON, OWN_POINTS = 5, 200
SCENES = [Scene.start(lesson) for lesson in all_lessons().values()]


def edit(scene, rng):
    """A nudge to a point, or where there are none, a request to build the lesson again."""
    table = scene.table
    if not isinstance(table, PointTable):
        return {"verb": "open"}
    row, side = int(rng.integers(len(table))), np.ptp(table.coords[:, :2])
    at = table.coords[row, :2] + rng.normal(size=2) * side / 50
    return {"verb": "move", "row": row, "at": at.tolist(), "pixel": float(side) / 400}


def own_scene(scene, rng):
    """The same lesson on a table of the visitor's own, if it takes one."""
    lesson = scene.lesson
    if PointTable not in lesson.takes:
        return scene
    size = min(OWN_POINTS, lesson.most) // 2
    return scene.with_data(PointTable(rng.random((2 * size, 2)), classes=["A", "B"] * size))


async def attend(url, number, seconds, pause, faults, per_lesson=EDITS_PER_LESSON):
    """One visitor's edit times. Every third visitor brings data."""
    rng, times, end = np.random.default_rng(number), [], time.monotonic() + seconds
    await asyncio.sleep(rng.uniform(0, pause))
    async with Visitor(url) as visitor:
        try:
            for turn in count(number):
                scene = SCENES[turn % len(SCENES)]
                await visitor.open(scene.lesson.name)
                scene = own_scene(scene, rng) if number % 3 == 2 else scene
                link = to_link(scene)
                for _ in range(per_lesson):
                    await asyncio.sleep(rng.uniform(0.5, 1.5) * pause)
                    times.append(await visitor.act(edit(scene, rng), link))
                    link = None
                if time.monotonic() > end and (pause or turn - number + 1 >= len(SCENES)):
                    break
        except TimeoutError:
            visitor.faults.append(f"{visitor.lesson}: no reply in time")
        faults += visitor.faults
    return times


async def experiment_again_and_again(url, faults, started):
    """Runs experiments on edited points, which the server cannot answer from memory."""
    rng, scenes = np.random.default_rng(0), [s for s in SCENES if s.lesson.experiment and s.table is not None]
    async with Visitor(url) as visitor:
        visitor.faults = faults
        for turn in count():
            scene = scenes[turn % len(scenes)]
            await visitor.open(scene.lesson.name)
            await visitor.act(edit(scene, rng), to_link(scene))
            started.append(scene.lesson.name)
            await visitor.run_experiment()


def megabytes():
    """Of the server and its workers, which are this process's only descendants."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        try:
            total += process.memory_info().rss
        except psutil.NoSuchProcess:
            continue
    return total / 1e6


async def watch_memory(samples):
    while True:
        samples.append(megabytes())
        await asyncio.sleep(0.5)


def report_times(work, times, alone):
    ours, single = np.percentile(times, 95), np.percentile(alone, 95)
    note = f"{len(times):,} edits; median {np.median(times) * 1e3:,.0f} ms, alone {np.median(alone) * 1e3:,.0f} ms"
    report(f"p95 edit, {work}", ours, single, "one visitor", note=note)


async def measure(url, visitors, seconds):
    faults, samples, started = [], [], []
    await attend(url, 0, 0, 0, faults, per_lesson=1)  # to warm up
    alone = [took for number in (0, 2) for took in await attend(url, number, 0, 0, faults, per_lesson=2)]
    before, watcher = megabytes(), asyncio.create_task(watch_memory(samples))
    classroom = await asyncio.gather(*(attend(url, number, seconds, 2, faults) for number in range(visitors)))
    halfway = max(samples[: len(samples) // 2])
    await asyncio.sleep(3)
    after = megabytes()
    report_times(f"{visitors} visitors for {seconds} s", np.concatenate(classroom), alone)
    experiments = asyncio.create_task(experiment_again_and_again(url, faults, started))
    beside = [took for number in (0, 2) for took in await attend(url, number, 0, 0, faults, per_lesson=2)]
    if experiments.done():
        experiments.result()
    experiments.cancel()
    watcher.cancel()
    report_times(f"beside another visitor's experiments ({len(started)})", beside, alone)
    small, level = max(samples) < MOST_MEGABYTES, after < (1 + MOST_GROWTH) * halfway
    memory = f"{before:.0f} before | {halfway:.0f} halfway | {after:.0f} after | {max(samples):.0f} at most"
    print(f"| Memory, MB | {memory} | {'met' if small and level else 'MISSED'} |")
    print(f"| Errors | {len(faults)} |", *faults[:10], sep="\n")
    return small and level and not faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    with serving() as address:
        sys.exit(not asyncio.run(measure(address, options.visitors, options.seconds)))
