"""Longitude and latitude, laid flat in kilometers."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lso_viz.core.inputs import Floats, InputError
from lso_viz.data.tables import PointTable

EARTH_RADIUS_KM = 6371.0088
# Farther from their center than this, places make no region, and the familiar world map serves better.
WIDEST_REGION = np.radians(60)


def check_degrees(coords: Floats, place: Callable[[int, int], str]) -> None:
    """Refuses what is not a longitude and a latitude. `place` names a row and a column of `coords`."""
    if coords.shape[1] != 2:
        raise InputError(f"Degrees come as longitude and latitude, not as {coords.shape[1]} coordinates.")
    # Longitudes run from -180 to 180, or from 0 to 360.
    if (faults := np.argwhere((coords < [-180, -90]) | (coords > [360, 90]))).size:
        row, axis = faults[0].tolist()
        allowed = ("a longitude, from −180 to 360", "a latitude, from −90 to 90")[axis]
        raise InputError(
            f"{place(row, axis)}: {coords[row, axis]:.15g} is not {allowed}. "
            "If the columns are swapped, swap their names; if they are not degrees, name them x and y."
        )


def lay_flat(table: PointTable) -> PointTable:
    """A table in degrees as a map in kilometers, with a note that says so. Other tables pass through."""
    if table.unit != "degrees":
        return table
    check_degrees(table.coords, lambda row, axis: f"Row {row}, column {axis}")
    longitude, latitude = np.radians(table.coords.T)
    on_sphere = _unit_vectors(longitude, latitude)
    x, y, z = on_sphere.mean(axis=0)
    center_longitude, center_latitude = np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))
    east = on_sphere @ _unit_vectors(center_longitude + np.pi / 2, 0.0)
    north = on_sphere @ _unit_vectors(center_longitude, center_latitude + np.pi / 2)
    angle = np.arctan2(np.hypot(east, north), on_sphere @ _unit_vectors(center_longitude, center_latitude))
    if angle.max() <= WIDEST_REGION:
        # The azimuthal equidistant map: true along each ray from the center, stretched across it.
        stretch = 1 / np.sinc(angle / np.pi)
        flat = np.column_stack([east, north]) * stretch[:, None]
        accuracy = f"distances are within {max(np.ceil((stretch.max() - 1) * 1000), 1) / 1000:.1%} of the globe's"
    else:
        flat = np.column_stack([(longitude + np.pi) % (2 * np.pi) - np.pi, latitude])
        accuracy = "on this world map, east-west distances are too long away from the equator"
    note = f"Longitude and latitude are laid flat in kilometers; {accuracy}. {table.note}".strip()
    # To the millimeter, so that every machine's trigonometry gives the same picture.
    return replace(table, coords=np.round(flat * EARTH_RADIUS_KM, 6), columns=["x", "y"], unit="km", note=note)


def _unit_vectors(longitude: Floats | float, latitude: Floats | float) -> Floats:
    across = np.cos(latitude)
    return np.stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)], axis=-1)
