"""The algorithms, on NumPy arrays. Nothing here draws."""
