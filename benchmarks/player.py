"""Opening, stepping and editing in Chromium, beside a Streamlit rerun with `st.plotly_chart`.

    python -m benchmarks.player [LESSON ...]

Each time runs from the event to the end of the frame that paints its result. The player goes through all
steps, and the peer through six spread evenly over them. Each lesson runs on its default example, on 2,000 uniform
points, and on as many as it takes.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import lso_viz
from benchmarks.timing import report
from lso_viz.scenes.catalog import find_lesson
from tests.browser.driver import BROWSER_FLAGS, Reader, find_browser, serving

PEER = [sys.executable, "-m", "streamlit", "run", "benchmarks/rerun_peer.py", "--server.port"]
LARGE = 2000
PICTURES = 6
VIEWPORT = {"width": 1366, "height": 768}

# A message posted from an animation frame arrives once that frame is painted.
PAINTED = """var painted = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = done;
    channel.port2.postMessage(0);
  }));"""
OPENED = (
    PAINTED
    + """const showing = (selector) => new Promise((done) => new MutationObserver((_, observer) => {
  if (!document.querySelector(selector)) return;
  observer.disconnect();
  painted().then(() => done(performance.now() / 1000));
}).observe(document, { childList: true, subtree: true }));
window.opened = Promise.all([".js-plotly-plot .mlayer > g", ".stApp .js-plotly-plot .mlayer > g"].map(showing));"""
)
TIMED = (
    "async (argument) => {"
    + PAINTED
    + """
  const until = async (test) => { while (!test()) await new Promise((again) => setTimeout(again)); };
  const named = (name) => [...document.querySelectorAll("button")].find((b) => (b.ariaLabel || b.innerText) === name);
  await new Promise((rested) => setTimeout(rested, 60 + 17 * Math.random()));
  const start = performance.now();
  %s
  await painted();
  return (performance.now() - start) / 1000;
}"""
)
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
    """Until the picture is painted, and until Streamlit is there too: on a first visit, and on the next three."""
    with browser.new_context(viewport=VIEWPORT) as context:
        page, times = context.new_page(), []
        page.add_init_script(OPENED)
        for _ in range(4):
            page.goto("about:blank")
            page.goto(url, wait_until="commit")
            times.append(page.evaluate("window.opened"))
    return times[0], np.mean(times[1:], axis=0)


def measure_opening(browser, name, urls):
    """Ours and the peer take turns, on warm servers."""
    ours, peers = np.median([[opening_times(browser, url) for url in urls] for _ in range(3)], axis=0)
    for visit, (painted, connected), (peer, _) in zip(("first visit", "later visits"), ours, peers, strict=True):
        report(f"Open {name}, {visit}", painted, peer, "one-chart page", 1, f"connected at {connected * 1e3:,.0f} ms")


def edit_time(reader, adds):
    """Adding or removing a point where that is possible, or else changing a setting, in the middle of the lesson."""
    reader.slider.fill(str(reader.steps // 2))
    times = []
    for number, (x, y) in enumerate(np.random.default_rng(0).uniform(0.15, 0.9, (7, 2))):
        reader.settle()
        times.append(reader.page.evaluate(TIMED % OUR_EDIT, {"x": x, "y": y, "odd": number % 2, "adds": adds}))
    return statistics.median(filter(None, times))


def measure_steps(reader, peer_page, name, file, what):
    page = reader.page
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


def uniform_points(folder, count):
    file = Path(folder, f"{count}.csv")
    np.savetxt(file, np.random.default_rng(1).random((count, 2)), delimiter=",", header="x,y", comments="")
    return file


def main(names):
    with (
        tempfile.TemporaryDirectory() as folder,
        serving() as url,
        serving(PEER) as peer_url,
        sync_playwright() as p,
    ):
        browser = p.chromium.launch(executable_path=find_browser(p), args=BROWSER_FLAGS)
        for name in names:
            lesson, peer_page = find_lesson(name), f"{peer_url}/?lesson={name}&pictures={PICTURES}&file="
            for count in sorted({0, min(LARGE, lesson.most), lesson.most}) if lesson.takes else [0]:
                file = uniform_points(folder, count) if count else None
                with browser.new_page(viewport=VIEWPORT) as page:
                    what = f"{name}, {f'{count:,} points' if count else 'default'}"
                    measure_steps(Reader(page, url), f"{peer_page}{file or ''}", name, file, what)
            measure_opening(browser, name, [f"{url}/{name}", peer_page])


if __name__ == "__main__":
    main(sys.argv[1:] or lso_viz.LESSONS)
