"""A hand-tuned roll-up of a result by state, with the same columns as ours."""

import sys

import polars as pl

path, out = sys.argv[1:]
index, people = pl.col("index"), pl.col("people")
frame = pl.read_csv(path, columns=["state", "index", "people"])
scores = frame["index"].drop_nulls()
top, bottom = scores.top_k(len(scores) // 10).min(), scores.bottom_k(len(scores) // 10).max()
scored_people = people.filter(index.is_not_null()).sum()
areas = frame.group_by("state", maintain_order=True).agg(
    index=(index * people).sum() / scored_people,
    regions=pl.len(),
    population=people.sum(),
    lowest=index.min(),
    highest=index.max(),
    top_tenth=(index >= top).mean(),
    bottom_tenth=(index <= bottom).mean(),
    scored_share=scored_people / people.sum(),
)
areas.with_columns(rank=index.rank("min", descending=True)).write_csv(out)
