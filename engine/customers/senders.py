"""What a message itself shows of who wrote it: the address, the name, and the signs that it was passed on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.utils import getaddresses
from typing import Literal, NamedTuple, Protocol

from engine.customers import names
from engine.customers.register import exact_key, same_contact
from engine.formats.message import Message
from engine.language.personal_data import lexicon
from engine.language.personal_data.author import author_name
from engine.language.personal_data.tokens import Redaction

Box = Literal["no_reply", "form", "office", "team"]

MAX_NAMED_PHONE = 200  # characters

EMAIL = re.compile(r"(?<![\w.+'-])\w[\w.+'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}")
_PHONE = re.compile(r"\+?\(?\d[\d  ()./‐-―-]{5,22}\d")
_NAMED_PHONE = re.compile(
    rf"(?i:tel:|sms:|whatsapp:)?\s*({_PHONE.pattern})|(?P<name>\D*?)[\s,:]*[<(]({_PHONE.pattern})[>)]"
)
_NAME_AND_NUMBER = re.compile(r"(?P<name>\D*?)[\s,:]*((?:\+|[08](?=[ (]?\d))[\d  ().‐-―-]{9,20}\d)")
_DATE = re.compile(r"\d{4}([-./])\d\d\1\d\d|\d\d([-./])\d\d\2\d{4}")
_HANDLE = re.compile(r"@\w[\w.]*")

# Each is matched against whole words of the part before the @, so that "nora.formby" is a person.
_NO_REPLY = re.compile(
    r"(?:no|not|do.?not|dont).?(?:reply|respond|answer)|ne.?otvech\w*|не.?отвеч\w*|mailer(?:.daemon)?|postmaster|bounces?"
    r"|daemon|notif(?:y|ier|ications?)|alerts?|auto(?:mailer|mated|matic|reply)?|robot|робот|bot|system|nobody|uvedoml\w*"
)
_FORM = re.compile(
    r"(?:web|contact|online|site|feedback)?(?:forms?|forma)|formresponses?|submissions?|wordpress|wp|www|apache|bitrix\d*"
    r"|tilda|web(?:site|master)?|site|sa[iy]t|сайт|форма|feedback|callback|leads?|za[iy]?j?av[kc][aiy]|заявк[аи]"
    r"|obratnaya|portal|crm|chat|widget|scan(?:ner|s)?|fax|voicemail|sms|gateway"
)
_TEAM = re.compile(
    r"info|office|contacts?|contactus|hello|mail|admin(?:istrator|istration)?|reception(?:ist)?|front.?desk|desk|support"
    r"|help(?:desk)?|service|customer.?(?:services?|care)|[ei]nquir(?:y|ies)|team|staff|sales|billing|accounts|accounting"
    r"|hr|patients?|partners?|bookings?|appointments?|secretary|orders?|family|clinic|branch|call.?cent(?:er|re)|complaints"
    r"|registratur[ay]|pri[ey]+mna[yj]?a|se[kc]retar|buh|bu[ck]?hgalter\w*|zakaz|zapis|podderzhka|[kc]lini[kc]a|kadry"
    r"|инфо|офис|почта|регистратура|приемная|бухгалтерия|заказ|запись"
)
_COUPLE = re.compile(r"[a-z]{2}(?:[._-]and[._-]|[_-][in][_-]|&)[a-z]{2}")
_FORM_SERVICE = re.compile(
    r"(?:^|\.)(?:formspree|formsubmit|jotform|typeform|wufoo|formstack|cognitoforms|123formbuilder|squarespace|wix-?forms"
    r"|tilda|jivosite|jivo-mail|bitrix24|amocrm|forms?)\.\w"
)
_FORM_NAME = re.compile(
    r"\b(?:via|on behalf of|forms?|web ?site|wordpress|no.?reply"
    r"|через|от имени|форма|сайта?|заявка|обратная связь|робот)\b",
    re.IGNORECASE,
)
_FORM_SUBJECT = re.compile(
    r"\b(?:form (?:submission|entry|response)|(?:contact|web|feedback|website) form"
    r"|(?:message|[ei]nquiry|request) (?:from|via) (?:the |your )?(?:web ?)?site"
    r"|(?:заявка|сообщение|вопрос|обращение|запись|письмо) с сайта|форм[аы] обратной связи|заполнена форма)\b",
    re.IGNORECASE,
)
_FORM_FIELD = re.compile(
    r"^(?:your |ваше? )?(?:(?P<name>(?:full )?name|имя|фио)|(?P<email>e-?mail(?: address)?|(?:эл\S* )?почта)"
    r"|(?P<words>message|comments?|question|сообщение|комментарий|вопрос)) ?:(?P<value>.*)",
    re.IGNORECASE | re.MULTILINE,
)
_CHANNEL = re.compile(r"@(?:channel|chat)\d+")  # Telegram's author of a post that is made in a group's name
_PUBLIC = re.compile(
    r"(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|icloud|me|aol|proton(?:mail)?|gmx|mail|inbox|list|bk|yandex|ya"
    r"|rambler)\.(?:co\.)?\w+"
)

_SAME_DOMAIN = {"googlemail.com": "gmail.com", "ya.ru": "yandex.ru", "yandex.com": "yandex.ru"}
_TITLED = re.compile(r"\b(?:mr|mrs|ms|miss)\.? $", re.IGNORECASE)

_FORWARD_SUBJECT = re.compile(
    r"(?:\W*(?:re|отв|ответ|на)(?:\[\d+\])? ?:|\s*\[[^\]]{1,30}\])*\W*"
    r"(?:(?:fwd?|forward(?:ed)?|пересл(?:ано|ать)?|пересылка|перенаправлено|пер)(?:\[\d+\])?\.? ?:|пересл\.)"
    r"|.*\(fwd\)$",
    re.IGNORECASE,
)
_REPLY_SUBJECT = re.compile(r"\W*(?:re|отв|ответ|на)(?:\[\d+\])? ?:", re.IGNORECASE)
_FIELD = r"^[> *]*(?:from|sent|date|to|cc|reply-to|subject|от|от кого|отправлено|дата|кому|копия|тема)\*? ?:.*\n?"
_FROM = re.compile(r"^[> *]*(?:from|от|от кого)\*? ?:(.*)", re.IGNORECASE | re.MULTILINE)
# What a mail program writes above somebody's earlier words.
_HEADING = re.compile(
    r"^[^\w\n]{0,30}(?P<forward>(?:begin )?forwarded (?:message|mail)|forwarded (?:from|by) .{1,120}"
    r"|(?:начало )?(?:пересылаем|пересланн|переадресованн|перенаправленн)(?:ое|ого) (?:сообщени[ея]|письм[оа])"
    r"(?: от .{1,120})?|переслано от .{1,120})[^\w\n]{0,30}$"
    rf"(?:\n[> \n]{{0,8}}(?:{_FIELD})+|\n.{{0,40}}\d:\d\d.{{0,160}}:$)?"
    rf"|(?P<fields>(?:{_FIELD}){{2,}})"
    r"|^[> ]*(?:on |\W{0,3}\d|пн|вт|ср|чт|пт|сб|вс|понедельник|воскресенье|суббота).{0,200}?"
    r"(?:(?:\n.{0,120})?\b(?:wrote|пишет|писал\S{0,3}|написал\S{0,3})|\d:\d\d.{0,120}@\S{1,80}):[ ]?$",
    re.IGNORECASE | re.MULTILINE,
)

# Words by which a message shows that it is not the matter of whoever owns its address.
_KIN = (
    r"wife|husband|partner|spouse|mother|father|mum|mom|dad|son|daughter|brother|sister|(?:boy|girl)?friend|neighbou?r"
    r"|colleague|boss|carer|grand\w{2,8}|aunt|uncle|niece|nephew|(?:room|flat|house)mate"
)
_KIN_RU = (
    r"жены|мужа|супруг[аи]|мамы|матери|папы|отца|сына|доч(?:ери|ки)|брата|сестры|подруги|друга|сосед(?:а|ки)|коллеги"
    r"|внука|внучки|бабушки|дедушки|т[её]ти|дяди|родителей|родственни\w+|девушки|парня"
)
_DEVICE = r"e-?mail|mail(?:box)?|account|address|phone|mobile|number|laptop|computer|tablet|ipad|whatsapp|telegram"
_DEVICE_RU = r"почт\w{1,2}|адреса?|ящика?|телефона?|номера?|аккаунта?|е-?мейла?|e-?mail|компьютера?"
_NAME = r"(?-i:[A-ZА-ЯЁ][\w'’-]{1,30})"
_BORROWED = (
    rf"\b(?:using|borrow\w*|(?:writing|sending|sent|emailing|texting|messaging)(?: \w+){{0,2}} (?:from|on|via)"
    rf"|i['’]?m on) (?:her|his|(?:my )?(?:{_KIN})['’]?s|{_NAME}['’]s) (?:\w+ )?(?:{_DEVICE})\b",
    rf"\b(?:this is|it['’]?s|i am|i['’]m) {_NAME}['’]s (?:{_KIN})\b",
    rf"\b(?:this is|it['’]?s) (?:her|his) (?:{_KIN})\b",
    rf"\bthis (?:is not|isn['’]t) my (?:own )?(?:{_DEVICE})\b",
    rf"\b(?:пишу|отправляю|отправлено|обращаюсь)(?: \w+){{0,2}} (?:с|со|через) (?:(?:е[её]|его|чуж\w+) (?:{_DEVICE_RU})"
    rf"|(?:мамин|папин|дочкин|бабушкин)\w* (?:{_DEVICE_RU})"
    rf"|(?:{_DEVICE_RU}) (?:мое\w+ |свое\w+ )?(?:{_KIN_RU}|{_NAME}))\b",
    r"\b(?:это|пишет) (?:е[её]|его) (?:муж|жена|супруга?|сын|дочь|мама|отец|брат|сестра)\b",
    rf"\b(?:это|пишет) (?:муж|жена|супруга?|сын|дочь|мама|отец|брат|сестра) {_NAME}",
)
_PASSED_ON = (
    rf"\b(?:from|от) (?:(?:a|the|our|one) )?(?:(?:patient|customer|client|пациент\w*|клиент\w*),? )?"
    rf"{_NAME}(?: {_NAME}){{0,2}} ?[:–—-]\s*[\"“«]",
    r"\b(?:a|the|our|one) (?:patient|customer|client) (?:writes|wrote|asks|asked|says|sent)\b[^\n.]{0,40}:",
    r"\b(?:пациент|клиент)\w{0,2} (?:пишет|написала?|спрашивает)\b[^\n.]{0,40}:",
)
# The writer has borrowed the address, or pastes in somebody's words.
_STAND_IN = re.compile("|".join((*_BORROWED, *_PASSED_ON)), re.IGNORECASE)
# What a booking site writes above the details of each person.
_ABOUT = re.compile(
    r"^[\W ]{0,4}(?:(?:patient|customer|client|guest|invitee|attendee|caller|applicant)(?:['’]s)?(?: name)?"
    r"|(?:имя |фио )?(?:пациент|клиент|заявител[ья]|посетител[ья])(?:а|ка)?) ?:\s*(?P<name>[^\n\d]{2,80})",
    re.IGNORECASE | re.MULTILINE,
)


class Address(NamedTuple):
    """`key` is empty unless the header holds exactly one email address, phone number or handle."""

    key: str
    name: str


@dataclass(frozen=True)
class Office:
    """The contacts that the knowledge base gives out, and the domains of the office's own mail."""

    contacts: frozenset[str]
    domains: frozenset[str]

    def has(self, key: str) -> bool:
        if "@" in key:
            return key in self.contacts or key.rpartition("@")[2] in self.domains
        return any(same_contact(key, each) for each in self.contacts)


