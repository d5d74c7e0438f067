"""Writes the synthetic inputs: three latent factors plus noise. Usage: inputs.py NAME..."""

import gzip
import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl

FOLDER = Path(__file__).parent / "data"
SIZES = {
    "small": (640, 20),
    "medium": (3000, 30),
    "sheet": (50_000, 30),
    "joined": (100_000, 30),
    "tall": (200_000, 30),
    "big": (10**6, 30),
    "wide": (5000, 1000),
    "survey": (51, 49),
    "flat": (200, 500),
    "counties": (3142, 15),
    "items": (2800, 25),
    "households": (500_000, 40),
    "census": (400_000, 60),
    "export": (700_000, 45),
}


def table(rows: int, width: int, start: int = 0) -> pl.DataFrame:
    loadings = np.random.default_rng(width).uniform(0.4, 1, (3, width)) * [[1.2], [0.6], [0.5]]
    loadings[1, ::2] *= -1
    loadings[2, : width // 2] *= -1
    random = np.random.default_rng([rows, start])
    values = 100 + 10 * (random.normal(size=(rows, 3)) @ loadings + 0.8 * random.normal(size=(rows, width)))
    names = pl.format("R{}", pl.int_range(start, start + rows).cast(pl.String).str.zfill(8)).alias("region")
    return pl.DataFrame(values.round(4), [f"x{at}" for at in range(width)]).select(names, pl.all())


def gaps(frame: pl.DataFrame, share: float) -> pl.DataFrame:
    random = np.random.default_rng(1)
    return frame.with_columns(
        pl.when(pl.Series(random.random(len(frame)) > share)).then(name).alias(name) for name in frame.columns[1:]
    )


def varied(frame: pl.DataFrame, variant: str) -> pl.DataFrame:
    row = pl.int_range(len(frame))
    if variant == "mixed":  # three labels, and every other column in whole numbers
        return frame.with_columns((pl.col(frame.columns[1::2]) * 37).round().cast(pl.Int64)).select(
            pl.format("State {}", row // 5000).alias("state"),
            (row % 99_991).cast(pl.String).str.zfill(6).alias("code"),
            pl.all(),
        )
    if variant == "windows":  # a comma and quotes inside each label
        return frame.with_columns(pl.format('Name, "x" {}', row).alias("region"))
    if variant in ("missing", "messy"):
        return gaps(frame, 0.05 if variant == "missing" else 0.002)
    return reshaped(frame, variant)


def reshaped(frame: pl.DataFrame, variant: str) -> pl.DataFrame:
    """The variants that are other kinds of table, and not only other spellings."""
    row = pl.int_range(len(frame))
    if variant == "counts":
        return gaps(frame, 0.01).with_columns(people=1000 + row * 7919 % 90_000)
    if variant == "panel":
        return frame.select(
            pl.format("R{}", row % (len(frame) // 10)).alias("region"),
            (2010 + row // (len(frame) // 10)).alias("year"),
            pl.exclude("region"),
        )
    if variant.startswith("part"):  # a tenth of the columns, with the rows in an order of their own
        number = int(variant.removeprefix("part"))
        return frame.select("region", *frame.columns[1 + number :: 10]).sample(
            fraction=1, shuffle=number > 0, seed=number
        )
    if variant == "ratings":  # from 1 to 6
        return frame.with_columns(((pl.exclude("region") - 70) // 10).clip(0, 5).cast(pl.Int8) + 1)
    if variant == "answers":  # from two to nine categories
        return frame.with_columns(
            pl.format(
                "answer {}", ((pl.col(name) - 70) * (2 + number % 8) // 60).clip(0, 1 + number % 8).cast(pl.Int8)
            ).alias(name)
            for number, name in enumerate(frame.columns[1:])
        )
    if variant == "result":
        index = (pl.col("x0") - 100) / 7
        state = pl.format("State {}", row * 7919 % 300)
        return frame.select(
            "region", state=state, index=index, rank=index.rank("min", descending=True), people=1000 + row * 31 % 9000
        )
    if variant == "long":
        return frame.unpivot(index="region", variable_name="series")
    return frame


def tree(width: int) -> pl.DataFrame:
    """An indicator sheet of three levels: five indicators to a pillar, and the pillars in two sub-indices."""
    indicators = [(f"x{number}", "indicator", f"pillar{number // 5}") for number in range(width)]
    pillars = [(f"pillar{number}", "dimension", f"part{number % 2}") for number in range((width + 4) // 5)]
    return pl.DataFrame(indicators + pillars, ["name", "role", "parent"], orient="row")


def write(name: str, path: Path) -> None:
    """A name is SIZE[-VARIANT].FORMAT"""
    stem, kind = name.split(".", 1)
    size, _, variant = stem.partition("-")
    if variant == "tree":
        tree(SIZES[size][1]).write_csv(path)
        return
    if size == "huge":
        with path.open("wb") as out:
            for part in range(10):
                table(10**6, 30, part * 10**6).write_csv(out, include_header=part == 0)
        return
    if kind == "csv.gz":
        with ensure(f"{stem}.csv").open("rb") as source, gzip.open(path, "wb", compresslevel=3) as out:
            shutil.copyfileobj(source, out)
        return
    frame = varied(table(*SIZES[size]), variant)
    if variant == "messy":
        with path.open("wb") as out:
            out.write(b"Table 1. Indicators by region\n\n")
            frame.write_csv(out, separator=";", decimal_comma=True, null_value="..")
    elif kind in ("csv", "tsv"):
        line_end = "\r\n" if variant == "windows" else "\n"
        frame.write_csv(path, separator="," if kind == "csv" else "\t", line_terminator=line_end)
    elif kind == "parquet":
        frame.write_parquet(path)
    elif kind == "xlsx":
        frame.write_excel(path)
    elif kind == "ods":
        frame.to_pandas().to_excel(path, index=False, engine="odf")
    elif kind == "dta":
        frame.to_pandas().to_stata(path, write_index=False)
    elif kind == "sav":
        import pyreadstat

        pyreadstat.write_sav(frame.to_pandas(), str(path))


def ensure(name: str) -> Path:
    if not (FOLDER / name).exists():
        FOLDER.mkdir(exist_ok=True)
        write(name, FOLDER / f"draft-{name}")
        (FOLDER / f"draft-{name}").rename(FOLDER / name)
    return FOLDER / name


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        ensure(wanted)
