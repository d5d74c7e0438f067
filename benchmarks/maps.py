"""Times a whole build with its page and map against a geopandas script that only draws the map.

Usage: maps.py [--runs N] [--python PATH] [FILE]

FILE is a boundary file whose first layer has the property `id`, such as counties-10m.json of the us-atlas package.
Without it, a map of 3,142 places is invented. The table's figures are invented in either case.
"""

import argparse
import compileall
import csv
import shlex
import sys
from pathlib import Path

import numpy as np
import pyogrio
import shapely
from run import CINDEX, DATA, HERE, side_by_side

N_PLACES = 3142  # the counties of the United States
N_INDICATORS = 15
EDGE = 0.15  # degrees between vertices, which gives about as many as the counties have in us-atlas


def invent_map(path: Path) -> None:
    land = shapely.box(-124, 26, -68, 49)
    centres = np.random.default_rng(0).uniform(land.bounds[:2], land.bounds[2:], (N_PLACES, 2))
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(centres), extend_to=land))
    shapes = shapely.to_wkb(shapely.segmentize(shapely.intersection(cells, land), EDGE))
    codes = np.array([f"{1001 + 18 * number:05}" for number in range(N_PLACES)], object)
    path.unlink(missing_ok=True)
    pyogrio.raw.write(path, shapes, [codes], ["id"], geometry_type="Polygon", crs="EPSG:4326", COORDINATE_PRECISION=4)


def invent_table(path: Path, codes: list[str]) -> None:
    random = np.random.default_rng(0)
    values = 50 + 10 * (random.normal(size=(len(codes), 1)) + random.normal(size=(len(codes), N_INDICATORS)))
    with open(path, "w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(["code", *(f"x{number}" for number in range(N_INDICATORS))])
        writer.writerows([code, *row] for code, row in zip(codes, values.round(1).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--python", default=sys.executable, help="the Python that has geopandas")
    arguments = parser.parse_args()
    compileall.compile_dir(HERE.parent / "composite_index", quiet=1)  # as pip does for an installed package
    DATA.mkdir(exist_ok=True)
    path = arguments.file.resolve() if arguments.file else DATA / "places.geojson"
    if not arguments.file:
        invent_map(path)
    layer = pyogrio.list_layers(path)[0][0]
    [codes] = pyogrio.raw.read(path, layer=layer, columns=["id"], read_geometry=False)[3]
    invent_table(DATA / "places.csv", codes.tolist())

    build = f"{CINDEX} build places.csv --all-positive -q -o out.csv"
    script = [arguments.python, str(HERE / "peers" / "map_with_geopandas.py"), "places.csv", str(path), layer]
    cases = {
        "cindex: index, page and map": (f"{build} --map {shlex.quote(str(path))} --report map.html", "map.html"),
        "cindex: index and page": (f"{build} --report plain.html", "plain.html"),
        "geopandas: the map as SVG": (shlex.join([*script, "map.svg"]), "map.svg"),
        "geopandas: the map as PNG": (shlex.join([*script, "map.png"]), "map.png"),
    }
    timings = side_by_side([command for command, _ in cases.values()], arguments.runs)
    print(f"| {len(codes):,} places | Time | File |\n|---|--:|--:|")
    for (name, (_, output)), (seconds, _) in zip(cases.items(), timings, strict=True):
        print(f"| {name} | {seconds:.2f} s | {(DATA / output).stat().st_size / 1e6:.2f} MB |")


if __name__ == "__main__":
    main()
