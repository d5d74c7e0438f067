"""Reads from an indicator's name whether more of it is better or worse."""

from composite_index.structure.directions.grammar import direction_of_name

__all__ = ["direction_of_name"]
