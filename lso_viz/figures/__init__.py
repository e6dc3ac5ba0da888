"""Panels, and the layers drawn on them."""
