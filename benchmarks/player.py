"""Opening, stepping and editing in Chromium, beside a Streamlit rerun with `st.plotly_chart`.

    python -m benchmarks.player [LESSON ...]

Each time runs from the event to the end of the frame that paints its result. Opening is timed for the first
lesson named. The player goes through all steps, and the peer through eight spread evenly over them.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import lso_viz
from benchmarks.timing import report
from lso_viz.scenes.catalog import find_lesson
from tests.browser.driver import Reader, find_browser, serving

PEER = [sys.executable, "-m", "streamlit", "run", "benchmarks/rerun_peer.py", "--server.port"]
LARGE = 2000
PICTURES = 8
VIEWPORT = {"width": 1366, "height": 768}

# A message posted from an animation frame arrives once that frame is painted.
TIMED = """async (argument) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = done;
    channel.port2.postMessage(0);
  }));
  const until = async (test) => { while (!test()) await new Promise((again) => setTimeout(again)); };
  const named = (name) => [...document.querySelectorAll("button")].find((b) => (b.ariaLabel || b.innerText) === name);
  await new Promise((rested) => setTimeout(rested, 60 + 17 * Math.random()));
  const start = performance.now();
  %s
  await painted();
  return (performance.now() - start) / 1000;
}"""
PEER_STEP = """const meta = () => document.querySelector(".js-plotly-plot")?.layout?.meta, before = meta();
  named("Next step").click();
  await until(() => meta() === before + 1);"""
OUR_STEP = 'named("Next step").click();'
OUR_EDIT = """const canvas = [...document.querySelectorAll(".panel:not([hidden]) .canvas")][0];
  const player = document.querySelector(".player"), box = canvas.getBoundingClientRect();
  if (argument.adds) {
    const at = { clientX: box.left + box.width * argument.x, clientY: box.top + box.height * argument.y };
    named("Show me")?.click();
    for (const type of ["pointerdown", "pointerup"]) {
      canvas.dispatchEvent(new PointerEvent(type, { ...at, pointerId: 1, pointerType: "mouse" }));
    }
    named("Remove")?.click();
  }
  if (player.ariaBusy !== "true") {
    const setting = document.querySelector(".settings :is(input[type=checkbox], select, input[type=range])");
    if (!setting) return null;
    if (setting.type === "checkbox") setting.checked = !setting.checked;
    else if (setting.type === "range") setting.value = Number(setting.value) + (argument.odd ? -1 : 1) * setting.step;
    else setting.selectedIndex = argument.odd ? 1 : 0;
    setting.dispatchEvent(new Event(setting.type === "range" ? "input" : "change"));
  }
  await until(() => player.ariaBusy === "false");"""


def opening_times(browser, url):
    """Until the first chart is drawn, on a warm server: with an empty browser cache, and with a full one."""
    times = []
    for _ in range(4):
        with browser.new_context(viewport=VIEWPORT) as context:
            page = context.new_page()
            for _ in range(3):
                page.goto("about:blank")
                start = time.perf_counter()
                page.goto(url)
                page.wait_for_function("document.querySelector('.js-plotly-plot .main-svg')")
                times.append(time.perf_counter() - start)
    return statistics.median(times[3::3]), statistics.median(times[5::3])


def edit_time(reader, adds):
    """Adding or removing a point where that is possible, or else changing a setting, in the middle of the lesson."""
    reader.slider.fill(str(reader.steps // 2))
    times = []
    for number, (x, y) in enumerate(np.random.default_rng(0).uniform(0.15, 0.9, (7, 2))):
        reader.settle()
        times.append(reader.page.evaluate(TIMED % OUR_EDIT, {"x": x, "y": y, "odd": number % 2, "adds": adds}))
    return statistics.median(filter(None, times))


def measure(reader, peer_url, name, file, opening):
    page, what = reader.page, f"{name}, {f'{LARGE:,} points' if file else 'default'}"
    peer_page = f"{peer_url}/?lesson={name}&pictures={PICTURES}&file={file or ''}"
    if opening and not file:
        ours, peers = (opening_times(page.context.browser, url) for url in (f"{reader.url}/{name}", peer_page))
        report(f"Open {name}, first visit", ours[0], peers[0], "one-chart page", 1)
        report(f"Open {name}, browser cache full", ours[1], peers[1], "one-chart page", 1)
    page.goto(peer_page)
    page.wait_for_selector(".js-plotly-plot .main-svg")
    steps = len(lso_viz.lesson(name, file and lso_viz.read_points(file)).steps)
    rerun = statistics.median(page.evaluate(TIMED % PEER_STEP) for _ in range(PICTURES - 1))
    reader.open(name)
    if file:
        page.locator("input[type=file]").first.set_input_files(file)
        page.wait_for_function("location.search.includes('tab=')")
    reader.settle()
    step = statistics.median(page.evaluate(TIMED % OUR_STEP) for _ in range(steps - 1))
    report(f"Step {what}", step, rerun, "rerun", 6)
    report(f"Edit {what}", edit_time(reader, adds=bool(find_lesson(name).takes)), rerun, "rerun", 0.5)
    assert not reader.faults, reader.faults


def main(names):
    with (
        tempfile.TemporaryDirectory() as folder,
        serving() as url,
        serving(PEER) as peer_url,
        sync_playwright() as p,
    ):
        file = Path(folder, "points.csv")
        np.savetxt(file, np.random.default_rng(1).random((LARGE, 2)), delimiter=",", header="x,y", comments="")
        browser = p.chromium.launch(executable_path=find_browser(p))
        for name in names:
            lesson = find_lesson(name)
            for data in [None, file] if lesson.takes and lesson.most >= LARGE else [None]:
                page = browser.new_page(viewport=VIEWPORT)
                measure(Reader(page, url), peer_url, name, data, opening=name == names[0])
                page.close()


if __name__ == "__main__":
    main(sys.argv[1:] or lso_viz.LESSONS)
