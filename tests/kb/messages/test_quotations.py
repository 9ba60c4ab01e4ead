"""Each message is read twice: as it came, and with addresses hidden, as a case reads it."""

import re

import pytest

from kb.messages.own_text import own_spans, sentences, unmarked_sentences
from tests.support.fuzzing import fuzz

ASKED, OURS = "Is there parking?", "You can cancel a day before. Would you like to cancel?"
DESK = "Clinic <desk@clinic.example>"
DAYS = zip(
    ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
    ["Понедельник", "Вторник", "Среда", "Четверг", "Пятница", "Суббота", "Воскресенье"],
    ["пн", "вт", "ср", "чт", "пт", "сб", "вс"],
    strict=True,
)
HEADINGS = [
    *(
        heading
        for short, russian, brief in DAYS
        for heading in (
            f"On {short}, Mar 5, 2026 at 2:00\u202fPM {DESK} wrote:",
            f"{short}, 5 Mar 2026 14:00:00 +0300 from {DESK}:",
            f"{russian}, 5 марта 2026, 14:00 +03:00 от Клиника <desk@clinic.example>:",
            f"{brief}, 5 мар. 2026 г. в 14:00, Клиника <desk@clinic.example>:",
        )
    ),
    "On Thu, Mar 5, 2026 at 2:00 PM Riverside Clinic Appointments <\ndesk@clinic.example> wrote:",
    "On Thu, Mar 5, 2026 at 2:00 PM Riverside Clinic <desk@clinic.example\n> wrote:",
    "On Thu, Mar 5, 2026 at 2:00 PM Riverside Clinic Appointments and\nEnquiries <desk@clinic.example>\nwrote:",
    "чт, 5 мар. 2026 г. в 14:00, Регистратура клиники «Речная» <\ndesk@clinic.example>:",
    "\ufeffOn 5 Mar 2026, at 14:00, Clinic <desk@clinic.example<mailto:desk@clinic.example>> wrote:",
    "On 05/03/2026 14:00, Clinic wrote:",
    "On 3/5/26 2:00 PM, Clinic wrote:",
    f"On Thursday, March 5, 2026 at 02:00:00 PM GMT, {DESK} wrote:  ",
    f"---- On Thu, 05 Mar 2026 14:00:00 +0000 {DESK} wrote ----",
    f"2026-03-05 14:00 GMT+03:00 {DESK}:",
    f"{DESK} wrote:",
    f"Quoting {DESK}:",
    "Thursday, March 5, 2026, 2:00:00 PM, you wrote:",
    "Вы писали 5 марта 2026 г., 14:00:00:",
    "05.03.2026 14:00, Клиника пишет:",
    "5 марта 2026 г., в 14:00, Клиника <desk@clinic.example> написал(а):",
    "В четверг, 5 марта 2026 г., 14:00:00 GMT+3, Клиника <desk@clinic.example> написал(-а):",
    "четверг, 05 марта 2026г., 14:00 +03:00 от Клиника desk@clinic.example :",
    "Клиника писал(а) 2026-03-05 14:00:",
    '05.03.2026, 14:00, "Клиника" <desk@clinic.example>:',
    '----------------\nКому: ann@mail.example (ann@mail.example);\nТема: Визит;\n05.03.2026, 14:00, "К" <d@c.example>:',
    f"Am 05.03.2026 um 14:00 schrieb {DESK}:",
    f"________________________________\nFrom: {DESK}\nSent: Thursday, March 5, 2026 2:00 PM\nTo: Ann\nSubject: Visit",
    f"*From:* {DESK}\n*Sent:* 05 March 2026 14:00\n*To:* ann@mail.example\n*Subject:* Visit",
    f"**From:** {DESK}\n\n**Date:** Thursday, 5 March 2026\n\n**To:** Ann\n\n**Subject:** Visit",
    "From: Riverside Clinic Appointments\n[mailto:desk@clinic.example]\nSent: Thursday\nTo: Ann\nSubject: Visit",
    f"From: {DESK}\nReply-To: {DESK}\nDate: Thursday, March 5, 2026 at 2:00 PM\nTo: Ann\nSubject: Visit",
    f"Date: Thu, 5 Mar 2026 14:00\nSubject: Visit\nFrom: {DESK}\nTo: ann@mail.example",
    "*От:* Клиника\n*Отправлено:* 5 марта 2026 г. 14:00\n*Кому:* Анна\n*Тема:* Визит",
    f"-----Original Message-----\nFrom: {DESK}\nSent: Thursday\nSubject: Visit",
    f"-------- Исходное сообщение --------От: {DESK} Дата: 05.03.2026 14:00 (GMT+03:00) Кому: Анна Тема: Визит",
    f"------- Original Message -------\nOn Thursday, March 5th, 2026 at 2:00 PM, {DESK} wrote:",
]
FOOTERS = [
    "Get Outlook for iOS<https://aka.ms/o0ukef>",
    "Sent from Outlook for Android <https://aka.ms/AAb9ysg>",
    "Sent from my Samsung Galaxy smartphone.",
    "Sent via the Samsung Galaxy S21 5G, an AT&T 5G smartphone",
    "Sent from my iPhone, please excuse any typos",
    "Sent from Yahoo Mail for iPhone",
    "Yahoo Mail: Search, Organize, Conquer",
    "Sent with Proton Mail secure email.",
    "Sent from Mail for Windows 10",
    "-- \nThis e-mail was sent from a contact form on Riverside (https://clinic.example)",
    "-- \nЭто сообщение отправлено с сайта Речная (https://clinic.example)",
    "--\nОтправлено из мобильной Почты Mail.ru",
    "-- \nОтправлено из мобильного приложения Яндекс.Почты",
    "Отправлено с моего устройства Samsung Galaxy",
    "Скачайте Outlook для Android",
    "-- \nС уважением,\n Анна                          mailto:ann@mail.example",
    "С уважением,\nАнна Ли\nведущий специалист отдела по работе с клиентами\n"
    "г. Москва, ул. Ленина, д. 5\nтел. 123-45-67",
    "*Kind regards,*\n\nAnn Lee\n\nHead of Sales | Acme Ltd.\n\n12 High Street, Leeds\n"
    "T: 0113 496 0000\nwww.acme.example",
    "Many thanks,\nAnn Lee",
    "--\nИван Орлов\nюрист, бюро «Орлов и сыновья»\nИски, споры, взыскание\n"
    "Если письмо пришло вам по ошибке, удалите его.",
    "-- \nThis email has been checked for viruses by Avast antivirus software.\nwww.avast.com",
    "Virus-free.www.avg.com\n<http://www.avg.com/email-signature>\n<#DAB4FAD8-2DD7-40BB-A1B8-4E2AA1F9FDF2>",
    "This message has been scanned for viruses and\ndangerous content by MailScanner, and is\nbelieved to be clean.",
    "Это сообщение проверено на вирусы антивирусом Avast.\nhttps://www.avast.com/antivirus",
    "Без вирусов. www.avast.ru",
    "CAUTION: This email originated from outside the organisation. Do not click links or open attachments unless you"
    " recognise the sender.",
    "**********\nDISCLAIMER\n\nThe information contained in this e-mail is confidential and is the property of\nAcme"
    " Holdings. If you have received it in error, please notify the sender and delete it. Any unauthorised use is"
    " prohibited.\n\nAny views are those of the author. Acme accepts no liability for damage. Thank you.\n**********",
    "Acme Ltd is registered in England and Wales, no. 01234567. Registered office: 12 High Street, Leeds.\n"
    "Please consider the environment before printing this email.",
    "УВЕДОМЛЕНИЕ О КОНФИДЕНЦИАЛЬНОСТИ: Это электронное сообщение и любые документы, приложенные к нему, содержат"
    " конфиденциальную информацию. Если Вы получили его по ошибке, пожалуйста, сообщите отправителю и удалите его.",
    "Информация, содержащаяся в данном письме, является конфиденциальной. Копирование и распространение запрещены.",
]
OWN = [
    "Please cancel my appointment.",
    "card stolen yesterday",
    "Dad has collapsed and is not breathing.",
    "Отмените запись на пятницу.",
    "папа без сознания",
    "HELP!",
]
FORWARDS = [
    "---------- Forwarded message ---------\nFrom: Tom <tom@mail.example>\nDate: Thu, Mar 5\nSubject: Question\n\n{}",
    "Begin forwarded message:\n\n> From: Tom <tom@mail.example>\n> Date: 5 March 2026\n> Subject: Question\n>\n> {}",
    "> Начало переадресованного письма:\n>\n> *Отправитель:* Том <tom@mail.example>\n> *Тема:* Вопрос\n>\n> {}",
    '-------- Пересылаемое сообщение --------\n05.03.2026, 14:00, "Том" <tom@mail.example>:\n\n{}\n\n'
    "-------- Конец пересылаемого сообщения --------",
    "-------- Пересылаемое сообщение --------\nОт кого: Том <tom@mail.example>\nДата: Среда, 4 марта 2026\n\n> {}",
    "-------- Перенаправленное сообщение --------\nТема: \tВопрос\nДата: \tThu, 5 Mar 2026\nОт: \tТом\n\n{}",
    "This is a forwarded message\nFrom: Tom <tom@mail.example>\nTo: Ann\n\n===8<===Original message text===\n{}\n"
    "===8<===End of original message text===",
    "----- Forwarded Message -----\nFrom: Tom\nSent: Thursday\n\n{}\n\n" + f"{DESK} wrote:\n> {OURS}",
]


