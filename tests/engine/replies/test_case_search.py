import pytest

from engine.base.errors import InputError
from engine.formats.message import Message
from engine.privacy import purge


def test_search_by_words_sender_and_id_until_erased(make_office):
    office = make_office(None)
    workspace, by = office.workspace, office.drafter
    messages = [
        Message(text="Ещё вопрос по ВКЛАДУ и счёту", sender="Пётр Зябликов <zyablik@example.com>"),
        Message(text="My cards were blocked", subject="Café payment", sender="+7 916 123-45-67"),
        Message(text="Is the card free?"),
    ]
    first, second, third = (office.replies.receive(by, each).case for each in messages)
    for number in (2, 3):
        workspace.links.attach(number, workspace.register.identify(["+7 916 123-45-67"]))

    def found(query):
        return [row.id for row in workspace.case_search.search(by, query)]

    for query in ("вклады", "СЧЕТ ещё", "петр", "Зябликова", "zyablik@example.com", "R-1", "r1", "к-1", "№ 1"):
        assert found(query)[0] == first, query
    assert found("cards") == found("8 (916) 1234567") == [third, second]
    assert found("blocking cafe") == found('"card*" (blocked') == [second]
    assert found("card OR вклад") == found("words:card") == found('"') == found("") == found("R-99") == []
    assert [row.id for row in workspace.case_search.related(by, second)] == [third, second]
    assert workspace.case_search.related(by, first) == []
    with pytest.raises(InputError, match="up to 500"):
        found("word " * 101)

    with workspace.store.transaction() as db:
        purge.remove(db, [1], [])
    assert found("вклад") == found("R-1") == []
    assert found("card") == [third, second]
    index = b"".join(block for (block,) in db.execute("SELECT block FROM case_words_data"))
    assert b"zyablik" not in index
    assert b"blocked" in index
