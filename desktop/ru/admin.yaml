Each phrase needs a letter, and at most {limit} characters.: В каждой фразе должна быть буква и не больше {limit} знаков.
Give a phone number of up to {limit} characters.: Укажите номер телефона не длиннее {limit} знаков.
Write 1 to {limit} characters here.: Здесь нужно от 1 до {limit} знаков.
Approved wording holds no digits. Put figures in the knowledge base.: В утверждённых формулировках не должно быть цифр. Числа храните в базе знаний.
'Keep {slot} in this text: it is filled in for each reply.': 'Оставьте в тексте {slot}: это место заполняется в каждом ответе.'
The window can lock after 1 to {limit} minutes, or never.: Окно может блокироваться через 1–{limit} минут или никогда.
Overview: Обзор
Users and roles: Пользователи и роли
Models: Модели
Policy: Политика
Settings: Настройки
Administration: Управление
Last 7 days: Последние 7 дней
Last 8 weeks: Последние 8 недель
Last 12 months: Последние 12 месяцев
Period: Период
Messages received: Получено сообщений
"Share of replies released untouched": "Доля ответов, подписанных без правок"
"Median wait until the reply was ready to send": "Медиана ожидания до готовности к отправке"
Replies that an approver rejected: Ответы, отклонённые утверждающим
Each case counts in the period in which it arrived. Erased cases are left out.: Обращение учитывается в том периоде, когда оно поступило. Удалённые не учитываются.
"Received: {received}. Ready to send: {sent}.": "Получено: {received}. Готово к отправке: {sent}."
No messages in this period. Choose a longer one, or paste a message to begin.: За этот период сообщений нет. Выберите период длиннее или вставьте первое сообщение.
'{hours} h {minutes} min': '{hours} ч {minutes} мин'
'{minutes} min': '{minutes} мин'
reads messages, edits and releases replies: читает сообщения, правит и отправляет ответы
answers medical questions: отвечает на медицинские вопросы
manages users, the knowledge base and the policy: ведёт пользователей, базу знаний и политику
Roles: Роли
'Let them type the password, or ask them to change it at once: it guards their signature.': 'Пусть сотрудник сам введёт пароль или сразу сменит его: пароль защищает его подпись.'
New user: Новый пользователь
Add the user: Добавить
Add a user: Добавить пользователя
A leaver is disabled, never deleted, so that their signatures can still be checked.: Ушедшего сотрудника отключают, а не удаляют, чтобы его подписи можно было проверить.
Account disabled: Учётная запись отключена
Change roles: Изменить роли
Disable: Отключить
Disable {name}?: Отключить пользователя {name}?
A role that you take away ends at once. New screens appear at their next sign-in.: Снятая роль перестаёт действовать сразу. Новые разделы появятся при следующем входе.
They can no longer sign in or sign. Their past work stays. This cannot be undone.: Пользователь больше не сможет входить и подписывать. Его работа сохранится. Отменить это нельзя.
Models run on this computer. Nothing is downloaded until you ask.: Модели работают на этом компьютере. Без вашей команды ничего не скачивается.
'For drafting: choose one': 'Для черновиков: выберите одну'
'For search and privacy: all needed': 'Для поиска и защиты данных: нужны все'
'{size} MB on disk': '{size} МБ на диске'
Download ({size} MB): Скачать ({size} МБ)
Use this model: Использовать
Proposed as {change}. It takes effect once you have tried it on the golden set.: Создано предложение {change}. Оно вступит в силу после проверки на эталонном наборе.
Open Changes: Открыть «Изменения»
In force for new messages.: Действует для новых сообщений.
Discard changes: Отменить правки
Your changes here are not saved.: Ваши правки здесь не сохранены.
Discard and go on: Не сохранять
'Fields changed: {count}': 'Изменено полей: {count}'
Goes to the top of the list: В начало списка
A person writes the reply: Ответ пишет сотрудник
Legal threats: Угрозы судом
Complaints: Жалобы
Fraud and theft: Мошенничество и кражи
Something does not work: Что-то не работает
Words about money: Слова о деньгах
Words that promise: Слова-обещания
Words that may never be sent: Слова, которые нельзя отправлять
Emergency number: Номер экстренной службы
Greeting: Приветствие
Greeting by name: Приветствие по имени
Usual opening: Обычное начало
Opening with an apology: Начало с извинением
Closing sentence: Заключительная фраза
Sign-off: Прощание
While a clinician is asked: Пока вопрос у врача
In a medical emergency: При неотложном состоянии
At a risk of self-harm: При риске самоповреждения
Publish the policy: Опубликовать политику
This form shows proposal {change}, not yet fully in force.: В форме показано предложение {change}, которое ещё не вступило в силу полностью.
'One-person office: the drafter may give the second signature': 'Офис из одного человека: вторую подпись может поставить автор ответа'
Replies that get a second look, %: Доля ответов для повторной проверки, %
Days to keep a case before it is due for erasure: Сколько дней хранить обращение до удаления
Each decision that one person makes alone is recorded as self-signed.: Каждое единоличное решение записывается как самоподписанное.
Signatures and retention: Подписи и срок хранения
A message that names this much or more, or a sum in another currency, counts as large.: Крупной считается сумма от указанной, а также любая сумма в другой валюте.
Large amounts: Крупные суммы
Separate phrases with commas. They match whole words, and * stands for any ending.: Разделяйте фразы запятыми. Ищутся целые слова, а * заменяет любое окончание.
"Topics that are found by their phrases": "Темы, которые определяются по фразам"
Staff's own words: Собственные слова сотрудников
These are looked for only in what a person typed.: Они ищутся только в том, что написал сотрудник.
Approved snippet: Утверждённая фраза
Replies are built from these sentences. Set the emergency number of your own country.: Из этих фраз собираются ответы. Укажите номер экстренной службы своей страны.
Approved wording and emergency numbers: Утверждённые формулировки и экстренные номера
Language that the window starts in: Язык окна при запуске
Idle minutes before the window locks: Минут бездействия до блокировки окна
Never lock: Не блокировать
Outbox folder: Папка исходящих
The settings are saved.: Настройки сохранены.
"The folder appears when the first reply is released.": "Папка появится, когда будет подписан первый ответ."
I work with colleagues: Я работаю с коллегами
I work alone: Я работаю без коллег
Colleagues: Коллеги
A risky reply needs a second person's signature. If you work alone, you give it yourself, on record.: Рискованному ответу нужна подпись второго человека. Если коллег нет, вы ставите её сами, и это записывается.
Next step: Далее
Folder for backups: Папка для резервных копий
'Empty: choose later': 'Пусто: выбрать позже'
'Empty: inside the workspace': 'Пусто: в рабочей папке'
Safe copies: Надёжные копии
Checkpoints show if the audit log was cut short. Backups save your work. Put both on another disk.: Контрольные точки покажут, если журнал аудита обрежут. Резервные копии сберегут работу. Держите их на другом диске.
All the models are installed.: Все модели установлены.
Drafting needs them. You can open the desk while they are being installed.: Они нужны для черновиков. Начать работу можно, не дожидаясь конца установки.
Current password: Текущий пароль
Backups made before now still open with the old password.: Уже сделанные резервные копии открываются старым паролем.
Change your password: Смена пароля
The desk is locked: Окно заблокировано
'{name} is signed in. Everything is as it was left.': 'В системе: {name}. Всё осталось на своих местах.'
Unlock: Разблокировать
Lock now: Блокировать
'{name} left work that is not saved.': У пользователя {name} осталась несохранённая работа.
Step {step} of {steps}: Шаг {step} из {steps}
The current password is wrong. Check the keyboard layout and Caps Lock.: Текущий пароль неверен. Проверьте раскладку и Caps Lock.
Your password is changed.: Пароль изменён.
Nobody can give the second signature for {names}. Make a colleague an approver.: 'Некому поставить вторую подпись под ответами этих сотрудников: {names}. Дайте коллеге роль утверждающего.'
Add at least one colleague who is an approver.: Добавьте хотя бы одного коллегу с ролью утверждающего.
for a quick try only, too small for real mail: только для пробы, для работы слишком мала
"A bank: I will import our own answers": "Банк: загрузим свои ответы"
"Serious matters": "Серьёзные случаи"
"These are recognised by meaning. Tick at least one box for each. An emergency, a risk of self-harm and a scam always go to a person.": "Они распознаются по смыслу. Для каждого отметьте хотя бы один пункт. Экстренный случай, риск самоповреждения и обман, который ещё можно остановить, всегда передаются сотруднику."
"Leave at least one box ticked: a serious matter cannot pass as an ordinary message.": "Оставьте хотя бы одну отметку: серьёзный случай нельзя обрабатывать как обычное сообщение."
"Fraud, theft and scams": "Мошенничество и кражи"
"A death": "Смерть близкого или клиента"
"Hardship or a need for extra care": "Трудное положение клиента"
"Requests about personal data": "Запросы о персональных данных"
"Questions about another person": "Вопросы о другом человеке"
"Medical questions and emergencies wait for a clinician": "Медицинские вопросы и экстренные случаи ждут врача"
"Working days to answer a complaint": "Срок ответа на жалобу, рабочих дней"
"Warning of a scam": "Предупреждение о мошенниках"
"Opening after a death": "Соболезнование"
"Opening for someone in hardship": "Вступление для клиента в трудном положении"
"Opening for a request about personal data": "Вступление к ответу о персональных данных"
"Refusal to tell of another person": "Отказ сообщать о другом человеке"
