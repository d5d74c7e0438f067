"""The report of a run that has a map."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from composite_index.report.document import Report

if TYPE_CHECKING:
    from composite_index.maps.placing import Placement


@dataclass(frozen=True)
class MappedReport(Report):
    """A report that also holds the rows' shapes as they lie on the earth, which GeoJSON needs."""

    placement: "Placement" = field(kw_only=True)
