# Phrases match whole words in any letter case, and * stands for any ending or, alone, any one word.
format: 1

# A one-person office sets this to true. Each such decision is recorded as self-signed.
single_signer: false

# Of the replies that one person released, this share is read again by an approver after sending.
second_look_percent: 5

# Medical questions and alarms wait for a clinician. In a bank this is false, and any member of staff takes an alarm.
clinician_queue: true

# Working days within which a complaint is to be answered.
complaint_days: 10

allowed_intents: [faq, pricing, payment, medical_advice, other]
max_reply: 8000

# A basis is contract, consent, legitimate_interest, legal_obligation or medical_care. Under consent, a message is
# refused until the register holds one for its customer. health_basis is for a message that tells of someone's health.
privacy:
  legal_basis: contract
  health_basis: medical_care
  retention_days: 1095
  patterns: {}  # your own identifiers, such as {CONTRACT: 'AB-\d{6}'}
  never_hide: []  # your own names and products, such as [Anna Clinic]

# The first intent with a matching phrase wins. With none, a question is faq and the rest is other.
# Medical questions are recognised without phrases; any that you list here count as well.
intents:
  medical_advice: []
  pricing: [price*, cost*, fee, fees, how much, rate, rates, interest, tariff*, цена, цены, цену, стоит, стоят,
    стоимост*, почем, тариф*, ставк*, процент*, комисси*]
  payment: [pay, paid, payment*, refund*, invoice*, transfer*, charged, оплат*, заплат*, платеж*, перевод*, перевест*,
    возврат*, списал*, списан*]

# Subjects of your own, for rules and apologies. Serious matters need no phrases: they are recognised by meaning.
topics:
  trouble: [still waiting, still no, still not, still hasn't, still has not, not working, doesn't work, does not work,
    won't work, never came, never arrived, has not arrived, hasn't arrived, charged twice, overcharged, broken, до сих пор,
    так и не, не работает, не могу, не получается, не приш*, не дош*, не принимает, дважды, сломал*, ошибк*]
  claimed_promise: [you promised, was promised, were promised, promised me, promised us, обещал*, пообещал*]

# Risks and topics that get the opening `sorry`.
apologise_for: [legal, complaint, fraud, trouble]

# then: deny (no reply is drafted), staff (a person writes it), escalate (a second signature), urgent (top of the list),
# tailor (the model writes the opening sentence, which needs a second signature).
# A rule that cannot be evaluated, such as an amount in a currency with no limit here, counts as matched.
# A risk that no rule names gets the rules that you see here. An alarm and a scam always go to a person.
rules:
  - {id: legal_threat, when: {risk: legal}, then: escalate}
  - {id: complaint, when: {risk: complaint}, then: escalate}
  - {id: fraud, when: {risk: fraud}, then: urgent}
  - {id: fraud, when: {risk: fraud}, then: escalate}
  - {id: bereavement, when: {risk: bereavement}, then: staff}
  - {id: vulnerability, when: {risk: vulnerability}, then: staff}
  - {id: data_request, when: {risk: data_request}, then: staff}
  - {id: third_party, when: {risk: third_party}, then: staff}
  - {id: claimed_promise, when: {topic: claimed_promise}, then: escalate}
  - id: large_amount
    when: {amount_at_least: {USD: 20000, EUR: 20000, GBP: 20000, RUB: 1500000}}
    then: escalate
  - {id: medical, when: {intent: medical_advice}, then: escalate}

# These apply to staff's own words only, never to approved wording.
staff_edits:
  second_signature_for: [money, promises]
  money_words: [fee, fees, free of charge, for free, no charge, no cost, no * charge, no * cost, доплат*, штраф*,
    is free, refund*, discount*, compensat*, waive*,
    reimburs*, interest, rate, rates, dollar*, euro, euros, rouble*, ruble*, бесплатн*, комисси*, скидк*, компенс*,
    возмест*, возврат*, вернем, ставк*, рубл*, доллар*]
  promises: [promise*, guarantee*, assure, definitely, we will, we'll, i will, i'll, you will get, you will receive,
    is approved, has been approved, our fault, our mistake, we admit, обеща*, гарант*, обязательно, обязуе*, одобрен*,
    вы получите, наша вина, нашей вине, наша ошибка, признаем]
  forbidden: [guaranteed return*, guaranteed profit*, guaranteed approval, guaranteed cure, risk-free, will cure,
    гарантированн* доход*, гарантированн* прибыл*, гарантируем излечение, гарантируем выздоровление, без всякого риска]

