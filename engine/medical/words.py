"""Sentences, clauses, and the words that speak of health, advice or front-desk business."""

import re

Span = tuple[int, int]

_TOKEN = r"\[[a-z_]{2,30}_\d{1,6}\]"
_FOLDED = str.maketrans({"İ": "i", "ё": "е", "Ё": "е", "’": "'", "‘": "'", "ʼ": "'", "`": "'", "\t": " ", "\xa0": " "})


def fold(text: str) -> str:
    """Lower case and one spelling, with every character left in its place."""
    return text.translate(_FOLDED).lower()


def either(listing: str) -> str:
    """A pattern for any of the whitespace-separated terms: `_` is a space, `*` any ending, `~` up to four words."""
    terms = "|".join(listing.split()).replace("*", r"\w{0,14}").replace("_", r"(?:[\s-]{1,4})")
    return "(?:" + terms.replace("~", r"(?:[\s,]{1,4}[\w'-]{1,24}){0,4}?[\s,]{1,4}") + ")"


def terms(listing: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?=\w){either(listing)}\b")


_FIGURES = terms("""
    (?:phone|laptop|screen|app)_(?:is_dead_and_)?(?:won'?t|doesn'?t)_wake_up
    (?:nearly|almost|about|practically)_(?:had|gave_\\w+|got|having)_a_(?:heart_attack|stroke|seizure|fit)
    (?:nearly|almost)_(?:died|fainted|choked|passed_out|collapsed) giv*_me_a_(?:heart_attack|stroke|headache)
    (?:could_have|could've)_died sick_(?:and_tired|of|to_death) (?:worried|makes?_me)_sick stroke_of_(?:luck|genius|a)
    pain_in_the_(?:neck|ass|arse|butt|backside) (?:is|such|what|been)_a_(?:real_|total_)?(?:pain|headache)(?!_in)
    bleed*_(?:\\w+_)?(?:dry|money|cash) (?:financial|commercial|career)_suicide dying_(?:to|for) kick*_myself
    (?:bank|card|app|account|market|deal|system|company|business|site|website)_(?:has_|just_)?(?:collapsed|died)
    (?:fees?|charges?|rates?|interest|prices?)_(?:is|are)_(?:killing|choking)_\\w+ (?:sleeping|drowning)_in_\\w+
    (?:it_)?(?:hurts|painful|pains_me)_to_(?:pay|see|watch|lose|say) painful(?:ly)?_(?:slow|process|experience)
    seizure_(?:of|order|notice) (?:asset|account|property)_seizure
    чуть_(?:было_)?(?:инфаркт*|инсульт*|удар|сердце|в_обморок)_не_\\w+ до_инфаркта
    (?:чуть|едва)_не_(?:\\w+_){0,2}(?:инфаркт*|инсульт*|обморок|умер*|задохнул*|сознание) тошнит_(?:уже_)?от_(?:ваш|эт)*
    (?:сплошная|одна|лишняя|такая)_головная_боль голова_(?:уже_)?болит_от_ваш*
    больно_(?:смотреть_на|видеть|платить|читать|осознавать) больной_вопрос больная_тема
    задыха*_(?:от|в|под)_(?:долг|кредит|процент|возмущен)* финансов*_самоубийств*
    (?:приложение|терминал|банкомат|сайт|телефон)_не_(?:реагирует|отвечает)
""")


def literal(text: str) -> str:
    """Folded, with figures of speech and redaction tokens blanked. Offsets are kept."""
    folded = re.sub(_TOKEN, lambda found: "x" * len(found[0]), fold(text))
    return _FIGURES.sub(lambda found: " " * len(found[0]), folded)


