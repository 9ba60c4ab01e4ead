"""Puts new values into a YAML text. Its comments, and the lines that say the same as before, stay as written."""

import io
import re
import sys
from contextlib import suppress
from typing import Any

import yaml
from ruamel.yaml import YAML, CommentedSeq, CommentToken, YAMLError
from ruamel.yaml.error import CommentMark


def rewritten(text: str, wanted: Any) -> str:
    """PyYAML, which reads the policy, says what the text means: to ruamel.yaml `no` is a word, and `0103` decimal."""
    round_trip, written, known = YAML(), io.StringIO(), set(text.splitlines())
    round_trip.preserve_quotes, round_trip.width = True, sys.maxsize
    round_trip.indent(sequence=4, offset=2)
    with suppress(YAMLError, yaml.YAMLError, KeyError):
        round_trip.dump(_merged(round_trip, round_trip.load(text), yaml.safe_load(text), wanted), written)
        lines = (line if line in known else _as_wrapped(line, text) for line in written.getvalue().split("\n"))
        if yaml.safe_load(result := "\n".join(lines)) == wanted:
            return result
    return yaml.safe_dump(wanted, allow_unicode=True, sort_keys=False)  # every value is kept, though not the comments


def _merged(round_trip: YAML, node: Any, old: Any, new: Any) -> Any:
    if old == new:
        return node
    if isinstance(old, dict) and old.keys() <= new.keys():
        node = node.copy()  # an alias may share it with another place
        for key, value in new.items():
            if value != old.get(key):
                node[key] = _merged(round_trip, node.get(key), old.get(key), value)
        return node
    if not isinstance(old, list):
        return round_trip.load(yaml.safe_dump([new], allow_unicode=True, default_flow_style=True, sort_keys=False))[0]
    items, places = CommentedSeq(), {repr(item): at for at, item in enumerate(old)}
    if node.fa.flow_style():
        items.fa.set_flow_style()
    items.ca.comment, items.ca.end = node.ca.comment or [None, None], [*_last_comment(node), *node.ca.end]
    if items.ca.end and not new:  # it is written as [], which has no end
        items.ca.comment = [CommentToken("\n" + "".join(each.value for each in items.ca.end), CommentMark(0)), None]
    for at, item in enumerate(new):
        was = places.get(repr(item), at if old[at:] and old[at] not in new else None)
        kept, said = (None, None) if was is None else (node[was], old[was])
        items.append(_merged(round_trip, kept, said, item))
        if was in node.ca.items:
            items.ca.items[at] = node.ca.items[was]
    return items


def _last_comment(node: Any) -> list[Any]:
    """Takes away the comment that follows a list. It is about what comes next, though it hangs on the last item."""
    while isinstance(node, dict | list) and node and not node.fa.flow_style():  # type: ignore[union-attr]
        key = [*node][-1] if isinstance(node, dict) else len(node) - 1
        if found := [each for each in node.ca.items.pop(key, ()) if each]:  # type: ignore[union-attr]
            return [CommentToken(found[0].value.removeprefix("\n"), CommentMark(0))]
        node = node[key]
    return []


def _as_wrapped(line: str, text: str) -> str:
    """The round trip forgets where a long line was broken."""
    indent, words = line[: -len(line.lstrip())], r"\s+".join(map(re.escape, line.split()))
    found = words and re.search(rf"(?m)^{indent}{words}$", text)
    return found[0] if found else line
