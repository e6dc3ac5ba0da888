"""Longitude and latitude, laid flat in kilometers."""

from dataclasses import replace

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.data.tables import PointTable

EARTH_RADIUS_KM = 6371.0088
# Farther from their center than this, places make no region, and the familiar world map serves better.
WIDEST_REGION = np.radians(60)


def lay_flat(table: PointTable) -> PointTable:
    """A table in degrees as a map in kilometers, with a note that says so. Other tables pass through."""
    if table.unit != "degrees":
        return table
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
        accuracy = f"distances are within {max(stretch.max() - 1, 0.001):.1%} of the globe's"
    else:
        flat = np.column_stack([(longitude + np.pi) % (2 * np.pi) - np.pi, latitude])
        accuracy = "on this world map, east-west distances are too long away from the equator"
    note = f"Longitude and latitude are laid flat in kilometers; {accuracy}. {table.note}".strip()
    # To the millimeter, so that every machine's trigonometry gives the same picture.
    return replace(table, coords=np.round(flat * EARTH_RADIUS_KM, 6), columns=["x", "y"], unit="km", note=note)


def _unit_vectors(longitude: Floats | float, latitude: Floats | float) -> Floats:
    across = np.cos(latitude)
    return np.stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)], axis=-1)
