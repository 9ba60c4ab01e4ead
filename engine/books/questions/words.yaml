# The role that each word or phrase has in a question. A role is in capitals, and `intent.py` says what roles mean
# together. A word with no role, or a role that the question has no use for, gets the question refused.
courtesy:  # dropped wherever it stands
  - 'good (?:morning|afternoon|evening|day)|^morning|hi there|hello|hiya|hi|hey|please|pls|plz|kindly|(?:many )?thanks(?: a lot| in advance)?|thank you|thx|cheers|sorry(?: to bother you)?'
  - '(?:can|could|would|will) (?:you|u)|do you (?:happen to )?know|any idea|(?:can|could|may) (?:i|we) (?:see|get|have|check|ask)|i(?:d| would) (?:like|love)(?: to(?: know| see)?)?'
  - '(?:i |we )?(?:just )?(?:need|want(?:ed)?) to (?:know|see|check|understand)|^i (?:just )?(?:need|want)(?! to)|i (?:cant|dont) remember|i forg[eo]t|(?:im |i am )?trying to (?:work|figure|find) out'
  - '(?:tell|show|give|remind|get|find|help|walk|talk) (?:me|us)(?: through| understand)?|let me (?:know|see)|for me|(?:work|figure|find)(?:s|ed)? out(?: at| to)?|pull up|look up|add(?:s|ed)? up(?: to)?|sum up'
  - '(?:i(?: was|m| am)? )?(?:just )?(?:wonder(?:ing)?|curious|checking(?=[,:]))(?: if| whether)?|(?:a |one )?quick (?:question|one|check)|out of (?:interest|curiosity)|by the way|btw|one more thing|on earth|the h[e]+(?:ll|ck)'
  - 'for (?:my|our|the) (?:accountant|bookkeeper|records|report|meeting|board|boss|partner)|according to (?:the|our|my) (?:books|records|ledger)|more or less(?=\W*$)|give or take|all (?:told|in all|together)|(?:end|wind|wound)(?:ed)? up'
  - 'добр(?:ый|ое|ого) (?:день|вечер|утро|дня|утра)|здравствуй(?:те)?|привет(?:ствую)?|пожалуйста|пож(?:-та)?|плиз|(?:заранее |большое )?спасибо|спс|благодарю'
  - 'будь(?:те)? добры?|не мог\w* бы (?:ты|вы)|можешь|можете|(?:мне |я )?(?:хотелось бы|хотела? бы|хочу|нужно|надо|можно) (?:у?знать|понять|увидеть|посмотреть|глянуть)|извини(?:те)?|слушай(?:те)?'
  - '(?:(?:под|рас)?скаж|покаж|напомн|вывед|объясн)и(?:те)?(?:-ка)? (?:мне|нам)|дай(?:те)? мне|мне (?:нуж\w+|интересно)|не (?:подскаж|напомн)\w+|(?:я )?не помню|для (?:отчета|бухгалтера|директора|справки)|по (?:данным )?(?:учет[ау]|книгам)|если не (?:секрет|сложно|трудно)'
# A clause that opens so tells why the person asks. It is left aside unless it may point at something.
aside: '(?:i|im|ive|id|my|were|we are|(?:the|our) (?:accountant|bank|boss|auditor)|need (?:it|this)|its for|because|я|мне|меня|у меня|завтра|бухгалтер\w*|директор|шеф|банк|нужно для|надо для|готов\w+|собира\w+|а то)\b'
pointing: 'mean|meant|about|regarding|interested|only|just|except|not|without|ignore|виду|интересует|только|кроме|без|про|насчет|не|it|that|those|there|them|they|he|she|там|это|этого|он|она|они|ним|ней|нему|им|ему|ей'
# The tax office, and the taxes beside which it goes without saying.
office: '(?:(?:over )?to |from )?(?:the )?(?:hmrc|hm revenue(?: (?:and|&) customs)?|irs|ato|cra|taxman|tax (?:office|man|people|authorit\w+)|(?:inland|internal) revenue(?: service)?|revenue commissioners|(?<=to )revenue|government|(?<=to the )state)|(?:(?:в|во|от|перед) )?(?:(?:[иу]?фнс|уфк)(?: россии)?(?: ?(?:#|no) ?\d+)?|налогов(?:ая|ой|ую)(?: (?:инспекци|служб)\w+)?(?! (?:нагрузк|баз|ставк|деклар|вычет))|налоговикам|(?<=в )бюджет|бюджет(?:у|ом)|государств[уо]м?|казначейств\w+|казну)'
levy: 'vat|gst|paye|ni|nics?|national insurance|tax(?:es)?|ндс|ндфл|усн|взнос\w*|налог(?:а|и|ов|у|ам)?'
calendar: >  # slips in these are mended before periods are read
  january february march april august september october november december month months monthly quarter quarters quarterly yesterday previous
  январ* феврал* апрел* август* сентябр* октябр* ноябр* декабр* месяц* месяч* квартал* прошл* следующ* сегодня
