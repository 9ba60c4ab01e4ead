The author signed where a second person normally must.: Автор подписал сам там, где обычно нужен второй человек.
Overrides: Обход ограничений
A person set aside a safeguard, such as a medical flag or a failed test.: Сотрудник снял защиту, например медицинскую отметку, или принял непройденную проверку.
Reveals: Раскрытие данных
A customer's data was shown, handed out, or unhidden for the model.: Данные клиента показаны, выданы или открыты для модели.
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
A user's roles or account changed, or where proof is kept.: Изменены роли или учётная запись пользователя либо место хранения доказательств.
Failed sign-ins: Неудачные входы
A name or password was refused.: Имя или пароль не приняты.
user: пользователь
roles: роли
customer number: номер клиента
change: изменение
model: модель
cases: обращений
attempts: попыток
'Partial: one period or case, and all changes of users and keys. Other records are not counted here.': 'Часть журнала: один период или одно обращение и все изменения пользователей и ключей. Остальные записи здесь не учтены.'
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
bucket: бакет
Proof: Доказательства
Working…: Выполняется…
One period: Один период
One case: Одно обращение
One case, with its texts: Одно обращение с текстами
A period, with the texts of a random sample: Период с текстами случайной выборки
Choose…: Выбрать…
Choose a folder.: Выберите папку.
What to export: Что выгрузить
Cases in the sample: Обращений в выборке
Why the texts are needed: Зачем нужны тексты
This bundle will hold personal data. It is never archived, and your request is recorded.: В пакете будут персональные данные. В архив он не попадёт, а ваш запрос будет записан в журнал.
Type the case's number.: Введите номер обращения.
Folder to put the bundle in: Папка, куда положить пакет
A new folder with the log, a readable report and instructions to check its signature.: Новая папка с журналом, понятным отчётом и инструкцией по проверке подписи.
Export a bundle: Выгрузить пакет
Export: Выгрузить
The bundle's folder: Папка пакета
Key file (optional): Файл ключа (необязательно)
Without it, the signer is unconfirmed: Без него подписант не подтверждён
Earlier checkpoint or bundle (optional): Прежняя контрольная точка или пакет (необязательно)
An earlier checkpoint proves that history was only added to since.: Прежняя контрольная точка доказывает, что с тех пор журнал только дополнялся.
Verify a bundle: Проверить пакет
Verify: Проверить
Folder for checkpoints: Папка для контрольных точек
Choose another disk or a shared folder, which the users of this computer cannot rewrite.: Выберите другой диск или сетевую папку, где пользователи этого компьютера не могут переписывать файлы.
Checkpoints: Контрольные точки
New bundles and checkpoints are signed with a new key. Hand that key to your auditor afterwards.: Новые пакеты и контрольные точки будут подписаны новым ключом. Затем передайте его аудитору.
Replace the key: Заменить ключ
Server address: Адрес сервера
Bucket: Бакет
Region: Регион
Days that each bundle is locked: Срок блокировки пакета в днях
Certificate authority's file (optional): Файл удостоверяющего центра (необязательно)
Your own S3 bucket with Object Lock. Nobody can shorten a lock afterwards.: Ваш собственный бакет S3 с Object Lock. Сократить срок блокировки потом не сможет никто.
Write-once archive: Архив однократной записи
Check and save: Проверить и сохранить
The key for your auditor: Ключ для аудитора
Copy the key: Скопировать ключ
Write a checkpoint now: Записать контрольную точку
Choose the folder: Выбрать папку
Set up the archive: Настроить архив
Stop archiving: Отключить архив
A signed copy of the log that anyone can check without this program.: Подписанная копия журнала, которую можно проверить без этой программы.
Hand it over separately from any bundle, such as in person. It is not a secret.: Передайте его отдельно от пакетов, например лично. Ключ не секретный.
For an auditor: Для аудитора
No folder is chosen, so nothing would show if the log's end were cut.: 'Папка не выбрана: если конец журнала отрежут, этого никто не заметит.'
'Records: {count}.': 'Записей: {count}.'
It holds personal data. Hand it over safely, and delete it afterwards.: В нём есть персональные данные. Передайте его безопасным способом, а затем удалите.
Open the report: Открыть отчёт
Bundle exported: Пакет выгружен
Sending it to the archive…: Пакет отправляется в архив…
The bundle fails the check: Пакет не прошёл проверку
'It is partial: the log has other records too.': 'Пакет неполный: в журнале есть и другие записи.'
History was only added to since the earlier checkpoint.: После прежней контрольной точки журнал только дополнялся.
The bundle is intact, and signed with that key: Пакет не изменён и подписан этим ключом
The bundle is intact, but its signer is unconfirmed: Пакет цел, но подписант не подтверждён
The key is copied. Your auditor saves it in a file named allowed_signers.: Ключ скопирован. Аудитор сохраняет его в файл allowed_signers.
The key is replaced. Hand the new one to your auditor.: Ключ заменён. Передайте новый аудитору.
New bundles no longer go to the archive, and its keys are forgotten. What is there stays.: Новые пакеты не будут попадать в архив, а его ключи будут забыты. То, что уже в архиве, останется.
