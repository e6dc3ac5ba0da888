"""What the player's gestures and controls do to a scene."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lso_viz.core.inputs import InputError
from lso_viz.scenes.edits import Edit
from lso_viz.scenes.scene import Scene


def after(scene: Scene, action: Mapping[str, Any]) -> Scene:
    match action:
        case {"verb": "open"}:
            return scene
        case {"verb": "preset", "name": str(name)}:
            return replace(Scene.start(scene.lesson, name), step=scene.step)
        case {"verb": "set", "values": dict(values)}:
            return scene.with_settings(values)
        case {"verb": "toggle", "name": str(name), "id": int(thing)}:
            chosen = list(scene.settings[scene.lesson.setting(name).name])
            return scene.with_settings({name: [t for t in chosen if t != thing] + [thing] * (thing not in chosen)})
        case {"verb": "place", "name": str(name), "at": list(at), "pixel": int(pixel) | float(pixel)}:
            return scene.with_settings({name: _rounded(at, pixel)})
        case {"verb": "add" | "move" as verb, "at": list(at), "pixel": int(pixel) | float(pixel)}:
            root = scene.run().root
            # Kept a hair inside, since rounding could put the root's far edge outside it.
            inside = np.clip(_rounded(at, pixel), root.low[:2], np.nextafter(root.high[:2], -np.inf))
            return scene.with_edit(Edit(verb, action.get("row", 0), tuple(inside.tolist())))
        case {"verb": "remove" | "recolor" as verb, "row": int(row)}:
            return scene.with_edit(Edit(verb, row))
        case {"verb": "refit"}:
            return scene.refitted()
    raise InputError("That action is not known.")


def _rounded(at: list[float], pixel: float) -> list[float]:
    """A position without the digits that are finer than a pixel, to keep links and tables short."""
    return [round(float(value), 1 - math.floor(math.log10(2 * pixel))) for value in at]
