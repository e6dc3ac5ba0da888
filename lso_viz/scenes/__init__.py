"""A scene is the whole state of a lesson: how it is edited, built and written into a link."""
