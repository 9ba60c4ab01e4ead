Search for a few words, up to {limit} characters.: Для поиска хватит нескольких слов, не больше {limit} знаков.
'Returned to you with a reason: {count}.': 'Возвращено вам с замечанием: {count}.'
'Waiting for a clinician: {count}.': 'Ждут врача: {count}.'
'Waiting for your signature: {count}.': 'Ждут вашей подписи: {count}.'
Not now: Не сейчас
Show them: Перейти к ним
Search all cases: Поиск по всем обращениям
Words, sender or case number: Слова, отправитель или номер
Search results: Результаты поиска
No case has all these words. Try fewer, or press Esc to go back.: Обращений со всеми этими словами нет. Уберите часть слов или нажмите Esc, чтобы вернуться.
This customer's cases: Обращения этого клиента
