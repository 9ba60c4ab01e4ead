The author signed where a second person normally must.: Автор подписал сам там, где обычно нужен второй человек.
Overrides: Обход ограничений
A person set aside a safeguard, such as a medical flag or a failed test.: Сотрудник снял защиту, например медицинскую отметку, или принял непройденную проверку.
Reveals: Раскрытие данных
Hidden text was shown to the model, or a customer's data was handed out.: Скрытый текст показан модели либо выданы данные клиента.
Restores and key changes: Восстановление и смена ключа
A backup was restored, or the signing key was replaced.: Восстановлена резервная копия или заменён ключ подписи.
Clock set back: Часы переведены назад
The record is dated over a minute earlier than the one before it.: Запись датирована более чем на минуту раньше предыдущей.
Account recoveries: Восстановление учётных записей
The recovery code gave a user a new password and a new key.: По коду восстановления пользователь получил новый пароль и новый ключ.
Problems found: Найденные проблемы
A second look found a fault, or a change was rolled back.: Повторная проверка нашла ошибку, или изменение откатили.
Uncertain outcomes: Неизвестный исход
The program stopped midway, so a person had to settle it.: Программа остановилась на полпути, и исход пришлось выяснять человеку.
Erasures and lifted holds: Уничтожение данных и снятые запреты
Personal data was erased, or is no longer held back.: Персональные данные уничтожены, или запрет на их уничтожение снят.
Rights and settings: Права и настройки
A user's roles or account changed, or the archive's settings.: Изменены роли или учётная запись пользователя либо настройки архива.
Failed sign-ins: Неудачные входы
A name or password was refused.: Имя или пароль не приняты.
user: пользователь
roles: роли
customer number: номер клиента
change: изменение
model: модель
cases: обращений
attempts: попыток
'Partial: one period or case. Other records exist, and are not counted here.': 'Часть журнала: один период или одно обращение. Остальные записи здесь не учтены.'
Covers: Охват
The whole log: Весь журнал
Records: Записей
Signatures: Подписи
Exceptions: Исключения
Exception: Исключение
First record: Первая запись
Last record: Последняя запись
Workspace id: Идентификатор рабочего пространства
This page proves nothing by itself. Check the bundle first, by the instructions inside it.: Сама по себе эта страница ничего не доказывает. Сначала проверьте пакет по вложенной в него инструкции.
An exception is not always a fault. It is a step that deserves a question.: Исключение — не всегда нарушение. Это действие, о котором стоит спросить.
Kind: Вид
What it means: Что это значит
Count: Количество
Who signed what: Кто что подписал
A signature is made with the person's own key, and holds only for the exact content.: Подпись ставится личным ключом сотрудника и действует только для точного содержимого.
Person: Сотрудник
Action: Действие
Meaning: Значение
Each signature, newest first: Подписи, начиная с последней
Audit report: Отчёт для аудитора
The latest {shown} of {count}. All are in {files}.: 'Последние {shown} из {count}. Полный список: {files}.'
Record: Запись
Time (UTC): Время (UTC)
Particulars: Подробности
Personally signed: Личная подпись
'yes': да
'no': нет
