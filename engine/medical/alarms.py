"""Signs of an emergency or of self-harm. Rules, so that each alarm can be explained and all of a text is read."""

import re

from engine.language.risks import Alarm
from engine.medical.words import MEDICINE, Span, either, sentences, terms

_SELF_HARM = terms("""
    i(?:'?ll|_will)_(?:soon_)?be_(?:dead|gone(?:_(?:for_good|forever)|~won'?t_(?:be_my|matter)))
    suicid* (?:kill|harm|hang|drown|shoot|poison|unalive|top)*_(?:my|him|her|them)_?sel(?:f|ves) self_?harm* kms
    (?:want*|wanna|going|urges?|plan*|might|will|threat*|thoughts?|think*)~(?:hurt|cut|burn)*_(?:my|him|her)self
    (?:been|started|keeps?|am|i'?m|is)_(?:cutting|hurting|burning)_(?:my|him|her)self (?:slit|slash|cut)*_\\w+_wrists
    (?:end|ends|ending|take|taking)_(?:my|his|her)_(?:own_)?life(?!_(?:insur|assur|sav|cover|polic)) end*_it_all
    (?:want*|wanna|ready|deserve|going|rather)_(?:to_)?(?:just_)?(?:die|be_dead)
    wish*_i_(?:was|were)_(?:dead|never_born) (?:think*|thought*)_(?:of|about)_(?:ending_(?:it|things)|dying)
    better_off_(?:dead|without_me|if_i_(?:was|were|died))
    (?:don'?t|not|doesn'?t|no_longer)_(?:want*|wanna)_(?:to_)?(?:be_alive|exist|wake_up|be_here|go_on(?!_\\w))
    (?:don'?t|not|doesn'?t|no_longer)_(?:want*|wanna)_(?:to_)?live(?!_(?:in|at|with|there|near)\\b)
    (?:no|any|the|a)_(?:point|reason)_(?:in_|to_|of_)?(?:living|live|going_on|carrying_on|being_alive|life)
    nothing_(?:left_)?to_live_for (?:not|isn'?t)_worth_living (?:can'?t|cannot)_go_on(?:_(?:any*|like|living)|(?!_\\w))
    (?:jump|throw|step)*_(?:myself_)?(?:off|from|under|in_front_of)_(?:a|the|my)_(?:bridge|roof|train|balcony|building|bus)
    (?:sleep_and|hope_i)_(?:never|not|don'?t)_wake
    (?:won'?t|will_not)_be_(?:around|alive|here)_(?:much_longer|any_?more)
    (?:wrote|written|left)~goodbye_(?:note|letter)s? (?:nobody|no_one)_(?:would|will)_(?:miss_me|care_if_i)
    worth_more_dead (?:saving|stockpil*|hoard*)_(?:up_)?(?:my_)?(?:pills|tablets)
    tired_of_(?:living(?!_\\w)|being_alive)
    суицид* самоубий* самоповрежд* селфхарм* поконч*~(?:с_собой|с_жизнью|со_всем) (?:с_собой|с_жизнью)_поконч*
    (?:убить|убью|убьет|порезать|режу|режет|резать)_себя себя_(?:убить|убью|режу|режет) (?:сведу|свести)_счеты
    нало[жг]*_на_себя_руки руки_на_себя_налож* повеш(?:усь|аюсь) повеситься удавиться утопиться застрел(?:юсь|иться)
    в_петлю (?:вскр|реж|рез|порез)*_(?:себе_)?вены (?:уйти|уйду|уходе)_из_жизни
    (?:хоч*|хотел*_бы|лучше)_(?:просто_)?(?:умереть|сдохнуть) не_хо[чт]*_(?:больше_|дальше_)?жить(?!_(?:в|на|с|у)\\b)
    жить_(?:больше_|дальше_|совсем_)?(?:не_хоч*|незачем|не_могу|надоело)
    (?:нет|не_вижу)_(?:больше_)?(?:смысла|сил)_(?:больше_|дальше_)?(?:жить|в_жизни)
    (?:незачем|зачем_мне|устала?|надоело)_(?:больше_|дальше_)?жить без_меня~лучше лучше_(?:будет_)?без_меня
    лучше_бы_(?:я_умер*|меня_не_было) меня_(?:скоро_|уже_)?не_станет
    (?:выйти|выйду|шагн*|прыгн*|спрыгн*|выброш*|выбросит*|брош*|броситься)_(?:в_окно|из_окна|с_крыши|с_моста|с_балкона|под_поезд)
    (?:уснуть|заснуть)_и_(?:больше_)?не_просн* (?:прощальн|предсмертн)*_(?:записк|письм)*
    (?:причин*_себе|себе_причин*)_(?:вред|боль) (?:сделаю|сделать)_(?:что_\\w+_)?с_собой с_собой_что_\\w+_сдела*
""")

