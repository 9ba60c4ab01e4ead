"""Runs the real recognisers and name models. Messages are invented; {KIND|…} marks what must be hidden, exactly."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base.errors import InputError
from engine.language.personal_data import Detector, organisation
from engine.language.personal_data.author import author_name
from engine.language.personal_data.tokens import redact
from models.cache import ModelCache
from tests.support.redactions import original

MARK = re.compile(r"\{(\w+)\|(.*?)\}", re.DOTALL)

NAMES = [
    "hi its {PERSON|niall fairweather} my card snapped",
    "это {PERSON|галя чертополохова} {PHONE|89215550199} перезвоните",
    "Hi, this is {PERSON|Daniel Okafor}, what is your deposit rate?",
    "my name is {PERSON|Tom Baker}, can you help",
    "Please book {PERSON|Priya Raghunathan} with Dr {PERSON|O'Neill} on Friday at 10:30",
    "{PERSON|SOPHY SANTINO} asked about the fee",
    "My daughter {PERSON|Grace} has a check-up. Will you bill me?",
    "Send it to {PERSON|Jan van der Berg} and {PERSON|Mary-Jane K. Watson}",
    "Is it open?\n\nKind regards,\n{PERSON|Wei Zhang}\nHead of sales",
    "Это {PERSON|Марина Сергеевна Ершова}, перезвоните",
    "{PERSON|Кузнецов ПИ} оплатил",
    "Справка для {PERSON|Абдурахмановой Натальи Петровны} готова?",
    "Запишите к врачу {PERSON|Громовой Е. В}. на 15:30",
    "меня зовут {PERSON|Вера}, нужна выписка",
    "Перевод от {PERSON|Мамедова Эльчина Рашид оглы} не пришёл",
    "Здравствуйте, я {PERSON|John Miller}, мой врач {PERSON|Анна Римская-Корсакова}",
    "hey {PERSON|Marcus} lol i dont know",
    "спросить {PERSON|Жамилю} или {PERSON|Меркель}",
    "это {PERSON|Олег Понедельник}, жду звонка",
    "Is the prescription for {PERSON|Oluwaseun Adeyemi} ready?",
    "рецепт на {PERSON|Зульфию Хабибуллину} готов?",
    "Спасибо, {PERSON|Любовь Андреевна}",
    "Please ask {PERSON|Nkechi} to send my prescription",
    "zdravstvuyte eto {PERSON|Ivan Petrov}",
    "book me with Dr {PERSON|Young}, it is about my dr appointment",
    "запишите меня к {PERSON|Петрову} на среду",
    "this is {PERSON|Nguyen Thi Thanh Huong}, can I move it?",
    "send 200 to {PERSON|Venkataraman Subramanian} today",
    "appointment for {PERSON|Aisha bint Khalid} please",
    "I am {PERSON|Blessing Eze} and my card was stolen",
    "my name is {PERSON|Do Van Minh}",
    "it is spelt {PERSON|O-k-a-f-o-r}. Cheers, {PERSON|Rose}",
    "перевод для {PERSON|Абдуллоха Саидзода} не дошёл",
    "запишите {PERSON|Алиеву Севиндж Гасан кызы} на 15:30",
    "получатель {PERSON|Ким Чен Су}, сумма 12 000 рублей",
    "фамилия {PERSON|Оганесян} имя {PERSON|Сатеник}",
]
NUMBERS = [
    "sort {ACCOUNT|30 91 56}, is that right",
    "call {PHONE|+44 20 7946 0958} or {PHONE|(212) 555-0147} after 5",
    "{PHONE|07700 900123} is best, or {PHONE|212.555.0147 ext. 12}",
    "{PHONE|89161234567}, {PHONE|8 (916) 123-45-67}, тел. {PHONE|45-67-89}",
    "{CARD|2200\u00a01234\u00a05678\u00a09019} и {CARD|2221-0000-0000-0009}",
    "card {CARD|4111 11\u200b11 1111 1112} expires 12/27",
    "the card ending in {CARD|4417}, or {CARD|**** 9021}",
    "IBAN {ACCOUNT|GB82 WEST 1234 5698 7654 32}, mistyped {ACCOUNT|DE89370400440532013001}",
    "account {ACCOUNT|31926819}, sort code {ACCOUNT|20-11-25}",
    "на счёт {ACCOUNT|40817 810 0 9991 0004312} 15 000 руб",
    "SSN {SSN|219-09-9999}, NHS number {NHS|943 476 5919}, NI {INSURANCE|AB 12 34 56 C}",
    "member id {INSURANCE|XGP884213}, MRN {RECORD|48213}, passport {PASSPORT|C03005988}",
    "СНИЛС {SNILS|123-456-789 00}, ИНН {INN|500100732259}",
    "полис ОМС {OMS|5090 7992 1000 0127}",
    "паспорт {PASSPORT|4510 № 987654}, права {LICENCE|99 01 123456}",
    "машина {PLATE|Е777КХ 199}, number plate {PLATE|BD51 SMR}",
    "{EMAIL|j.doe+bank@mail.example.co.uk}, {EMAIL|иван@почта.рф}, {EMAIL|jo (at) example (dot) org}",
    "тг {HANDLE|@night_owl}, skype: {HANDLE|owl.77}, {LINK|t.me/night_owl}",
    "from {IP|203.0.113.7} and {IP|2001:db8::8a2e:370:7334}",
    "{PHONE|89001112233} {PHONE|89001112244}, I rang {PHONE|555 123 4567} 2 times",
    "it is {PHONE|oh seven seven zero zero nine zero zero one two three}",
    "DOB {BIRTH|3 March 1984}, can I come on 5 March 2027?",
    "дата рождения: {BIRTH|02.11.1975}, приём 14.01.2027",
    "account {ACCOUNT|12345000}, MRN {RECORD|48000}",
    "{PERSON|Иванов Иван Иванович}, {BIRTH|12.03.1985}, запишите на 14.01.2027",
    "{PERSON|John Smith} {BIRTH|12/03/2015} needs a visit, and {PERSON|Anna Weber} 12/03/2027",
    "for the form: {BIRTH|4 July 1979}",
    "карта {CARD|2200 1234\n5678 9019}",
]
DICTATED = [
    "my mobile is {PHONE|0 seven 9 double one, three four five, 678} thanks",
    "тел {PHONE|8 девятьсот три 555 двенадцать 40}, звоните после шести",
    "снилс {SNILS|сто двенадцать двести тридцать три четыреста сорок пять девяносто пять}",
    "card starts {CARD|4276 38} and ends {CARD|9921}, charged 45.20 twice",
    "the first four are {CARD|5412} and the last four {CARD|0087}",
    "последние четыре цифры карты {CARD|девять девять два один}",
    "my phone is {PHONE|07700} sorry hit send too early {PHONE|900456}",
    "серия {PASSPORT|45 09}, а номер {PASSPORT|778123}, выдан давно",
    "счёт {ACCOUNT|40817 810} дальше {ACCOUNT|0999 1000 4312}",
    "call {PHONE|202-555-0110} first, or {PHONE|07700 900123} one day next week",
    "landline {PHONE|62-14-83}",
    "dob {BIRTH|the third of March nineteen eighty four}, can I come on the fifth of May?",
    "родилась {BIRTH|двадцать третьего ноября девяносто первого года}, запишите на 14 мая",
    "it's {EMAIL|priya underscore nair eighty eight at outlook dot co dot uk} not the old one",
    "my email is {EMAIL|john smith 85 at gmail.com}",
    "почта {EMAIL|а точка смирнова нижнее подчёркивание 77 собака бк точка ру}",
    "почта {EMAIL|lena85 на яндексе}",
]
ADDRESSES = [
    "I moved to {ADDRESS|Flat 2, 14 Mill Lane, Leeds LS1 4AB}. Please update it",
    "send it to {ADDRESS|1600 W 5th Ave Apt. 4B, Springfield, IL 62704} by Friday",
    "{ADDRESS|Hauptstraße 5, 10115 Berlin} is my new home",
    "write to {ADDRESS|PO Box 412, Dayton, OH 45401} please",
    "I live at {ADDRESS|7 Orchard Close} and my postcode is {POSTCODE|SW1A 2AA}",
    "{ADDRESS|22 Acacia Road}, {PHONE|07700 900123}",
    "Привезите: {ADDRESS|101000, г. Москва, ул. Малая Бронная, д. 5, стр. 1, кв. 12}, после 18:00",
    "живу на {ADDRESS|Ленина 15 кв 4} уже год",
    "{ADDRESS|Казань, Невский пр-т 28к2} это новый адрес",
    "{ADDRESS|Тульская обл., с. Крапивна, ул. 8 Марта, дом 3} верно?",
    "{ADDRESS|Московская обл, Одинцово, Можайское ш 12 кв 5}",
    "живу {ADDRESS|ул. Гоголя д. 18, литера Б, кв. 41}, привезите карту",
    "{ADDRESS|Ленина 5-12}, домофон не работает",
    "{ADDRESS|г. Казань, мкр Азино-2, д. 7 корп. 3, подъезд 2, этаж 9, кв. 118, домофон 118К}",
    "вызов врача: {ADDRESS|СНТ Берёзка, участок 45}, температура 38,5",
    "{ADDRESS|деревня Малые Вязёмы, дом 14}, после 18:00",
    "{ADDRESS|кв 7, дом 22, улица Садовая, Тверь, индекс 170100}",
    "приезжайте {ADDRESS|3 мкр, 15 дом, 44 кв}",
    "{ADDRESS|улица 50 лет Октября, дом семь, квартира девятнадцать, третий подъезд}",
    "we moved to {ADDRESS|twenty two Acacia Avenue} last week",
    "we live at {ADDRESS|Rose Cottage, Much Wenlock} now",
]
TOGETHER = [
    "пациентка из {PLACE|Вологодской области}, {BIRTH|1962} г.р.",
    "Мне {AGE|34} года, работаю в {EMPLOYER|Газпроме}, нужен кредит",
    "I'm {AGE|47}, live in {PLACE|Ludlow} and work at {EMPLOYER|Tesco}.",
    "my mother is {AGE|94} years old",
    "{AGE|52}F from {PLACE|Boise}, works at {EMPLOYER|Micron}",
    "женщина {AGE|45} лет, г. {PLACE|Кострома}, завод {EMPLOYER|Мотордеталь}",
    "{BIRTH|1987} года рождения, {PLACE|Кострома}",
    "I'm a {AGE|52} year old teacher at {EMPLOYER|St Mary's School} in {PLACE|Hexham}",
    "My mum, {AGE|82}, lives in {PLACE|Ludlow}",
]
HARMLESS = [
    "We lost Dad on the 12th, and Mum cannot come in",
    "hiya, i applied last tues, any news",
    "I am 47 years old, can I open an account?",
    "I'm in Spain until 12/08/2027, will my Visa card work with Apple Pay?",
    "I take Ozempic and Lisinopril 10 mg. How much is an HbA1c test or a Doppler ultrasound?",
    "Is Eliquis covered? I have Crohn's disease and Bell's palsy.",
    "What is the treatment for adema? I was diagnosed after Coumadin",
    "Transfer 1234567 to my savings",
    "I was promised 19% on $1,250,000.50 for 24 months, and 2500000 dollars more",
    "Move it from 2027-03-14 09:30 to 15.03.2027 10.00-10.30",
    "It's a 5 minute drive, I hope the bill will come in May",
    "why hasnt my transfr arived? i cant acess my acount",
    "Вклад 1 500 000 ₽ на 12 месяцев под 12,5%, или от 100000 до 3000000 рублей",
    "Пью Эутирокс и Нурофен, назначили Детралекс. Сколько стоит проба Манту?",
    "Давление 150-160/95, после курса Вольтарена болит жывот, поставьте напоминашку",
    "Роман о любви лежит в холле. Надежда на вас!",
    "подскажите пожалуста как подключить кэшбэк и сбп в приложухе",
    "Проезд стоит 50 рублей, площадь квартиры 45 метров",
    "Сколько стоит Фемофлор и где сдать Андрофлор?",
    "Положил на счёт 500000, а лимит 15000000",
    "I'm 47, need a bank transfer for rent in March",
    "Can I come at ten thirty, eleven fifteen or on the twenty first of June?",
    "Transfer one million two hundred and thirty four thousand dollars from two high street banks",
    "My card ends in 2027 and the offer starts 2025 and ends 2026",
    "I paid but my landlord hasn't received it",
    "my account was charged 1250 and then 3475 the next day",
    "I looked at amazon dot com, and the form at clinic.org is broken",
    "С карты списали 1250, потом 3475. Лимит сто пятьдесят тысяч триста двадцать рублей",
    "Принимаю нурофен 2-3 раза, конкор 5-10. Запишите к лору",
    "Купил квартиру 2 года назад, квартира 45 кв м, дом 9 этажей",
    "Живу в Москве, температура 38. Меня укусила собака",
]


@pytest.fixture(scope="module")
def detector():
    return Detector(ModelCache())


def shown(detector, text, **options):
    for span in reversed(detector.find(text, **options)):
        text = f"{text[: span.start]}{{{span.kind}|{text[span.start : span.end]}}}{text[span.end :]}"
    return text


@pytest.mark.parametrize("case", [str, str.lower, str.upper], ids=["typed", "lower", "upper"])
@pytest.mark.parametrize("marked", NAMES + NUMBERS + DICTATED + ADDRESSES + TOGETHER + HARMLESS)
def test_exactly_the_personal_data_is_hidden_in_any_letter_case(detector, marked, case):
    text = case(MARK.sub(r"\2", marked))
    assert shown(detector, text).upper() == case(marked).upper()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hi, this is Daniel Okafor. What is the rate?", "Daniel Okafor"),
        ("hello my name is sarah mcdonald and i lost my card", "Sarah McDonald"),
        ("Can Dr Patel see my son Oliver?\n\nThanks,\nEmma Clarke", "Emma Clarke"),
        ("What is the rate? Maria Lopez, +1 212 555 0147", "Maria Lopez"),
        ("Maria Lopez, +1 212 555 0147. What is the rate?", "Maria Lopez"),
        ("This is Mrs Clarke, when do you open?", "Mrs Clarke"),
        ("Здравствуйте, это Ершова Марина Сергеевна.", "Марина Сергеевна"),
        ("я ольга белкина, какая ставка?", "Ольга"),
        ("hi its jo, can i move my visit?", "Jo"),
        ("меня зовут артём", "Артём"),
        ("Запишите сына Мишу.\nС уважением, Петров Иван", "Иван"),
        ("This is Oliver's mother, can we rebook?", None),
        ("My son's name is Oliver.", None),
        ("I would like to see Dr. Patel", None),
        ("Hello Emma, when do you open?", None),
        ("A man rang and said my name is John Miller", None),
        ("When do you open?\n\n> Regards,\n> Emma Clarke", None),
        ("Я Ольгу записала на среду", None),
        ("Мою дочь зовут Алиса", None),
        ("Пишет Соловьёва А. Н.", None),
    ],
)
def test_only_the_writers_own_name_is_greeted(detector, text, name):
    assert author_name(text, detector.find(text)) == name


def test_an_organisation_adds_its_own_kinds(detector):
    assert shown(detector, "see kd/77-x now", patterns={"DEAL": r"KD/\d+-\w"}) == "see {DEAL|kd/77-x} now"


@pytest.mark.parametrize(
    ("patterns", "cause"),
    [({"DEAL": "("}, "not a valid"), ({"my deal": "x"}, "capital"), ({"DEAL": r"(1|11)+$"}, "too long")],
)
def test_a_bad_pattern_refuses_and_quotes_no_message(detector, monkeypatch, patterns, cause):
    monkeypatch.setattr(organisation, "PATTERN_SECONDS", 0.05)
    with pytest.raises(InputError, match=cause) as error:
        detector.find("1" * 60 + "!", patterns=patterns)
    assert "111" not in str(error.value)


def test_never_hide_terms_stay_in_any_case_and_form(detector):
    text = "был у ивана сеченова, звонил на 8 800 555-35-35, я Иван Орлов"
    got = shown(detector, text, never_hide=["Иван Сеченов", "8 (800) 555 35 35", "Иван", ""])
    assert got == text.replace("Иван Орлов", "{PERSON|Иван Орлов}")


def test_the_end_of_a_long_message_is_read(detector):
    text = "Подскажите режим работы. " * 200 + "Thanks for the help. " * 110 + "Call John Miller или Ольгу Белкину"
    assert [text[span.start : span.end] for span in detector.find(text)] == ["John Miller", "Ольгу Белкину"]


def test_a_name_is_found_among_sentences_that_the_tagger_skips(detector):
    filler = "The card has not come. Could you check where it went? " * 3
    marked = f"{filler}I spoke to Dr. {{PERSON|Okonjo}}. {filler}{{PERSON|Tobias Lindqvist}} can collect it. {filler}"
    assert shown(detector, MARK.sub(r"\2", marked)) == marked


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(["Анна ", "и\u0306", "John ", "ул. ", "12 ", "\r\n", "İß", "٣"]) | st.text()).map("".join)
)
def test_any_text_gives_ordered_spans_and_comes_back(detector, text):
    spans = detector.find(text)
    redaction = redact(text, spans)
    assert list(redaction.spans) == spans
    assert original(redaction) == text


def test_threads_get_the_same_answers(detector):
    texts = [MARK.sub(r"\2", marked) for marked in NAMES[4:10]]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(detector.find, texts)) == [detector.find(text) for text in reversed(texts)][::-1]


def test_loading_and_finding_attempt_no_connection():
    code = """
import sys
attempts = []
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        attempts.append(event)
        raise OSError("no network")
sys.addaudithook(refuse)
from engine.language.personal_data import Detector
from models.cache import ModelCache
print(len(Detector(ModelCache()).find("John Miller, john@example.org, это Ольга")), attempts)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "3 []"
