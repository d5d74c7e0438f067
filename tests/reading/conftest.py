import pytest

from composite_index.reading.formats import delimited


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1500)
