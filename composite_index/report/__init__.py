"""Reports: what they say, and how they look.

`contents.py` lists the sections of each command's report. A file in `topics/` words one section and gives the same
facts for JSON. `render/` turns a report into text, Markdown, JSON or a page, and `charts/` draws its charts.
"""
