# How questions are put. A tool answers only if it knows every word of a question, and one word from each line of its
# `cues` is there. A star stands for any ending. In the examples, X is a name and Y an account, and the first
# in each language that has neither is offered for a question that was not understood.
phrases:  # joined into one word, in this order
  weowe: '(?:we|i)(?: still| currently| now)? owe|(?:our|my) debts?|owed by us|(?:мы|я)(?: еще| сейчас| всего| вообще| кому)* (?:должны|должен|должна|задолжал\w*)|должны(?: ли)? мы|наш\w* (?:долг\w*|задолженност\w+)|(?:долг\w*|задолженност\w+) перед|кредиторск\w+ задолженност\w+'
  owesus: '(?:are )?we (?:are )?owed|(?:needs?|has|have) to pay us|(?:settled|paid) up|расплатил\w+|рассчитал\w+|(?:has|have|did)(?:nt| not) (?:yet )?(?:paid|pay)(?: us)?|(?:нам )?не (?:заплатил|оплатил|расплатил|рассчитал)\w*'
  pastdue: 'past due|past their due date|не (?:платит|платят) вовремя|по срокам'
  mustpay: '(?:have|need|has|got) to (?:be paid|pay)|needs? paying|(?:must|should) (?:we|i) pay(?! attention)|(?:нужно|надо|предстоит|пора|придется)(?: будет)? (?:за|о)?платить|к оплате'
  runout: 'runs? (?:out|dry)|running out|(?:before|until) (?:we are|were|we go) (?:broke|bust)|burn rate|запас\w* денег'
  wherego: 'where (?:did|does|is|has)(?: all)?(?: the| our| my)? money (?:go|gone|going)|куда(?: у нас)? (?:уход\w+|ушл\w|дел\w+)(?: наши| все)? деньги|на что(?= .*(?:трат|трач|уход|ушл))|(?:eating|eats|draining)(?: up)?|съеда\w+|what (?:do|did) we spend(?: the)?(?: most)?(?: money)? on'
  mademoney: '(?:make|made|making|lose|lost|losing)(?: any)? money|bottom line|in the (?:black|red)|net (?:income|result)|финансов\w+ результат\w*|how (?:did|are) we (?:do|doing)(?! (?:for|on|with) )|how is business|как (?:у нас )?(?:идут )?дела(?! с )'
  howmuch: 'how much'
  howmany: 'how many'
  mostof: 'больше (?:всех|всего)'
  rightnow: 'right now|at the moment|so far|на данный момент|в данный момент|на текущий момент|до сих пор|in all|these days|(?:can|could|would) you|i need to know|не мог\w* бы (?:ты|вы)|можешь|можете'
  signedoff: 'signed off|wrapped up'
  breakdown: 'break down'
  tiedup: '(?:tied|locked) up|stuck'
common: >
  am remind just exactly actually really roughly approximately quick quickly hey thank look looks looking summary overview
  stand stands were weve im got much what whats which is are was were do does did have has had be been we our ours us i my me you the a an of in on for
  at to there any it its that this s please tell show give list see know want like would let howmuch total overall
  altogether all whole amount sum now currently current rightnow still already yet hi hello thanks check books company
  business firm figure figures number and during over get got about
  велика велик напомни напомните глянь посмотри посмотрите интересно примерно точно именно пока вот нами мной какому каком какими моих мое нашим нашем нашему
  сводка итог итоги вышло получилось получается имеется имеем много здравствуйте
  что какой какая какое какие каков какова каковы каких какую каким сколько у нас нам мы я мне меня наш наша наше наши нашей
  нашего наших нашу мой моя мои в во на за по с со и а ли же есть был была было были это пожалуйста скажи скажите подскажи
  подскажите покажи покажите назови назовите дай дайте выведи список перечисли всего все всех общ* итого сумм* сейчас теперь уже еще
  вообще привет спасибо компани* фирм* бизнес* составил* составля* хочу узнать знать течение там ну размер* объем* текущ*
compare: >
  compare compared comparison versus vs than grow grew grown growing growth rise risen rose fall fell fallen falling drop
  dropped increase increased decrease decreased change changed up down higher lower better worse improve improved
  сравн* против чем вырос* выросл* растет растут рост* упал* пада* снизил* сократил* увеличил* уменьшил* изменил* динамик* лучше хуже
