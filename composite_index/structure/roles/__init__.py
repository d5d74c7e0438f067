"""Columns of numbers that measure nothing: codes, periods, ranks, margins of error and coordinates."""