@dataclass(frozen=True)
class Quotation:
    """Earlier mail inside a message. Its heading begins at `start`, and its words at `body`."""

    start: int
    body: int
    author: str  # the line of the heading that names them
    forwarded: bool
    fields: bool


def address_of(header: str) -> Address:
    header = header.strip()
    if "@" not in header:
        phone = len(header) <= MAX_NAMED_PHONE and (
            _NAMED_PHONE.fullmatch(header) or _NAME_AND_NUMBER.fullmatch(header)
        )
        if not phone or _DATE.fullmatch(header):
            return Address("", header)
        number = phone[phone.lastindex or 0]
        return Address(exact_key(number) or "", (phone["name"] or "").strip(' "'))
    if _HANDLE.fullmatch(header):
        return Address(header.casefold(), "")
    # "Lee, Ann <ann@…>", with its quotes forgotten, parses as two senders.
    found = getaddresses([header])
    keys = {address.casefold() for _, address in found if "@" in address}
    if len(keys | {each.casefold() for each in EMAIL.findall(header)}) != 1 or not keys:
        return Address("", "")
    name = " ".join(name if "@" in address else address for name, address in found)
    key = keys.pop()
    return Address(key if exact_key(key) == key else "", "" if "@" in name else name.strip())


def office_in(pages: str) -> Office:
    emails = {each.casefold() for each in EMAIL.findall(pages)}
    phones = {key for each in _PHONE.findall(pages) if (key := exact_key(each)) and len(key) > 8}
    sites = {site.casefold() for site in re.findall(r"(?:https?://(?:www\.)?|www\.)([\w-]+(?:\.[\w-]+)+)", pages)}
    boxes = {key.rpartition("@")[2] for key in emails if box_of(key)}
    return Office(frozenset(emails | phones), frozenset(each for each in sites | boxes if not _PUBLIC.fullmatch(each)))


