"""The options that put a ranking on a map."""

from collections.abc import Mapping
from typing import Any

from composite_index.spec import kinds
from composite_index.spec.declaration import Option, OptionSet
from composite_index.spec.values import as_list, as_text, not_a

MAPPING = ("build", "apply", "robustness", "explain", "rollup")  # the commands whose rows are a ranking


class PropertyPairs(kinds.Kind[tuple[str, ...]]):
    """`PROPERTY=LABEL` texts, or a dict from properties to labels."""

    metavar = "PROPERTY=LABEL"
    annotation = "str | Iterable[str] | Mapping[str, str]"
    repeats = True

    def parse(self, value: Any) -> tuple[str, ...]:
        """Return the pairs as text. They are split when the map's properties are known."""
        if isinstance(value, Mapping):
            value = [f"{as_text(name)}={as_text(label)}" for name, label in value.items()]
        pairs = tuple(map(as_text, as_list(value)))
        for pair in pairs:
            name, _, label = pair.partition("=")
            if not name.strip() or not label.strip():
                raise not_a(pair, self.metavar)
        return pairs


class Maps(OptionSet):
    """The boundary file, and how its shapes are matched with the rows."""

    HEADING = "Map"

    map = Option(kinds.Path(), None, MAPPING, "The places' shapes: GeoJSON, TopoJSON, a shapefile or a GeoPackage.")
    map_key = Option(
        PropertyPairs(),
        (),
        MAPPING,
        "Match this property of the shapes with this column. Repeat it for a key of two.",
        needs=("map",),
    )
