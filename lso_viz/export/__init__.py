"""Lessons and lectures as files: HTML, a static site, PDF, SVG, PNG and GIF."""
