from contextlib import suppress
from email import message_from_bytes, message_from_string, policy

import pytest

from engine.formats.mail.automatic import Automatic, recognise
from tests.support.fuzzing import fuzz

OURS = """Message-ID: <sent-7@clinic.example>
In-Reply-To: <asked-1@mail.example>
From: Riverside Clinic <desk@clinic.example>
To: Ann Lee <ann@mail.example>
Subject: =?utf-8?q?Re=3A_Parking?=
"""
FORM = "Name: Ann Lee\nEmail: ann@mail.example\nMessage: Is there parking?"


def mail(sender, subject, text, *headers):
    return "\n".join((f"From: {sender}", "To: desk@clinic.example", f"Subject: {subject}", *headers, "", text))


def report(subject, status, returned=f"Content-Type: message/rfc822\n\n{OURS}\nThere is.", kind="delivery-status"):
    parts = ("Content-Type: text/plain\n\nSee below.", f"Content-Type: message/{kind}\n\n{status}\n", returned)
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    return mail("relay@mx.example", subject, body, f"Content-Type: multipart/report; report-type={kind}; boundary=b")


def status(action, code, to="ann@mail.example"):
    return f"Reporting-MTA: dns; mx.example\n\nFinal-Recipient: rfc822; {to}\nAction: {action}\nStatus: {code}"


def judged(source):
    parsed = message_from_string(source, policy=policy.default)
    body = next((part for part in parsed.walk() if part.get_content_type() == "text/plain"), None)
    return recognise(parsed, body.get_payload() if body else "")


