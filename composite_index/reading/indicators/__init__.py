"""Reads the indicator sheet. It is imported only by a run that has one."""
