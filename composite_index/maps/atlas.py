"""A map that is ready to draw. It needs none of the libraries that made it."""

from typing import NamedTuple

from composite_index.arrays import Ints


class Atlas(NamedTuple):
    """Shapes in a view whose origin is at the top left, and the shape of each row."""

    width: int
    height: int
    paths: list[str]  # SVG path data for each shape, to be filled by the even-odd rule; some shapes may have no row
    shape_of_row: Ints  # -1 for a row with no shape; in a panel, a region's rows share one
    insets: list[tuple[int, int, int, int]]  # x, y, width and height of the frame around each part that was moved in
