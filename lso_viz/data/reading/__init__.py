"""Reading users' files. `readers` has the public functions, and every table goes through the same stages:

formats, delimited, json_tables, binary   bytes become a `grid` of cells
layout                                    comments, titles and notes are left out, and the header is found
columns, points                           for points: which columns are the coordinates, labels and classes
matrix_layout, matrices                   for distances: the labels, and which places the entries fill

`cells` and `headings` hold the rules for what a single cell or heading means.
"""