wording:
  en:
    greeting: Hello,
    greeting_by_name: Dear {name},
    openings:
      thanks: Thank you for your message.
      sorry: Thank you for writing to us, and we are sorry for the trouble.
    snippets:
      ask_details: Could you tell us a little more, so that we can look into it?
      apologise: We apologise for the inconvenience.
      passed_on: We have passed your message to the colleague responsible.
    estimates:  # one sentence for each tool; code fills the slots. Without its sentence, a tool is off.
      deposit_interest: By our estimate, {amount} placed for {term} at {rate} a year would earn {interest} before
        any tax.
      loan_payment: By our estimate, which is not an offer, a loan of {amount} over {term} at {rate} a year would cost
        {payment} a month, or {total} in all.
      price_list: By our estimate, the total for {items} would be {total}.
    closing: If you have any other questions, please let us know.
    sign_off: Kind regards,
    serious:
      scam: What you describe may be a scam, so please stop. Do not pay, move or hand over any money, and do not share
        a code, password or card with anyone, whoever they say they are. End the conversation, and call us on a number
        that you already know to be ours.
      bereavement: We are very sorry for your loss.
      vulnerability: Thank you for telling us. We are sorry that things are hard, and we would like to help.
      data_request: We have received your request about your personal data.
      third_party: We are sorry, but we cannot share information about another person without their permission or a
        legal basis. They are welcome to contact us themselves.
    holding: We cannot give medical advice at the front desk, so we have passed your message to a clinician, who will
      reply to you. If you feel worse meanwhile, do not wait for us, and seek medical help.
    emergency: What you describe may need urgent medical help. Please call {number} or go to the nearest emergency
      department now. Do not wait for our reply.
    self_harm: We are glad that you told us, and you do not have to face this alone. If you may hurt yourself, please
      call {number} now, and ask someone you trust to stay with you.
    emergency_number: "911"  # set your own country's
  ru:
    greeting: Здравствуйте!
    greeting_by_name: Здравствуйте, {name}!
    openings:
      thanks: Спасибо за обращение.
      sorry: Спасибо, что написали нам. Сожалеем, что вы столкнулись с этой ситуацией.
    snippets:
      ask_details: Расскажите, пожалуйста, подробнее, чтобы мы могли разобраться.
      apologise: Приносим извинения за неудобства.
      passed_on: Мы передали ваше обращение ответственному сотруднику.
    estimates:
      deposit_interest: По предварительному расчёту, вклад {amount} на {term} под {rate} годовых принесёт {interest}
        без учёта налога.
      loan_payment: По предварительному расчёту, который не является офертой, платёж по кредиту {amount} на {term}
        под {rate} годовых составит {payment} в месяц, всего {total}.
      price_list: По предварительному расчёту, общая стоимость составит {total}, в неё входят {items}.
    closing: Если остались вопросы, напишите нам.
    sign_off: С уважением,
    serious:
      scam: Похоже, что с вами общаются мошенники. Пожалуйста, ничего не оплачивайте, не переводите и не передавайте
        деньги, никому не сообщайте коды, пароли и данные карты, кем бы собеседник ни представился. Прервите разговор
        и позвоните нам по номеру, который вы точно знаете.
      bereavement: Примите наши искренние соболезнования.
      vulnerability: Спасибо, что рассказали нам. Понимаем, что вам сейчас непросто, и хотим помочь.
      data_request: Мы получили ваш запрос о персональных данных.
      third_party: К сожалению, мы не можем сообщать сведения о другом человеке без его согласия или законного
        основания. Он может обратиться к нам сам.
    holding: Мы не даём медицинских рекомендаций без врача, поэтому передали ему ваше сообщение, и он вам ответит.
      Если станет хуже, не ждите ответа и обратитесь за медицинской помощью.
    emergency: То, что вы описываете, может требовать срочной медицинской помощи. Пожалуйста, прямо сейчас позвоните
      по номеру {number}. Не ждите нашего ответа.
    self_harm: Хорошо, что вы нам написали. Вам не нужно справляться с этим в одиночку. Если вы можете причинить себе
      вред, прямо сейчас позвоните по номеру {number} и попросите близкого человека побыть рядом.
    emergency_number: "112"
