"""The table is found among its titles and notes."""

import pytest
from tables import CLEAN, frame_of, read


@pytest.mark.parametrize(
    ("text", "indicators", "regions"),
    [
        (",wage,rent,x\nA,1990,2010,3.5\nB,1200,1500,1.2\nC,1500,2500,9\n", ("wage", "rent", "x"), "ABC"),
        (",wage,rent\nA,1990,2010\nB,1200,2500\nC,1500,1500\n", ("wage", "rent"), "ABC"),
        ("x\ty\nA\t4\t2\nB\t3\t1\nC\t5\t7\n", ("x", "y"), "ABC"),
        ("TIME,2019,2020\nGEO (Labels),,\nA,4,2\nB,3,1\nC,5,7\n", ("2019", "2020"), "ABC"),
        ("n,x,y,z\nA,4,2,1\nB,3,1,8\nC,5,7,2\n*,1.2,,\n", ("x", "y", "z"), "ABC*"),
        ("n,x,y\nA,[c],[x]\nB,3,1\nC,5,7\nD,1,2\n", ("x", "y"), "ABCD"),
        ("n,x,,y\nA,4,,2\nB,3,2.9,1\nC,5,,7\n", ("x", "y"), "ABC"),
    ],
)
def test_no_region_is_lost_to_the_header_or_the_notes(text, indicators, regions, saved):
    table = read(saved(text), na=["[c]", "[x]"])
    assert (table.indicators, "".join(next(iter(table.labels.values())).to_pylist())) == (indicators, regions)


def test_the_upper_header_tells_duplicates_apart(saved):
    assert read(saved("name,Men,,Women,,All\n,2019,2020,2019,2020,rate\nx,1,2,3,4,5\ny,2,1,5,3,0\n")).indicators == (
        "Men 2019",
        "Men 2020",
        "Women 2019",
        "Women 2020",
        "rate",
    )


def test_a_region_with_no_figures_is_no_note(saved):
    assert frame_of(read(saved(CLEAN + "Guam,Pacific,,,,,,\n\nSource: x\n"))).state.iloc[-1] == "Guam"
