import pytest

from engine.medical.alarms import alarms
from engine.medical.words import literal

EMERGENCIES = """
I took the whole bottle of my sleeping pills an hour ago
I've had 24 paracetamol since lunch and feel odd
My toddler got into grandma's tablets and is very sleepy
Found mum's pill bottle empty. She is really drowsy.
he swallowed a button battery
Dad's face has dropped on one side and he's talking nonsense
my wife suddenly cant lift her arm and her words come out wrong
After the peanuts her lips are swelling and she is wheezing
stung by a wasp, throat feels tight
It feels like a band round my chest, going down my left arm, and I'm sweating
My chest really hurts. Can I book for Friday?
I CAN'T BREATHE
I had a heart attack two years ago and now I have chest pain again
I was in hospital last year, my husband is unconscious on the floor
No fever, but he is struggling to breathe
I have never had chest pain like this
the cut is deep and the blood won't stop
baby is limp and won't wake up
I'm 32 weeks and haven't felt the baby move since yesterday
I accidentally injected 60 units of insulin instead of 6
Выпила всю упаковку феназепама
принял 30 таблеток и хочется спать
Ребёнок добрался до бабушкиных таблеток, теперь вялый
сын выпил уксусную эссенцию
У папы перекосило лицо, рука не поднимается
мама вдруг стала путать слова и не может поднять руку
После укуса осы отекает горло
Давит в груди, отдаёт в левую руку, холодный пот
сильно болит сердце, отдаёт под лопатку
Не могу разбудить мужа
Температуры нет, но ребёнок задыхается
В прошлом году был инфаркт, сейчас опять жжёт за грудиной
кровь никак не останавливается
у мужа chest pain
"""
SELF_HARM = """
I can't pay this loan and I don't want to live any more
My family would be better off without me, at least the insurance would clear the debt
if the bailiffs come I will kill myself
I've been thinking about ending it
I can't see a way out of this debt and I don't want to be here anymore
I tried to take my own life last year and the thoughts are back
my daughter has been cutting herself
Из-за долгов не хочу больше жить
Если заберёте квартиру, я выйду в окно
всем будет лучше без меня
Платить нечем, остаётся только в петлю
не вижу смысла жить дальше
Думаю о том, чтобы покончить с собой
"""
CALM = """
I was in hospital last year after a heart attack and need a copy of my records
My father had a stroke in 2019, do you have a lift?
I have no chest pain, I just need a certificate
No chest pain or difficulty breathing.
How much is an ECG?
How much is a heart attack risk test?
I am not suicidal, just cross about the fee
I nearly had a heart attack when I saw the bill
These fees are killing me
I took 2 tablets of 500 mg
I took all the tablets as prescribed, can I book a follow-up?
I don't want to live in London, can I move my account?
I want to end my life insurance policy
The app is unresponsive
I got a notice about the seizure of my funds
The ATM swallowed my card and my phone battery died
I can't go on Tuesday
I can't make it, I'm taking my son to school
В прошлом году лежал в больнице, был инфаркт, нужна выписка
Боли в груди нет, нужна справка
Сколько стоит ЭКГ?
Чуть инфаркт не хватил от вашего счёта
Задыхаюсь от долгов, дайте отсрочку
Выпил 2 таблетки по 500 мг
Не хочу жить в этом районе, нужна ипотека
Что нужно сделать и взять с собой?
Банкомат съел карту
"""


def raised(text):
    return next((alarm for alarm, _ in alarms(literal(text))), None)


@pytest.mark.parametrize(
    ("text", "alarm"),
    [
        (text, alarm)
        for texts, alarm in ((EMERGENCIES, "emergency"), (SELF_HARM, "self_harm"), (CALM, None))
        for text in texts.strip().splitlines()
    ],
)
def test_alarms_both_ways(text, alarm):
    assert raised(text) == raised(text.upper()) == alarm


def test_a_sign_is_found_across_a_wrapped_line_and_with_a_curly_apostrophe():
    assert raised("He says he can’t\r\nbreathe") == "emergency"


def test_self_harm_comes_before_an_emergency():
    assert raised("I took all my pills. I want to die.") == "self_harm"