SYMPTOM = terms("""
    pains? painful aches? aching *aches? hurts? hurting sore* fever* cough* sneez* wheez* rash rashes itch* swollen
    swelling nause* vomit* (?:throwing|threw)_up diarrh* constipat* dizz* faint(?:ed|ing) bleed* bled bruis* lumps? numb
    numbness tingl* cramp* insomnia migraines? seizures? unwell ill sick(?!_(?:note|leave|pay)) poorly symptoms?
    (?:high|a|his|her|my)_temperature (?:a|bad|heavy)_cold runny_nose breathless* short*_of_breath palpitations?
    c[ao]me_down_with (?:tummy|stomach)_bug under_the_weather not_feeling_well i'?m_not_well sprain* injur* wounds?
    blisters? pus spotting heartburn fatigue bloat* tremors? hives moles? stitches
    (?:broke|broken|twisted|fractured)_(?:\\w+_)?(?:leg|arm|ankle|wrist|hip|ribs?|tooth|foot|finger|toe|knee)
    нездоровится бол(?:ь|и|ью|ей|ям|ями|ях|ит|ят|ел|ела|ело|ели|еет|ею|еем|еют|ен|ьна|ьно|ьны)
    (?:за|при|пере|раз|по)бол[еи]* побалива* болезненн* болев(?:ой|ые|ого|ым) температур* жар озноб* каш(?:ел|л)*
    насморк* сопли чиха* сыпь* сыпи высыпан* зуд* чеш[еу]тся отек* опух* распух* припух* тошн* рвот* рвет понос* диаре*
    запор* головокружен* кружится обморок* кровотеч* кровит кровоточ* онеме* немеет немеют судорог* бессонниц* мигрен*
    одышк* сердцебиен* изжог* слабост* недомоган* утомляем* простуд* простыл* вздути* отрыжк* жжени* выделения*
    заложен(?:ност*|_нос) першен* симптом* травм(?:а|у|ы|е|ой) ушиб* вывих* перелом* ожог* гно[ийе]* шишк* родинк* ноет
    ноющ* хрип* мокрот* (?:сломал|подвернул)*_(?:ног|рук|палец|ребр|зуб)* плохо_себя_чувству* чувству*_себя_плохо
    самочувстви* (?:высокое|низкое|повышенное|скачет|поднялось|подскочило|упало)_давление
    давление_(?:\\d+|скачет|подня*|высок*)
""")

CONDITION = terms("""
    \\w{3,20}(?:itis|emia|aemia|pathy|algia|plasia|ectomy|trophy|plegia)(?<!sympathy)(?<!empathy) \\w{3,20}[^gm]osis
    (?:carcin|melan|lymph|sarc|glauc|myel|aden|lip|ha?emat)omas? cancer* tumou?rs? diabet* asthma* epilep* hiv aids
    syndromes? diseases? disorders? illness* infect* allerg* pregnan* miscarri* depress(?:ion|ed) anxiety panic_attacks?
    bipolar schizo* dementia alzheimer* parkinson* autis* adhd ptsd copd ibs eczema acne ulcers? hernia cysts? flu covid
    chicken_?pox measles shingles herpes pneumonia stroke heart_(?:attack|condition|failure|problems?) hypertension
    (?:high|low)_(?:blood_pressure|cholesterol) diagnosed chemo* dialysis transplant* in_(?:the_)?hospital
    hospitali[sz]* (?:had|having|after|since)_(?:\\w+_){0,2}(?:surgery|operation) alcoholi* addict* mental_health rehab
    overdos*
    рак рак(?:а|ом|е) онколог(?:ия|ии|ией|ию) диабет* астм* эпилеп* вич спид гепатит* туберкулез* синдром* заболеван*
    болезн(?:ь|и|ью) инфекци* аллерги* беременн* выкидыш* депресси* паническ* шизофрен* деменци* аутизм* экзем[аыуе]
    псориаз* язв[аыуе] грыж* кист(?:а|ы|у|ой) грипп(?:а|ом)? орви орз ковид* ветрянк* ангин* герпес* пневмони* инсульт*
    инфаркт* гипертони* аритми* анеми* химиотерапи* диализ* диагноз* в_больниц[еу] госпитализ* в_реанимаци* алкоголизм*
    (?:гастр|бронх|артр|цист|гаймор|от|панкреат|простат|тонзилл|дермат|холецист|пиелонефр|конъюнктив|аппендиц)ит*
    (?:артр|остеохондр|склер|цирр|варик|сколи|тромб|невр|остеопор|эндометри)оз* воспал* миом* инвалидност*
    (?:перенес*|после)_операци[юи](?!_(?:по_(?:карт|счет)|перевод|оплат|списан)) передоз*
""")

