"Use plain text of up to {limit} characters.": "Введите обычный текст длиной до {limit} знаков."
"A consent needs its purpose and its evidence, such as the number of the signed form.": "Укажите цель согласия и его подтверждение, например номер подписанного бланка."
"A consent cannot be given in the future, or end before it was given. Check the dates.": "Согласие не может быть дано в будущем или закончиться раньше, чем дано. Проверьте даты."
"This customer withdrew their consent after that date. Ask for a new consent.": "Клиент отозвал согласие после этой даты. Получите новое согласие."
