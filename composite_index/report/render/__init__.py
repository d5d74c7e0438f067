"""Turns a report into text, Markdown, JSON, terminal output or a page. No renderer knows what a section is about."""