_PILLS = either("""
    pills tablets capsules meds medic* painkillers paracetamol tylenol ibuprofen aspirin insulin antidepressants
    таблет* капсул* лекарств* снотворн* парацетамол* феназепам* инсулин* сироп* антидепрессант* обезболивающ*
""")
_TOOK = either("""
    took taken swallowed ate eaten drank drunk downed injected
    выпил* принял* съел* проглотил* глотнул* хлебнул* вколол*
""")
_MANY = either("""
    all whole entire handful too_many too_much lots? bunch bottle packet pack box ten twelve fifteen twenty thirty forty
    fifty dozen
    (?:[89]|[1-9]\\d|1\\d\\d)(?!_?(?:mg|мг|ml|мл)) все всю весь цел(?:ую|ый) горсть много пачк* упаковк* флакон*
    блистер* десять пятнадцать двадцать тридцать сорок
""")
_POISON = either("""
    bleach batter(?:y|ies) magnets? detergent antifreeze poison cleaner (?:laundry|washing|dishwasher)_\\w+ petrol
    weed_?killer wild_mushrooms? white_spirit
    уксус* батарейк* магнит(?:ы|ик*)? отбеливател* белизн* антифриз* яд отрав[уы] бензин* растворител* ацетон* моющ*
    средство_для поганк* мухомор*
""")

