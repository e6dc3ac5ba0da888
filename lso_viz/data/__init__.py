"""Tables of points, distances and text: read from files, or shipped."""
