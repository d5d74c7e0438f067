"""The faults in a source that other code must tell apart, as when it chooses among a workbook's sheets."""

from composite_index.errors import DataError


class EmptySourceError(DataError):
    """The file or sheet has no cells at all."""

    @classmethod
    def about(cls, source: str) -> "EmptySourceError":
        """Return the error for the source of this name."""
        return cls(f"{source} is empty. It needs a header row and one row for each region.")


class UsedRangeError(DataError):
    """A sheet's used range is past the limits. `n_values` is about how many cells in it hold something."""

    def __init__(self, problem: str, n_values: int = 0) -> None:
        super().__init__(problem)
        self.n_values = n_values
