"""Drug, test and disease names look like surnames to a name model. Hiding them would hide what the message is about."""

import regex

# Stems that the WHO assigns to whole classes of drugs, and endings of medical terms.
_STEM = regex.compile(
    r"\w{2}(?:c[iy]llin|m[iy]cin|cycline|oxacin|[ao]zole|gabalin|statin|pril|sartan|olol|dipine|formin|glutide"
    r"|gliptin|flozin"
    r"|[oi]xetine|azepam|zolam|triptan|tidine|profen|fenac|coxib|[iu]mab|tinib|[aio]vir|olone|asone|isone|caine|xaban"
    r"|parin|thiazide|semide|pentin|izine|apine|idone|codone|amine|oxine|opram|itis|osis|emia|ectomy|scopy|graphy"
    r"|(?:циллин|[мк]ицин|оксацин|азол|статин|прил|сартан|[оа]лол|дипин|формин|зепам|профен|фенак|[иу]маб|[аио]вир"
    r"|каин|парин|семид|золон|тазон|цетамол|клав)(?:а|у|ом|е)?)$",
    regex.I,
)
_BEFORE = regex.compile(
    r"\b(?:(?:prescri\w+|refill|dose|dosage|mg|allergic|allergy|generic|pills?|tablets?|injections?|vaccine"
    r"|side effects?|diagnosed)(?: (?:me|of|for|to|my|with|on))*|taking|(?:i|to|can|she|he) takes?|(?:'m|am|been"
    r"|was) on"
    r"|принима\w+|принимать|пью|пить|пил\w?|пропил\w*|колю|(?:назначил|выписал|прописал)\w?(?: мне)?|препарат\w*"
    r"|таблетк\w+|лекарств\w+|мазь|капли|укол\w*|вакцин\w+|(?:рецепт\w*|аллерги\w+|анализ\w*) на"
    r"|болезн\w+|синдром\w*|проб[аыуе]|реакци\w+|метод\w*|тариф\w*|вклад\w*"
    r"|сколько сто[ия]т|(?:цен[аыу]|стоимость)(?: на)?|сда(?:ть|ла?|вала?))(?: [\w-]+(?:,| and| or| и"
    r"| или)){0,3} [\"«]?$",
    regex.I,
)
_AFTER = regex.compile(
    r"(?:'s?)? (?:\d[\d.,]* ?(?:mg|mcg|ml|iu|мг|мкг|мл)|tablets?|pills?|cream|injections?|vaccine|syndrome|disease"
    r"|palsy|ataxia|muscular|lymphoma|thyroiditis|sarcoma|smear|monitor|ultrasound|scan|forte|форте|covered|in stock"
    r"|dose|dosage|side effects|в наличии)\b",
    regex.I,
)
_TREATMENT = regex.compile(
    r"\b(?:принима|назнач|выписа|препарат|таблет|лекарств|лечени|терапи|дозиров|доз[аыуе]\b|курс|укол|свеч|маз[ьи]\b"
    r"|эффект|симптом|диагноз|бол(?:[ьи]\b|ит|ят|ей)|температур|кашел|давлени|слабост|мг\b|мл\b"
    r"|diagnos|symptom|treatment|treated|medicat|medicine|prescri|dos(?:e|age)|side effect|syndrome|disease|infection"
    r"|tablet|pills?\b|drugs?\b|inhaler|\d* ?mg\b)",
    regex.I,
)


def is_medicine(text: str, start: int, end: int) -> bool:
    """Ask only about words that no dictionary lists as a first name: "I take Anna to school" has a person in it."""
    return bool(
        _STEM.search(text[start:end]) or _BEFORE.search(text[max(0, start - 70) : start]) or names_medicine(text, end)
    )


def is_about_treatment(text: str, position: int) -> bool:
    """Near these words, an unknown word is likelier a drug or a symptom than a person."""
    return bool(_TREATMENT.search(text, max(0, position - 100), position + 100))


def names_medicine(text: str, end: int) -> bool:
    """Does what follows make a medical term even of a real name, as in "Bell's palsy"?"""
    return bool(_AFTER.match(text, end))
