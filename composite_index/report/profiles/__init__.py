"""What a report says about each place, in the reader's words. The page and `explain` both take their facts from here.

`places.py` names and groups the rows, `fields.py` words the result's columns, and `facts.py` has the cards' figures.
"""
