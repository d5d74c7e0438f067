"""Holds a run against the past: new data against the fit, and a new result against the last one."""
