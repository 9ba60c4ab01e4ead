import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.personal_data.secrets import drop_secrets, find_secrets


@pytest.mark.parametrize(
    "marked",
    [
        "CVV |123|",
        "the 3 digits on back are |552|",
        "cvc2:|987|, thanks",
        "the security code on the back is |4821|.",
        "the 3 digits on the back are |482|",
        "my pin is |4821| and it fails",
        "PIN\u00a0number: |4 8 2 1|",
        "I changed my PIN from |1111| to |2222|",
        "the pin for card ending 5566 is |4821|",
        "4111 1111 1111 1111 12/27 |123|",
        "the verification code was |482 913|",
        "my password is |Tr0ub4dor&3|.",
        "password: |sunflower|",
        "пин-код |4821|",
        "ПИН код от карты — |4821|",
        "мой пинкод|4821|",
        "сvv |123|",
        "три цифры на обороте |123|",
        "код из смс |482913|",
        "пароль |qwerty123|",
        "|123| is the CVV.",
        "|4821| это мой пин",
        "ввожу код |4821| из смс",
        "кодовое слово: |ромашка|",
        "my pin is |twelve thirty four| and cvv |three oh seven|",
        "the code you texted was |eight one five double two six| but it expired",
        "пин код |один два восемь четыре| не подходит",
        "My mother's maiden name is |De Souza| and my first pet was called |biscuit|.",
        "security question was first school, answer |oakfield primary|",
        "code word |tangerine dream|, please lift the block",
        "my password is |sunflower|",
        "девичья фамилия матери |кузнецова|, кличка первого питомца |барсик|",
        "секретное слово у меня |северное сияние|",
        "пароль от кабинета |лето2024| не подходит",
    ],
)
def test_secrets_become_as_many_asterisks(marked):
    assert drop_secrets(marked.replace("|", "")) == re.sub(r"\|(.*?)\|", lambda m: "*" * len(m[1]), marked)


@pytest.mark.parametrize(
    "text",
    [
        "I typed my PIN 3 times",
        "for the card ending 5566 is the PIN the same?",
        "Do I need a PIN for 1000 dollars?",
        "I forgot my PIN. 5000 is still on the card",
        "I changed my PIN on 12.03.2025",
        "I reset my password on 12/03/2025",
        "I reset my password 2nd time today",
        "My password is wrong",
        "What is a CVV?",
        "спина болит с 2019 года",
        "забыл пин, 5000 рублей не снять",
        "забыла пароль от кабинета",
        "код подразделения 770-001",
        "my PIN was blocked after three tries",
        "I want to use my maiden name on the card",
        "I changed back to my maiden name last year",
        "my first pet insurance claim was rejected",
        "my security question is outdated",
        "Your code word is a word that you choose.",
        "как поменять кодовое слово через приложение",
        "кодовое слово оператор не принял",
        "мой пароль заблокирован",
    ],
)
def test_what_is_no_secret_is_kept(text):
    assert find_secrets(text) == []


@given(st.lists(st.sampled_from(["pin ", "cvv ", "пароль ", "1234", " ", ":"]) | st.text(max_size=5)).map("".join))
def test_offsets_never_move(text):
    assert all(new in (old, "*") for old, new in zip(text, drop_secrets(text), strict=True))