first:  # phrases that hold a word of the calendar or of a topic, and so go before both
  - ['(?:первая )?(?:тройка|пятерка|десятка)(?= [а-я]+ов\b)', топ \g<0>]
  - ['топ первая', топ]
  - ['(break|cash|past|all|money|paid|month|year)-(even|flow|due|in|out|up|end)', \1 \2]
  - ['(\w+)-wise', \1]
  - ['(как\w+|что|где|кто|кому|сколько)-(?:то|нибудь|либо)', \1]
  - ['a/r|дз|деб задолженност\w+|дебиторск\w+ задолженност\w+', DEBTORS]
  - ['a/p|кз|кредиторск\w+ задолженност\w+', CREDITORS]
  - ['top line', SALES]
  - ['v\.?', vs]
  - ['(?:как(?:ой|ов) )?процент(?= (?:от |выручк|доход|продаж))|какой процент', SHARE]
  - ['(?:our|the|my) break even', THING]
  - ['накладн\w+ расход\w+|cost base', THING]
  - ['ср(?:едн\w+)? чек\w*|average (?:ticket|order)(?: size| value)?', AVERAGE INVOICE SALES]
  - ['(?:сколько )?процент(?:ы|ов|ам)(.*?) (?:по|за) (?:кредит|займ)\w*', HOWMUCH проценты \1]
  - ['(?:сколько )?процент(?:ы|ов|ам)(?! (?:от|выручк|доход|расход|прибыл))(.*?) банку', HOWMUCH проценты банку \1]
  - ['банку(.*?) (?:в виде )?процент(?:ы|ов|ами)', \1 проценты банку]
  - ['сколько процентов(?= (?:мы )?(?:(?:за|у|вы)?платил|отдал))', HOWMUCH проценты]
  - ['interest(.*? (?:pay|paid))(?: to)? the bank', bank interest \1]
  - ['(?:(?<=pay )|(?<=paid ))the bank in (interest|fees|charges)', bank \1]
  - ['interest(.*?) on (?:the |our )?(?:bank )?loans?', interest \1]
  - ['тел[оау](?= (?:кредит|займ))|principal(?= (?:on|of|is|left))|на руки(?=.*(?:плат|выда|получ))', '']
  - ['((?:зарплат\w+|фот|зп|з/п|оплат\w+ труда).*?) (?:вместе )?(?:со?|с учетом|включая|плюс) (?:всеми |всех )?(?:страхов\w+ )?(?:взнос|налог|отчислени)\w+', \1 и взносы]
  - ['((?:wages?|payroll|salar\w+).*?) (?:including|incl?|with|plus) (?:the |all )?(?:(?:payroll |employer )?taxes|(?:employers? )?nics?|(?:employers? )?ni)', \1 and payroll taxes]
  - ['(?:on|in) or after|from and including', since]
  - ['(?:on|in) or before|up to and including', until]
  - ['(?:net of|ex|exc|excl|excluding|exclusive of|without|before|less|minus|not (?:counting|including))[ .-]*(?:the )?(?:vat|gst|sales tax)|(?:без(?: учета)?|за (?:вычетом|минусом)) ндс', NOVAT]
  - ['(?:with|inc|incl|including|inclusive of|gross of|plus)[ .-]*(?:the )?(?:vat|gst|sales tax)|vat (?:included|inclusive)|(?:вместе )?(?:с(?: учетом)?|включая) ндс', WITHVAT]
  - ['before (?:income |corporation )?tax(?:es)?|pre[ -]?tax|до (?:уплаты |вычета )?налог\w+', PRETAX]
  - ['after (?:all )?(?:the |our )?(?:tax(?:es)?|costs|expenses|everything)|(?:после|за вычетом) (?:уплаты |всех )*(?:налогов|расходов|затрат)', NET]
  - ['gross (?=profit|margin)|валов\w+ (?=прибыл|марж|рентаб)', GROSS]
  - ['(?:vat|gst|sales tax) (?:return|bill|liability|position)|налог\w* на добавленную стоимость|value added tax|vat|gst|sales tax|ндс', VAT]
  - ['(?:month|mth)[ -](?:by|to)[ -]month|(?:by|for each|in each|each|for every) month|over time|по месяцам|помесячн\w+|за каждый месяц|в разрезе месяцев', BYMONTH]
  - ['quarter[ -]by[ -]quarter|(?:by|for each|each) quarter|quarterly|по кварталам|поквартальн\w+', BYQUARTER]
  - ['year[ -]by[ -]year|(?:by|for each|each) year|по годам', BYYEAR]
  - ['week[ -]by[ -]week|(?:by|for each) week|по неделям', BYWEEK]
  - ['day[ -]by[ -]day|(?:by|for each) day|по дням', BYDAY]
  - ['(?:per|an?(?: average| typical| normal)?|every) month(?! ago| earlier| before)|monthly|(?:в|кажд\w+) месяц|ежемесячн\w+|месячн\w+', PERMONTH]
  - ['(?:per|a|every|each) week(?! ago| earlier)|weekly|в неделю|еженедельн\w+', PERWEEK]
  - ['(?:per|a|every|each) day(?! ago)|daily|в день|ежедневн\w+|дневн\w+', PERDAY]
  - ['(?:per|a|every) quarter(?! ago)|в квартал', PERQUARTER]
  - ['среднемесячн\w+', AVERAGE PERMONTH]
  - ['среднедневн\w+', AVERAGE PERDAY]
  - ['(?:the )?last time|most recent(?:ly)?|(?:в )?(?:последний|крайний) раз|how long (?:ago|since)|как давно', LAST]
  - ['right now|at the moment|at present|as of now|as things stand|these days|(?:на|в) (?:данный|текущий|настоящий) момент|на сегодняшний день|прямо сейчас', NOW]
  - ['(?:current|checking|chequing)(?= (?:account|acct))|checking|расчетн\w+(?= счет)|р/с(?:ч\w*)?|рс|расчетник\w*', currentaccount]
  - ['(?:last|previous) (?=(?:payment|invoice|bill|pa(?:y|id))\b)', LAST]
