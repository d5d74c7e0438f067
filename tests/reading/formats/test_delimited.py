"""A text file reads as the same table without the mess does, and damage never crashes."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from tables import BODY, CLEAN, FRAME, HEADER, LINES, is_the_clean_table, read

import composite_index as ci

TWINS = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "spaces and quotes": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separators in the header": HEADER + ",,\n" + BODY,
    "margins": ",,\n" + "".join(f",{line.rstrip()},\n" for line in LINES),
    "export details": f'Source,Census Bureau\nYear,1977\n\n"A title, on\ntwo lines"\n{CLEAN}',
    "padded title and notes": (
        f"Table 1,,,,,,,\n{CLEAN},,,,,,,\nAll figures are provisional,,,,,,,\nSource:,,Census,,,,,\n"
    ),
    "note with no gap": CLEAN + "Source: Census Bureau, Statistical Abstract, 1977",
    "column numbers": f"{HEADER}\n1,2,3,4,5,6,7,8\n{BODY}",
    "units in thousands": f"{HEADER}\n,,1 000,%,years,1 000,%,1 000 EUR\n{BODY}",
    "units after a gap": f"{HEADER}\n\n,,$,%,years,rate,%,no.\n{BODY}",
    "label names beside the units": f",,{HEADER.split(',', 2)[2]}\nstate,region,$,%,years,rate,%,no.\n{BODY}",
    "code fence": f"```csv\n{CLEAN}```\n",
    "groups above": f",,Economy,Society,,,,Land\n{CLEAN}",
    "units below": f"{HEADER}\n,,dollars,%,years,per 100000,%,per sq mi\n{BODY}",
    "blank and section rows": "".join(
        [*LINES[:5], "\n", "  \n", "Mountain states\n", *LINES[5:9], "Coast,,,,,,,\n", *LINES[9:]]
    ),
    "a total row": CLEAN + "Total,," + ",".join(map(str, FRAME.iloc[:, 2:].sum().round(2))) + "\n",
    "a sum under any name": HEADER + "\nUnion,," + ",".join(map(str, FRAME.iloc[:, 2:].sum().round(2))) + "\n" + BODY,
    "signs and flags": FRAME.assign(
        income=[f"${v:,}" for v in FRAME.income],
        murder=[f"{v} bp" for v in FRAME.murder],
        graduates=[f"{v} %" for v in FRAME.graduates],
        life_expectancy=[f"{v} years" for v in FRAME.life_expectancy],
    ).to_csv(index=False),
}


@pytest.mark.parametrize("form", TWINS)
def test_the_same_table_saved_another_way(form, saved, small_blocks):
    is_the_clean_table(read(saved(TWINS[form])))


NOTATIONS = [
    ("{:.2f}", ".", ""), ("{:,.2f}", ".", ","), ("{:,.2f}", ".", "'"), ("{:.2f}", ",", ""), ("{:,.2f}", ",", "."),
    ("{:,.2f}", ",", "\u202f"), ("{:,.2f} €", ",", " "), ("{:.2f}%", ".", ""), ("{:.2f} e", ".", ""),
    ("{:.9e}", ".", ""),
]  # fmt: skip


@pytest.mark.parametrize("seed", range(120))
def test_random_tables_in_random_dialects(seed, saved, small_blocks):
    random = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    rows, width = int(any_of(6, 40, 400)), int(random.integers(2, 7))
    values = (random.normal(size=(rows, width)) * 10.0 ** random.integers(0, 7, width)).round(2)
    values[3:][random.random((rows - 3, width)) < 0.05] = np.nan
    spec, mark, group = any_of(*NOTATIONS)
    signs, gap = (
        str.maketrans({".": mark, ",": group, "-": "-" if "e}" in spec else any_of("-", "−")}),
        any_of("", "..", ":", "NA", "#N/A", "-", ": z"),
    )
    labels = [
        any_of("Area", "São Tomé, N", 'The "Hill"', "a\nb", "a;b|c", "東") + f" {position}x" for position in range(rows)
    ]
    out = io.StringIO()
    writer = csv.writer(
        out,
        delimiter=any_of(*",;\t|"),
        lineterminator=any_of("\n", "\r\n"),
        quoting=any_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    writer.writerows(any_of([], [["A title"], []], [["Updated", "2024-01-31"], ["Rows", rows], []]))
    names, tail = [f"v{position}" for position in range(width)], any_of([], [""])
    writer.writerow(["name", *names, *tail])
    for label, row in zip(labels, values, strict=True):
        writer.writerow(
            [label, *(gap if np.isnan(value) else spec.format(value).translate(signs) for value in row), *tail]
        )
    writer.writerows(any_of([], [[], ["Provisional figures"]], [["Source: a survey", 2020]]))
    is_the_clean_table(
        read(saved(out.getvalue())), pd.DataFrame(values, columns=names).assign(name=labels)[["name", *names]]
    )


@pytest.mark.parametrize("seed", range(150))
def test_damage_never_crashes(seed, saved, small_blocks):
    random, data = np.random.default_rng(seed), bytearray(list(TWINS.values())[seed % len(TWINS)].encode())
    for position in random.integers(len(data) if seed % 2 else 150, size=3):
        data[position : position + random.integers(9)] = random.choice(
            [b'"', b",", b"\n", b"\r", b";", b"\xff", b"e9", b" "]
        )
    try:
        assert ci.build(saved(bytes(data))).rank.min() == 1
    except ci.DataError as error:
        assert "table.csv" in str(error)
