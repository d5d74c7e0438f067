"""Exact ends of each row's interval of ranks, without keeping every draw."""

import numpy as np

from composite_index.arrays import Ints
from composite_index.parallel import spans

_BATCH = 64
MEMORY_BYTES = 320 << 20


def slabs(rows: int, tail: int) -> list[slice]:
    """Ranges of rows whose tails fit in memory together. The draws are replayed for each."""
    return spans(rows, max(1, MEMORY_BYTES // (4 * (2 * tail + _BATCH))))


class RankTails:
    """Keeps only the `tail` lowest and the `tail` highest ranks of each row."""

    def __init__(self, rows: int, tail: int) -> None:
        self.tail = tail
        self.kept, self.width = np.empty((rows, 2 * tail), np.int32), 0
        self.batch, self.waiting = np.empty((_BATCH, rows), np.int32), 0

    def add(self, ranks: Ints) -> None:
        self.batch[self.waiting] = ranks
        self.waiting += 1
        if self.waiting == _BATCH:
            self._merge()

    def _merge(self) -> None:
        width = min(self.width + self.waiting, 2 * self.tail)
        for rows in spans(len(self.kept), 2048):
            ranks = np.sort(np.hstack([self.kept[rows, : self.width], self.batch[: self.waiting, rows].T]))
            self.kept[rows, :width] = (
                ranks if ranks.shape[1] == width else np.hstack([ranks[:, : self.tail], ranks[:, -self.tail :]])
            )
        self.width, self.waiting = width, 0

    def ends(self, tail: int) -> tuple[Ints, Ints]:
        """The `tail`th lowest and the `tail`th highest rank of each row."""
        self._merge()
        return self.kept[:, tail - 1].astype(np.int64), self.kept[:, self.width - tail].astype(np.int64)