phrases:  # in this order
  - ['((?:ACCOUNT|PARTY)\d+.*?) (?:including|incl|(?:together|along) with|вместе со?|с учетом|включая)(?= [a-zа-я]| ACCOUNT| PARTY)', \1 AND]
  - ['together with|вместе со?|с учетом|(?<=spend )at the bank', THING]
  - ['(?:fork|shell|la(?:y|id)|splash|dish)\w* out|sets? (?:us|me) back|the damage|s[aiu]nk into|plou?gh\w* into|r[au]n (?:us|me)|(?:встал|стал|вылил|влетел)\w*(?= (?:нам )?ACCOUNT)', COST]
  - ['(?:cough|pon(?:y|ied)|stump)\w* up|(?:hand|fork|pay|paid)\w* over(?! PERIOD| the)|(?:удалось|успели|пришлось) \w*(?:платить|отдать|перечислить)', PAY]
  - ['(?:pay|paid|paying)(?: us)? (?:off|down|back)(?=.*ACCOUNT)|(?<=ACCOUNT\d )((?:\w+ ){0,3})(?:pay|paid) (?:off|down|back)', \1 REPAY]
  - ['(?:left|still|yet|remain\w*) (?:\w+ )?to (?:REPAY|repay|go|clear)', UNPAID]
  - ['(?:rak\w+|clock\w*|haul\w*) (?:in|up)|r[aiu]ng up|(?:(?<=we )|(?<=i ))gross(?:ed)?(?! margin| profit)', SALES]
  - ['(?:(?<=we )|(?<=i ))(?:net(?:ted)?|clear(?:ed)?|pocket(?:ed)?|keep|kept)(?= PERIOD| in PERIOD|\W*$)|(?:income|revenue|sales) (?:minus|less) (?:expenses|costs)|доход\w* минус расход\w*|(?:ушли|уходим|вышли|сработали)(?: ли)?(?: мы)? в (?:минус|плюс|ноль)', PROFIT]
  - ['(?:(?<=we )|(?<=i ))bank(?:ed)?(?! with)|(?:c[ao]me|coming) through the door|(?:put|moved?|tuck\w*) (?:in|into|away in|to)(?= (?:the |our )?ACCOUNT)|(?:упало|падало|легло|положили|отложили)(?= (?:денег )?(?:на|в) (?:счет|ACCOUNT))', IN]
  - ['(?:take|took|taken|dr[ae]wn?) (?:out )?(?:in|as)(?= ACCOUNT)(?<!took in)(?<!take in)(?<!taken in)|(?:выв[ео]\w+|забрал\w*|снял\w*)(?= (?:себе |на )?ACCOUNT)', OUT]
  - ['(send|sent|bill|billed|invoiced?|raised?) out', \1]
  - ['(?:взял|брал|набрал|берем)\w*(?=(?: товар\w*| всего)? у (?:PARTY|поставщик))', BUY]
  - ['(?:закрыл\w*|вернул\w*) (?:свой |нам )?(?:долг|задолженност)\w*', SETTLED]
  - ['(?<=PARTY\d )(?:all )?(?:up to date|caught up|current)(?=\W*$)', SETTLED]
  - ['drag\w* (?:their|its|his|her) (?:feet|heels)|(?:slow(?:est)?|late|bad|worst)(?= pay(?:ers?|ing))|slow to|deadbeats?|delinquent|неплательщик\w*', LATE]
  - ['(?:in )?the (?:kitty|pot|coffers)|to play with|в (?:кубышке|наличии|распоряжении)', CASH]
  - ['(?:what (?:made|makes) )(.*)so expensive', WHY COST \1]
  - ['so expensive|так дорого', SO COST]
  - ['stack\w* up', COMPARE]
  - ['(?:вкладыв|влож|вкин|вли[лв])\w*(?= (?:денег )?в ACCOUNT)|invest\w*(?= in (?:the )?ACCOUNT)', COST]
  - ['(?:eating|eats)(?: up| into)? (?:all )?(?:our|my|the) profits?|съеда\w+ (?:всю |нашу )?прибыль|куда (?:делись|делась|девались|деваются)', COST CATEGORY]
  - ['(?:which|what) (?:services?|products?|lines?|service lines?)(?= (?:makes?|brings?|earns?|sells?|made|brought|earned|sold))|как\w+ направлени\w+', SALES CATEGORY]
  - ['(biggest|largest|smallest|крупн\w+|больш\w+) (?:deal|сделк\w+)', \1 SINGLE SALES]
  - ['(?:(?<=got )|(?<=is )|(?<=have )|(?<=have we )|(?<=have i ))(?:(?:put|set|tucked|stashed) (?:by|aside|away)|saved(?: up)?)(?= in (?:the |our |my )?ACCOUNT)(?!.*PERIOD)', LEFT]
  - ['(?:put) (?:by|aside|away)', THING]
  - ['(?<=spend |spent )(?:money )?on (?:the |our )?(?:books|records|reports?|pictures|displays?|calendars?|information|customers?|clients?|sales|business)|(?:sales|income|revenue) (?:of|from) (?:books|records|pictures|calendars)|на (?:книги|клиентов|покупателей|продажи|отчеты|базу|учет|бизнес)|(?:sell|sells|sold) (?:the )?(?:most|best)(?: of)?(?! (?:to|in|PERIOD))', THING]
  - ['(?:have|has) (?:we|i) got|(?:weve|ive|we have|i have) got(?! (?:paid|to))', '']
  - ['(?:(?:have|has|needs?|yet) to pay us|нам (?:еще )?должны (?:за|о|до)?платить)(?!.*PERIOD)', OWE US]
  - ['(?:went|gone|goes|go)(?= to (?:PARTY\d+|suppliers|vendors))|withdr[ae]w(?:n|als?)?(?= (?:from|PERIOD|in PERIOD))(?=.* from)', OUT]
  - ['(?:went|gone|goes|go)(?= (?:on|to|towards?) (?:the )?ACCOUNT\d+)(?: towards?)?', COST]
  - ['where do (?:we|i) stand(?= with)|как у нас с расчетами|взаиморасчет\w*', BALANCE]
  - ['(?:summary|overview|results?) (?:of|for)(?= PERIOD\W*$)|итоги(?= (?:за )?PERIOD)', HOW]
  - ['(?<=PARTY\d )refund(?:ed)?(?= us)|refund(?:ed)?(?= (?:to )?PARTY\d)', PAY]
  - ['burn rate', RUNWAY]
  - ['turn(?:ed)? over', SALES]
  - ['где(?= .*(?:больше|меньше|выше|ниже).* или )', '']
  - ['next(?= (?:bills?|payments?|invoices?))|^when(?= (?:is|are) the next)', DUE]
  - ['(?:get|gets|getting|got) (?=better|worse|bigger|smaller)|(?:есть )?о чем(?= беспок)|(?<=take )out(?= SUM)', '']
  - ['(?:make|meet)(?= (?:the )?ACCOUNT\d+)(?<=we make)(?<!did we make)(?<!do we make)', AFFORD]
  - ['что(?: у нас)? (?:с|по) (?=деньг)', CASH]
  - ['what (?:is|does) an? |what is meant|(?<!is )mean(?=\W*$)|что так(?:ое|ая)|что (?:значит|означает)|how (?:do|can|could|should) (?:i|we)(?! (?:stand|compare|look|do|owe))|how to|(?:стоит|выгодно|имеет смысл) ли|что (?:ты |вы )?посовету\w+|is it worth|как (?=\w+ть\b)', ADVICE]
  - ['(?:should|do|need) (?:i|we)(?: need to)?(?: be)? (?:worr\w+|concerned|look\w* at|deal\w* with|know|aware of|pay attention|focus\w*)(?: about| to| on)?|(?:i|we) (?:should|need to|ought to)(?: be)? (?:worr\w+|concerned|look at|know|aware of|deal with)(?: about)?', ATTENTION]
  - ['(?:needs?|requires?)(?: my| our)? attention|pay attention|red flags?|(?:everything|all|books|anything) (?:is |are |look |looks )?(?:ok|okay|all right|alright|fine|in order|wrong|off|odd)|review (?:find|found|show)', ATTENTION]
  - ['(?:(?:стоит|нужно|надо) )?(?:обратить внимание|беспокоиться|волноваться|переживать)|требует внимания|в порядке|все (?:ли )?(?:нормально|хорошо|ок)|что(?:-то)? не так|(?:показала|нашла) проверка', ATTENTION]
  - ['(?:should|do) (?:i|we)(?: need to| be)? chas(?:e|ing)(?: up)?(?: for (?:payment|money))?|(?:пора |надо |нужно )?напомнить (?:про|об?) (?:долг|оплат)\w*', LATE DEBTORS]
  - ['(?:going to |gonna |will (?:we|i) )?runs? (?:out|dry)|running out|(?:before|until) (?:we are|were|we go) (?:broke|bust)|keep going|запас\w* денег', RUNWAY]
  - ['how (?:long|many months)(?=.* (?:last|survive|left|cash|money|RUNWAY))(.*?)(?: last\b| left\b|$)', RUNWAY \1]
  - ['(?:going to|will .*) last(?=\W*$)', RUNWAY]
  - ['(?:на ?сколько(?: месяцев| времени| дней)?|надолго|как долго)(.*) хватит', RUNWAY \1]
  - ['хватит(.*) надолго', RUNWAY \1]
  - ['(?:сколько месяцев|как долго|долго)(?=.*(?:продерж|протян))|at this (?:rate|pace)|при (?:таких|текущих|нынешних) (?:расходах|темпах|тратах)', RUNWAY]
  - ['cash ?flows?|(?:money|cash) in and out|(?:c[ao]me|coming) in and (?:what |how much )?(?:went|gone|go|going) out|in and out|ins and outs|движени\w+ (?:денег|(?:денежных )?средств|по счет\w+)|денежн\w+ поток\w*|кэш ?фло\w*|ддс|обороты? по счет\w+', FLOW]
  - ['wheres?(?= .*\b(?:go|gone|going|goes|went|spend\w*|spent)\b)(.*?)(?:\b(?:go|gone|going|goes|went)\b|$)', COST CATEGORY \1]
  - ['what(?= (?:do|did|have|are|am) (?:we|i)\b.* spen\w+(?: the)?(?: most| least)?(?: of)?(?: all| our| my| the)*(?: money)? on\b(?! (?:the |our )?(?:ACCOUNT|PARTY|PERIOD|[a-z]+\W*$)))|на что(?= .*(?:трат|трач|уход|ушл|идут|идет))|on what|за что(?= .*плат)', CATEGORY]
  - ['куда(?= .*(?:уход|ушл|дел[иа]|дева|трат|утек|идут))|(?:eating|eats|draining)(?: up)?|съеда\w+|съел\w*', COST CATEGORY]
  - ['wheres?(?= .*\b(?:come|came|coming|comes) from)(.*?)\b(?:come|came|coming|comes) from', INCOME CATEGORY \1]
  - ['на чем(?= .*зараб)|откуда(?= .*(?:доход|выручк))', CATEGORY]
  - ['(?:make|made|making|earn|earning)(?: any)? money(?! from)|bottom line|in the (?:black|red)|net (?:income|result|earnings)|profit and loss|income statement|break(?:ing)? even|broke even|финансов\w+ результат\w*|финрез\w*|в (?:плюсе?|минусе?|ноль)|прибыл\w+ и убытк\w+', PROFIT]
  - ['(?:lose|lost|losing)(?: any)? money', LOSS]
  - ['how (?:did|are|have|am) (?:we|i|things|the business)(?: been)? (?:do|doing|done|go|going|perform\w*|get on)|how (?:is |was )?business|how (?:was|did|is)(?= PERIOD(?: go| going| look)?\W*$)|как (?:у нас )?(?:идут )?дела|как (?:мы )?(?:прош[ел]\w+|[со]т?работали|закончили)', HOW]
  - ['how come|what (?:drove|caused|explains|changed|happened (?:to|with)|is behind|behind|made(?= .*(?:up|down|drop|fall|rise)))|what (?:is |was )?(?:driving|causing)|из-за чего|за счет чего|с чем (?:это )?связан\w*|в чем (?:причина|дело)|что (?:повлияло|изменилось|случилось|произошло)', WHY]
  - ['so (?:much|high|low|little|big|small|bad|good|expensive)|так(?:ая|ой|ие|ое)? (?:много|мало|дорого|больш\w+|маленьк\w+|низк\w+|высок\w+)', SO]
  - ['how much|what amount|на какую сумму|во сколько|на сколько|как много', HOWMUCH]
  - ['how many times|how often|number of times|сколько раз|как часто', HOWMANY TIMES]
  - ['how many|number of|сколько(?=(?: (?:всего|было|у нас|мы|нам|выставили|выставлено|получили|сделали|неоплаченных|просроченных|открытых|входящих|исходящих))* (?:счетов|платежей|оплат|переводов|поступлений|списаний|клиентов|покупателей|поставщиков|должников|продаж|покупок)\b)', HOWMANY]
  - ['what (?:percent(?:age)?|share|proportion|part|fraction|%)|какая часть|какую часть|сколько процентов', SHARE]
  - ['на HOWMUCH процентов|HOWMUCH процентов|в процентах|in percent|as a percentage(?! of)|(?:in )?percentage terms|во сколько раз', PERCENT]
  - ['больше (?:всех|всего)|чаще нет', TOP]
  - ['меньше (?:всех|всего)|сам\w+ (?:маленьк|мелк|низк|дешев|небольш)\w+', BOTTOM]
  - ['дороже всего|most expensive|costliest|priciest|сам\w+ (?:дорог|затратн)\w+', TOP COST]
  - ['сам\w+ (?:плох|слаб|неудачн|провальн)\w+|хуже (?:всего|всех)', WORST]
  - ['сам\w+ (?:стар|давн)\w+|дольше (?:всех|всего)|(?:the )?longest', OLDEST]
  - ['лучше (?:всего|всех)', BEST]
  - ['apart from|aside from|other than|not (?:counting|including)|leav(?:e|ing) out|but not|(?<=everything )but|(?<=all )but|не (?:считая|включая|учитывая)|за (?:исключением|вычетом)|без учета', EXCEPT]
  - ['(?:of|from) (?:that|this|those|these|it)(?! [a-z]*(?:invoice|bill))|из (?:них|этого|этой суммы)', OFTHAT]
  - ['past (?:their |its |the )?due(?: date)?|не (?:платит|платят) вовремя|по срокам|behind (?:on|with)', LATE]
  - ['(?:have|need|needs|has|got) to (?:be paid|pay)|needs? paying|(?:must|should) (?=(?:we|i) pay)|(?:нужно|надо|предстоит|пора|придется|должны)(?: будет| нам)* (?:за|о|у|до)?платить|к [оу]плате|coming up|fall(?:s|ing)? due|на подходе', DUE]
  - ['(?:left|remains?|remaining|still|yet) to (?:pay|be paid|collect)|осталось (?:за|о|до|вы)?платить|waiting (?:on|for)(?: payment)?|(?:tied|locked) up|не (?:оплачен|погашен)\w*', UNPAID]
  - ['(?:settled|paid|squared) up|(?:all )?square with|(?<=paid us )(?:everything|in full)|(?<=paid )(?:everything|in full)|fully paid|в расчете', SETTLED]
  - ['(?:been|get|got|gets|getting|was|were)(?= (?:we |i )?(?:last |LAST +)?paid)|(?<=have )been(?= paid)', BE]
  - ['(?<=paid )by|(?<=owed )by', FROM]
  - ['(?:are|am) (?:we|i)(?: still| currently| now)? owed|(?:we are|were|i am|im)(?: still| currently| now)? owed', DEBTORS]
  - ['(?:our|my)(?: total)? debts?|у (?:нас|меня) (?:есть )?долг\w*|(?:наш\w*|мо[ий]) (?:общ\w+ )?(?:долг\w*|задолженност\w+)|за нами', OURDEBT]
  - ['у кого|за кем|чей|чья|чьи', WHO]
  - ['от кого', FROM WHO]
  - ['(?<!на )у (?:нас|меня)|по стать(?:е|ям)(?= +ACCOUNT)|по состоянию|в (?:общей сложности|сумме|итоге|целом|общем|течение)|до сих пор|so far|in all|to date|up to now|all right|на руках|on hand', '']
  - ['(?:with|from) us|с нами|от нас(?= .*получ)', WITHUS]
  - ['(?:c[ao]me|comes|coming|flow\w*|paid|went|gone) in(?:to)?(?! (?:at|total|PERIOD|ACCOUNT)\b)(?<!paid in)|c[ao]me in|money in(?=\W*$| PERIOD| +FROM| from)|hit(?= (?:the|our))', IN]
  - ['(?:went|gone|go|goes|going|came|paid|pay|taken|flow\w*|money) out(?! of (?:that|this))|(?:left|leave|leaves)(?= (?:the |our |my )?(?:bank|account|ACCOUNT))|(?<=денег )ушло(?! на)|ушло(?= денег(?! на))|ушло(?= (?:денег )?(?:со?|из) )', OUT]
  - ['(?:bring|brings|brought|bringing|pull\w*|take|took|taken) in(?! PERIOD)|(?:do|did|done) business|business(?= (?:did|do|have) we do)', TAKE]
  - ['(?:from|out of|into|in|through|at|across|of|OUT|IN)(?: (?:all|both|each|of))*(?: the| our| my)? (?:bank accounts?|banks?|accounts?)', \g<0> ATBANK]
  - ['(?:на|со?|по) (?:(?:всех|наш\w+|банковск\w+|кажд\w+) |ACCOUNT\d+ +)*счет\w*(?! +NUMBER)|в банк\w*|из банка|через банк|банковск\w+ счет\w*', \g<0> ATBANK]
  - ['(?:by|per|each|every) (?:customer|client)|по (?:кажд\w+ )?(?:клиент|покупател|заказчик)\w+|в разрезе (?:клиентов|покупателей)', EACH CUSTOMER]
  - ['(?:by|per|each|every) (?:supplier|vendor)|по (?:кажд\w+ )?поставщик\w+|в разрезе поставщиков', EACH VENDOR]
  - ['(?:by|per|each) (?:account|category|type)|br(?:eak|oken?) (?:it |that |this )?down|(?:made|make|makes) up|consists? of|из чего (?:состо|склад|слож)\w+', CATEGORY]
  - ['(?:(?:go|goes|gone|went|going) )?(?:up|down) (?:on|from)', COMPARE from]
  - ['(?:go|goes|gone|went|going) (?:up|down)', COMPARE]
  - ['(?:going to|gonna|likely to)(?! (?:PARTY|ACCOUNT))', FUTURE]
  - ['signed off|wrapped up', CLOSED]
  - ['(?:add|adds|tie|ties|line|lines) (?:up|out)|бь[ею]т(?:ся)?', RECONCILE]
  - ['^\W*(?:(?:ok|okay|so|ну|ок|хорошо|ладно)\W+)?(?:(?:and |but )?(?:what|how) about|and|now|also|same(?: thing)?(?: but)?(?= for| in)|(?:а |и )?(?:как|что) насчет|а если|а теперь|то же(?: самое)?|а|и)', LEAD]
