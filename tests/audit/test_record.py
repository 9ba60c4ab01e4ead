import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from audit.record import GENESIS, Record

BASE = {"seq": 1, "time": "2026-03-14T09:30:00.000Z", "tenant": "t", "actor": "Анна", "prev": GENESIS}
BASE |= {"step": "send", "verdict": "ok"}
labels = st.text(st.characters(min_codepoint=32, max_codepoint=0xFFFF, codec="utf-8"), min_size=1, max_size=5)
scalars = st.text(max_size=10) | st.booleans() | st.integers(1 - 2**53, 2**53 - 1)


def test_the_spelling_of_format_1_is_fixed():
    record = Record(**BASE, details={"z": [1, True], "a": 'x\u2028\n\x1f"'}, reasons=["legal"])
    expected = (
        '{"actor":"Анна","case":null,"details":{"a":"x\u2028\\n\\u001f\\"","z":[1,true]},"fingerprints":{},"format":1,'
        f'"personal_data":{{}},"prev":"{GENESIS}","reasons":["legal"],"seq":1,"step":"send","tenant":"t","texts":{{}},'
        '"time":"2026-03-14T09:30:00.000Z","verdict":"ok"}'
    ).encode()
    assert record.line() == expected
    assert record.hash == hashlib.sha256(expected).hexdigest()


@given(st.dictionaries(labels, scalars | st.lists(scalars, max_size=3), max_size=4), st.sampled_from([None, "a" * 128]))
def test_rfc_8785_the_quick_check_and_the_standard_library_agree(details, signature):
    record = Record(**BASE, details=details, signature=signature)
    line = record.line()
    read = Record.model_validate_json(line)
    assert read == record
    assert read.is_canonical(line)
    assert json.dumps(json.loads(line), sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode() == line


@pytest.mark.parametrize("value", [1.0, 0.5, 2**53, None, {"nested": 1}, [[1]], "secret " * 40])
def test_details_refuse_floats_nesting_and_long_text_without_quoting_them(value):
    with pytest.raises(ValidationError) as caught:
        Record(**BASE, details={"x": value})
    assert "secret" not in str(caught.value)


def test_labels_that_json_libraries_would_sort_differently_are_refused():
    with pytest.raises(ValidationError):
        Record(**BASE, details={"😀": 1})
