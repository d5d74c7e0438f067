"""Takes the README's picture: the sample states' page in Chromium, with the pointer on Texas. Run `make picture`."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from selenium.webdriver import ActionChains

import composite_index

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
import browsers  # noqa: E402

SIZE = (1100, 1090)  # pixels; down to the first rows of the ranking
COLOURS = 64  # enough for the map and for smooth type, in a third of the bytes
POINTER = (-25, 85)  # pixels from the middle of the map


def main() -> None:
    """Write docs/report.png."""
    samples = ROOT / "sample_data"
    result = composite_index.robustness(
        samples / "us_states.csv",
        indicators=samples / "us_states_indicators.csv",
        map=samples / "us_states.geojson",
        title="Living standards in the US states in the 1970s",
    )
    with tempfile.TemporaryDirectory() as folder, browsers.chromium() as driver:
        page = Path(folder) / "report.html"
        result.save_report(page)
        browsers.set_size(driver, *SIZE)
        driver.get(page.as_uri())
        ActionChains(driver).move_to_element_with_offset(driver.find_element("id", "map-view"), *POINTER).perform()
        picture = Image.open(io.BytesIO(driver.get_screenshot_as_png())).convert("RGB")
    picture.quantize(COLOURS, dither=Image.Dither.NONE).save(ROOT / "docs" / "report.png", optimize=True)


if __name__ == "__main__":
    main()
