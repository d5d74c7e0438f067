"""Whatever a label holds, it matches its own earlier result."""

import random

import pytest
from support import synthetic

import composite_index as ci

PIECES = [
    *"'=+-@\"|\\*_`<>&#,; \t\n\r\x01\x1b\x7f\x85\xa0\u200b\u200d\u2028\u202e\u3000\ufeff\uffff",
    *["\r\n", "'=", " | ", "\\n", "\\x1b", "\x1b[31m", "_x000D_", "_x0041_", "<r>", "</r>", "&amp;", "--", "  "],
    *["a", "B", "007", "1.0", "NA", "é", "e\u0301", "東京", "पुणे", "😀", "❤️", "\u00ad"],
]
FORMATS = ["csv", "tsv", "json", "md", "txt", "xlsx", "parquet"]


def assert_matches_itself(table, name, **options):
    ci.build(table, all_positive=True, **options).save(name)
    again = ci.build(table, all_positive=True, previous=name, max_rank_shift=0, max_new=0, **options)
    assert again.details["previous"]["matched"] == len(table)


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("seed", range(6))
def test_awkward_labels(extension, seed):
    draw = random.Random(seed)

    def noise():
        return "".join(draw.choices(PIECES, k=draw.randrange(4)))

    table = synthetic(seed, 80, 3).reset_index(drop=True)
    table.insert(0, "area", [f"{noise()}p{row}q{noise()}" for row in range(len(table))])
    assert_matches_itself(table, f"result.{extension}", sort=bool(seed % 2))


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("header", ["area", "=area", "'=area", "the\narea", "a|b", "a\x1bb"])
def test_labels_that_are_written_alike(extension, header):
    labels = ["=a", "'=a", "''=a", "b\nc", "b c", "b\tc", "d\x1b", "d\\x1b", "-", "-1", "'-1", "e"]
    table = synthetic(0, len(labels), 3).reset_index(drop=True)
    table.insert(0, header, labels)
    assert_matches_itself(table, f"result.{extension}")
