Ledger rows: Строки журнала
Entry no.: Проводка
Account: Счёт
Customer or vendor: Контрагент
What for: Содержание
From {first}: С {first}
Up to {last}: По {last}
The ledger has no rows for this figure.: В журнале нет строк для этой суммы.
'All rows: debits {debits}, credits {credits}, difference {net}': 'Все строки: дебет {debits}, кредит {credits}, разница
  {net}'
Rows {first}–{last} of {count}: Строки {first}–{last} из {count}
The books have changed since this figure. These are its rows as of now.: С момента расчёта этой суммы учёт изменился. Здесь
  её строки на сегодня.
