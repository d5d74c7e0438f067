"""Draws a choropleth of one ready column, and nothing else. Usage: map_with_geopandas.py TABLE MAP LAYER OUT"""

import sys

import geopandas as gpd
import matplotlib.pyplot as plt
import pandas as pd

table_path, map_path, layer, out = sys.argv[1:]
table = pd.read_csv(table_path, dtype={"code": str})
shapes = gpd.read_file(map_path, layer=layer).merge(table, left_on="id", right_on="code", how="left")
shapes = shapes.set_crs(4326, allow_override=True).to_crs(5070)
shapes["fifth"] = pd.qcut(shapes["x0"], 5)
axes = shapes.plot(column="fifth", cmap="YlGnBu", legend=True, missing_kwds={"color": "lightgrey"})
axes.set_axis_off()
plt.savefig(out)
