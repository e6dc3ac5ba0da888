"""What must hold for every lesson, whatever it teaches."""

import html
import json
import re
from itertools import groupby, pairwise

import numpy as np
import pytest

import lso_viz
from lso_viz.data.tables import PointTable
from lso_viz.figures.layout import plot_figure
from lso_viz.player.wire import formulas_html, walkthrough_json
from lso_viz.scenes.catalog import all_lessons
from lso_viz.scenes.link import from_link, to_link
from lso_viz.scenes.scene import Scene
from lso_viz.story.settings import Choice, Number, Switch
from lso_viz.ui.navigation import page_of
from tests.browser.driver import CHECKOUT
from tests.point_sets import AWKWARD

LESSONS = all_lessons().values()
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
every_lesson_on_points = pytest.mark.parametrize(
    "lesson", [lesson for lesson in LESSONS if PointTable in lesson.takes], ids=lambda lesson: lesson.name
)
LONGEST_NARRATION = 290  # three lines
# Per preset, each chapter's title and number of steps. Stored links and lectures point into these.
RELEASED_CHAPTERS = json.loads((CHECKOUT / "tests/scenes/version1/chapters.json").read_text(encoding="utf-8"))


def assert_playable(walkthrough, megabytes=10):
    assert len(json.dumps(walkthrough_json(walkthrough), allow_nan=False)) < megabytes * 1e6
    assert 3 <= len(walkthrough.steps) <= 320
    for step in walkthrough.steps:
        assert 0 < len(step.narration) <= LONGEST_NARRATION, step.narration
        assert " nan" not in step.narration
        assert step.line is None or 1 <= step.line <= len(walkthrough.pseudocode)
        assert 1 <= len(step.panels) <= 3
        for panel in step.panels:
            assert np.isfinite([panel.x_range, panel.y_range]).all()
        if step.question and step.question.kind:
            targets = [walkthrough.layers[number].targets for number in step.layers]
            offered = {int(i) for each in targets if each and each.kind == step.question.kind for i in each.ids}
            assert set(step.question.answers) & offered, f"Nothing to click for: {step.question.prompt}"


@every_lesson
def test_the_default_has_all_the_parts_of_a_lesson(lesson):
    walkthrough = lso_viz.lesson(lesson.name)
    assert_playable(walkthrough, megabytes=1)
    assert walkthrough.check.passed
    assert any(step.question for step in walkthrough.steps)
    assert len(lesson.presets) >= 3
    assert (CHECKOUT / page_of(lesson.name)).is_file()
    for number, (before, after) in enumerate(pairwise(walkthrough.steps), 2):
        assert set(before.layers) != set(after.layers), f"Step {number} changes nothing visible."
    for step in range(0, len(walkthrough.steps), 3):
        assert walkthrough.figure(step, dark=step % 2).data


@pytest.mark.parametrize(
    ("lesson", "preset"),
    [pytest.param(each, p.name, id=f"{each.name}.{p.name}") for each in LESSONS for p in each.presets],
)
def test_a_preset_plays_survives_a_link_and_its_python_runs(lesson, preset, capsys):
    scene = Scene.start(lesson, preset)
    walkthrough = scene.walkthrough()
    assert_playable(walkthrough)
    assert from_link(lesson, to_link(scene)) == scene
    exec(walkthrough.code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("example", RELEASED_CHAPTERS)
def test_a_released_preset_keeps_its_steps(example):
    name, preset = example.split(".")
    titles = [step.chapter for step in lso_viz.lesson(name, preset=preset).steps]
    assert [[title, len(list(steps))] for title, steps in groupby(titles)] == RELEASED_CHAPTERS[example]


@every_lesson
def test_each_setting_works_at_both_ends_of_its_range(lesson):
    for setting in lesson.settings:
        if isinstance(setting, Number | Choice):
            options = [setting.low, setting.high] if isinstance(setting, Number) else list(setting.options)
            for value in options[0], options[-1]:
                assert_playable(lso_viz.lesson(lesson.name, **{setting.name: value}))
        elif isinstance(setting, Switch):
            walkthrough = lso_viz.lesson(lesson.name, **{setting.name: not setting.default})
            assert_playable(walkthrough)
            assert not (setting.breaks and walkthrough.check.passed), f"{setting.name} breaks nothing."


@every_lesson_on_points
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_points_give_a_passing_check_or_a_plain_sentence(lesson, name):
    try:
        walkthrough = lso_viz.lesson(lesson.name, AWKWARD[name])
    except lso_viz.InputError as error:
        refusal = str(error)
    else:
        assert_playable(walkthrough)
        assert walkthrough.check.passed, walkthrough.check
        return
    assert refusal.endswith(".")
    assert name in ("one point", "two points", "identical", "duplicates"), refusal


@every_lesson_on_points
def test_a_lesson_takes_as_many_points_as_it_says(lesson):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(lesson.most + 1, 2)) * rng.random((lesson.most + 1, 1)) ** 2
    labels = [f"Saint-Somewhere-on-Sea {row}" for row in range(lesson.most)]
    assert_playable(lso_viz.lesson(lesson.name, PointTable(points[1:], labels, unit="km")))
    with pytest.raises(lso_viz.InputError, match="at most"):
        lso_viz.lesson(lesson.name, points)


@pytest.mark.parametrize("lesson", [each for each in LESSONS if each.experiment], ids=lambda lesson: lesson.name)
def test_the_experiment_reports_progress_and_puts_theory_beside_measurement(lesson):
    shares = []
    plots = lesson.experiment.run(Scene.start(lesson).run(), shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)
    assert {series.theory for plot in plots for series in plot.series} == {False, True}
    assert all(plot_figure(plot).data for plot in plots)


@pytest.mark.parametrize(
    ("latex", "read"),
    [(r"O(d \log s)", "O(d log s)"), (r"4\ln n", "4 ln n"), (r"\log^2 s", "log2 s"), (r"n \log(1/a)", "n log(1/a)")],
)
def test_a_logarithm_stands_apart_from_its_neighbors(latex, read):
    mathml = re.sub("<mspace[^>]*>", " ", formulas_html(f"${latex}$"))
    assert html.unescape(re.sub("<[^>]*>", "", mathml)) == read
