"""What each chart shows: its rows, its names and its caption.

`plots/` lays a chart out as plain marks. `svg.py` paints those for the page, and `drawing/` paints them with matplotlib
for files and figures. Loading and running matplotlib would take as long as all the rest of a page.
"""
