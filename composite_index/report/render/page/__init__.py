"""The report as one HTML file that needs nothing else.

The HTML has the lead, the map, the top of the ranking and the statistics, so it reads well where no script runs. The
script gets every held row as JSON, and lays out the table and the cards from that. It works out no statistic.
"""

from composite_index.report.render.page.assembly import page

__all__ = ["page"]