def read(message, **how):
    """Also checks that the sender's words, read again by themselves, lose nothing more."""
    hidden = re.sub(r"[\w.]+@[\w.]+\w", "[EMAIL_1]", message)
    own = "\n\n".join(hidden[start:end] for start, end in own_spans(hidden, **how))
    found = [
        [each.text for each in sentences(*text, **given)] for *text, given in ((message, how), (hidden, how), (own, {}))
    ]
    return found[0] if found[0] == found[1] == found[2] else found


def misread(messages, expected):
    return {message: found for message in messages if (found := read(message)) != expected}


@pytest.mark.parametrize("mark", ["", "> "])
def test_a_quotation_goes_with_its_heading(mark):
    messages = [f"{ASKED}{gap}{heading}{gap}{mark}{OURS}" for heading in HEADINGS for gap in ("\n", "\n\n")]
    assert misread(messages, [ASKED]) == {}


@pytest.mark.parametrize(
    "message",
    [
        f"{ASKED}    On Thursday, March 5, 2026, 02:00:00 PM GMT, {DESK} wrote:  {OURS}",
        f"{ASKED}Sent from my Galaxy\n-------- Original message --------From: {DESK} Date: 5/3 Subject: Hi {OURS}",
        f"{ASKED}\n\n> On 5 Mar 2026, at 14:00, {DESK} wrote:\n>\n> {OURS}",
        f"Здравствуйте, Клиника.\n\nВы писали 5 марта 2026 г., 14:00:00:\n\nК> {OURS}\nАЛ>> Раньше.\n\n{ASKED}".replace(
            "Здравствуйте, Клиника.", "Здравствуйте."
        ),
        f"{ASKED}\n\n{DESK} wrote:\n> {OURS}\n>\n> ---------- Forwarded message ---------\n> An old one.",
        f"{ASKED}\n\n{DESK} wrote:\n\n{OURS}\n\nFrom: Ann <ann@mail.example>\nSent: Monday\n\nHi.\n\nMove my visit.",
        f"{ASKED}\n\nFrom: Ann <ann@mail.example>\nSent: Monday\n\nI need a visit.\n\nCan you book my son in?",
    ],
)
def test_glued_and_nested_quotations(message):
    assert read(message) == [ASKED]


