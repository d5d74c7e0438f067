"""Finds the table on the page: its header, its body, and the titles and notes around it."""
