"""Which field each column is: as the person said, else by its heading and its values together."""

import re
from itertools import chain

from engine.base import InputError
from engine.formats.tables.contents import FIGURES, Content
from engine.formats.tables.headings import key
from engine.formats.tables.table import AS_SAID, Table


def place(table: Table) -> None:
    vocabulary, layout = table.vocabulary, table.layout
    for name, headings in layout.columns.items():
        if name not in vocabulary.fields:
            raise InputError("A column can be one of: {fields}.", fields=", ".join(vocabulary.fields))
        places = [_find(table, heading) for heading in headings.splitlines()]
        if len(places) > 1 and name not in vocabulary.joined:
            raise InputError("Only one column can be read as {field}.", field=name)
        table.places.update({name: places} if places else {})
    for heading in layout.ignored:
        table.dismiss(_find(table, heading), AS_SAID)
    taken = {*chain(*table.places.values()), *table.dismissed}
    names = ["" if at in taken else name for at, name in enumerate(table.names)]
    for name, places in vocabulary.recognise(names, table.contents).items():
        if name not in layout.columns:
            table.places[name] = places if name in vocabulary.joined else _one(table, name, places)
    hinted: dict[str, list[int]] = {}
    for at in table.free():
        hinted.setdefault(vocabulary.hinted(table.names[at], table.contents[at]), []).append(at)
    for name, places in hinted.items():
        if name in vocabulary.joined and name not in layout.columns:
            table.places.setdefault(name, places)
        elif name and (len(places) == 1 or table.contents[places[0]] in (Content.DAY, Content.TEXT)):
            table.adopt(name, places[0])


def _find(table: Table, heading: str) -> int:
    for same in (str.strip, key):
        for at, each in enumerate(table.headings):
            if same(each) == same(heading) != "":
                return at
    raise InputError(
        "{file} has no column with the heading {heading}. Its headings are: {headings}.",
        file=table.file,
        heading=heading[:100],
        headings=", ".join(table.headings),
    )


def _one(table: Table, name: str, places: list[int]) -> list[int]:
    """Of two columns under one heading neither is preferred, if the table stands on it and they differ."""
    if len(places) > 1 and table.contents[places[0]] in FIGURES:  # Amount (total) beside an Amount (tip) of zeros
        places = [at for at in places if re.search("[1-9]", "".join(table.column(at)))] or places
    needed = any(name in group for group in table.vocabulary.needs)
    differ = any(row.cells[at] != row.cells[places[0]] for at in places[1:] for row in table.rows)
    if needed and differ and table.contents[places[0]] != Content.DAY:
        table.rivals[name] = places
    return places[:1]
