# How questions are put. A tool answers only if it knows every word of a question, and one word from each line of its
# `cues` is there. A star stands for any ending. In the examples, X is a name and Y an account, and the first
# in each language that has neither is offered for a question that was not understood.
courtesy:  # dropped wherever it stands
  - 'good (?:morning|afternoon|evening|day)|hi there|hello|hi|hey|please|pls|plz|kindly|(?:many )?thanks(?: a lot| in advance)?|thank you|thx|cheers|sorry'
  - '(?:can|could|would|will) (?:you|u)|do you know|any idea|let me know|i(?:d| would) like to(?: know| see)?|i (?:need|want) to (?:know|see)'
  - 'i(?: was|m| am)?(?: just)? (?:wonder(?:ing)?|curious)(?: if| whether)?|(?:a |one )?quick question|by the way|btw|^(?:ok|okay|so|well|um)'
  - 'добр(?:ый|ое|ого) (?:день|вечер|утро|дня|утра)|здравствуй(?:те)?|привет(?:ствую)?|пожалуйста|пож(?:-та)?|плиз|(?:заранее |большое )?спасибо|спс|благодарю'
  - 'будь(?:те)? добры?|не мог\w* бы (?:ты|вы)|можешь|можете|(?:мне )?(?:хотелось бы|хотела? бы|хочу|нужно|надо) (?:у?знать|понять|увидеть)|извини(?:те)?|слушай(?:те)?|кстати|короче'
calendar: >  # slips in these are mended before periods are read
  january february march april august september october november december month months monthly quarter quarters quarterly yesterday previous
  январ* феврал* апрел* август* сентябр* октябр* ноябр* декабр* месяц* месяч* квартал* прошл* следующ* сегодня
respelt: invoice invoices money сколько должны должен  # and in these, besides the cues
phrases:  # joined into one word, in this order
  advertising: 'ads|adverts?'
  коммунальные: 'коммуналк\w+|жкх'
  что: 'че|чо|шо'
  сколько: 'скока|скольк|ск-ко'
  денег: 'бабок|бабла|денежек'
  weowe: '(?:we|i) (?:havent|have not|didnt) (?:yet )?(?:paid|pay)|(?:havent (?:we|i)|have (?:we|i) not) paid|мы (?:еще )?не (?:за|о)платили|у (?:нас|меня) (?:есть )?долг\w*(?! (?:покуп|клиент|_party_))|(?<!нам )должны(?= _party_)|(?:we|i)(?: still| currently| now)? owe|(?:our|my) debts?|owed by us|(?:мы|я)(?: еще| сейчас| всего| вообще| кому)* (?:должны|должен|должна|задолжал\w*)|должны(?: ли)? мы|наш\w* (?:долг\w*|задолженност\w+)|(?:долг\w*|задолженност\w+) перед|кредиторск\w+ задолженност\w+'
  owesus: '(?:are )?we (?:are )?owed|(?:needs?|has|have) to pay us|(?:settled|paid) up|paid(?: us)? (?:everything|in full|it all)|(?<=^has _party_ )paid(?=(?: us)?(?: yet)?\W*$)|расплатил\w+|рассчитал\w+|(?:has|have|did)(?:nt| not) (?:yet )?(?:paid|pay)(?: us)?|(?:нам )?не (?:заплатил|оплатил|расплатил|рассчитал)\w*'
  pastdue: 'past due|past their due date|не (?:платит|платят) вовремя|по срокам'
  mustpay: '(?:have|need|has|got) to (?:be paid|pay)|needs? paying|(?:must|should) (?:we|i) pay(?! attention)|(?:нужно|надо|предстоит|пора|придется)(?: будет)? (?:за|о)?платить|к оплате'
  paidus: 'pa(?:y|id) us|(?:(?:we|weve|i)(?: have)? (?:get|got|been|were)|were we) paid|нам (?:_party_ )?(?:(?:за|о)?платил|перев[ео]л|перечислил)\w*|(?:(?:за|о)?платил|перев[ео]л|перечислил)\w* нам'
  wepaid: '(?:did|have) (?:we|i)(?: last| already)? pa(?:y|id)|(?<=_party_ )been paid|(?<!are )(?:we|weve|i)(?: have| last)? paid|(?:мы|я)(?: уже| всего)? (?:(?:за|о|вы)?платил|перевел|перечислил)[аи]?'
  paidyet: '^(?:wepaid|заплатили)(?=.*_account_)'  # no tool knows it: a booked cost may be unpaid
  неоплаченные: 'не оплачен(?:ы|ные|ных)'
  camein: '(?:came|come) in(?:to)?(?! at)'
  wentout: '(?:went|gone|go) out|(?<=wepaid )out|left (?:the|our) (?:bank|account)|(?:списа|ушл)\w+(?: денег)? со счет\w+|со счет\w+ (?:списа|ушл)\w+|денег ушло|ушло денег'
  lasttime: '(?:the )?last time|most recent(?:ly)?|latest|(?:в )?последний раз'
  bymonth: 'month (?:by|to|on) month|(?:by|per|each|every) month|monthly|по месяцам|помесячн\w+'
  runout: 'runs? (?:out|dry)|running out|(?:before|until) (?:we are|were|we go) (?:broke|bust)|burn rate|запас\w* денег'
  wherego: 'where (?:did|does|is|has)(?: all)?(?: the| our| my)? money (?:go|gone|going)|куда(?: у нас)? (?:уход\w+|ушл\w|дел\w+)(?: наши| все)? деньги|на что(?= .*(?:трат|трач|уход|ушл))|(?:eating|eats|draining)(?: up)?|съеда\w+|what (?:do|did) we spend(?: the)?(?: most)?(?: money)? on'
  mademoney: '(?:make|made|making|lose|lost|losing)(?: any)? money|(?<=much did we )make|(?<=much have we )made|bottom line|in the (?:black|red)|net (?:income|result)|финансов\w+ результат\w*|how (?:did|are) we (?:do|doing)(?! (?:for|on|with) )|how is business|hows business|как (?:у нас )?(?:идут )?дела(?! с )'
  howmuch: 'how much'
  howmany: 'how many'
  mostof: 'больше (?:всех|всего)'
  rightnow: 'right now|at the moment|so far|на данный момент|в данный момент|на текущий момент|до сих пор|in all|these days|at present|as of now|на сегодняшний день|прямо сейчас'
  signedoff: 'signed off|wrapped up'
  breakdown: 'break down'
  tiedup: '(?:tied|locked) up|stuck'