def test_a_footer_goes_above_or_below_a_quotation():
    quoted = f"{HEADINGS[0]}\n> {OURS}"
    forms = ("{0}\n\n{1}", "{0}\n\n{1}\n\n{2}", "{0}\n\n{2}\n\n{1}")
    assert misread([form.format(ASKED, footer, quoted) for footer in FOOTERS for form in forms], [ASKED]) == {}


@pytest.mark.parametrize("words", OWN)
def test_the_senders_words_count_wherever_they_stand(words):
    messages = [f"{ASKED}\n\n{footer}{gap}{words}" for footer in FOOTERS for gap in ("\n", "\n\n")]
    messages += [f"{ASKED}\n\n{heading}\n> {OURS}\n{words}\n> Yours\n> Clinic" for heading in HEADINGS]
    messages += [f"{ASKED}\n\n{forward.format(words)}" for forward in FORWARDS]
    assert misread(messages, [ASKED, words]) == {}


@pytest.mark.parametrize(
    "lead",
    [
        "On Monday my doctor wrote:",
        "On 5 March 2026 at 10:30 a stranger wrote to me:",
        "The bank wrote:",
        "5 марта врач написал:",
        "05.03.2026 в 14:00 медсестра написала:",
        "On 5 March 2026 at 10:30 the nurse wrote:",
        "Письмо отправлено с сайта, но ответа нет",
        "05.03.2026 в 14:00 пришло сообщение:",
        "From: savings account\nTo: current account\nDate: 5 March",
        "От: 5 марта\nДо: 9 марта",
        "From: Ann <ann@mail.example>\nDate: 5 March\nSubject: Visit\nMessage:",
        "Sent from my account 500 pounds to a stranger",
        "Sent from my iPhone but it never arrived",
        "Отправлено с моей карты 5000 рублей",
        "This message is intended for Dr Smith.",
        "This email is confidential, since my husband reads the post.",
        ">39 since last night",
        "BP>180 since last night",
        "On Friday at 14:00 we cannot come",
        "Book these:\n\n[PERSON_1]\nCardiology",
        "С уважением, прошу вернуть деньги",
    ],
)
def test_prose_that_looks_like_a_heading_or_a_footer_stays(lead):
    message = f"There is a problem.\n\n{lead}\nPay Now\n{HEADINGS[0]}\n> {OURS}"
    kept = " ".join(message[start:end] for start, end in own_spans(message))
    assert lead.removeprefix("С уважением, ") in kept and "cancel" not in kept and "Clinic" not in kept
    assert "Pay Now" in kept or lead.startswith("С уважением")