DAEMON, ANN, NULL = "MAILER-DAEMON@mx.example", "Ann Lee <ann@mail.example>", "Return-Path: <>"
GENERATED, REPLIED = "Auto-Submitted: auto-generated", "Auto-Submitted: auto-replied"
MAILS = {
    "bounce": [
        report("Undeliverable: Re: Parking", status("failed", "5.1.1")),
        report("Non remis : Re: delayed payment", status("Failed (expired)", "4.4.7")),
        report("Returned", "garbled"),
        mail(DAEMON, "failure notice", "<ann@mail.example>:\nSorry, no mailbox here by that name. (#5.1.1)"),
        mail(DAEMON, "Undeliverable: Re: delayed refund", f"550 No such user\n\n{OURS}\nWe will keep trying."),
        mail(DAEMON, "メール送信エラー", "次のあて先へのメッセージはエラーのため送信できませんでした。"),
        mail(DAEMON, "Mail failure", f"ann@mail.example: retry timeout exceeded\n\n{OURS}\n> {FORM}\n{FORM}"),
        mail("Mail Delivery System <>", "Returned mail", "User unknown"),
        mail("MAILER-DAEMON", "Delivery failure", "Could not be delivered to ann@mail.example"),
        mail("Postmaster@corp.example", "DELIVERY FAILURE: User ann not listed in Domino Directory", "Your message"),
        mail("post_master@sms.example", "Message", "Error: 550 5.1.1 Invalid user address"),
        mail("Postmaster <admin@corp.example>", "Не удается доставить: Re: Парковка", "Адрес не найден."),
        mail("system@corp.example", "Недоставленное сообщение", "Ящик получателя переполнен.", NULL),
        mail("no-reply@relay.example", "Message not delivered", "Your message to ann@mail.example was blocked."),
        mail("gateway@corp.example", "Notice", "Your message could not be delivered. 552 Mailbox full", NULL),
        mail("mx@corp.example", "Oops", "It failed.", "X-Failed-Recipients: ann@mail.example"),
        mail("postmaster@corp.example", "Re:Parking", "Error message below:\n550 - Requested action not taken", NULL),
        mail('"" <>', "Status", "<ann@mail.example> (User unknown)"),
        mail(
            "postmaster@corp.example",
            "Unzustellbar",
            "Empfänger unbekannt.",
            GENERATED,
            "Reply-To: postmaster@b.example",
        ),
        mail(
            "no-reply@isp.example", "メールエラー通知", f"Could not be delivered to: <ann@mail.example>\n\n{OURS}", NULL
        ),
    ],
    "delay": [
        report("Delivery delayed:Re: Parking", status("delayed", "4.4.7")),
        mail(DAEMON, "Warning: message 1a-2b delayed 24 hours", "It has not yet been delivered to ann@mail.example."),
        mail(DAEMON, "Delivery Status Notification (Delay)", "Gmail will retry for 46 more hours.", NULL),
        mail(DAEMON, "Notice", "THIS IS A WARNING MESSAGE ONLY.\nYOU DO NOT NEED TO RESEND YOUR MESSAGE."),
        mail("postmaster@corp.example", "Доставка отложена: Re: Парковка", "Попытки доставки будут продолжены."),
    ],
    "receipt": [
        report("Relayed: Re: Parking", status("relayed", "2.0.0")),
        report("Read: Re: Parking", "Disposition: automatic-action; displayed", kind="disposition-notification"),
        mail(ANN, "Read: Re: Parking", "Your message\n\n To: Ann\n Subject: Re: Parking\n\nwas read on 5 March."),
        mail(ANN, "Прочтено: Re: Парковка", "Ваше сообщение было прочитано 5 марта 2026 г. в 14:00."),
        mail(DAEMON, "Successful Mail Delivery Report", "Your message was successfully delivered."),
    ],
    "away": [
        mail(ANN, "Re: Parking", "Back on Monday.", REPLIED),
        mail(ANN, "Automatic reply: Re: Parking", "Need help? Ask Bob.\nName: Bob\nPhone: 020 7946 0000", GENERATED),
        mail(ANN, "Автоответ: Парковка", "Я на больничном. Прошу обращаться к Ивану."),
        mail(ANN, "Automatic reply: Re: Contact form", "", GENERATED, "X-Auto-Response-Suppress: All"),
        mail(ANN, "Out of Office AutoReply: Parking", "I am away."),
        mail(ANN, "Out of office: Re: Parking", "I am on leave until 9 March."),
        mail(ANN, "Out of office", "I am out of the office until 9 March. For urgent matters please contact Bob."),
        mail(ANN, "AUTO: Ann Lee is out of the office (returning 09/03/2026)", "I am out of the office."),
        mail(ANN, "Автоматический ответ: Парковка", "Я в отпуске до 9 марта."),
        mail(ANN, "Автоответ: Re: Парковка", "Спасибо за письмо!"),
        mail(ANN, "Нет на месте: Re: Парковка", "Буду 9 марта."),
        mail(ANN, "Я в отпуске", "Нахожусь в отпуске до 9 марта. По срочным вопросам обращайтесь к Ивану."),
        mail(ANN, "Re: Parking", "I am on holiday and will reply on my return.", NULL),
        mail(ANN, "Re: Parking", "Thank you for your mail.", "X-Autoreply: yes"),
        mail(ANN, "Re: Parking", "Ich bin nicht im Büro.", "Precedence: auto_reply"),
        mail(ANN, "Re: Parking", "Away until May.", REPLIED, "Reply-To: bob@mail.example"),
        mail(ANN, "Re: Your enquiry", "Thank you.", REPLIED),
        mail(ANN, "Re: Parking", f"Received. Need help?\n\n{FORM}", REPLIED, "In-Reply-To: <sent-7@clinic.example>"),
        mail(ANN, "Réponse automatique : Parking", "Absente.", GENERATED, NULL, "In-Reply-To: <sent-7@clinic.example>"),
        mail(ANN, "Automatic reply: Parking", f"Undelivered parcels go to Bob.\n\n{OURS}", NULL, REPLIED),
    ],
    "notice": [
        mail(
            "no-reply@shop.example", "Shipped", "It left today.\nView my order: https://shop.example/1\nManage my cards"
        ),
        mail("no-reply@gov.example", "Готово", "Ответ ждёт в разделе «Мои документы»."),
        mail(
            "no-reply@shop.example",
            "Заказ",
            "Заказ собран.\nАдрес: Тверь\nТелефон: 8 800 000-00-00\nВопросы? Звоните.",
            GENERATED,
        ),
        mail(
            "help@lab.example", "Ticket 7", "Your ticket 7 has been created.", GENERATED, "Reply-To: help+7@lab.example"
        ),
        mail("no-reply@shop.example", "Your order has shipped", "It will arrive on Friday."),
        mail("Shop <donotreply@shop.example>", "Invoice", "Questions? Please do not reply to this email."),
        mail("noreply@shop.example", "Code", "Was this you?", GENERATED, "Reply-To: no-reply@mail.shop.example"),
        mail("noreply@gov.example", "Уведомление", "Письмо создано автоматически.\nТелефон: 8 800 000-00-00"),
        mail("billing@vendor.example", "Invoice 12", "Your invoice is attached.", GENERATED),
        mail("hq@vendor.example", "Maintenance", "This is an automated message. Do not reply.", GENERATED),
        mail(
            "news@shop.example",
            "Spring sale",
            "Ready for spring? Unsubscribe here.",
            "Precedence: bulk",
            "List-Unsubscribe: <https://shop.example/u>",
            "Reply-To: hello@shop.example",
        ),
    ],
    None: [
        mail(
            "forms@host.example",
            "Visit",
            "Who is coming?\nAnn\n\nBest number:\n07700 900123\n\nDo not reply.",
            GENERATED,
        ),
        mail("noreply@host.example", "Визит", "Кто придёт: Анна\nДля связи: +7 900 000-00-00\nВремя: утро"),
        mail("noreply@portal.example", "Portal", "Update my address\n\nDo not reply."),
        mail("help@lab.example", "Hi", "Your request was received.", GENERATED, f"Reply-To: {ANN}"),
        mail("noreplyanova@mail.example", "Справка", "Справка для школы к среде."),
        mail(ANN, "Out of Office Re: Reminder", "I am away until May and cannot attend on Friday."),
        mail(ANN, "Автоответ: Запись", "Спасибо за ответ. Запишите сына на среду."),
        mail(ANN, "Automatic reply: Visit", "Tuesday at ten, then."),
        mail("noreply@site.example", "Hello", "550 pounds were taken.", f"Reply-To: {ANN}"),
        mail("noreply@site.example", "Hello", "Your site tells me: user unknown.", NULL),
        mail(ANN, "Parking", "Is there parking?", REPLIED),
        mail(DAEMON, "Hello", FORM, NULL),
        mail("Ann Lee <>", "Hello", "Cancel Friday."),
        mail(ANN, "Parking", "Is there parking?", "X-Auto-Response-Suppress: DR, OOF, AutoReply"),
        mail(ANN, "Parking", "Is there parking?", "Auto-Submitted: no"),
        mail(ANN, "Friday", "Please cancel Friday.", GENERATED),  # redirected by a mailbox's rule
        mail(ANN, "Friday", "Please cancel Friday.", NULL),
        mail(ANN, "Friday", "I am on holiday until May, so please cancel Friday.", GENERATED),
        mail(
            ANN,
            "Friday",
            "Cancel Friday.\n--\nTo unsubscribe from this group, send an email.",
            "Precedence: list",
            "List-Unsubscribe: <mailto:desk+unsubscribe@clinic.example>",
        ),
        mail(ANN, "Out of office", "I am out of the office next week. Can we move my appointment?"),
        mail(ANN, "Out of office: Friday", "I am away with limited access to email, so please move my visit."),
        mail(ANN, "В отпуске", "Я в отпуске до 9 марта, перенесите запись.", "X-Auto-Response-Suppress: All"),
        mail(ANN, "RE: Automatic reply: Parking", "I am back now. Is there parking?"),
        mail(ANN, "Auto: loan rates", "What is the rate for a car?"),
        mail(ANN, "Read: this is urgent", "My card was stolen."),
        mail(ANN, "Fwd: Undeliverable: Parking", "Your other address bounced.\n550 5.1.1 User unknown"),
        mail(ANN, "Undeliverable mail", "My message could not be delivered: 550 5.1.1. Is there parking?"),
        mail(ANN, "Delivery failure", "My card could not be delivered.", GENERATED),
        mail("Tom Hill <postmaster@hill.example>", "Parking", "Is there parking?"),
        mail("Tom Hill <postmaster@hill.example>", "My card", "My card could not be delivered. Where is it?"),
        mail("noreply@site.example", "Hello", FORM, GENERATED, "Precedence: bulk"),
        mail("noreply@site.example", "Hello", FORM, REPLIED, NULL),
        mail("noreply@site.example", "Hello", "Cancel Friday.", GENERATED, f"Reply-To: {ANN}"),
        mail("noreply@site.example", "Hello", "Cancel Friday.", REPLIED, f"Reply-To: {ANN}"),
        mail("noreply@site.example", "Out of office: Re: visit", FORM, f"Reply-To: {ANN}"),
        mail("noreply@site.example", "Undeliverable card", f"{FORM} It could not be delivered.", NULL),
        mail("postmaster@site.example", "Delivery failure", FORM, f"Reply-To: {ANN}"),
        mail("noreply@site.example", "Hi", "*Name*\nAnn Lee\n\n*Phone*\n07700 900123\n\nDo not reply.", GENERATED),
        mail("noreply@site.example", "Hi", "Имя  Анна\nТелефон  +7 900 000-00-00\nНе отвечайте на это письмо."),
        mail("noreply@site.example", "Заказ обратного звонка", "+7 900 000-00-00", GENERATED),
        mail("noreply@site.example", "New submission", "Parking on Friday", "Precedence: bulk"),
        mail("noreply@portal.example", "Ann Lee sent you a message", "Cancel Friday. Do not reply.", GENERATED),
        mail("noreply@portal.example", "Portal", "I need to cancel Friday.\nThis is an automated message."),
        mail("noreply@site.example", "Hello", "Is there parking?"),
        mail("noreply@www.clinic.example", "Hello", "Cancel Friday. Ann", GENERATED),
        mail(
            ANN,
            "FW: Undelivered Mail",
            f"--b\n\nIt came back.\n--b\nContent-Type: message/delivery-status\n\n{status('failed', '5.1.1')}\n--b--",
            "Content-Type: multipart/mixed; boundary=b",
        ),
        mail(
            ANN,
            "Your address",
            f"--c\n\nSee this.\n--c\nContent-Type: message/rfc822\n\n{report('x', status('failed', '5.1.1'))}\n--c--",
            "Content-Type: multipart/mixed; boundary=c",
        ),
    ],
}