common: >
  am remind just exactly actually really roughly approximately quick quickly hows basically overall altogether look looks looking summary overview
  stand stands were weve im got much what whats which is are was were do does did have has had be been we our ours us i my me you the a an of in on for
  at to there any it its that this s tell show give list see know want like would let howmuch total overall
  altogether all whole amount sum now currently current rightnow still already yet check books company
  business firm figure figures number and during over get got about
  велика велик напомни напомните глянь посмотри посмотрите интересно примерно точно именно пока вот нами мной какому каком какими моих мое нашим нашем нашему
  сводка итог итоги вышло получилось получается имеется имеем много
  что какой какая какое какие каков какова каковы каких какую каким сколько у нас нам мы я мне меня наш наша наше наши нашей
  нашего наших нашу мой моя мои в во на за по с со и а ли же есть был была было были это скажи скажите подскажи
  подскажите покажи покажите назови назовите дай дайте выведи список перечисли всего все всех общ* итого сумм* сейчас теперь уже еще
  вообще итак тут вроде собственно компани* фирм* бизнес* составил* составля* хочу узнать знать течение там ну размер* объем* текущ*
compare: >
  compare compared comparison versus vs than grow grew grown growing growth rise risen rose fall fell fallen falling drop
  dropped increase increased decrease decreased change changed up down higher lower better worse improve improved
  сравн* против чем вырос* выросл* растет растут рост* упал* пада* снизил* сократил* увеличил* уменьшил* изменил* динамик* лучше хуже
orders: >
  pay buy sell invoice make close reopen lock delete write send cancel transfer post create mark
  оплати оплатите заплати заплатите закрой закройте открой удали удалите спиши выставь выставьте отмени переведи проведи создай
