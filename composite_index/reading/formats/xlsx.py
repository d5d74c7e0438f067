"""Looks into the sheets of an .xlsx file for their size and their markup (ECMA-376, part 1, section 18.3)."""

import posixpath
import re
import zipfile
from xml.etree import ElementTree

from composite_index.reading import limits
from composite_index.reading.formats.workbook_markup import Markup, attributes_of, tags_with, whole_rows
from composite_index.reading.formats.workbook_size import Extent, column_number

_BOOK_NAMES = ("workbook.xml", "workbook.bin")
_OPENING_BYTES = 1 << 12  # a sheet declares its range within these
_USUAL_CELL_BYTES = 40  # of XML, for a cell with a value
_FEWEST_CELL_BYTES = 15  # <c><v>1</v></c>
_QUICKLY_MEASURED_BYTES = 1 << 18  # a sheet this small is measured whatever it declares

_DECLARED_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
# A cell that is only formatted closes at once.
_CELL_WITH_CONTENT = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>(?!\s*</)')
_TAG_NAME = re.compile(rb"<(?:\w+:)?(\w+)")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)""")
_ROWS_START = re.compile(rb"<(?:\w+:)?sheetData")


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Return the part that holds each sheet of an .xlsx or .xlsb file, by title. Other archives have none."""
    parts = {"/" + part.filename.replace("\\", "/").lower(): part for part in archive.infolist()}
    book_path = next((path for path in parts if posixpath.basename(path) in _BOOK_NAMES), "")
    folder, book_name = posixpath.split(book_path)
    links = parts.get(posixpath.join(folder, "_rels", f"{book_name}.rels"))
    if links is None:
        return {}
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(archive.read(links))}
    by_title = {}
    for title, link_id in _sheet_links(archive, parts[book_path]).items():
        path = posixpath.normpath(posixpath.join(folder, targets.get(link_id, ""))).lower()
        if path in parts:
            by_title[title] = parts[path]
    return by_title


def is_binary(part: zipfile.ZipInfo) -> bool:
    """Whether it is a part of an .xlsb file, which has records in place of XML."""
    return part.filename.lower().endswith(".bin")


def _sheet_links(archive: zipfile.ZipFile, book: zipfile.ZipInfo) -> dict[str, str]:
    """Return the id of the link to each sheet's part, by title."""
    if is_binary(book):
        from composite_index.reading.formats import xlsb

        with archive.open(book) as stream:
            return xlsb.sheet_links(stream)
    links = {}
    for sheet in ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet"):
        links[sheet.get("name", "")] = next((value for name, value in sheet.items() if name.endswith("}id")), "")
    return links


def extent_of(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Extent:
    """Return a sheet's used range: as declared, if a sheet of its size could well fill that, or else as measured."""
    if is_binary(part):
        from composite_index.reading.formats import xlsb

        return xlsb.extent_of(archive, part)
    with archive.open(part) as xml:
        corner = _DECLARED_CORNER.search(xml.read(_OPENING_BYTES))
    if corner and part.file_size > _QUICKLY_MEASURED_BYTES:
        declared = Extent(int(corner[2]), column_number(corner[1].decode()), part.file_size // _USUAL_CELL_BYTES)
        is_surely_too_large = part.file_size > limits.WORKBOOK_CELLS * _FEWEST_CELL_BYTES
        if declared.is_within_limits or (is_surely_too_large and declared.n_cells > limits.WORKBOOK_CELLS):
            return declared
    return measure(archive, part)


def measure(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Extent:
    """Find the range of the cells with content. The declared range also counts those that are only formatted."""
    n_rows = n_values = 0
    columns: set[bytes] = set()
    with archive.open(part) as xml:
        for piece in whole_rows(xml):
            references = _CELL_WITH_CONTENT.findall(piece)
            if references:
                n_rows = max(n_rows, int(references[-1][1]))  # rows come in order
                columns.update(letters for letters, _ in references)
                n_values += len(references)
    n_columns = max((column_number(letters.decode()) for letters in columns), default=0)
    return Extent(n_rows, n_columns, n_values)


def markup_of(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Markup:
    """Find a sheet's hidden rows and columns, and its merged cells."""
    markup = Markup([], [], [])
    with archive.open(part) as xml:
        for position, piece in enumerate(whole_rows(xml)):
            if position == 0:
                opening = _ROWS_START.split(piece, maxsplit=1)[0]
                markup.hidden_columns.extend(_hidden_columns(opening))
            if b"h" in piece:  # one byte is much quicker to look for, and rows of numbers seldom have this one
                markup.hidden_rows.extend(_hidden_rows(piece))
            if b"g" in piece and b"mergeCell" in piece:
                for left, top, right, bottom in _MERGE.findall(piece):
                    markup.merges.append((_position(left, top), _position(right, bottom)))
    return markup


def _position(letters: bytes, digits: bytes) -> tuple[int, int]:
    return int(digits) - 1, column_number(letters.decode()) - 1


def _is_named(tag: bytes, name: bytes) -> bool:
    match = _TAG_NAME.match(tag)
    return match is not None and match[1] == name


def _is_hidden(attributes: dict[str, str]) -> bool:
    return attributes.get("hidden") in ("1", "true")


def _hidden_columns(xml: bytes) -> list[range]:
    """Return the columns that are hidden, or have been dragged shut."""
    spans = []
    for tag in tags_with(b" min=", xml):
        attributes = attributes_of(tag)
        if _is_named(tag, b"col") and (_is_hidden(attributes) or attributes.get("width") in ("0", "0.0")):
            spans.append(range(int(attributes["min"]) - 1, int(attributes.get("max", attributes["min"]))))
    return spans


def _hidden_rows(xml: bytes) -> list[range]:
    spans = []
    # Some programs write hidden="false" on every row.
    for tag in (*tags_with(b'hidden="1"', xml), *tags_with(b'hidden="true"', xml)):
        number = attributes_of(tag).get("r", "")
        if _is_named(tag, b"row") and number.isdecimal():
            spans.append(range(int(number) - 1, int(number)))
    return spans
