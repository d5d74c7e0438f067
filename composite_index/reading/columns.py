"""Reads a sheet's columns as labels and numbers.

The head of the sheet suggests a plan, but only the whole column decides. Any column whose plan proves wrong is
read again, so a late row can change the time that a run takes and never its result.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats
from composite_index.errors import DataError
from composite_index.phrases import flag, listing, quoted
from composite_index.reading import limits
from composite_index.reading.cells import form, shapes
from composite_index.reading.codes import Code, Setting, code_evidence, seldom_a_measure
from composite_index.reading.numbers import Tally, ambiguous_shapes, parse, proven_mark, stray_shapes, units
from composite_index.reading.options import Dialect
from composite_index.reading.roles import Declared, Role, holds_text, plain_numbers
from composite_index.reading.scan import Scan, scan
from composite_index.reading.sheet import Cells, Plain, Sheet
from composite_index.reading.where import Where


class Columns(NamedTuple):
    scan: Scan
    roles: list[Role]
    notes: list[str]
    warnings: list[str]


def _sampled(cells: Cells | Sequence[str], na: Sequence[str]) -> tuple[Floats, Tally]:
    """The head of a column. Its values matter only if they are whole, as a code's are."""
    if isinstance(cells, Cells):
        if cells.text is None:
            assert cells.numbers is not None
            return cells.numbers, Tally(stored=int(np.count_nonzero(~np.isnan(cells.numbers))))
        text = [cell.strip() for cell in cells.text.to_pylist()]
        if cells.numbers is not None:
            values, tally = _sampled(text, na)
            tally.stored = int(np.count_nonzero(~np.isnan(cells.numbers)))
            return np.where(np.isnan(cells.numbers), values, cells.numbers), tally
        cells = text
    if na:
        cells = ["" if cell in na else cell for cell in cells]
    tally = Tally.of(cells)
    if any("." in cell or "," in cell for cell in cells[:3] if not cell.endswith(".0") and cell[-1:].isdigit()):
        return np.full(len(cells), 0.5), tally
    digits = [cell.removesuffix(".0") for cell in cells]
    others = [0.5 if form(key).kind == "number" else np.nan for key in shapes(cells)]
    return np.array(
        [float(cell) if cell.isdecimal() else other for cell, other in zip(digits, others, strict=True)]
    ), tally


