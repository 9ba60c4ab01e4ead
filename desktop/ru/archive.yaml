Archive set up: Архив настроен
Archive switched off: Архив отключён
Bundle archived: Пакет помещён в архив
Access key: Ключ доступа
Secret key: Секретный ключ
No archive is set up. Bundles stay only where you export them.: Архив не настроен. Пакеты остаются только там, куда вы их выгружаете.
'Each exported bundle also goes to bucket {bucket} at {endpoint}. Days locked: {days}.': 'Каждый выгруженный пакет попадает и в бакет {bucket} на {endpoint}. Срок блокировки в днях: {days}.'
Archived in bucket {bucket}, and locked until {day}.: Пакет помещён в бакет {bucket} и заблокирован до {day}.
The bundle was written, but not archived. {cause}: Пакет записан, но в архив не попал. {cause}
'A bundle that discloses texts is never archived: it could not be erased there.': 'Пакет с раскрытыми текстами в архив не помещается: там его нельзя уничтожить.'
No archive is set up. An admin can set one up with `countersign archive set`.: Архив не настроен. Администратор может настроить его командой `countersign archive set`.
The archive takes bundles of up to {limit} GB. Export a period.: Архив принимает пакеты до {limit} ГБ. Выгрузите отдельный период.
Write the archive's address like https://archive.example:9000, with nothing after it.: Укажите адрес архива в виде https://archive.example:9000, без продолжения.
A bucket's name has 3 to 63 small Latin letters, digits, dots and hyphens.: Имя бакета — от 3 до 63 строчных латинских букв, цифр, точек и дефисов.
Give both the access key and the secret key, in Latin letters and without spaces.: Укажите и ключ доступа, и секретный ключ — латиницей, без пробелов.
Write the region like us-east-1.: Укажите регион в виде us-east-1.
Lock bundles for 1 to {limit} days.: Срок блокировки пакетов — от 1 до {limit} дней.
The certificate authority's file does not exist. Check the path.: Файл удостоверяющего центра не найден. Проверьте путь.
Bucket {bucket} has no Object Lock, so bundles in it could be deleted. Create a bucket with it.: В бакете {bucket} не включён Object Lock, и пакеты в нём можно удалить. Создайте бакет с Object Lock.
The archive took the bundle but did not lock it. Check the server's Object Lock.: Архив принял пакет, но не заблокировал его. Проверьте Object Lock на сервере.
The archive's copy differs from the bundle. Check the server, and send it again.: Копия в архиве отличается от пакета. Проверьте сервер и отправьте пакет ещё раз.
The archive has no bucket {bucket}. Check its name.: В архиве нет бакета {bucket}. Проверьте имя.
The archive refused ({code}). Check its address, the keys, their rights and this computer's clock.: Архив ответил отказом ({code}). Проверьте адрес, ключи, их права и часы этого компьютера.
The archive's certificate is not trusted. Name the file of its authority.: Сертификат архива не прошёл проверку. Укажите файл его удостоверяющего центра.
The archive at {endpoint} does not answer. Check the address and the network.: Архив по адресу {endpoint} не отвечает. Проверьте адрес и сеть.
'The archive needs an extra. Install it with: pip install ".[archive]"': 'Для архива нужно дополнение. Установите его: pip install ".[archive]"'
This bundle was not signed by this workspace, so it is not archived.: Этот пакет подписан не этим рабочим пространством, поэтому в архив он не помещён.
