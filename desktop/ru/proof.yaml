The checkpoint cannot be read. Use the file exactly as Countersign wrote it.: Контрольную точку не удаётся прочитать. Возьмите файл в том виде, в каком его записал Countersign.
A restore lies between this log and the checkpoint, whose {size} records it does not all hold.: 'Между этим журналом и контрольной точкой было восстановление: в журнале есть не все её записи (всего их {size}).'
'The log ends at record {found}, but a checkpoint covers {size}: its end was cut, or it is an older copy.': 'Журнал кончается записью {found}, а контрольная точка — записью {size}: конец обрезан или это старая копия.'
'The first {size} records are not those that a checkpoint covers: history was rewritten.': 'Записи с 1 по {size} не совпадают с контрольной точкой: история переписана.'
'The bundle''s signature is not valid: it or the list of files was changed.': 'Подпись пакета неверна: изменена она сама или список файлов.'
The key file holds no key. Save the line that `countersign audit key` prints, as UTF-8.: В файле нет ключа. Сохраните в кодировке UTF-8 строку, которую выводит `countersign audit key`.
This is not an audit bundle. Choose the unpacked folder that holds {file}.: Это не аудиторский пакет. Выберите распакованную папку, в которой лежит {file}.
The file {file} was added to the bundle after it was signed.: Файл {file} добавлен в пакет после подписания.
The file {file} is missing from the bundle.: В пакете нет файла {file}.
The file {file} was changed after the bundle was signed.: Файл {file} изменён после подписания пакета.
The file {file} does not follow the bundle format. Ask for a new export.: Файл {file} не соответствует формату пакета. Запросите новую выгрузку.
The file {file} is over {limit} MB.: Файл {file} больше {limit} МБ.
'{file} is a link or a device. A bundle holds only plain files.': '{file} — ссылка или устройство. В пакете бывают только обычные файлы.'
'The bundle was signed with another key than the one given: {key}.': 'Пакет подписан не указанным ключом, а другим: {key}.'
The log in the bundle does not name the workspace and the key that signed the bundle.: В журнале пакета не названы рабочее пространство и ключ, которыми пакет подписан.
The earlier folder is not a bundle. Choose a bundle's folder, or one checkpoint file.: Эта папка — не прежний пакет. Выберите папку пакета или один файл контрольной точки.
"The earlier checkpoint is signed with no key of this log. A restore between the two may have undone a rotation: add the key of that day to the key file.": "Прежняя контрольная точка подписана ключом, которого нет в этом журнале. Восстановление между ними могло отменить смену ключа: добавьте ключ того дня в файл ключей."
The log does not end with a person's signed request for this very bundle.: Журнал не заканчивается подписанным запросом сотрудника именно на этот пакет.
"The log was restored, or accepted as it was, at record {seq}. Records written just before may be lost.": "На записи {seq} журнал восстановили или приняли как есть. Записи, сделанные перед этим, могли пропасть."
The checkpoint was changed, or is not signed with this log's key.: Контрольная точка изменена или подписана не ключом этого журнала.
Record {seq} is not proven to be in the log that the checkpoint covers.: Не доказано, что запись {seq} входит в журнал, заверенный контрольной точкой.
A disclosed text is not the one that record {seq} was written for.: Раскрытый текст не тот, о котором сделана запись {seq}.
The file {file} is not the version that its name says.: Файл {file} — не та версия, что указана в его имени.
The earlier checkpoint belongs to another workspace.: Прежняя контрольная точка относится к другому рабочему пространству.
'The earlier checkpoint is signed with no key of this log: one of the two was replaced.': 'Прежняя контрольная точка не подписана ни одним ключом этого журнала: подменена она или журнал.'
This partial bundle holds no proof for that checkpoint. Ask for a full bundle.: В этом частичном пакете нет доказательства для такой контрольной точки. Запросите полный пакет.
Record {seq} was added after the checkpoint was signed.: Запись {seq} добавлена после подписания контрольной точки.
Checkpoints must outlive the workspace. Choose a folder outside it, best on another disk.: Контрольные точки должны пережить рабочее пространство. Выберите папку вне его, лучше на другом диске.
No folder for checkpoints is chosen yet. An admin chooses one first.: Папка для контрольных точек ещё не выбрана. Сначала её выбирает администратор.
A restored copy of this workspace has written checkpoints too. Use only one of the two.: Контрольные точки записывала и восстановленная копия этого рабочего пространства. Работайте только в одной из двух.
A new history began at record {seq}. Checkpoints of the one before it cover {size} records.: С записи {seq} начата новая история. Контрольные точки прежней доходят до записи {size}.
The latest checkpoint is not to be found in {folder}. Connect its disk, or choose the folder again.: В папке {folder} нет последней контрольной точки. Подключите диск или выберите папку заново.
A sample has 1 to {limit} cases.: Число обращений в выборке — от 1 до {limit}.
There is no case to draw a sample from.: Нет обращений, из которых можно сделать выборку.
The period ends before it begins. Check the two dates.: Период кончается раньше, чем начинается. Проверьте обе даты.
The log holds no such case. Check its number.: В журнале нет такого обращения. Проверьте номер.
That is not an empty folder. Choose a new or empty one for the bundle.: Это не пустая папка. Выберите для пакета новую или пустую.
'Warning: the audit log is not confirmed by its checkpoint. {cause}': 'Внимание: журнал аудита не подтверждается контрольной точкой. {cause}'
The audit log is not confirmed by its checkpoint. Tell an admin.: Журнал аудита не подтверждается контрольной точкой. Сообщите администратору.
The log is not confirmed by its checkpoint.: Журнал не подтверждается контрольной точкой.
'The bundle is intact. Records: {count}.': 'Пакет не изменён. Записей: {count}.'
'It was signed with the key that you gave: {key}.': 'Он подписан указанным вами ключом: {key}.'
'The signer is unconfirmed: anyone could have made it. Give the organisation''s key with --key.': 'Подписант не подтверждён: пакет мог составить кто угодно. Укажите ключ организации в --key.'
'It is partial: it cannot show that no record was left out.': Он частичный и не доказывает, что ни одна запись не пропущена.
It discloses customers' texts, and they match the log.: В нём раскрыты тексты клиентов, и они соответствуют журналу.
History was only added to since record {size}.: После записи {size} историю только дополняли.
The bundle did not pass the check.: Пакет не прошёл проверку.
'The bundle is in {folder}. Records: {count}.': 'Пакет записан в {folder}. Записей: {count}.'
'It holds customers'' texts: {cases}.': 'В нём есть тексты клиентов: {cases}.'
'Hand over the key by another route: `countersign audit key` prints it.': 'Ключ передайте отдельно: его выводит `countersign audit key`.'
No checkpoint covers the log. An admin can run `countersign audit checkpoint --folder DIR`.: У журнала нет контрольных точек. Администратор может выполнить `countersign audit checkpoint --folder DIR`.
'Records that no checkpoint covers yet: {count}.': 'Записей, ещё не заверенных контрольной точкой: {count}.'
Signing key of the log set: Задан ключ подписи журнала
Audit bundle requested: Запрошен аудиторский пакет
Texts disclosed to an auditor: Тексты раскрыты аудитору
Folder for checkpoints chosen: Выбрана папка для контрольных точек
New history begun: Начата новая история
Key replaced: Ключ заменён