with_compare: how with against from go gone went going or more less как или больше меньше выше ниже
tools:
  debtors:
    cues:
      - owe owes owed owing owesus debtor debtors debt debts receivable receivables unpaid outstanding должен должна должны должно
        висит числится должник* долг долга долги долгов долгу задолж* дебитор* неоплаченн* customer customers _party_
      - owe owes owed owing owesus debtor debtors debt debts receivable receivables unpaid outstanding должен должна должны должно
        должник* долг* задолж* дебитор* неоплаченн* висит числится balances balance баланс сальдо
    words: &owing >
      who whos whose tiedup waiting кто чей висит зависло most biggest largest top main highest big customer customers client clients money invoice invoices accounts anyone anybody
      anything someone howmany by from have end as open collect mostof сам* крупн* больш* главн* основн* наибольш* топ клиент*
      покупател* заказчик* контрагент* денег деньги счет счета счетов счетам кого кем нибудь то конец числится висит
    examples: [Who owes us money?, "How much does X owe us?", What are our receivables?, Which customers have not paid?,
      Who has the largest debt?, Кто нам должен?, Сколько должен X?, Какая дебиторская задолженность?, Кто самый крупный должник?]
  overdue:
    cues: [overdue pastdue late behind arrears chase chasing slow тянет тянут ageing aging aged просроч* задержива* опаздыва* старени*]
    words: [*owing, owe owes owed owesus debt debts debtors receivable receivables payment payments paying payers pay pays with report should need из
      долг* должник* задолж* дебитор* оплат* платеж* отчет]
    examples: [What is overdue?, Which customers are late with payment?, Show aged receivables, Is X overdue?,
      Есть ли просроченные долги?, Кто просрочил оплату?, Какая просрочка у X?, Дебиторка по срокам]
  creditors:
    cues:
      - weowe payable payables creditor creditors кредиторк* кредитор* bills bill _party_
      - weowe payable payables creditor creditors кредитор* unpaid outstanding balance долг задолженность
    words: &we_owe >
      who whom most biggest largest top main money accounts supplier suppliers vendor vendors bill bills anyone anything howmany
      end as перед кому mostof сам* крупн* больш* топ денег поставщик* подрядчик* счет счета счетов счетам конец нибудь то
    examples: [Who do we owe money to?, "How much do we owe X?", Show our unpaid bills, What are accounts payable?,
      Сколько мы должны поставщикам?, Наш долг перед X, Какая кредиторская задолженность?]
  late_bills:
    cues:
      - overdue pastdue late behind ageing aging aged просроч* задержива*
      - weowe payable payables bill bills supplier suppliers vendor vendors поставщик* кредитор* мы _party_
    words: [*we_owe, with paying payments оплат* платеж*]
    examples: [Which bills are overdue?, Are we late paying suppliers?, Какие счета поставщиков просрочены?, Что мы просрочили?]
  bills_due:
    cues:
      - due mustpay upcoming coming предсто* ближайш* ждут ожидаются впереди
      - mustpay bill bills payments due платеж* оплат* счета
    words: [*we_owe, up soon fall falls falling come comes will by until within when скоро до конца когда]
    examples: [Which bills fall due soon?, What must we pay this week?, Upcoming payments to suppliers,
      Что нужно оплатить на этой неделе?, Какие платежи предстоят?, Ближайшие платежи поставщикам]
  cash:
    cues:
      - cash bank balance balances money funds account денег деньги деньгами остаток остатк* средств* счету счете счетах
      - cash balance balances howmuch what whats any есть how hows как сколько какой какая каков что покажи остаток остатк*
    words: свободн* how doing accounts left как дела available hand position end as hold sitting банк* расчетн* денежн* осталось лежит конец состоянию
    examples: [How much money is in the bank?, What is our cash balance?, How much cash did we have last month?,
      Сколько денег на счету?, Остаток в банке, Сколько денежных средств у компании?]
  received:
    cues:
      - paidus camein receive received receipts collected inflow inflows incoming поступ* пришло приход получили получено _party_ customers clients
      - paidus camein receive received receipts collected inflow inflows incoming поступ* пришло приход получили получено
        pay paid payment payments платил платила заплатил заплатила платеж*
      - paidus camein receive received receipts collected inflow inflows incoming поступ* пришло приход получили получено
        howmuch when lasttime last сколько когда последн*
    words: who кто кого customer customers client clients клиент* покупател* оплат* money cash bank account from how денег деньги денежн* средств* от счет счета банк расчетный
    examples: [How much money came in this month?, "How much did X pay us?", Payments received last month,
      Сколько денег поступило в этом месяце?, Сколько нам заплатил X?]
  paid:
    cues: [wepaid wentout outflow outflows outgoing заплатили платили перечислили выплатили выплаты списания исходящие]
    words: who whom кому supplier suppliers vendor vendors поставщик* money cash bank account from how when last lasttime payment payments денег деньги средств* счета банка когда платеж*
    examples: [How much money went out this month?, "How much did we pay X?", Сколько денег ушло со счёта в этом месяце?, Сколько мы заплатили X?]
  document:
    cues: [_number_]
    words: >
      invoice bill no paid pay unpaid paidus wepaid owesus mustpay weowe settled status due date overdue pastdue late open outstanding left owed
      when who whose from find details happened with up счет счета счету номер оплачен* оплатил* оплаты статус срок когда кто кому чей от
      просрочен найди найдите остаток осталось закрыт погашен
    examples: ["Is invoice X paid?", "Оплачен ли счёт X?"]
  runway:
    cues:
      - runway runout last left keep survive хватит протянем продержимся закончатся кончатся надолго
      - runway runout going long months when сколько надолго когда долго закончатся кончатся
    words: при таких расходах темпах how howmany will can keep with we cash money funds left going before until rate pace денег деньги средств* месяцев времени как насколько
    examples: [How many months of cash are left?, How long can we survive?, Will we run out of money?,
      Надолго ли хватит денег?, Сколько месяцев мы продержимся?, Когда кончатся деньги?]
  afford:
    cues:
      - can could afford enough able will may сможем можем могу смогу можно хватит хватает потянем достаточно получится
      - _account_ _sum_ enough хватит достаточно
    words: >
      take out withdraw due bill pay paying cover make meet spend buy manage money cash funds payment purchase by end заплатить оплатить платить выплатить
      выдать потратить купить покрыть позволить себе денег средств оплату выплату покупку платеж чтобы для до конца сотрудникам
    examples: [Can we pay the rent next month?, Can we afford 5000?, Do we have enough to cover Y?,
      Сможем ли мы оплатить аренду?, Хватит ли денег на Y?, Можем ли мы позволить себе 5000?]
  revenue:
    cues: [revenue revenues sales turnover income sell sold invoice invoiced billed takings наторговал* выручил* реализаци* выручк* продаж* продали доход доходы дохода доходов оборот* выставили]
    words: from make made bring brought how come came generate generated как от принес* получили сделали
    examples: [What was our revenue?, How much did we sell last month?, Sales to X this year, Did income grow?,
      Какая выручка за этот месяц?, На сколько мы продали?, Оборот за этот год, Выросли ли продажи?]
  costs:
    cues:
      - cost costs expense expenses expenditure spend spent spending outgoings paid pay buy bought расход* затрат* трат* потратил*
        потрачено израсходовал* ушло уходит заплатили платим wepaid wentout обошл* обошел* отдали издержк* стоил* купили закупили _account_
      - cost costs expense expenses expenditure spend spent spending outgoings расход* затрат* трат* потратил* потрачено израсходовал*
        издержк* ушло уходит _account_ _party_
      - cost costs expense expenses expenditure spend spent spending outgoings расход* затрат* трат* потратил* потрачено израсходовал*
        издержк* ушло уходит _account_ wepaid we мы заплатили купили закупили
    words: with from money how out went go come came как денег
    examples: [What were our costs?, How much did we spend on Y?, How much did we spend with X?, Did expenses rise?,
      Какие расходы за этот месяц?, Сколько потратили на Y?, Затраты на X за этот год, Выросли ли расходы?]
  profit:
    cues: [profit profits profitable loss losses earn earned earnings mademoney pnl _compare_ прибыл* убыт* заработал* зарабатыва* earning плюсе минусе результат*]
    words: make made making net or end закончили how run running turn turned как revenue costs expenses чист* или получили выручк* доходы расходы работаем сработали
    examples: [What was our profit?, Did we make money last year?, Are we profitable?, Compare this month with last month,
      Какая прибыль?, Сколько мы заработали?, Есть ли убыток?, Сравни этот месяц с прошлым]
  margin:
    cues: [margin margins profitability марж* рентабельн*]
    words: make made profit net how чист* продаж
    examples: [What is our profit margin?, Did the margin improve?, Какая у нас маржа?, Рентабельность за этот квартал]
  by_month:
    cues:
      - bymonth trend trends best worst strongest weakest лучш* худш* удачн* прибыльн* profitable тренд*
      - bymonth trend trends month months месяц месяцы месяце тренд*
    words: most least revenue sales income turnover profit results сам* выручк* продаж* доход* прибыл* оборот*
    examples: [Show our results by month, Which month was the worst?, Итоги по месяцам, Какой месяц был худшим?]
  biggest_costs:
    cues:
      - wherego biggest largest top main most highest major breakdown category categories крупн* больш* главн* основн* топ mostof структур* стать* сам* expensive
      - wherego cost costs expense expenses spend spent spending расход* затрат* трат* потратил*
    words: wentout money by items сам* денег деньги уход* ушл*
    examples: [What do we spend the most on?, Largest expenses this year, Breakdown of costs,
      Основные расходы, Куда уходят деньги?, Какие затраты самые большие?]
  best_customers:
    cues:
      - best biggest largest top main most major key by лучш* крупн* главн* основн* ключев* топ mostof клиентам покупателям больш*
      - customer customers client clients buys buyers bought клиент* покупател* заказчик* покупает приносит принес
    words: who matter matters кто revenue sales income bring brings brought valuable important money from сам* выручк* продаж* доход* денег принес* принос*
    examples: [Who is our biggest customer?, Top clients by sales, Who buys the most?,
      Лучшие клиенты, Кто приносит больше всего выручки?, Выручка по клиентам]
  top_vendors:
    cues:
      - biggest largest top main most major key by крупн* главн* основн* ключев* топ mostof поставщикам
      - supplier suppliers vendor vendors поставщик*
    words: who кто кого закупа* покупа* buy from spend spent spending cost costs with сам* расход* затрат*
    examples: [Who are our biggest suppliers?, Spending by vendor, Основные поставщики, Расходы по поставщикам]
  attention:
    cues:
      - attention worry worried worrying problem problems wrong issues findings urgent errors mistakes concern concerns ok okay alright right fine deal focus priorities flags risks unusual suspicious
        внимани* проблем* ошибк* ошибок срочн* беспокои* волноваться замечани* порядке нашла проверка нормально заняться риски подозрительн* важного
    words: with pay right red aware need needs should anything something everything review find found most обратить требует стоит нужно надо учет* бухгалтери*
      показал* книгах о чем чего то нибудь проверка
    examples: [What should I pay attention to?, Are there any problems?, Is everything all right with the books?,
      Что требует внимания?, Есть ли ошибки в учёте?, Всё ли в порядке?]
  duplicates:
    cues: [duplicate duplicates duplicated twice double дубл* задво* дважды повторн*]
    words: wepaid bill bills billed entered booked vendor supplier anything нет счет счета счетов поставщик* проведен*
    examples: [Are there duplicate bills?, Есть ли дубли счетов?]
  closed:
    cues: [closed locked open close signedoff закрыт закрыта закрыты закрыли открыт]
    words: month months period signed done finished месяц месяцы период
    examples: [Is last month closed?, Which months are closed?, Is January still open?, Закрыт ли январь?, Какие месяцы закрыты?]
# Questions that use the tools' words, and that no tool answers.
outside:
  - How many customers do we have?
  - How much money does X have?
  - What is the revenue of X as a company?
  - Pay the bills
  - Invoice X
  - Is the bank open?
  - When will X pay?
  - What is a profit margin?
  - Make a payment to X
  - Give me money
  - Сколько у нас клиентов?
  - Сколько денег у X?
  - Оплати счета
  - Что такое рентабельность?
  - Банк сегодня открыт?
  - Дай денег
