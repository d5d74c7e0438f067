"""What each chart shows: its rows, its names and its caption. `drawing/` draws it.

Importing a module of this package imports matplotlib, so do that only once a chart is wanted.
"""
