Bill entered twice: Счёт поставщика внесён дважды
'{party}: bill {number} of {date} looks like a second copy of bill {first} of {first_date}. Each is for {amount}.': '{party}: счёт {number} от {date} похож на повтор счёта {first} от {first_date}. Каждый на {amount}.'
Do not pay {spare} until you have compared the two. The month's close proposes to reverse it.: Не оплачивайте счёт {spare}, пока не сравните оба. При закрытии месяца будет предложено его сторнировать.
Bill paid twice: Счёт поставщика оплачен дважды
? Payments have been made on both, so neither can be reversed. If they are one bill, ask the vendor for a refund or a credit note.
: Платежи есть по обоим счетам, поэтому сторнировать их нельзя. Если это один счёт, попросите поставщика вернуть или зачесть переплату.
Uncategorised item: Операция без статьи
'{amount} of {date} is on the account {account}: {what}.': 'Сумма {amount} от {date} стоит на счёте «{account}»: {what}.'
This name's other items go to {home}. The month's close proposes to move it there.: Другие операции этого контрагента идут на счёт «{home}». При закрытии месяца будет предложено перенести её туда.
The books do not show where it belongs. Choose its account in the month's close.: По учёту не видно, куда её отнести. Выберите счёт при закрытии месяца.
Cost on an unusual account: Расход на необычном счёте
'{party}: {amount} of {date} is on {account}, but this vendor''s costs usually go to {home}.': '{party}: сумма {amount} от {date} стоит на счёте «{account}», а расходы по этому поставщику обычно идут на счёт «{home}».'
Check the document. The month's close proposes to move it to {home}; leave that out if it is right as it is.: Сверьтесь с документом. При закрытии месяца будет предложен перенос на счёт «{home}»; исключите его, если ошибки нет.
Income on an expense account: Доход на счёте расходов
'{party}: income of {amount} on {date} was booked to {account}, so both income and costs are too low.': '{party}: доход {amount} от {date} отнесён на счёт «{account}», поэтому занижены и доходы, и расходы.'
Cost on an income account: Расход на счёте доходов
'{party}: a cost of {amount} on {date} was booked to {account}, so both income and costs are too low.': '{party}: расход {amount} от {date} отнесён на счёт «{account}», поэтому занижены и доходы, и расходы.'
The books do not show which expense it is. Move it with a journal entry.: По учёту не видно, что это за расход. Перенесите его проводкой.
Negative revenue: Отрицательная выручка
Entries for {amount}, the last on {date}, take that month's {account} below zero.: Проводки на {amount}, последняя от {date}, уводят счёт «{account}» за тот месяц в минус.
Look for a wrong sign, or for a cost or a discount that belongs on another account.: Проверьте, не перепутан ли знак и не попали ли сюда расход или скидка, которым место на другом счёте.
'{party} has been credited {amount}, the last on {date}. That is more than the books show as sold to them.': '{party}: возвраты и зачёты на {amount}, последний от {date}. Это больше, чем продано этому клиенту по учёту.'
Look for a wrong sign or customer, or import the invoice that was credited.: Проверьте знак и клиента или загрузите счёт, по которому сделан возврат.
Cost not passed on: Расход не перевыставлен
'{amount} was spent for {party} on {date} ({account}), and they have not been charged as much since.': '{party}: {date} для этого клиента потрачено {amount} («{account}»), и с тех пор ему не выставлено столько.'
Invoice the customer for it, if they agreed to bear it.: Выставьте клиенту счёт, если он согласился нести этот расход.
Regular bill missing: Нет регулярного счёта
'{party} bills about {amount} each month, and the books have no bill for {month}.': '{month}: в учёте нет счёта от {party}, хотя каждый месяц он приходит примерно на {amount}.'
Ask the vendor for it. Meanwhile the month's close proposes to accrue that sum to {account}, as an estimate.: Запросите счёт у поставщика. Пока его нет, при закрытии месяца будет предложено начислить эту сумму на счёт «{account}» как оценку.
Accrual to release: Начисление пора списать
'{party} has now billed for {month}, so the {amount} accrued for it is counted twice.': '{month}: счёт от {party} получен, и начисленная сумма {amount} учтена дважды.'
The month's close proposes to release it.: При закрытии месяца будет предложено его списать.
'{amount} was accrued for {party} for {month}, and no bill has come in the months since.': '{month}: начислено {amount} ({party}), но счёт за прошедшие месяцы так и не пришёл.'
Ask the vendor whether anything is owed. The month's close proposes to release it.: Уточните у поставщика, есть ли долг. При закрытии месяца будет предложено списать начисление.
Adjustment to undo: Корректировку пора отменить
An item of {amount} from {month} was moved to another account, and has since been reversed on the old one.: '{month}. Операция на {amount} была перенесена на другой счёт, а затем сторнирована на прежнем.'
The month's close proposes to undo the move.: При закрытии месяца будет предложено отменить перенос.
Unidentified payment: Невыясненный платёж
'{amount} has been on the account {account} since {date}: {what}.': 'Сумма {amount} стоит на счёте «{account}» с {date}: {what}.'
Find out whose it is. Then reverse the payment and match it again, or move it with a journal entry.: Выясните, чей это платёж. Затем сторнируйте его и сопоставьте заново или перенесите проводкой.
Payments not matched: Платежи не сопоставлены
'Statement lines for {month} that nobody has decided on: {count}. The oldest is {case}, of {date}.': '{month}. Строк выписки без решения: {count}. Самая старая — {case} от {date}.'
Match them or set them aside under Payments. Until they are posted, cash and debts in the books leave them out.: Сопоставьте или отложите их в разделе «Платежи». Пока они не проведены, остаток денег и долги в учёте их не отражают.
Payments not posted: Платежи не проведены
'Statement lines for {month} that are matched but not posted: {count}. The oldest is {case}, of {date}.': '{month}. Строк выписки, которые сопоставлены, но не проведены: {count}. Самая старая — {case} от {date}.'
'Send them for signature under Payments before the month is closed: a closed month takes no payments.': 'Отправьте их на подпись в разделе «Платежи» до закрытия месяца: в закрытый месяц платёж не провести.'
'A signed adjustment has mended it. Entries: {entries}.': 'Исправлено подписанной корректировкой. Проводки: {entries}.'
'It has been reversed. Entries: {entries}.': 'Операция сторнирована. Проводки: {entries}.'
'The same sum has been taken off the account. Entries: {entries}.': 'Та же сумма списана со счёта. Проводки: {entries}.'
'The account has been brought to zero. Entries: {entries}.': 'Остаток счёта сведён к нулю. Проводки: {entries}.'
'The vendor has credited or refunded that sum. Entries: {entries}.': 'Поставщик зачёл или вернул эту сумму. Проводки: {entries}.'
'Later bills show that this vendor often bills that sum. Entries: {entries}.': 'По новым счетам видно, что поставщик часто выставляет эту сумму. Проводки: {entries}.'
'More of this vendor''s costs have gone to that account since. Entries: {entries}.': 'С тех пор на этот счёт отнесены и другие расходы по поставщику. Проводки: {entries}.'
'The customer has since been charged at least as much. Entries: {entries}.': 'С тех пор клиенту выставлено не меньше. Проводки: {entries}.'
'The revenue is no longer below zero. Entries: {entries}.': 'Выручка больше не отрицательная. Проводки: {entries}.'
'The bill has come. Entries: {entries}.': 'Счёт получен. Проводки: {entries}.'
'The books go on, and the vendor has stopped billing. Months without a bill: {count}.': 'Учёт ведётся, а поставщик перестал выставлять счета. Месяцев без счёта: {count}.'
'Each of the month''s statement lines has been matched or set aside. Lines: {count}.': 'Все строки выписки за месяц сопоставлены или отложены. Строк: {count}.'
'No matched line of the month waits to be posted. Lines examined: {count}.': 'Ни одна сопоставленная строка за месяц не ждёт проводки. Проверено строк: {count}.'