orders: pay buy sell invoice make close reopen lock delete write send оплати заплати закрой открой удали спиши выставь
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
      end as кому mostof сам* крупн* больш* топ денег поставщик* подрядчик* счет счета счетов счетам конец нибудь то
    examples: [Who do we owe money to?, "How much do we owe X?", Show our unpaid bills, What are accounts payable?,
      Сколько мы должны поставщикам?, Наш долг перед X, Какая кредиторская задолженность?]
  late_bills:
    cues:
      - overdue pastdue late behind ageing aging aged просроч* задержива*
      - weowe payable payables bill bills supplier suppliers vendor vendors поставщик* кредитор* мы _party_
    words: [*we_owe, with paying payments перед оплат* платеж*]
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
      - cash balance balances howmuch what whats сколько какой какая каков что покажи остаток остатк*
    words: свободн* how doing accounts left как дела available hand position end as hold sitting банк* расчетн* денежн* осталось лежит конец состоянию
    examples: [How much money is in the bank?, What is our cash balance?, How much cash did we have last month?,
      Сколько денег на счету?, Остаток в банке, Сколько денежных средств у компании?]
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
      - _account_ _sum_
    words: >
      take out withdraw due bill pay paying cover make meet spend buy manage money cash funds payment purchase by end заплатить оплатить платить выплатить
      выдать потратить покрыть позволить себе денег средств оплату выплату покупку платеж чтобы для до конца сотрудникам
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
        потрачено израсходовал* ушло уходит заплатили платим обошл* обошел* отдали издержк* стоил* купили закупили _account_
      - cost costs expense expenses expenditure spend spent spending outgoings расход* затрат* трат* потратил* потрачено израсходовал*
        издержк* ушло уходит _account_ _party_
      - cost costs expense expenses expenditure spend spent spending outgoings расход* затрат* трат* потратил* потрачено израсходовал*
        издержк* ушло уходит _account_ we мы заплатили купили закупили
    words: with from money how went go come came как денег
    examples: [What were our costs?, How much did we spend on Y?, How much did we spend with X?, Did expenses rise?,
      Какие расходы за этот месяц?, Сколько потратили на Y?, Затраты на X за этот год, Выросли ли расходы?]
  profit:
    cues: [profit profits profitable loss losses earn earned earnings mademoney pnl _compare_ прибыл* убыт* заработал* плюсе минусе результат*]
    words: make made making net or end закончили how run running turn turned как revenue costs expenses чист* или получили выручк* доходы расходы работаем сработали
    examples: [What was our profit?, Did we make money last year?, Are we profitable?, Compare this month with last month,
      Какая прибыль?, Сколько мы заработали?, Есть ли убыток?, Сравни этот месяц с прошлым]
  margin:
    cues: [margin margins profitability марж* рентабельн*]
    words: make made profit net how чист* продаж
    examples: [What is our profit margin?, Did the margin improve?, Какая у нас маржа?, Рентабельность за этот квартал]
  biggest_costs:
    cues:
      - wherego biggest largest top main most highest major breakdown category categories крупн* больш* главн* основн* топ mostof структур* стать* сам* expensive
      - wherego cost costs expense expenses spend spent spending расход* затрат* трат* потратил*
    words: money by items сам* денег деньги уход* ушл*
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
    words: who кто spend spent spending cost costs with сам* расход* затрат*
    examples: [Who are our biggest suppliers?, Spending by vendor, Основные поставщики, Расходы по поставщикам]
  attention:
    cues:
      - attention worry worried worrying problem problems wrong issues findings urgent errors mistakes concern concerns ok okay alright right fine deal focus priorities flags risks unusual suspicious
        внимани* проблем* ошибк* ошибок срочн* беспокои* волноваться замечани* порядке нашла проверка нормально заняться риски подозрительн* важного
    words: with pay right red aware need needs should anything something everything review find found most обратить требует стоит нужно надо учет* бухгалтери*
      книгах о чем чего то нибудь проверка
    examples: [What should I pay attention to?, Are there any problems?, Is everything all right with the books?,
      Что требует внимания?, Есть ли ошибки в учёте?, Всё ли в порядке?]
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