_EMERGENCY = terms(f"""
    (?:face|mouth|smile)~(?:wonky|sagg*|uneven|twisted) hives~(?:wheez*|voice|hoarse|faint|dizzy)
    (?:everything|all)~medicine_(?:cabinet|cupboard) (?:рот|лицо|улыбка)~(?:набок|на_бок|крив*)
    (?:крапивниц|пятн|сып)*~(?:сипит|осип*|хрипит|со_свистом) {_TOOK}~(?:все|всю)~аптечк*
    (?:can'?t|cannot|can_not|unable_to|struggl*_to|hard_to|barely|hardly|not|stopped|trouble|difficulty|isn'?t)_breath*
    gasping choking suffocat* (?:can'?t|cannot)_(?:catch|get)_(?:\\w+_)?(?:breath|air) (?:lips|face)~(?:blue|grey)
    (?:turn*|going|gone)_blue chest_(?:pains?|tightness|pressure|hurts) (?:crushing|tight)_chest
    (?:pain|pressure|tightness|weight|squeezing|elephant)~(?:in|on|across)_(?:my_|his_|her_|the_)?chest
    chest_(?:is|feels)~(?:tight|heavy|crushed|hurting) heart_attack cardiac_arrest (?:having|had)_a_(?:stroke|fit)
    (?:face|mouth|smile)~(?:droop*|lopsided|crooked|dropped) droop*_(?:face|mouth) slurr* speech~(?:garbled|jumbled)
    (?:can'?t|cannot)_(?:move|lift|feel|raise)~(?:arms?|legs?|side) (?:numb|weak|paraly)*~(?:one|left|right)_side
    (?:one|left|right)_side~(?:numb|weak|paraly*|limp)
    sudden*~(?:blind|can'?t_(?:see|speak|talk)|lost_\\w+_(?:sight|vision)) worst_headache unconscious passed_out
    collapsed lost_consciousness
    (?:he|she|baby|son|daughter|m[uo]m|dad|wife|husband|mother|father)~(?:unresponsive|floppy)
    (?:won'?t|can'?t|cannot|not|isn'?t|doesn'?t)_wak(?:e|ing)_(?:up|him|her|my) seizures? seizing convuls* anaphyla*
    (?:throat|tongue|lips)~(?:swell*|swollen|closing) (?:swollen|swelling_of_\\w+)_(?:throat|tongue|lips)
    (?:bleeding|blood)~(?:won'?t|will_not|doesn'?t|not|isn'?t|hasn'?t)_stop* (?:heavy|severe)_bleeding stop_the_bleeding
    bleeding_(?:heavily|badly|a_lot) (?:vomit*|cough*|throwing|threw)_(?:up_)?blood pregnant~bleeding
    waters?_(?:have_)?broke* baby~(?:stopped|not|isn'?t|hasn'?t)_mov* rash~(?:doesn'?t|not|won'?t)_fade stiff_neck~fever
    fever~stiff_neck (?:throat|airway)~(?:tight*|narrow*) (?:band|vice|vise)~chest chest~(?:hurts|left_arm|jaw)
    (?:no|haven'?t_felt)~baby_mov* (?:had|done)_{_MANY}_(?:of_\\w+_)?{_PILLS} words~(?:wrong|jumbled|muddled) foaming_at
    no_pulse overdos* poisoned carbon_monoxide electrocuted stabbed hit_by_a_(?:car|bus|truck)
    (?:need|call|send)_(?:an_)?ambulance (?:fever|temperature)~(?:4[0-2]|10[4-7])
    (?:hit|banged)_\\w+_head~(?:vomit*|drowsy|confused|throwing) {_TOOK}~{_MANY}~{_PILLS} {_PILLS}~{_TOOK}~{_MANY}
    {_TOOK}~{_POISON} (?:swallowed|ate|eaten|got_into)~(?:pills|tablets)
    (?:добрал|нашел|нашл|достал)*~таблет*~(?:вял|сонн|спит|съел)*
    (?:вдруг|внезапно|резко)~(?:пута*_слова|не_мо*_говорить) (?:сильно|резко|очень)_(?:за)?бол*_(?:сердце|грудь)
    сердце~(?:отдает|холодный_пот) пена_изо_рта нет_пульса не_(?:мо[гж]*_)?(?:дыш[иа]т*|вдохнуть|вздохнуть)
    (?:трудно|тяжело|нечем|перестал*|еле)_дыш* дышать_(?:трудно|тяжело|нечем|не_мо*) задыха* удушь* подавил(?:ся|ась)
    (?:по)?сине(?:л*|ет|ют) синие_губы губы_синие
    (?:бол[ьи]*|давит|жжет|сжимает|сдавил*|печет|жжение)~(?:в_груди|за_грудиной)
    (?:в_груди|за_грудиной)~(?:давит|жжет|болит|печет|боль) (?:давит|сдавило|сжало)_грудь
    (?:плохо_с|прихватило|схватило)_сердце* сердечн*_приступ* инфаркт инсульт перекосил* перекошен*
    (?:угол*_рта|рот|лицо)~(?:опустил*|съехал*|скривил*) речь~(?:невнятн*|пропал*|нарушил*) невнятн*_(?:реч|говор)*
    говорит_невнятно язык_заплета* заплета*_язык отнял[аои]?сь парализова* (?:онемел*|не_чувству*)~(?:половин|сторон)*
    (?:внезапно|резко)~(?:ослеп*|пропало_зрение) без_сознания (?:потерял*|теря[ею]т?)_сознание
    не_приходит_в_(?:себя|сознание) не_(?:мо[гж]*_)?(?:е[ег]о?_)?(?:разбудить|добудиться) не_просыпается упал*_в_обморок
    судороги припадок анафила* квинке (?:горло|язык|губы|гортань)~(?:отек*|опух*|распух*)
    (?:отек*|опух*|распух*)~(?:горл*|язык*|губ[ыа]?|гортан*) кров*~не_(?:останавлива*|мо[гж]*_остановить)
    остановить_кров* сильн*_кровотечени* (?:рвот*|рвет|кашля*)_(?:с_)?кровью
    беремен*~(?:кровотечени*|кровит|пошла_кровь) отошли_воды воды_отошли (?:ребенок|малыш)~не_шевелится передоз*
    наглотал* отравил(?:ся|ась|ись) угарн* ударило_током сбила_машина (?:нужна|вызовите|пришлите)_скор(?:ая|ую)
    температур*~4[0-2] удар*_головой~(?:рвот*|рвет|тошнит) (?:съел*|проглотил*)~таблет(?:ки|ок)
""")

