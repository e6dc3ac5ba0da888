"""The parts of the lessons on Voronoi cells, dimension reduction and single linkage."""
