from lso_viz.ui.lesson_page import show_lesson

show_lesson("dimension-reduction")
