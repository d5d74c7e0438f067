"""Invented boundary files, and tables to go with them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

import composite_index as ci

NAMES = [
    "Alder",
    "Birch",
    "Cedar",
    "Dogwood",
    "Elm",
    "Fir",
    "Ginkgo",
    "Hazel",
    "Ironwood",
    "Juniper",
    "Kapok",
    "Larch",
    "Maple",
    "Nutmeg",
    "Oak",
    "Poplar",
    "Quince",
    "Rowan",
    "Spruce",
    "Teak",
    "Upas",
    "Viburnum",
    "Willow",
    "Yew",
]
CODES = [f"0{1003 + 14 * number}" for number in range(len(NAMES))]


def square(number):
    """Squares of half a degree, six to a row."""
    west, south = 10 + number % 6 / 2, 45 + number // 6 / 2
    return shapely.box(west, south, west + 0.5, south + 0.5)


def write_map(shapes=None, path="map.geojson", members=None, **properties):
    count = len(next(iter(properties.values())))
    shapes = [square(number) for number in range(count)] if shapes is None else shapes
    features = [
        {
            "type": "Feature",
            "properties": {name: values[number] for name, values in properties.items()},
            "geometry": shape if shape is None or isinstance(shape, dict) else shapely.geometry.mapping(shape),
        }
        for number, shape in enumerate(shapes)
    ]
    Path(path).write_text(json.dumps({"type": "FeatureCollection", **(members or {}), "features": features}))
    return path


def table_of(**labels):
    frame = pd.DataFrame(labels)
    random = np.random.default_rng(len(frame))
    frame["income"] = random.normal(50, 10, len(frame)).round(2)
    frame["schooling"] = (frame.income / 5 + random.normal(0, 1, len(frame))).round(2)
    return frame


def build(frame, path="map.geojson", **options):
    return ci.build(frame, all_positive=True, map=path, **options)


def written_shapes(result=None, path="out.geojson"):
    if result is not None:
        result.save(path)
    features = json.loads(Path(path).read_text("utf-8"))["features"]
    return [feature["geometry"] and shapely.geometry.shape(feature["geometry"]) for feature in features]


def squares_of(result=None, path="out.geojson"):
    """The number of the square that each row was put on, or None."""
    centres = [shape and shape.centroid for shape in written_shapes(result, path)]
    return [centre and round(2 * (centre.x - 10.25)) + 6 * round(2 * (centre.y - 45.25)) for centre in centres]


def map_warnings(result):
    return " ".join(warning for warning in result.warnings if " map" in warning)


def atlas_of(result):
    return result._outcome.report.atlas


def drawn(path_data):
    """The area that path data fills by the even-odd rule."""
    area = shapely.Polygon()
    for ring in re.findall(r"M([^z]+)z", path_data):
        steps = np.array(re.findall(r"-?\d+", ring), float).reshape(-1, 2)
        area ^= shapely.make_valid(shapely.Polygon(steps.cumsum(axis=0)), method="structure")
    return area


def drawn_rows(result):
    atlas = atlas_of(result)
    return [drawn(atlas.paths[shape]) for shape in atlas.shape_of_row]
