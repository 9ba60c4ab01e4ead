import pytest

from kb.messages.own_text import MAX_SENTENCE, Sentence, clauses, senders_language, sentences


def texts(message):
    return [sentence.text for sentence in sentences(message)]


@pytest.mark.parametrize(
    "message",
    [
        "Hello, this is [PERSON_1], [PHONE_1]. When are you open?",
        "Dear Sir or Madam,\n\nWhen are\nyou open?\n\nKind regards,\n[PERSON_1]\nThis email is confidential.",
        "When are you open? Write to ann@mail.example. Thanks in advance!",
        "When are you open?\n\nOn Mon, 2 March, the bank wrote:\nYour card is ready.",
        "I hope you are well. When are you open?\n\nBest,\n[PERSON_1]\nHead of Sales",
        "When are you open?\n\nThis email and its attachments are confidential. Delete it if it is not for you.",
        "When are you open? Это сообщение конфиденциально. Если вы не являетесь адресатом, удалите его.",
        "When are you open?\n\nСообщение конфиденциально. Если вы не адресат, удалите его.",
        "When are you open?\n\nOn Mon, 2 March at 10:14, the bank <[EMAIL_1]>\nwrote:\nAnything else?",
        "When are you open?\n\nпн, 2 марта 2026 г. в 10:14, Банк <[EMAIL_1]>:\nКарта готова.",
        "I have a question:\n1. When are you open?",
        "> Your card is ready.\nWhen are you open?",
        "When are you open?\nFrom: The bank\nSent: Monday\n\nYour card is ready.",
        "Thanks!\nRegards,\n[PERSON_1]\nP.S. When are you open?",
        "When are you open?\n\nThanks,\n[PERSON_1]\nSenior Loan Officer\nAcme Mortgages | [PHONE_1]",
        "When are you open?\n\n[PERSON_1], Head of Cards\nAcme Payments",
        "When are you open?\nСпасибо!\n[PERSON_1]\nотдел кредитования",
        "On Mon, 2 March, the bank wrote:\n> Your card is ready.\n\nWhen are you open?",
        "Hi,\n\nOn Mon, 2 March, the bank wrote:\n\n> Is the card ready?\nWhen are you open?\n> Yours\n\nRegards\nAnn",
        "When are you open?\n\nOn Mon, 2 March, the bank wrote:\n> Your card is\nready.\n\nScanned for viruses.",
        "---------- Forwarded message ---------\nFrom: [EMAIL_1]\nDate: Mon\nSubject: Hi\n\nWhen are you open?",
    ],
)
def test_only_the_question_is_left(message):
    assert texts(message) == ["When are you open?"]


@pytest.mark.parametrize(
    "message",
    [
        "Hello,\n\n[PERSON_1]\nneed a new card",
        "It broke.\n\n[PERSON_1]\nI need a new card.",
        "It broke.\n\n[PERSON_1]\nplease tell me how to get a new card",
        "Thanks for your letter.\n\nOn Mon, the bank wrote:\n> It is blocked.\n\nHow do I get a new card?",
    ],
)
def test_words_under_a_name_or_a_quote_are_kept(message):
    assert "new card" in texts(message)[-1]


@pytest.mark.parametrize("mark", ["", "> "])
def test_mere_thanks_do_not_ask_the_quoted_question_again(mark):
    assert texts(f"Thanks!\n\nOn Mon, the bank wrote:\n{mark}The deposit rate is 4.5%.") == ["Thanks!"]


NOTICE = "This email and any files sent with it are confidential and intended only for the person who is named above."


@pytest.mark.parametrize(
    ("message", "language"),
    [
        (f"Часы работы?\n\n{NOTICE}", "ru"),
        ("When are you open?\n\n> Здравствуйте! Ваша карта готова, её можно забрать.", "en"),
        ("When are you open?\n\nЭто сообщение конфиденциально и предназначено только адресату.", "en"),
        ("SWIFT?\n\nС уважением, Анна", "ru"),
        ("> Когда вы открыты?", "ru"),
    ],
)
def test_the_language_is_that_of_the_senders_own_words(message, language):
    assert senders_language(message) == language


def test_a_russian_letter():
    letter = "Здравствуйте, я [PERSON_1], тел. [PHONE_1]. Когда вы открыты?\nС уважением,\n[PERSON_1], ООО «Лето»"
    assert texts(letter) == ["Когда вы открыты?"]


def test_statements_are_kept_and_told_from_questions():
    found = sentences("My phone was stolen. What do I do?")
    assert [(each.text, each.asks) for each in found] == [("My phone was stolen.", False), ("What do I do?", True)]


def test_a_question_after_the_word_confidential_is_kept():
    assert texts("This message is confidential. How do I close my account?")[-1] == "How do I close my account?"


@pytest.mark.parametrize(
    ("message", "questions"),
    [
        ("What's your rate and are you open today?", ["What's your rate", "are you open today?"]),
        ("Какая ставка и работаете ли вы завтра?", ["Какая ставка", "работаете ли вы завтра?"]),
        ("нужен паспорт и почем справка", ["нужен паспорт", "почем справка"]),
        ("need id and how much is a note", ["need id", "how much is a note"]),
        ("any fee? and is there parking", ["any fee?", "and is there parking"]),
        ("это платно? а где парковка", ["это платно?", "а где парковка"]),
        ("What are the fees and limits?", ["What are the fees and limits?"]),
        ("I forgot my PIN. Also, where are you?", ["I forgot my PIN.", "Also, where are you?"]),
        ("I am moving house. How do I close my account?", ["How do I close my account?"]),
    ],
)
def test_questions_come_apart(message, questions):
    assert [clause.text for clause in clauses(sentences(message)) if clause.asks] == questions


@pytest.mark.parametrize("text", ["Can you help?", "What should I do now?", "Что мне делать?", "Как получить новую?"])
def test_filler_names_no_subject(text):
    assert Sentence(text, True).subject == []


def test_a_message_that_is_all_quoted_is_still_read():
    assert "When are you open?" in texts("> When are you open?")[0]


@pytest.mark.parametrize("piece", ["a", "word ", "[PERSON_1] ", "hi, ", "\n", "a\n\n[PERSON_1]\n", "On wrote:\n>\n"])
def test_long_text_is_cut_to_sentences(piece):
    assert all(len(text) <= MAX_SENTENCE + 1 for text in texts(piece * (100_000 // len(piece))))