def box_of(key: str) -> Box | None:
    """What the spelling of an address says of it."""
    local, _, domain = key.rpartition("@")
    if not local:
        return "team" if _CHANNEL.fullmatch(key) else None
    parts = [part for part in re.split(r"[\W_\d]+", local.partition("+")[0]) if part][:8]
    runs = [".".join(parts[start : start + size]) for start in range(len(parts)) for size in (1, 2, 3)]
    if any(map(_NO_REPLY.fullmatch, runs)) or _NO_REPLY.fullmatch(domain.partition(".")[0]):
        return "no_reply"
    if any(map(_FORM.fullmatch, runs)) or _FORM_SERVICE.search(domain):
        return "form"
    return "team" if any(map(_TEAM.fullmatch, runs)) or _COUPLE.search(local) else None


class Letter(Protocol):
    """A case's message, with the personal data that was found in it."""

    @property
    def message(self) -> Message: ...
    @property
    def redaction(self) -> Redaction | None: ...


def person_named(text: str) -> str:
    found = _ABOUT.search(text)
    return found["name"].strip(" ,.") if found else ""


def is_relayed(message: Message) -> bool:
    """It asks for the reply at another address than it came from, or it reads as what a form writes."""
    if message.channel == "outgoing":
        return False
    sender, fields = address_of(message.sender), list(_FORM_FIELD.finditer(message.text))
    given = {each.casefold() for found in fields if found["email"] for each in EMAIL.findall(found["value"])}
    filled = any(found["name"] for found in fields) and (given or any(found["words"] for found in fields))
    titled = _FORM_SUBJECT.search(message.subject) and not _REPLY_SUBJECT.match(message.subject)
    if message.origin or names_a_form(sender.name) or titled or (filled and sender.key not in given):
        return True
    text = own_words(message.text)
    named = person_named(text)
    return bool(_STAND_IN.search(text) or _is_a_firm(sender) or (named and not names.fits(named, sender.name)))