class _Judge:
    """Holds the evidence on each column, and draws its role and its decimal mark from that."""

    def __init__(self, sheet: Sheet, declared: Declared, dialect: Dialect) -> None:
        self.sheet, self.declared, self.dialect = sheet, declared, dialect
        heads = [_sampled(cells, dialect.na) for cells in sheet.sample]
        self.values, self.tallies = [values for values, _ in heads], [tally for _, tally in heads]
        self.counts = [plain_numbers(tally) for tally in self.tallies]
        self.codes: dict[int, Code] = {}
        self.first_measure = 0

    def roles(self) -> list[Role]:
        texts = [holds_text(tally, count) for tally, count in zip(self.tallies, self.counts, strict=True)]
        first = next((at for at, count in enumerate(self.counts) if count or texts[at]), 0)
        self.codes = {}
        roles: list[Role] = []
        for at, name in enumerate(self.sheet.names):
            if at in self.declared.roles or texts[at]:
                roles.append(self.declared.roles.get(at, "label"))
                continue
            setting = Setting(at in self.sheet.unnamed, at == first, any(texts[at + 1 : at + 2]))
            if code := code_evidence(name, self.values[at], self.tallies[at], setting):
                self.codes[at] = code
            roles.append("label" if code else "unused" if self.declared.closed else "indicator")
        # The last text column, if most of the indicators come after it.
        last_text = max((at for at, text in enumerate(texts) if text), default=0)
        self.first_measure = last_text * (2 * roles[last_text:].count("indicator") > roles.count("indicator"))
        return roles

    def marks(self, roles: Sequence[Role]) -> dict[int, str | None]:
        """Each number column's decimal mark: its own proof, else the file's. None where nothing proves one."""
        wanted = [at for at, role in enumerate(roles) if role in ("indicator", "number")]
        if self.dialect.decimal:
            return dict.fromkeys(wanted, self.dialect.decimal)
        proofs = {at: proven_mark(self.tallies[at]) for at, role in enumerate(roles) if role != "label"}
        in_file = set(proofs.values()) - {None}
        usual = in_file.pop() if len(in_file) == 1 else "." if self.sheet.delimiter == "," and not in_file else None
        return {at: proofs[at] or (None if self.may_be_thousands(at, usual) else usual) for at in wanted}

    def may_be_thousands(self, at: int, mark: str | None) -> bool:
        """Whether a column such as 1.500, 950, 12.000 speaks against the mark that other columns prove."""
        tally = self.tallies[at]
        marked = sum(tally.shapes[key] for key in ambiguous_shapes(tally) if mark and mark in key)
        return marked > 2 and "999" in tally.shapes and not (self.sheet.delimiter == "," and mark == ".")

    def looks_out_of_place(self, at: int) -> bool:
        """Whether an indicator is whole numbers among the labels that lead the table, or is named like no measure."""
        among_labels = at < self.first_measure and not (self.values[at][:50] % 1 > 0).any()
        return among_labels or seldom_a_measure(self.sheet.names[at])

    def fallback(self, at: int) -> str:
        commas = any("," in key for key in ambiguous_shapes(self.tallies[at]))
        return "," if commas and self.sheet.delimiter == ";" else "."

    def plain(self, proofs: Mapping[int, str | None]) -> Plain:
        """The columns whose head is all plain numbers, and whose further evidence won't be missed."""
        fractions, whole = dict[int, str](), []
        for at, proof in proofs.items():
            tally = self.tallies[at]
            rests = {key.strip("09+-eE") for key, _, _ in tally.forms("number")}
            if rests <= {"", proof} and not tally.forms("word"):
                if rests == {""}:
                    whole.append(at)
                elif proof and (rests or at in self.declared.roles):
                    fractions[at] = proof
        mark = next(iter(fractions.values()), ".")
        return Plain([at for at in fractions if fractions[at] == mark], whole, mark)

    def learn(self, found: Scan, quick: Collection[int]) -> None:
        for at, values in found.numbers.items():
            tally, head = found.tallies[at], self.tallies[at]
            self.values[at], self.tallies[at] = values, tally
            if at in quick:  # what the head showed of its notation still holds
                tally.add(Tally({key: 0 for key, _, _ in head.forms("number")}))
            self.counts[at] = plain_numbers(tally)
        for at, text in found.text.items():
            if at not in self.declared.roles and not self.declared.closed and at not in found.numbers:
                self.learn_from_label(at, text, found)

    def learn_from_label(self, at: int, text: arrow.Text, found: Scan) -> None:
        if self.codes.get(at) in (Code("leading zeros"), Code("its header")) and len(text) > 10_000:
            return
        # A column with hardly a cell that starts like a number needs no closer look.
        if at in self.codes or arrow.starts_with(text, b"0123456789+-.").sum() >= min(3, len(text)):
            missing = arrow.from_strings(self.dialect.na) if self.dialect.na else None
            self.values[at], self.tallies[at] = parse(text, ".", found.records, missing)
            self.counts[at] = plain_numbers(self.tallies[at])


def _check_cells(sheet: Sheet, at: int, tally: Tally, mark: str, proven: bool, declared: bool) -> None:
    def refuse(keys: Sequence[str], problem: str) -> DataError:
        record, cell = tally.earliest(keys)
        name = sheet.names[at]
        cure = problem.replace("{na}", flag("na", cell)).replace("{id}", flag("id", name))
        return DataError(f"{sheet.source}, {sheet.locate(record, name)}, column {quoted(name)}: {quoted(cell)} {cure}")

    seen = tally.first.keys()
    truths = [] if declared else [key for key, _, _ in tally.forms("truth")]
    if strays := [key for key in stray_shapes(tally) + truths if key in seen]:
        problem = (
            "is not a number"
            if form(min(strays, key=tally.first.__getitem__)).kind != "number"
            else "has another unit than the rest"
        )
        header = " If this row is part of the header, give --header-row." * (tally.earliest(strays)[0] == 0)
        cure = "Correct the cell; or add {na} if it means missing; or {id} if the column is a label."
        raise refuse(strays, f"{problem}. {cure}{header}")
    if wrong := [key for key, found, _ in tally.forms("number") if mark not in found.marks and key in seen]:
        raise refuse(
            wrong,
            f"doesn't fit the column's decimal mark, {quoted(mark)}. Correct the cell, or set the mark with --decimal.",
        )
    doubtful = [key for key in ambiguous_shapes(tally) if key in seen]
    others = tally.stored + sum(count for key, _, count in tally.forms("number") if key not in doubtful)
    # Where every cell is written alike, the wrong reading would only change the column's unit.
    if doubtful and not proven and (others or len({"," in key for key in doubtful}) > 1):
        raise refuse(
            doubtful,
            "could hold a decimal mark or a thousands mark. Add --decimal . or --decimal , "
            "to say which is the decimal mark.",
        )


