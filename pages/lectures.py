from lso_viz.ui.lecture_page import show_lectures

show_lectures()
