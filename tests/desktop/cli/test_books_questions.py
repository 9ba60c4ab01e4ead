from tests.engine.books.test_questions import trade


def test_the_brief_reviews_first_and_a_refusal_exits_with_one(cli, make_office, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(trade(make_office(None)).workspace.home))
    (brief,) = cli("books", "brief", "--json").rows
    assert brief["review"] and not brief["doubts"] and brief["facts"][0]["figures"][0]["amount"] == "7000.00"

    (answer,) = cli("books", "ask", "rent", "in", "February", "2026", "--rows", "--json").rows
    assert answer["facts"][0]["figures"][0]["rows"]["accounts"] == ["std.rent"] and "#3 · 3 Feb" in answer["text"]
    (then,) = cli("books", "ask", "and in March 2026?", "--json").rows
    assert then["understood"]["follows"] and then["facts"][0]["figures"][0]["amount"] == "1000.00"
    refused = cli("books", "ask", "Какая завтра погода?", "--json")
    assert refused.code == 1 and '"refusal": "unknown_words"' in refused.out
    assert "no_context" in cli("books", "ask", "and in March 2026?", "--json").out
