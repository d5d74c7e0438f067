"""The exact ends of each row's interval of ranks, without keeping every draw."""

import math

import numpy as np

from composite_index.arrays import Ints
from composite_index.parallel import spans

MEMORY_BYTES = 160 << 20  # for the kept ranks; a table that needs more is taken in slabs
DRAWS_PER_MERGE = 64  # sorting after every draw would cost more than the draw
ROWS_PER_SORT = 2048  # their ranks fit in the processor's cache
RANK_BYTES = 4
ROUNDING = 1e-9  # 1000 * (1 - 0.9) / 2 must count as 50, not as just over it


def tail_size(n_draws: int, level: float) -> int:
    """Return how many draws from either end an interval at `level` has its ends."""
    return max(1, math.ceil(n_draws * (1 - level) / 2 - ROUNDING))


def slabs(n_rows: int, tail: int) -> list[slice]:
    """Return ranges of rows whose tails fit in memory together. The draws are replayed for each."""
    bytes_per_row = RANK_BYTES * (2 * tail + DRAWS_PER_MERGE)
    return spans(n_rows, max(1, MEMORY_BYTES // bytes_per_row))


class RankTails:
    """Keeps only the `tail` lowest and the `tail` highest ranks of each row."""

    def __init__(self, n_rows: int, tail: int) -> None:
        self.tail = tail
        self.kept = np.empty((n_rows, 2 * tail), np.int32)
        self.n_kept = 0
        self.waiting = np.empty((DRAWS_PER_MERGE, n_rows), np.int32)
        self.n_waiting = 0

    def add(self, ranks: Ints) -> None:
        """Take in the ranks of one draw."""
        self.waiting[self.n_waiting] = ranks
        self.n_waiting += 1
        if self.n_waiting == DRAWS_PER_MERGE:
            self._merge()

    def ends(self, tail: int) -> tuple[Ints, Ints]:
        """Return the `tail`th lowest and the `tail`th highest rank of each row."""
        self._merge()
        return self.kept[:, tail - 1].astype(np.int64), self.kept[:, self.n_kept - tail].astype(np.int64)

    def _merge(self) -> None:
        n_kept = min(self.n_kept + self.n_waiting, 2 * self.tail)
        for rows in spans(len(self.kept), ROWS_PER_SORT):
            ranks = np.sort(np.hstack([self.kept[rows, : self.n_kept], self.waiting[: self.n_waiting, rows].T]))
            if ranks.shape[1] > n_kept:
                ranks = np.hstack([ranks[:, : self.tail], ranks[:, -self.tail :]])
            self.kept[rows, :n_kept] = ranks
        self.n_kept = n_kept
        self.n_waiting = 0