# Russian words stand in their dictionary form, or in the one form that has the role. A star is any ending.
verbs:  # Russian stems, with the prefixes that leave their sense alone
  SALES: '(?:на|рас|по)?прода[влеюдмн]|(?:на|с)торг(?:ов|у)|выруч|отгру[зж]|реализ[оу]'
  BUY: '(?:по|на)?(?:за|при|до|на|по)?куп[аиля]|(?:за|о)товар|затар|приобре'
  COST: '(?:по|ис|рас|за)?тра[тч]|(?:из|по)?расход[оу]|[вус]?(?:бух|грох)[ан]|вбаб|сж[ие]ра|сожр|[оc]тъед|выл[оа]ж|выкладыв|спус[тк]|проса[дж]|проел|проед|разори|раскошел'
  PAY: '(?:за|о|у|вы|про|по)?пла[тч]|отвал|отстег|отслюн|отсып|(?:за|про)?башл|(?:пере|за|с)ки[нд]|перечисл|переве[лд]|занос|внос'
  EARN: '(?:под|на)?зараб[оа]т|подн[яи]|сруб|нарубил|нагенер'
  PROFIT: 'навар'
  OWE: 'торч|(?:за|по)?вис[еияла]'
  REPAY: '(?:по|за)?га[сш]'
  SUPPLY: '(?:по)став(?:ил|ля|лен)|(?:при|за)ве[зс]л?[аи]?$|(?:при|за)воз'
  IN: '(?:на|при)?кап[ан]|прилет|залет|зачисл'
  COMPARE: '(?:по|вз|под)(?:скоч|скак|лет[ае])|рухн|обвал|просед|(?:по)?дешев|(?:по)?дорож|(?:по|у)(?:выс|выш|низ|ниж|худш|лучш)|различ|поменя|сократ|сокращ'