@pytest.mark.parametrize(
    "above", ["", "Hello,", "FYI", "Please see below.", "Пересылаю письмо.", "My answers are in red."]
)
def test_a_mail_under_outlooks_heading_is_read_when_it_is_passed_on(above):
    assert read(f"{above}\n\nFrom: Tom <tom@mail.example>\nSent: Monday\nTo: Ann\n\n{ASKED}")[-1] == ASKED


def test_the_subject_can_say_that_it_is_passed_on():
    message = f"One for you.\n\nFrom: Tom\nSent: Monday\n\n{ASKED}\n\nFrom: {DESK}\nSent: Sunday\n\n{OURS}"
    assert (read(message), read(message, forwarded=True)) == (["One for you."], ["One for you.", ASKED])
    glued = f"-------- Original message --------From: Tom <tom@mail.example> Date: 05/03/2026 Subject: {ASKED}"
    assert read(f"One for you.\n{glued}", forwarded=True)[-1] == ASKED


def test_words_typed_into_an_unmarked_quotation_are_known_by_their_voice():
    message = f"Sorry.\n\nFrom: {DESK}\nSent: Monday\n\nDear Ann,\n\nYour visit is on Friday.\n\n{OWN[0]}"
    assert read(message) == ["Sorry.", OWN[0]]
    assert read(f"Sorry.\n\n{DESK} wrote:\n\n{OURS}\n\n{OWN[0]}") == ["Sorry.", OWN[0]]


@pytest.mark.parametrize("words", [*OWN, "Can I pay in cash?", "Если можно, позвоните завтра."])
def test_an_unmarked_quotation_ends_with_its_signature(words):
    advice = "If you have chest pain, call 999."
    endings = (
        "Kind regards,\nRiverside Clinic\n\n",
        "Riverside Clinic\n\n",
        "Thank you,\nClinic\nFollow us!\n\n",
        f"С уважением,\nКлиника\n\n{advice}\n\nP.S. ",
        "P.S. ",
    )
    older = f"Regards,\nClinic\n\nFrom: Ann <ann@mail.example>\nSent: Monday\n\nBook my visit.\n\n{endings[0]}"
    messages = [f"{ASKED}\n\n{head}\n\n{OURS}\n\n{end}{words}" for head in HEADINGS[-10:] for end in (*endings, older)]
    assert misread(messages, [ASKED, words]) == {}
    assert read(f"{HEADINGS[-2]}\n\nBring your passport.\n\n{endings[0]}{words}") == [words]


def test_a_question_typed_into_an_unmarked_quotation_counts():
    message = f"Sorry.\n\n{HEADINGS[0]}\n\nWe open at nine.\n\n{ASKED}\n\nAny questions?\n\nRegards,\nClinic"
    assert read(message) == ["Sorry.", ASKED]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_bare_phrase_under_a_private_signature_counts(gap):
    assert read(f"{ASKED}\n\nС уважением,\nАнна{gap}Аллергия на йод") == [ASKED, "Аллергия на йод"]


def test_a_letter_may_open_like_a_disclaimer_but_a_servers_banner_goes():
    opening = "This message is confidential and meant for the nurse."
    assert read(f"Hello,\n\n{opening}\n\n{ASKED}") == [opening, ASKED]
    assert read(f"CAUTION: This email originated from outside the organisation.\n\n{ASKED}") == [ASKED]


def test_words_between_a_heading_and_its_quotation_count():
    assert read(f"Sorry.\n\n{HEADINGS[0]}\n{OWN[2]}\n> {OURS}\n\n{OWN[3]}") == ["Sorry.", OWN[2], OWN[3]]


def test_fuzz_quotations():
    def cut(data):
        message = data.decode(errors="replace")[:100_000]
        ends = [end for span in own_spans(message, forwarded=len(data) % 2 == 0) for end in span]
        assert ends == sorted(ends) and all(0 <= end <= len(message) for end in ends)
        assert all(0 <= each.span[0] <= each.span[1] <= len(message) for each in unmarked_sentences(message))

    samples = [f"{ASKED}\n\n{foot}\n\n{head}\n> {OURS}" for foot, head in zip(FOOTERS, HEADINGS[::-1], strict=False)]
    fuzz(cut, [each.encode() for each in (*samples, *FORWARDS)], runs=40)
