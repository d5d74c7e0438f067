"""From a boundary file to shapes that are matched with the rows, and ready to draw."""