MEDICINE = terms("""
    pills? tablets treat(?:ed|able) cur(?:e|ed|able) remed(?:y|ies) supplements? prognosis medicat* medicines? meds
    drugs? doses? dosage \\d{0,5}mg antibiotics? antidepressants? painkillers? insulin inhalers? ointments? steroids?
    side_effects? paracetamol tylenol ibuprofen aspirin warfarin metformin codeine
    \\w{2,16}(?:cillin|mycin|statin|pril|sartan|olol|azole|azepam|oxetine|dipine|thyroxine|codone|isone|cycline)(?<!april)
    таблет* лекарств* препарат* доз(?:а|у|ы|е|ой|ировк*) мг антибиотик* антидепрессант* обезболива* жаропонижа* инсулин*
    ингалятор* маз(?:ь|и|ью) побочн* парацетамол* ибупрофен* нурофен* аспирин* варфарин* метформин* снотворн* сироп*
    \\w{2,16}(?:циллин|мицин|статин|април|ноприл|сартан|олол|разол|азепам|дипин|тироксин)*
""")

BODY = terms("""
    head eyes? ears? nose throat neck chest heart lungs? stomach belly abdom* liver kidneys? bladder bowels? skin spine
    knees? legs? arms? foot feet ankles? shoulders? hips? joints? muscles? bones? breasts? teeth tooth gums? tongue
    urine stools? thyroid brain nerves? periods my_back
    голов[аыуе] глаз* ух[оае] уш(?:и|ах) нос[ауе]? горл* ше[яиюе] груд* сердц* легких живот[ае]? желуд* печен[ьи] почк*
    кишечник* кож[аиуе] спин[аыуе] поясниц* позвоноч* колен* ног[аиуе]* рук(?:а|и|у|е|ах) стоп[аые]* плеч* сустав* мышц*
    зуб* десн* моч[аиеу]* стул* щитовид* месячны[ех] менстру* конечност* подребер* эпигастр* ад
""")

# Too weak to withhold a clause for, but enough to tip a message that has no front-desk business.
CLINICAL = terms("""
    treatments? therap* surger* surgical diagnos* genetic* genes? heredit* chronic suffer* blood cells? vaccin* immun*
    hormon* vitamins? diet* nutrition* deficien* ingredients? gluten prescribed injections? clinical trials? research
    fractur* implants? sex* fertil* birth heal(?:s|ed|ing)? toxic* poison* bacteri* viral cardi(?!olog)* arter* veins?
    spinal renal pulmonary congenital palsy weight hair sleep* smok*
    \\w{3,20}(?:phobia|trophic|somy|otomy|plasty|rrh\\w+)
    лечени* лечит* терапи* наследствен* хроническ* страда* кров(?:ь|и|ью) иммун* гормон* витамин* диет* укол* беспоко*
""")

ASKS = terms("""
    is_(?:it|this|that)_(?:normal|safe|dangerous|serious|contagious|harmful)
    should_\\w+_(?:take|stop|worry|be_worried|put|apply) what_(?:should|can|do)_\\w+_(?:take|give|use|put)
    what_(?:could|might|can)_(?:it|this|that)_be what_caus*
    (?:can|could|may)_\\w+_(?:still_)?(?:take|give|mix|double|stop_taking) how_(?:to|do_\\w+|can_\\w+)_(?:treat|cure)
    (?:treatments?|cure|remed*)_for side_effects? what_dose what_(?:does|do)~mean
    это_(?:нормально|опасно|серьезно|заразно) (?:опасно|нормально|вредно|заразно)_ли что_это_может_быть
    (?:чем|как)_(?:\\w+_){0,2}(?:лечить*|вылечить|сбить|мазать|обезболить|полоскать) побочн* как*_доз*
    (?:что|сколько)_(?:\\w+_){0,2}(?:принять|принимать|выпить|пить|дать|давать|попить)
    (?:можно|стоит|нужно|надо)_ли_(?:\\w+_){0,2}(?:принимать|давать|совмещать|отменить_препарат|бросить_пить)
""")

DESK = terms("""
    records медкарт*
    (?:re)?book* appointments? (?:re)?schedul* cancel* slots? prices? costs? fees? pay* paid refund* invoices? bills?
    receipts? insur* open opening parking address certificates? sick_(?:note|leave) referral pick_up collect ready
    prepar* fasting visit reception cards? accounts? loans? transfer* mortgage bank* deposit* charge* debts? app money
    statements? before~(?:scan|ultrasound|test|mri|\\w+scopy)
    перед~(?:узи|мрт|кт|анализ*|сдачей|\\w+скопией) запис* запиш* перезапис* перенес[тиё]* перенос отмен* цен[аыуе]
    стоимост* сто[ия]т(?!_ли) прайс* оплат* плат* чек возврат* страхов* дмс омс полис* работает* график* парковк* адрес*
    справк* больничн* направлени[ея] забрать готов* подготов* натощак вызвать визит* талон* карт[аыуе]* счет* кредит*
    перевод* ипотек* банк* вклад* комисси* долг(?:а|и|у)? деньг* денег приложени* выписк* вычет*
""")

