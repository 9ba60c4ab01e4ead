"""Values for blanks, snippets and a note's sentence: the default model beside code, on model-labelled items.

Name `values`, `snippets`, `sentences` or `instructions` to run one part.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from engine.base.errors import InputError
from engine.policy.rules import parse_policy, starter_policy
from engine.replies import addressing, composing, editing, proposals
from engine.replies.shorthand import abbreviations, sentence
from engine.replies.shorthand import clauses as notes
from engine.replies.typed_values import find_values, spelt
from engine.runtime import Runtime
from kb.content.entry import language_of
from kb.samples import load_sample
from models.catalogue import DEFAULT_DRAFT
from models.forms import form
from models.gateway import Request

POLICY = parse_policy(starter_policy())

# The message, then the value wanted in each blank; an empty one must stay empty.
VALUES = {
    ("clinic-en", "reschedule"): [
        ("Can I move to Friday at 3pm?", "Friday", "3pm"),
        ("I can't make Monday at 10:00, is Wednesday at 16:30 free?", "Wednesday", "16:30"),
        ("Please move my Tuesday visit to 14 May.", "14 May", ""),
        ("I won't be able to come on Thursday. Can we rebook?", "", ""),
        ("Monday or Tuesday would both suit me, at 9am.", "", "9am"),
        ("Work put a meeting on Friday, so Saturday at 11:00 is better.", "Saturday", "11:00"),
        ("I see the dentist at 2pm. Could you make it 5pm?", "", "5pm"),
    ],
    ("clinic-en", "cancel-appointment"): [("I can't come on 3 June at 9:15, please cancel.", "3 June", "9:15")],
    ("bank-en", "disputed-charge"): [
        ("There is a charge of $45 on 3 March that I do not know.", "$45", "3 March"),
        ("I was charged $120 instead of $12 on 9 May.", "$120", "9 May"),
        ("On 5 April I noticed a $30 charge dated 1 April.", "$30", "1 April"),
        ("My balance is $900 and a strange $60 payment appeared.", "$60", ""),
    ],
    ("clinic-ru", "reschedule"): [
        ("Можно перенести на пятницу в 15:00?", "пятницу", "15:00"),
        ("Перенесите со вторника на среду, на 10:30.", "среду", "10:30"),
        ("В четверг в 9:00 не успеваю, давайте 12 мая в 18:00.", "12 мая", "18:00"),
        ("Завтра прийти не смогу, перенесите, пожалуйста.", "", ""),
        ("В понедельник у меня совещание, лучше в субботу.", "субботу", ""),
    ],
    ("bank-ru", "disputed-charge"): [
        ("3 марта списали 4500 ₽, это не моя покупка.", "3 марта", "4500 ₽"),
        ("Списали 2000 ₽ вместо 200 ₽.", "", "2000 ₽"),
        ("Сегодня увидел списание 990 ₽ от 7 июля.", "7 июля", "990 ₽"),
    ],
}
PICK = "Fill the reply's blanks from the customer's message. Use an empty string if it gives none. Answer in JSON."
PICKED = (
    ("Moved to {date} at {time}.\nNot Sunday, but 2 May at 8:00?", '{"date":"2 May","time":"8:00"}'),
    ("Moved to {date} at {time}.\nI am away on Monday.", '{"date":"","time":""}'),
)

# Messages with no sure entry. A: apologise, D: ask for details, P: passed on.
SNIPPETS = [
    ("It doesn't work.", "AD"),
    ("I have a problem with my account.", "D"),
    ("Help please", "D"),
    ("About that thing we discussed, any news?", "D"),
    ("Do you sponsor local football teams?", "P"),
    ("Can my company rent a room in your building?", "P"),
    ("Your security guard was rude to my mother on Saturday.", "AP"),
    ("I am still waiting for the letter your manager said he would write.", "AP"),
    ("I stood outside in the rain for an hour because nobody opened the door.", "AP"),
    ("I left my umbrella at your front desk.", "P"),
    ("The numbers look odd to me.", "D"),
    ("I would like to apply for a job with you.", "P"),
    ("Ничего не работает.", "AD"),
    ("У меня есть вопрос.", "D"),
    ("Я по поводу того дела, что там?", "D"),
    ("Вы сдаёте помещения в аренду?", "P"),
    ("Ваш охранник нахамил моей маме.", "AP"),
    ("До сих пор жду письмо от вашего управляющего.", "AP"),
    ("Я забыла у вас зонт на стойке.", "P"),
    ("Час простоял под дверью, никто не открыл.", "AP"),
]
NAMES = {"A": "apologise", "D": "ask_details", "P": "passed_on"}
SORT = 'Sort a message. "trouble": we let the customer down. "vague": it is unclear what they want. Answer in JSON.'
SORTED = (
    ("Do you sell gift cards?", '{"trouble":false,"vague":false}'),
    ("It failed again!", '{"trouble":true,"vague":true}'),
    ("Nobody called me back about my form.", '{"trouble":true,"vague":false}'),
    ("Можно спросить?", '{"trouble":false,"vague":true}'),
)

# A clause that no stock sentence covers, and what a full and true sentence for it looks like.
IS = r"(?:is|are|was|were|has been|have been|will be)"
SENTENCES = [
    ("results ready Fri", rf"(?:The|Your) results {IS} ready (?:on|by) Friday"),
    ("card blocked", rf"(?:The|Your) card {IS} blocked"),
    ("statement sent by post", rf"(?:The|Your) statement {IS} sent by post"),
    ("doctor on leave until 12 May", rf"(?:The|Your) doctor {IS} on leave until 12 May"),
    ("car park closed Tue", rf"(?:The|Our) car park {IS} closed on Tuesday"),
    ("referral not received yet", r"(?:The|Your) referral has not been received yet"),
    ("limit raised to $2,000", rf"(?:The|Your) limit {IS} raised to \$2,000"),
    ("umbrella found, collect at reception", rf"(?:The|Your) umbrella {IS} found, .*collect it at (?:the )?reception"),
    ("address updated", rf"(?:The|Your) address {IS} updated"),
    ("manager will call tomorrow", r"(?:The|Our|Your|A) manager will call (?:you )?tomorrow"),
    ("come 15 mins early", r"Please come 15 minutes early"),
    ("we do not buy coins", r"We do not buy coins"),
    ("sent the form to your email", r"We (?:have )?sent the form to your email"),
    ("need signed form first", r"(?:We|You) (?:will )?need (?:a|the|your) signed form first"),
    ("transfer still pending", r"(?:The|Your) transfer is still pending"),
    ("no food 8 hrs before", r"Please .*(?:no food|not eat).* 8 hours before"),
]


def values(gateway):
    for (sample, name), rows in VALUES.items():
        entry = load_sample(sample).entries[name]
        parts, blanks = composing.quoted(entry.answer), editing.blanks_of([entry])
        for message, *wanted in rows:
            found = find_values(message)
            choices = {b.type: {"enum": ["", *(v.text for v in found if v.type == b.type)]} for b in blanks.values()}
            prompt = f"{editing.sentences(entry.answer)[0]}\n{message}"
            picked = gateway.generate(Request(PICK, prompt, form(choices), examples=PICKED)).value
            by_model = [next((spelt(v, "на") for v in found if v.text == text), "") for text in picked.values()]
            proposed = proposals.values(message, parts, blanks)
            for way, got in (("model", by_model), ("code", [proposed.get(blank, "") for blank in blanks])):
                wrong = any(value and value != right for value, right in zip(got, wanted, strict=True))
                yield entry.language, way, "right" if got == wanted else "wrong" if wrong else "left empty"


def snippets(gateway):
    for message, letters in SNIPPETS:
        schema = form({"trouble": {"type": "boolean"}, "vague": {"type": "boolean"}})
        sort = gateway.generate(Request(SORT, message, schema, examples=SORTED)).value
        by_model = [NAMES[letter] for letter in "A" * sort["trouble"] + ("D" if sort["vague"] else "P")]
        for way, got in (("model", by_model), ("code", [*proposals.snippets(message, POLICY, answered=False)])):
            yield "en" if message.isascii() else "ru", way, "right" if got == [*map(NAMES.get, letters)] else "wrong"


def sentences(gateway):
    for note, good in SENTENCES:
        clause = abbreviations.spell_out(note, "en")
        masked, tidied = sentence.mask(clause, []), abbreviations.tidy(clause)
        written = gateway.generate(sentence.request(masked, "en")).value["sentence"]
        why = sentence.objection(written, masked, POLICY)
        kept = tidied if why else "".join(part.text for part in sentence.parts(written, masked))
        print(f"  {note} → {written} {why or ''}", flush=True)
        for way, got in (("model", kept), ("code", tidied)):
            yield "en", way, "right" if re.fullmatch(rf"{good}\.", got) else "other"


def instructions(gateway):
    """Notes that are worded for a colleague. Names are not hidden here, as they are in a case."""
    for line in Path(__file__).with_name("notes.tsv").read_text("utf-8").splitlines():
        note, good = line.split("\t")
        language, made = language_of(note), {"model": [], "code": []}
        try:
            clauses = notes.read(addressing.to_customer(note, language), language).rest
        except InputError:
            yield from ((language, way, "refused") for way in made)
            continue
        for clause in clauses:
            kept = tidied = abbreviations.stock_sentence(clause) or abbreviations.tidy(clause)
            if not notes.is_stock(clause):
                masked = sentence.mask(clause, [])
                written = gateway.generate(sentence.request(masked, language)).value["sentence"]
                why = sentence.objection(written, masked, POLICY)
                kept = tidied if why else "".join(part.text for part in sentence.parts(written, masked))
                print(f"  {clause} → {written} {why or ''}", flush=True)
                yield language, "clause", "dropped" if why else "unchanged" if kept == tidied else "reworded"
            made["model"].append(kept)
            made["code"].append(tidied)
        for way, got in made.items():
            yield language, way, "right" if re.fullmatch(good, " ".join(got), re.IGNORECASE) else "other"


def main():
    gateway = Runtime().gateway(DEFAULT_DRAFT)
    for part in (sentences, instructions, values, snippets):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            for (language, way, outcome), count in sorted(Counter(part(gateway)).items()):
                print(f"{part.__name__:10} {language} {way:6} {outcome:11} {count:3}", flush=True)


if __name__ == "__main__":
    main()