@pytest.mark.parametrize("kind", MAILS)
def test_each_mail_is_known_for_what_it_is(kind):
    assert [source for source in MAILS[kind] if getattr(judged(source), "kind", None) != kind] == []


@pytest.mark.parametrize(
    "source",
    [
        report("Undeliverable", status("failed", "5.1.1")),
        report(
            "Undeliverable",
            status("failed", "5.1.1", "<Ann@Mail.example>"),
            f"Content-Type: text/rfc822-headers\n\n{OURS}",
        ),
        report("Undeliverable", status("failed", "5.1.1") + status("delayed", "4.0.0", "bob@mail.example")[30:]),
        mail(
            DAEMON, "failure notice", f"<ann@mail.example>:\nNo mailbox.\n\n--- Below is a copy.\n\n{OURS}\nThere is."
        ),
        mail(DAEMON, "Failure", f"Ask postmaster@mx.example.\n\n{OURS}", "X-Failed-Recipients: ann@mail.example"),
        mail(DAEMON, "Failure", "Mail from desk@clinic.example failed.\n\n" + OURS.replace("\n", "\n> ").join("> ")),
    ],
)
def test_a_bounce_says_which_mail_came_back(source):
    assert judged(source) == Automatic(
        kind="bounce",
        recipients=("ann@mail.example",),
        message_id="<sent-7@clinic.example>",
        answers=("<asked-1@mail.example>",),
        subject="Re: Parking",
    )


def test_an_outlook_item_is_known_by_its_class_where_it_has_no_headers():
    empty = message_from_string("")
    found = recognise(
        empty, "ann@mail.example\nNot found.", subject="Unzustellbar: Re: Parking", outlook_class="REPORT.IPM.Note.NDR"
    )
    assert (found.kind, found.recipients) == ("bounce", ("ann@mail.example",))
    assert recognise(empty, "Back soon.", outlook_class="IPM.Note.Rules.OofTemplate.Microsoft").kind == "away"
    assert recognise(empty, "Back soon.", subject="Automatic reply: Parking", sender=ANN).kind == "away"
    assert recognise(empty, "Is there parking?", subject="Parking", sender=ANN, outlook_class="IPM.Note") is None


def test_fuzz_automatic_mail():
    def judge(data):
        with suppress(RecursionError):  # the library's, which the reader of mail answers for
            parsed = message_from_bytes(data)
            found = recognise(parsed, data.partition(b"\n\n")[2].decode(errors="replace"))
            assert not found or found.model_dump_json()

    fuzz(judge, [source.encode() for sources in MAILS.values() for source in sources], runs=100)
