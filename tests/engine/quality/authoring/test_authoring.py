from dataclasses import replace
from functools import partial

import openpyxl
import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.formats.faq import read_faq, workbook
from engine.formats.llms_folder import read_folder
from engine.quality.authoring.form import Form
from engine.quality.evaluation.golden import read_golden
from kb.content.base import from_entries, from_files, revised
from kb.errors import KbError
from kb.samples import load_sample

HOURS = Form(id="hours", title="Hours", questions="When are you open?", answer="We open at nine.")
PARKING = Form(id="parking", title="Parking", questions="Where can I park?", answer="Behind the building.")


@pytest.fixture
def small(make_office):
    office = make_office(None)
    office.workspace.knowledge.publish(office.admin, from_entries("Shop", "", [HOURS.entry(), PARKING.entry()]))
    return office, office.workspace.authoring, office.admin


def colleague_publishes(office, *forms):
    base = revised(office.workspace.knowledge.active(), {form.id: form.entry() for form in forms})
    return office.workspace.changes.propose(office.admin, "kb", base)


def answers(office):
    return [entry.answer for entry in office.workspace.knowledge.active().entries.values()]


def test_a_colleagues_publication_is_kept_and_a_clash_needs_a_choice(small):
    office, authoring, by = small
    opened = authoring.item(by, "hours")
    authoring.save(by, HOURS.but(answer="At ten."), opened.stamp)
    with pytest.raises(ConflictError, match="while you were editing"):
        authoring.save(by, HOURS.but(answer="At six."), opened.stamp)
    for stale in (authoring.remove, authoring.revert):
        with pytest.raises(ConflictError, match="while you were editing"):
            stale(by, "hours", opened.stamp)
    seen = authoring.review(by)
    colleague_publishes(office, HOURS.but(answer="At eight."), PARKING.but(answer="In the yard."))
    for stale in (authoring.publish, authoring.revert_all, partial(authoring.keep_mine, key="hours")):
        with pytest.raises(ConflictError, match="after you reviewed"):
            stale(by, seen=seen.stamp)
    with pytest.raises(ConflictError, match="Choose a version"):
        authoring.publish(by, authoring.review(by).stamp)
    authoring.keep_mine(by, "hours", authoring.review(by).stamp)
    authoring.publish(by, authoring.review(by).stamp)
    assert answers(office) == ["At ten.", "In the yard."]
    assert authoring.review(by).edits == []
    with pytest.raises(RefusedError):
        authoring.save(office.drafter, HOURS)


def test_a_golden_set_gates_publication_and_the_edits_wait_for_it(small, tmp_path):
    office, authoring, by = small
    (tmp_path / "golden.csv").write_text("text,entries\nWhen are you open?,hours\n")
    office.workspace.evaluation.adopt(by, read_golden(tmp_path / "golden.csv")[0])
    authoring.remove(by, "parking")
    seen = authoring.review(by)
    theirs = colleague_publishes(office, HOURS.but(answer="At eight."))
    with pytest.raises(ConflictError):
        authoring.publish(by, seen.stamp)
    seen = authoring.review(by)
    assert seen.waiting == theirs
    change = authoring.publish(by, seen.stamp)
    assert (change.state, len(answers(office))) == ("proposed", 2)
    office.workspace.changes.roll_back(by, change.id)
    assert [(item.id, item.state) for item in authoring.review(by).edits] == [("parking", "removed")]


def test_imports_change_only_the_unpublished_version_and_unfinished_entries_are_kept(small, tmp_path):
    office, authoring, by = small
    (tmp_path / "faq.csv").write_text("Our FAQ\n\nID;Question;Answer\nhours;Open?;At ten.\nwifi;Wi-Fi?;It is free.\n")
    authoring.take_in(by, tmp_path / "faq.csv", replace=True)
    assert {i.id: i.state for i in authoring.headings(by)} == {
        "hours": "changed",
        "parking": "removed",
        "wifi": "added",
    }
    assert answers(office) == [HOURS.answer, PARKING.answer]
    authoring.export(by, tmp_path / "out")
    assert list(read_folder(tmp_path / "out").entries) == ["hours", "wifi"]
    (tmp_path / "llms.txt").write_text("# Site\n\n## Docs\n\n- [Guide](https://example.org/guide.md)\n")
    with pytest.raises(InputError, match="never fetched"):
        authoring.take_in(by, tmp_path, replace=True)
    half = authoring.save(by, PARKING.but(valid_until="31.1"))
    assert half.form.valid_until == "31.1"
    with pytest.raises(InputError, match="Finish or remove “Parking”"):
        authoring.publish(by, authoring.review(by).stamp)


def test_an_id_typed_in_another_case_replaces_its_entry(small, tmp_path):
    _, authoring, by = small
    (tmp_path / "faq.csv").write_text("id,question,answer\nHOURS,Open?,At ten.\n")
    done = authoring.take_in(by, tmp_path / "faq.csv", replace=True)
    assert {i.id: i.state for i in authoring.headings(by)} == {"hours": "changed", "parking": "removed"}
    assert (done.entries, done.edited, done.removed) == (1, 2, 1)


@pytest.mark.parametrize("sample", ["bank-en", "clinic-ru"])
def test_entries_survive_the_form_and_a_workbook(sample, tmp_path):
    entries = [*load_sample(sample).entries.values(), replace(HOURS.entry(), id="007", answer="=1+1")]
    assert any(entry.tool for entry in entries)
    assert [Form.of(entry).entry() for entry in entries] == entries
    (path := tmp_path / "kb.xlsx").write_bytes(workbook(from_entries("T", "", entries)))
    assert list(read_faq(path, "T").base.entries.values()) == entries
    assert not any(cell.data_type == "f" for row in openpyxl.load_workbook(path).active for cell in row)


def test_an_edit_leaves_hand_written_pages_and_sections_alone():
    index = "# Shop\n\n## Visits\n\n- [A](a.md): note\n- [B](b.md)\n- [C](c.md)\n"
    base = from_files({"llms.txt": index, "a.md": "One.", "b.md": "Two.", "c.md": "Three."})
    new = revised(base, {"a": replace(base.entries["a"], title="Z"), "b": None, "hours": HOURS.entry()})
    assert new.files["c.md"] == "Three."
    assert new.files["llms.txt"] == (
        "# Shop\n\n## Visits\n\n- [Z](a.md): note\n- [C](c.md)\n\n## Answers\n\n- [Hours](pages/hours.md)\n"
    )


@pytest.mark.parametrize(("row", "cause"), [("a.,Q2,,", "id “a.”"), ("b,Q2,A2,46752", "bare number")])
def test_a_mistyped_id_or_an_unformatted_date_is_named(row, cause, tmp_path):
    (tmp_path / "faq.csv").write_text(f"id,question,answer,valid_until\na,Q,A,\n{row}\n")
    with pytest.raises((KbError, InputError), match=cause):
        read_faq(tmp_path / "faq.csv", "T")