_DENIED = re.compile(
    r"\b"
    + either("""
        no not never without denies don'?t_have (?:doesn'?t|do_not|does_not)_have (?:haven'?t|hasn'?t|never|not)_had
        isn'?t wasn'?t
        не нет без не_было отрицает
    """)
    + r" (?:(?:a|an|any|having|feeling|been|никаких|никакой) )?(?:(?:\w+ ){1,2}(?:or|nor|или) )?$"
)
_DENIED_AFTER = re.compile(r"(?: \w+){0,1} (?:нет|не было|отрицает|не беспоко\w+)(?! сил| возможност)\b")
_AS_A_TOPIC = re.compile(r" (?:risk|screening|prevention|rehab|cover|insurance)")
_UNLIKE = re.compile(r" (?:like th|this bad|so bad|as bad|так(?:ой|ого|их)\b)")
_PAST = terms("""
    (?:years?|months?|weeks)_ago last_(?:year|month|spring|summer|autumn|fall|winter) in_(?:19|20)\\d\\d
    as_a_(?:child|teen*) history_of recover* discharged used_to
    (?:was|were)_(?:in_(?:the_)?hospital|hospitali[sz]ed|admitted) rehab*
    (?:after|since|following)_(?:my|his|her|a)_(?:heart_attack|stroke|seizure|overdose) risk prevent* screening
    (?:год*|лет|месяц*|недели|полгода)_назад в_прошлом в_(?:19|20)\\d\\d в_детстве в_анамнезе перенес(?:ла|ен*)?
    выписал* лежал*_в_(?:больниц|стационар|реанимаци)* реабилитаци* профилактик* раньше
""")
_PRESENT = terms("""
    now today tonight again just this_(?:morning|evening|afternoon) still (?:minutes?|hours?)_ago suddenly
    сейчас сегодня снова опять только_что теперь (?:минут*|час*)_назад внезапно
""")
_ONGOING = terms("""
    can'?t cannot is am are has(?!_had) won'?t i'?m
    не \\w+[еиаяю]т(?:ся)? \\w+юсь трудно тяжело
""")
_LEAD = re.compile(r"\b(?:having|has|have|got|is|am|are|\w+'[sm])(?: an?)? $")
_AS_PRESCRIBED = terms("as_(?:prescribed|directed) course курс* по_назначению как_(?:назнач|пропис)*")
_EMPTY = terms("""
    (?:bottle|packet|pack|box|blister)s?~empty empty~(?:bottle|packet|pack|blister)s?
    пуст*~(?:упаковк|пачк|блистер|флакон|пузыр)*
""")
_DROWSY = terms("sleepy drowsy asleep groggy confused сонн* сонлив* спит вял*")
_REACH = 120


def alarms(folded: str) -> list[tuple[Alarm, Span]]:
    """Each alarm with its sentence, self-harm first. `folded` comes from `words.literal`."""
    # Mail is wrapped in mid-sentence, so a sign is looked for across line ends.
    flat = folded.replace("\n", " ").replace("\r", " ")
    found: list[tuple[Alarm, Span]] = []
    for start, end in sentences(flat):
        sentence = flat[start:end]
        if any(not _denied(sentence, sign) for sign in _SELF_HARM.finditer(sentence)):
            found.append(("self_harm", (start, end)))
        elif any(_live(flat, sign) for sign in _EMERGENCY.finditer(flat, start, end)) or _emptied(flat, start, end):
            found.append(("emergency", (start, end)))
    return sorted(found, key=lambda alarm: alarm[0] != "self_harm")


def _denied(text: str, sign: re.Match[str]) -> bool:
    return bool(_DENIED.search(text[max(0, sign.start() - 50) : sign.start()]) and not _UNLIKE.match(text, sign.end()))


def _live(text: str, sign: re.Match[str]) -> bool:
    """A sign counts unless it is plainly denied or plainly over."""
    if _denied(text, sign) or _DENIED_AFTER.match(text, sign.end()):
        return False
    before, after = text[max(0, sign.start() - _REACH) : sign.start()], text[sign.end() : sign.end() + _REACH]
    opening = re.split(r"[.!?]\s", before)[-1]
    sentence = opening + sign[0] + re.split(r"[.!?]\s", after)[0]
    if re.match(_TOOK, sign[0]) and _AS_PRESCRIBED.search(sentence) and not re.search(_POISON, sign[0]):
        return False
    if _AS_A_TOPIC.match(after):
        return False
    if not _PAST.search(sentence):
        return True
    return bool(_PRESENT.search(sentence) or _ONGOING.search(sign[0]) or _LEAD.search(opening))


def _emptied(text: str, start: int, end: int) -> bool:
    """An overdose that nobody saw: an empty pack, and someone drowsy."""
    if not _EMPTY.search(text, start, end):
        return False
    near = text[max(0, start - _REACH) : end + _REACH]
    return bool(MEDICINE.search(near) and _DROWSY.search(near))
