"""Joins several sources into one table, by place and by period."""
