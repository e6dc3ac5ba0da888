"""What the lessons on quadtrees and orderings share."""