roles:
  SUPPLY: supplied
  REPAY: repay repaid repaying repayment погашение
  WORTH: worth value valued стоимость стоит стоят
  SALES: sale revenue turnover takings sell sells sold selling выручк* выручить выручать продаж* продать продавать продаться оборот наторговать реализац* реализовать отгруз* отгрузка
  INCOME: income доход
  EARN: earn earned earning earnings make made making заработать зарабатывать заработок
  TAKE: take took taken taking bring brings brought bringing generate generated generating принести приносить
  COST: >
    cost costing expense expenditure spend spent spending outgoings overhead outlay splash splashed blow blew burn burned burnt burning shell shelled forked incur incurred
    расход затрата трата потратить тратить истратить потратиться тратиться израсходовать расходовать издержка издержки обойтись обходиться ушло уходит уходят ушли уходило улетело улетает
    спустить слить просадить угрохать вбухать стоил стоила стоило стоили съесть
  BUY: buy bought buying purchase purchased purchasing order ordered купить покупать закупить закупать закупиться закупаться закупка покупка закуп приобрести заказать заказывать
  PROFIT: profit profitable profitability pnl result surplus прибыль прибыльный прибыльность результат навар чистыми выхлоп профит
  LOSS: loss losses lose lost unprofitable убыток убыточный
  MARGIN: margin маржа маржинальность рентабельн*
  NET: net clear cleared чистый
  PAY: remit remitted pay paid paying pays заплатить платить оплатить оплачивать выплатить выплачивать уплатить уплачивать перевести переводить перечислить перечислять отдать отдавать проплатить скинуть закинуть занести внести
  SEND: send sent sending wire wired transfer transferred give gave given отправить отправлять выдать
  PAYMENT: payment платеж оплата платежка перечисление уплата проплата
  IN: deposits inflow incoming incomings receipts landed arrived deposited поступление поступить поступать прийти приходить приход зайти заходить зачислить зачисление входящий капнуть
  OUT: outflow outgoing payout списание списать списаться списываться списывать исходящий выплата отток
  GET: get got gotten receive received receiving collect collected collecting получить получать собрать
  OWE: owe owes owed owing debt должен должный долг задолж* висеть заморожен* числиться зависнуть
  DEBTORS: debtor receivable receivables ar дебитор* должник
  CREDITORS: creditor payable payables ap кредитор*
  UNPAID: unpaid outstanding unsettled uncollected stuck неоплаченн* непогашенн* недоплатить
  SETTLED: settled settle рассчитаться расплатиться
  LATE: overdue late arrears behind chase chasing ageing aging aged просроч* задерж* опазд* опоздать тянуть старение
  DUE: due upcoming soon предсто* ближайший ждать ожидаться впереди скоро срок
  CASH: cash liquidity кэш кеш
  MONEY: дс лавэ money funds dough деньга деньги денежный средство средств бабки бабок бабло денежка
  BANK: bank account acct банк банковский
  BALANCE: balance position остаток сальдо баланс
  LEFT: left remaining remain available sitting hold holding spare остаться оставаться лежать свободный доступный доступно накопиться
  INVOICE: invoice invoiced invoicing инвойс
  BILL: bill billed billing
  CHARGE: charge charged charging начислить содрать
  PAPER: счет счета счету счетов счетам счете счетах накладная
  ISSUE: issue issued raise raised выставить выставлять выписать
  OUTPUT: output
  INPUT: input reclaim reclaimable reclaimed claim recover recoverable deductible back вычет возмещение возместить входной
  RUNWAY: runway survive протянуть продержаться кончиться закончиться
  AFFORD: afford enough cover able manage хватить хватать потянуть достаточно позволить покрыть получится
  CAN: can could may мочь смочь можно
  ATTENTION: >
    attention worry worried worrying problem issues finding urgent error mistake concern priority priorities risk unusual suspicious anomaly anomalies
    внимание проблема ошибка срочный замечание заняться риск подозрительный странный косяк
  DUPLICATE: duplicate duplicated twice double дубл* задво* дважды повторный
  CLOSED: closed locked close закрыть закрытый
  OPEN: open открытый открыт
  RECONCILE: >
    reconcil* match matches matching agree agrees tally tallies tie ties discrepanc* mismatch
    сходиться сойтись совпадать совпасть сверка сверить сверять расхождение расходиться соответствовать
  STATEMENT: statement выписка
  CUSTOMER: punter customer client buyer payer клиент покупатель заказчик плательщик
  VENDOR: supplier vendor поставщик
  WHO: who whos whose anyone anybody someone somebody everyone everybody кто кого кем контрагент
  WHOM: whom кому
  EACH: each every каждый
  CATEGORY: breakdown category categories split itemise itemize itemised itemized structure source stream item area категория статья структура разбивка разбить расшифров* источник детализация подробнее
  BYMONTH: trend trending динамика тренд
  MONTH: month месяц
  QUARTER: quarter квартал
  YEAR: year год
  WEEK: week неделя
  DAY: day день
  TOP: top biggest largest highest greatest main major most key big large leading rank ranked ranking peak maximum max топ самый крупный крупнейший большой наибольший главный основной ключевой максимальный высокий рейтинг
  BOTTOM: smallest lowest least cheapest minimum bottom наименьший минимальный
  BEST: best strongest busiest valuable лучший хороший удачный успешный сильный
  WORST: worst weakest slowest quietest худший
  OLDEST: oldest
  SINGLE: single individual transaction разовый единичный операция сделка
  AVERAGE: average avg averaged averaging typical typically usual usually normally средний среднее обычно
  HOWMANY: count количество число
  HOWMUCH: сколько скок сколька скока скольк насколько почем
  LAST: last latest newest последний крайний
  FIRST: first earliest первый впервые
  WHEN: when date когда дата
  WHY: why reason explain cause почему отчего причина объяснить
  COMPARE: >
    compar* different differently differed differs swing swung slump slumped tank tanked soar soared plunge plunged slip slipped climb climbed ahead versus vs against than grow grows grew grown growing growth rise rises risen rose rising fall falls fell fallen falling drop dropped dropping dip dipped jump jumped spike spiked
    increas* decreas* declin* shrink shrank shrunk change changed changing up down higher lower better worse improv* bigger smaller
    сравн* против относительно чем вырасти расти рост прирост упасть падать падение снизиться снижаться снижение сократиться увеличиться увеличение уменьшиться измениться изменение меняться
    просесть подскочить подрасти возрасти лучше хуже выше ниже подорожать отличаться отношение
  MORE: more less больше меньше
  DIFFERENCE: difference differ gap variance разница отличие
  SHARE: share percentage proportion доля
  EXCEPT: except excluding exclude excl without besides minus ignoring non кроме без исключая помимо
  ONLY: only alone solely только лишь
  NOT: not hasnt havent didnt hadnt isnt arent doesnt dont never не
  FUTURE: will shall expect expected forecast projected predict буду будет будем будут прогноз планировать
  ADVICE: should ought
  WE: we weve i ive im wed мы я
  US: us me нам мне
  THEM: they them their theyve he she him her his он она они им ему ей их его ее них ним ней нему него нее ними
  IT: it that this those это
  TO: to перед
  FROM: from от
  AND: and or plus и или плюс либо
  NOW: now currently current сейчас текущий нынешний теперь
  YET: yet
  LIST: list details detail список перечень перечисли
  ORDER: delete remove write cancel post create mark reopen lock удалить отменить провести создать открыть
