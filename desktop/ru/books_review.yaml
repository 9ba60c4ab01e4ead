Review started: Проверка начата
Facts gathered: Данные собраны
Facts judged: Данные оценены
Complete review: Полная проверка
Incomplete review: Неполная проверка
a part of the books could not be read: не удалось прочитать часть учёта
the program stopped during the review: программа остановилась во время проверки
the treasurer's checks failed: проверки казначея не сработали
the accountant's checks failed: проверки бухгалтера не сработали
the analyst's checks failed: проверки аналитика не сработали
the check for missing data failed: проверка полноты данных не сработала
Review of the books started: Начата проверка учёта
Facts gathered from the books: Собраны данные учёта
Books judged by the specialists: Учёт оценён специалистами
Findings recorded: Замечания записаны
Interrupted review ended: Прерванная проверка прекращена
Overdue invoice: Просроченный счёт
'{party} still owes {amount} on invoice {subject}, which was due on {due}. Days overdue: {days}.': '{party}: по счёту {subject} не оплачено {amount}, срок истёк {due}. Дней просрочки: {days}.'
Check that no payment for it is waiting to be posted, then remind the customer.: Проверьте, не ждёт ли оплата проводки, и напомните клиенту о долге.
Old debts: Старые долги
'{amount}, or {percent}% of what customers owe, is more than {days} days overdue.': Более чем на {days} дней просрочено {amount}, то есть {percent}% долга клиентов.
Agree on a date with each of these customers, and decide which debts will not be paid.: Согласуйте срок оплаты с каждым из этих клиентов и решите, какие долги безнадёжны.
Cash is running down: Деньги убывают
? 'Cash fell by {fall} in the last {months} whole months and stands at {amount}. Days it would last at that pace, as an estimate: {days}.'
: 'За последние {months} полных месяца остаток снизился на {fall} и составляет {amount}. На сколько дней его хватит при таком темпе, по оценке: {days}.'
Collect what is overdue, put off spending that can wait, and arrange funding early.: Взыщите просроченное, отложите несрочные расходы и заранее договоритесь о финансировании.
Cash is below zero: Остаток денег ниже нуля
The bank accounts stand at {amount} in the books.: По данным учёта на счетах {amount}.
'Compare it with the bank''s statement: an opening balance or receipts may be missing from the books.': 'Сверьте остаток с выпиской: в учёте может не хватать начального остатка или поступлений.'
Bills coming due: Подходит срок оплаты поставщикам
Bills for {amount} are due by {until}, and cash stands at {cash}.: По {until} нужно оплатить счета поставщиков на {amount}, а остаток денег — {cash}.
Decide which bills to pay first, and ask the other vendors for more time.: Решите, какие счета оплатить первыми, а у остальных поставщиков попросите отсрочку.
Bills for {amount} are due by {until}, and the books do not show how much cash there is.: По {until} нужно оплатить счета поставщиков на {amount}, а остаток денег в учёте не показан.
Check the bank's balance, and import the bank account's entries.: Проверьте остаток в банке и загрузите проводки по расчётному счёту.
Dependence on one customer: Зависимость от одного клиента
'{subject} brought {percent}% of the last 12 months'' income: {amount} of {income}.': 'На клиента {subject} приходится {percent}% дохода за 12 месяцев: {amount} из {income}.'
Secure this customer's contract, and look for others so that losing one would hurt less.: Закрепите договор с этим клиентом и ищите других, чтобы потеря одного не стала ударом.
Revenue fell: Выручка упала
'{subject}: revenue was {amount}, {percent}% below the usual {usual}.': '{subject}: выручка составила {amount}, на {percent}% ниже обычных {usual}.'
Check that all of the month's invoices are entered, then see which customers bought less.: Проверьте, все ли счета за месяц внесены, и посмотрите, кто из клиентов купил меньше.
Revenue rose: Выручка выросла
'{subject}: revenue was {amount}, {percent}% above the usual {usual}.': '{subject}: выручка составила {amount}, на {percent}% выше обычных {usual}.'
Check that nothing is entered twice, and whether the rise will last, before you plan on it.: Прежде чем строить планы, проверьте, нет ли повторных записей и сохранится ли рост.
Margin fell: Рентабельность упала
'{subject}: profit was {amount}, or {percent}% of income, against the usual {usual_percent}%.': '{subject}: прибыль составила {amount}, или {percent}% дохода, при обычных {usual_percent}%.'
Compare the month's expenses and prices with those of the months before.: Сравните расходы и цены этого месяца с прошлыми месяцами.
Margin rose: Рентабельность выросла
Check that all of the month's bills are entered.: Проверьте, все ли счета поставщиков за месяц внесены.
The books are behind: Учёт отстаёт
'The last entry is dated {last}, so the figures may be out of date. Days since: {days}.': 'Последняя проводка датирована {last}, поэтому цифры могли устареть. Прошло дней: {days}.'
Import what has happened since, and review again.: Загрузите операции за это время и повторите проверку.
Another currency is left out: Другая валюта не учтена
Entries in {subject} are left out of the totals, which are in {own}. Only overdue invoices are checked in every currency.: Проводки в {subject} не входят в итоги, которые ведутся в {own}. Во всех валютах проверяются только просроченные счета.
Allow for these sums when you read cash, income and debts.: Учитывайте эти суммы, когда смотрите на остаток денег, доход и долги.
No income or expenses: Нет доходов и расходов
The last 12 months show no income or expenses, so profit was not checked.: За 12 месяцев нет ни доходов, ни расходов, поэтому прибыль не проверена.
Import invoices, bills or a journal.: Загрузите счета клиентам, счета поставщиков или журнал проводок.
Too few months for a trend: Мало месяцев для оценки динамики
The last year has fewer than three whole months with income or expenses, so swings were not checked.: За последний год меньше трёх полных месяцев с доходами или расходами, поэтому колебания не проверены.
Import earlier months, if there are any.: Загрузите прошлые месяцы, если они есть.
No bank entries: Нет банковских проводок
Nothing is entered on a bank account, so how long cash will last was not checked.: По банковским счетам нет проводок, поэтому не проверено, надолго ли хватит денег.
Import a journal with the bank's opening balance, or post matched payments.: Загрузите журнал с начальным остатком в банке или проведите сопоставленные платежи.
No invoices to customers: Нет счетов клиентам
The books hold no invoices, so customers' debts were not checked.: В учёте нет счетов клиентам, поэтому их долги не проверены.
Import your invoices, if you issue any.: Загрузите счета клиентам, если вы их выставляете.
The ledger is empty: В учёте нет проводок
The ledger has no entries up to this day, so nothing was checked for mistakes.: На эту дату проводок нет, поэтому ошибки не искали.
'Settled in full on {day}. Entries: {entries}.': 'Полностью погашен {day}. Проводки: {entries}.'
'Cancelled on {day}. Entries: {entries}.': 'Аннулирован {day}. Проводки: {entries}.'
It is not due until {due}.: Срок оплаты наступает только {due}.
'{amount} is now more than {days} days overdue, which is within the limit.': Более чем на {days} дней теперь просрочено {amount}, это в пределах нормы.
Cash stands at {amount}.: Остаток денег — {amount}.
Cash stands at {amount}, and would last at least {days} days at the recent pace.: Остаток денег — {amount}; при нынешнем темпе его хватит не меньше чем на {days} дней.
Cash of {cash} covers the {amount} due by {until}.: Остаток {cash} покрывает {amount} к оплате по {until}.
Nothing is left to pay on bills due by {until}.: Счетов поставщиков к оплате по {until} не осталось.
'The customer''s share is now {percent}%: {amount} of {income}.': 'Доля клиента теперь {percent}%: {amount} из {income}.'
'{month}, computed again, is within the limits.': '{month} после пересчёта в пределах нормы.'
'{month} was in line with the months before it.': '{month} не отличается заметно от предыдущих месяцев.'
The books now hold this data.: Эти данные появились в учёте.
The last entry is now dated {last}.: Последняя проводка теперь датирована {last}.
Nothing is held or owed in this currency, and its last entry is dated {last}.: В этой валюте нет ни остатков, ни долгов, а последняя проводка датирована {last}.
Treasurer: Казначей
Accountant: Бухгалтер
Analyst: Аналитик
Finance chief: Финансовый директор
Act now: Срочно
Look into it: Стоит разобраться
For your information: К сведению
income and expenses: доходы и расходы
the trend by month: динамика по месяцам
cash and bank: денежные средства
customers' debts: долги клиентов
the state of the ledger: состояние учёта
open findings: открытые замечания
First seen: Замечено впервые
Changed: Изменено
Resolved: Устранено
Seen again: Замечено снова
'Times seen: {seen}. Days open: {days}.': 'Замечено раз: {seen}. Открыто дней: {days}.'
'Reviewed as of {day}. Findings open: {open}, new: {opened}, resolved: {closed}.': 'Проверено на {day}. Замечаний открыто: {open}, новых: {opened}, устранено: {closed}.'
? 'The review as of {day} is incomplete. These checks failed: {owners}. Their earlier findings stay open, and new ones may be missing. Run the review again.'
: 'Проверка на {day} неполная. Не сработали: {owners}. Их прежние замечания остаются открытыми, а новые могли быть пропущены. Повторите проверку.'
The review as of {day} has not ended.: Проверка на {day} не завершена.
? 'The review as of {day} failed: {cause}. No finding was opened or closed. Run it again, and if it fails again, run `countersign doctor`.'
: 'Проверка на {day} не удалась: {cause}. Замечания не открывались и не закрывались. Повторите её, а при новом сбое запустите `countersign doctor`.'
The materiality threshold is {amount}, as an admin set it.: Порог существенности — {amount}, его задал администратор.
The materiality threshold is {amount}. It follows the last 12 months' income.: Порог существенности — {amount}. Он зависит от дохода за последние 12 месяцев.
'Code read these from one snapshot of the books: {areas}.': 'Программа прочла из одного снимка учёта: {areas}.'
'These checks ran to their end: {owners}.': 'До конца отработали: {owners}.'
No model took part, and nothing was posted.: Модель не участвовала, проводок не делалось.
The books have not been reviewed yet. Run `countersign books review`.: Учёт ещё не проверялся. Запустите `countersign books review`.
'{amount} is below the materiality threshold.': '{amount} — ниже порога существенности.'
Give a day in the years {first} to {last}.: Укажите дату с {first} по {last} год.
There is no finding {number}.: Замечания {number} нет.
The books have no currency yet. Import them first.: У учёта ещё нет валюты. Сначала загрузите данные.
The materiality threshold cannot be negative.: Порог существенности не может быть отрицательным.
"Receivables differ from the invoices": "Долг покупателей расходится со счетами"
? "The balance sheet has {booked} in receivables, but the invoices leave {listed} to pay. Only the invoices are checked for overdue debts."
: "В балансе долг покупателей — {booked}, а по счетам осталось оплатить {listed}. Просрочка проверяется только по счетам."
? "Import the missing invoices, or the payments of those that a file called paid. A payment settles an invoice only if it names it."
: "Загрузите недостающие счета или оплаты тех, что в файле отмечены оплаченными. Оплата закрывает счёт, только если он в ней указан."
"Payables differ from the bills": "Долг поставщикам расходится с их счетами"
? "The balance sheet has {booked} in payables, but the bills leave {listed} to pay. Only the bills are checked for due dates and duplicates."
: "В балансе долг поставщикам — {booked}, а по их счетам осталось оплатить {listed}. Сроки и дубликаты проверяются только по счетам."
? "Import the missing bills, or the payments of those that a file called paid. A payment settles a bill only if it names it."
: "Загрузите недостающие счета поставщиков или оплаты тех, что в файле отмечены оплаченными. Оплата закрывает счёт, только если он в ней указан."
"Only a review as of a future day saw this. As of today it is not so.": "Это видела только проверка на будущую дату. На сегодня этого нет."
"The balance sheet has {booked} and the documents {listed}, which is within the threshold.": "В балансе {booked}, по документам {listed}: разница ниже порога существенности."
? "Do not pay {spare} until you have compared the two. The journal books it together with other business, so import a correcting entry that names it."
: "Не оплачивайте {spare}, пока не сравните оба счёта. В журнале он проведён вместе с другими операциями, поэтому загрузите исправительную проводку с его номером."
