"""The parts of the lessons on closest pairs, nearest neighbors and spanners."""