# These narrow nothing. In Russian, particles, interjections and words said in passing are also known by their grammar.
harmless: >
  a an the of in on for at by with as into over during within throughout across about around approx approximately roughly exactly precisely actually really honestly basically
  literally truly even just quick quickly again already still also too then so well ok okay um uh hmm oh right yeah anyway anyways though but if whether
  am is are was were be been being do does did done doing have has had having what whats wat which how hows there theres here thats its these any anything something some
  our ours my mine you your u all whole entire full total totals totalled totaled overall altogether combined together cumulative grand amount amounts amounted sum sums
  figure figures number numbers size level much lot lots find tell show see know like would let lets look looks looking check checking display report summary summarise summarize overview view rundown
  ballpark rough exact actual real general stand stands standing status situation picture books ledger records recorded booked entered logged business company firm
  come came comes go goes going went gone run running ran turn turned end ended finish finished reach reached achieve achieved managed one ones thing things stuff
  period calendar everything both between terms wise regarding re instead way kind sort maybe perhaps probably question info information calculate matter matters
  accounted represent represents mate guys folks bloody damn far point moment present possible need needs want got
  что че чо шо чего какой каков каковы какова каково который как где-то у нас нами наш мой свой себя меня мной ты вы в во на за по с со о об про для при к из а но ли же бы есть быть являться
  найти сказать подсказать рассказать показать назвать дать вывести напомнить глянуть посмотреть посчитать подсчитать считать проверить узнать знать хотеть понять уточнить прикинуть интересно интересовать
  весь всего все общий итого итог итоговый суммарный суммарно совокупный целый полный полностью целиком сумма размер объем величина цифра показатель данные информация сводка отчет картина ситуация состояние
  примерно приблизительно около ориентировочно точно именно конкретно реально фактически факт действительно вообще собственно итак уже еще пока там тут вот ну вроде опять снова тоже также тогда вместе
  срочно быстро кратко коротко вкратце просто много немного велик сильно очень нибудь то либо какой-то какой-нибудь что-то что-нибудь этот тот такой так
  компания фирма бизнес организация контора учет бухгалтерия книга база период время момент дело
  приходиться составить составлять выйти выходить получиться получаться набежать набегать накапать иметься иметь сделать делать идти пойти пройти оказаться стать удаться успеть работать сработать закончить
  ль ж уж ка эй ой ах да бишь себе нет ладно блин короче ок окей значит типа