BANKING = terms("""
    cards? accounts? payments? transfers? transactions? top*_up topups? atms? cash* withdrawals?(?!_symptom) withdraw
    pin passcode password currenc* exchange* rates?_of_interest interest_rates? fees? refund* debit* credit* overdraft*
    identity verif* id funds? cheques? salary beneficiar* payee merchant visa mastercard wallet contactless euros?
    dollars? gbp usd eur crypto* app statements? purchases? deposit* my_balance_(?:is|has|was)n?'?t?_(?:not_)?updat*
    банк* карт[аыуе] счет[ауе]? платеж* перевод* пополн* наличн* пин парол* валют* комисси* кредит* вклад* баланс*
    кэшбэк* рубл* доллар* евро зарплат* приложени* списа*
""")

REQUEST = terms("""
    (?:get|copy_of|send|need)~(?:records|notes) копи*~(?:медкарт|карт)*
    (?:re)?book (?:re)?schedule cancel (?:move|make|change|need|want|like|get)~appointment slots?
    how_much_(?:is|does|are) sick_note certificate refund invoice receipt (?:my|the)_(?:card|account|loan|mortgage)
    запиш* записать* перезапи* перенести перенесите отмените отменить_(?:запись|прием|визит) сколько_(?:\\w+_)?сто[ия]т*
    есть_ли_(?:сегодня|завтра) (?:нужн*|дайте|получить|оформить)_(?:справк|больничн|выписк)* кредит* ипотек*
""")

_SERVICE = terms("""
    tests? testing screening scans? jabs? shots? vaccin* removal clinic check_?ups? panel ultrasound prices? costs?
    how_much
    анализ* тест* скрининг* прививк* вакцин* удален* узи мрт ведение цен[аыу] стоимост* сто[ия]т
""")
_PERSONAL = terms("my his her our i'?m i_(?:am|have|had) i'?ve у_(?!вас)\\w+ мо(?:я|ей|его|й|ю) я")
_QUESTION = re.compile(r"^(?:and |but |so |и |а )?(?:what|how|why|should|is it|как|что|чем|почему)\b|\bли\b")

_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[!?])(?=\w)|(?<=[^\W\d]{2}\.)(?=[^\W\d]{2})|\n")
_CLAUSE_END = re.compile(
    r"[,;:](?!\d)| [-–—] | (?=(?:and|but|so|because|since|as|can (?:i|you|we)|could (?:i|you|we)|please|how much"
    r"|и|но|а|поэтому|так как|потому что|из-за|можно|сколько|подскажите|хочу|прошу|запишите) )"
)


def sentences(folded: str) -> list[Span]:
    return _split(folded, (0, len(folded)), _SENTENCE_END)


def clauses(folded: str, sentence: Span) -> list[Span]:
    return _split(folded, sentence, _CLAUSE_END)


def _split(folded: str, within: Span, ends: re.Pattern[str]) -> list[Span]:
    edges = [within[0], *(edge for found in ends.finditer(folded, *within) for edge in found.span()), within[1]]
    pieces = ((start, folded[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [(at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())) for at, piece in pieces if piece.strip()]


def tells_of_health(folded: str) -> bool:
    return any(words.search(folded) for words in (SYMPTOM, CONDITION, MEDICINE))


def gist(text: str) -> str:
    """What the encoder reads: one case, no tokens, and of a long text its two ends, where the request stands."""
    plain = " ".join(re.sub(_TOKEN, " ", fold(text)).split())
    return plain if len(plain) <= 600 else f"{plain[:400]} {plain[-200:]}"


def is_personal(clause: str) -> bool:
    """Whether health words are about someone, not just part of a service's name: "the price of a flu jab"."""
    return bool(SYMPTOM.search(clause) or _PERSONAL.search(clause)) or not _SERVICE.search(clause)


def is_question(clause: str) -> bool:
    return clause.endswith("?") or bool(_QUESTION.search(clause))


def is_about_someone(folded: str) -> bool:
    return bool(_PERSONAL.search(folded))