def _is_a_firm(sender: Address) -> bool:
    """It is named after its own domain, as a booking site is."""
    spelt, labels = "".join(filter(str.isalnum, sender.name)).casefold(), sender.key.partition("@")[2].split(".")[:-1]
    return not names.is_full(sender.name) and spelt in (label.replace("-", "") for label in labels)


def own_words(text: str) -> str:
    quoted = next(quotations(text), None)
    return text[: quoted.start] if quoted else text


def mailbox(key: str) -> str:
    """The same for the spellings that reach one mailbox, such as kim.lee+clinic@gmail.com and kimlee@gmail.com."""
    local, _, domain = key.rpartition("@")
    local, domain = local.partition("+")[0], _SAME_DOMAIN.get(domain, domain)
    return f"{local.replace('.', '') if domain == 'gmail.com' else local}@{domain}" if local else key


def names_a_form(name: str) -> bool:
    return bool(_FORM_NAME.search(name))


def quotations(text: str) -> Iterator[Quotation]:
    for found in _HEADING.finditer(text):
        named = _FROM.search(found[0])
        if named or not found["fields"]:
            author = named[1] if named else found[0]
            yield Quotation(found.start(), found.end(), author.strip(), bool(found["forward"]), bool(found["fields"]))


def is_forwarded(message: Message, office: Office) -> bool:
    if message.channel == "outgoing":
        return False
    if message.forwarded or _FORWARD_SUBJECT.match(message.subject):
        return True
    if any(name.lower().endswith((".eml", ".msg", "message/rfc822")) for name in message.enclosed):
        return True
    answers, own = _REPLY_SUBJECT.match(message.subject), address_of(message.sender).key
    for quoted in quotations(message.text):
        # Outlook heads a forwarded mail just as it heads an answered one, so the author decides.
        keys = [each.casefold() for each in EMAIL.findall(quoted.author)]
        known = any(key == own or office.has(key) or box_of(key) == "team" for key in keys)
        if quoted.forwarded or (quoted.fields and not known and not answers):
            return True
    return False


def signed_name(letter: Letter) -> str:
    """The name that the writer gives in the text, in full. A greeting would keep only part of a Russian one."""
    text, spans = own_words(letter.message.text), letter.redaction.spans if letter.redaction else ()
    if not (greeted := author_name(text, [span for span in spans if span.end <= len(text)])):
        return ""
    people = {text[span.start : span.end] for span in spans if span.kind == "PERSON" and span.end <= len(text)}
    fuller = [name for name in sorted(people) if names.fits(name, greeted)]
    name = greeted if names.several(fuller) else max([greeted, *fuller], key=len)
    title = _TITLED.search(text, max(0, (at := text.rfind(name)) - 6), max(0, at))
    return title[0] + name if title else name


def name_of(letter: Letter) -> str:
    """The sender's, unless somebody else signed the text, or it is about somebody whom it names."""
    key, header = address_of(letter.message.sender)
    if header.casefold() == key.partition("@")[0] or any(map(str.isdigit, header)):
        header = ""  # a login, which says nothing of who writes
    signed = signed_name(letter) or person_named(own_words(letter.message.text))
    first, *rest = signed.split() or [""]
    if rest and names.fits(first, header) and not names.fits(signed, header) and all(map(lexicon.is_everyday, rest)):
        return header  # their own trade, as in "Owen Plumbing"
    if names.differ(header, signed) or (signed and names.is_joint(header)):
        return signed
    return max(signed, header, key=lambda name: len(names.words(name)))