def _remarks(judge: _Judge, marks: Mapping[int, str], proofs: Mapping[int, str | None]) -> tuple[list[str], list[str]]:
    names, tallies = judge.sheet.names, judge.tallies
    notes, warnings = [], []
    punctuated = [at for at in marks if any(found.punctuated for _, found, _ in tallies[at].forms("number"))]
    commas = [at for at in punctuated if marks[at] == ","]
    if commas:
        notes.append(
            "Decimal commas" + ("." if commas == punctuated else f" in: {listing(names[at] for at in commas)}.")
        )
    grouped = [
        at for at in punctuated if any(".,".replace(marks[at], "") in key for key, _, _ in tallies[at].forms("number"))
    ]
    if grouped:
        notes.append(f"Thousands marks in: {listing(names[at] for at in grouped)}.")
    if guessed := [names[at] for at in punctuated if proofs[at] is None]:
        notes.append(
            f"Nothing proves the decimal mark in {listing(guessed)}; it affects only their unit. See --decimal."
        )
    if signed := [f"{names[at]} ({unit})" for at in marks for unit in units(tallies[at]) if unit]:
        notes.append(f"Units dropped from the cells of: {listing(signed)}.")
    if judge.codes:
        notes.append(
            f"Codes, so labels: {listing(f'{names[at]} ({code.reason})' for at, code in judge.codes.items())}."
        )
    for at, code in judge.codes.items():
        if not code.sure and not judge.declared.closed:
            warnings.append(
                f"Took {quoted(names[at])} for a code, not an indicator ({code.reason}). "
                f"Confirm it with {flag('id', names[at])}, or name the indicators with --columns."
            )
    if odd := [names[at] for at in marks if at not in judge.declared.roles and judge.looks_out_of_place(at)]:
        warnings.append(
            f"Used as indicators, though they may be codes, ranks or coordinates: {listing(odd)}. "
            f"Set them aside with {flag('id', *odd[:20])}, or name the indicators with --columns."
        )
    truths = [name for at, name in enumerate(names) if tallies[at].forms("truth") and at not in judge.declared.roles]
    if truths and not judge.declared.closed:
        warnings.append(
            f"Took true/false columns for labels: {listing(truths)}. Name them in --columns to use them as 1/0."
        )
    return notes, warnings


def head_roles(sheet: Sheet, declared: Declared, dialect: Dialect) -> list[Role]:
    return _Judge(sheet, declared, dialect).roles()


def read_columns(sheet: Sheet, declared: Declared, dialect: Dialect, where: Where) -> Columns:
    judge = _Judge(sheet, declared, dialect)
    result: Scan | None = None
    used: dict[int, str] = {}  # the mark under which each column was parsed
    unseen: set[int] = set()  # columns parsed by the source, whose notation past the head is unknown
    while True:
        roles = judge.roles()
        if roles.count("indicator") > limits.INDICATORS:
            raise DataError(
                f"{sheet.source} has {roles.count('indicator'):,} indicators, and the limit is {limits.INDICATORS:,}. "
                "Choose some with --columns. If the regions run across the table, transpose it."
            )
        proofs = judge.marks(roles)
        marks = {at: proof or judge.fallback(at) for at, proof in proofs.items()}
        text = [at for at, role in enumerate(roles) if role == "label" and not (result and at in result.text)]
        again = {
            at: mark
            for at, mark in marks.items()
            if at not in used
            or (at in unseen and (proofs[at] is None or used[at] != mark))
            or (used[at] != mark and any(found.punctuated for _, found, _ in judge.tallies[at].forms("number")))
        }
        if result and not text and not again:
            break
        plain = Plain() if result else judge.plain(proofs)
        found = scan(sheet, where, text, again, plain, dialect.na)
        judge.learn(found, set(plain.fractions))
        used |= again
        unseen = (unseen - set(again)) | set(plain.fractions)
        if result:
            result.text |= found.text
            result.numbers |= found.numbers
        result = result or found
    for at, mark in marks.items():
        _check_cells(sheet, at, judge.tallies[at], mark, proofs[at] is not None, at in declared.roles)
    return Columns(result, roles, *_remarks(judge, marks, proofs))
