"""Reading users' files. `point_files`, `distance_files` and `text_files` are the readers; `any_file` picks one.

A table goes through these stages:

    formats/                    bytes to a `grid` of `cells`, which are still text
    margins, header, headings   which rows are comments, titles, notes and the header
    columns, choice             for points: named columns, and which are coordinates, labels and classes
    matrix_layout               for distances: the labels, and which triangle or square the entries fill
    numerals, values, labels    cells to numbers and names, or the cell that is at fault
    totals                      a last look for rows that sum up others

The layout is judged in Python from a few hundred rows. What concerns every row is done a column at a time.
"""
