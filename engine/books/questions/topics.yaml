# What plain words mean across a chart, in either language. `said` is how a question puts it. An account belongs if its
# name holds that or `named`, or if it has one of the `uses`, unless its name holds `but`. Those, and the accounts of the
# `near` topic, are told apart from the sum. A topic with no account falls back on the one under `else`.
staff:
  said: '(?:staff(?:ing)?|employee|employment|personnel|labou?r|people) (?:costs?|expenses?)|(?<=on )(?:staff(?:ing)?|employees|personnel|labou?r)(?! [a-z]*(?:train|meal|wage|sal))|(?<=на )(?:персонал|сотрудников|работников)'
  holds: [wages, contributions]
  named: 'staff|employee|personnel|персонал|сотрудник'
national_insurance: {said: '(?:employers? )?(?:national insurance|nics?|ni)', named: '(?:payroll|employer).*tax|social security', near: contributions}
pensions: {said: '(?:employers? )?pensions?(?: contributions?)?', named: 'superannuation|пенсион', near: contributions}
contributions:
  holds: [national_insurance, pensions]
  said: 'payroll tax(?:es)?|social (?:security|contributions?|insurance)|employer contributions?|(?:страхов\w+ )?взнос(?:ы|ов|ам|ах|ами)|on-?costs|(?:зарплатн\w+ налог\w*|налог\w* (?:с|на) (?:зарплат\w+|фот))|отчислени\w+'
  named: '\bni\b|pension|\bpaye\b|superannuation|employer|payroll.*tax|соц\w* ?страх|пенсион|\(69\b'
wages:
  said: 'wages?(?: bill)?|salar(?:y|ies)|payroll|staff pay|(?:(?<=pay )|(?<=paid ))(?:the |our |my )?(?:staff|employees|team)|зарплат\w*|заработн\w+ плат\w+|зп|з/п|фот|(?:фонд\w* )?оплат\w+ труда|получк\w+|оклад\w*|сотрудникам|работникам|персоналу|(?<=платили )людям'
  named: '\bpay\b|overtime|bonus|remuneration|compensation|(?:owed|due) to (?:staff|employees)|преми[ия]|отпускн|больничн|l[oö]hn|geh[aä]lt'
  uses: [wages]
  but: 'tax|\bnic?\b|insurance|pension|contribution|\bfees?\b|software|service|processing|налог|взнос|ндфл|отчислен'
  near: contributions
freelancers: {said: 'freelanc\w+|subb(?:ie|y)s?|(?:sub-?)?contract(?:ors?|ing| labou?r)|фрилансер\w*|(?:суб)?подряд\w*|внештатн\w+|аутсорс\w*', named: 'outsourc|гпх'}
equipment_hire: {said: '(?:equipment|machine\w*) (?:rent(?:al)?|hire|leas\w+)|аренд\w+ оборудования'}
rent:
  said: 'rent(?:s|als?|ing)?|аренд\w+(?: плат\w+)?(?<!арендодателю)'
  named: '\bleases?\b|co-?working|miete|коворкинг|субаренд'
  uses: [rent]
  but: 'equipment|\bcars?\b|vehicle|\bvan\b|machine|copier|printer|server|deposit|оборудован|авто|транспорт|техник|сервер|залог'
lease: {said: 'leas(?:e|es|ing)|лизинг\w*'}
advertising: {said: 'ads?|adverts?|advertis\w+|реклам\w+', named: 'adwords|\bppc\b|директ\b|таргет', near: marketing, else: marketing}
marketing:
  said: 'marketing|promotions?|promo|маркетинг\w*|продвижени\w+'
  holds: [advertising]
  named: 'flyers?|leaflet|\bseo\b|\bsmm\b|\bpr\b|publicity|sponsor|social media|campaign|trade (?:show|fair)|exhibition|branding|листовк|выставк|пиар'
electricity: {said: 'electric(?:ity|s)?|leccy|power|электр(?:ичеств|оэнерги)\w+|свет', named: '\blight\b'}
water: {said: 'water|вод[аыуе]|водоснабжени\w+'}
heating: {said: 'heat(?:ing)?|отоплени\w+', named: 'теплоснаб'}
gas: {said: 'gas|газ[ау]?', else: fuel}
energy: {said: 'energy|энерги\w+', holds: [electricity, heating, gas]}
utilities: {said: 'utilit(?:y|ies)|коммунал\w+(?: (?:услуг|платеж)\w*)?|жк[ху]', holds: [energy, water], named: 'sewer|waste|вывоз мусора', but: 'vehicle|auto|\bcar\b|bottled'}
internet: {said: 'internet|broadband|wi-?fi|интернет(?:а|у|е|ом)?(?!-)', but: 'магазин|реклам|sales', else: telecoms}
phone: {said: '(?:tele)?phones?|mobiles?|телефон\w*|(?:мобильн|сотов)\w+ связ\w+', else: telecoms}
telecoms: {said: 'telecoms?|(?:tele)?communications?|связ[ьи]|связью', holds: [phone, internet]}
software: {said: 'software|saas|софт\w*|программ(?:ы|ное обеспечение|ного обеспечения|ному обеспечению)', named: '\bapps?\b|программ|(?:^|на |и )по\b', near: subscriptions, else: subscriptions}
subscriptions: {said: 'subscriptions?|subs|подписк\w+|подписок', named: '\bdues\b|абонент', near: software}
hosting: {said: 'hosting|хостинг\w*'}
website: {said: 'web ?sites?|сайт\w*'}
licences: {said: 'licen[cs]\w+|лицензи\w+'}
insurance: {said: 'insurances?|страхов(?:к|ани)\w+', but: 'national|social|соц|взнос|пенсион'}
petrol: {said: 'petrol|gasoline|бензин\w*', near: fuel, else: any_fuel}
diesel: {said: 'diesel(?: fuel)?|солярк\w+|дизел\w+(?: топлив\w+)?', near: fuel, else: any_fuel}
fuel: {said: &fuel 'fuel|топлив\w+|гсм|горюч\w+|заправк\w+', holds: [petrol, diesel]}
any_fuel: {said: *fuel}
vehicles: {said: 'vehicles?|cars?|vans?|motor(?:ing)?|автомобил\w+|машин[ыу]|авто', named: 'automobile|\bauto\b|parking', holds: [fuel]}
taxi: {said: 'taxis?|cabs?|такси'}
hotels: {said: 'hotels?|accommodation|lodging|гостиниц\w+|отел[ьие]\w*|проживани\w+'}
flights: {said: 'flights?|airfares?|(?:авиа)?билет\w+|перелет\w*'}
travel: {said: 'travel(?:l?ing)?|(?:business )?trips?|командиров\w+|поездк\w+|поездок', holds: [taxi, hotels, flights], named: 'mileage|subsistence|per diem|train fare|проезд|суточн'}
meals: {said: 'meals?|lunch(?:es)?|питани\w+|обед(?:ы|ов|ах)'}
entertainment: {said: 'entertain\w+|hospitality|представительск\w+'}
delivery: {said: 'deliver(?:y|ies)|shipping|freight|couriers?|carriage|logistics|haulage|доставк\w+|логистик\w+|(?:грузо)?перевоз\w+|курьер\w*', named: 'postage|транспортн\w+ (?:услуг|расход)', else: transport}
transport: {said: 'transport(?:ation)?|транспорт\w*', but: 'налог'}
postage: {said: 'postage|почт(?:а|у|ы|ов\w+)'}
packaging: {said: 'packaging|packing|упаковк\w+|тар[ауы]'}
repairs: {said: 'repairs?|maintenance|ремонт\w*|(?:тех)обслуживани\w+', named: 'обслуживание оборуд'}
cleaning: {said: 'clean(?:ing|ers?)|janitorial|уборк\w+|клининг\w*|уборщиц\w+'}
security: {said: 'security|охран\w+', but: 'social|deposit|труда'}
stationery: {said: 'stationery|office supplies|канц(?:еляр|товар)\w+'}
printing: {said: 'printing|печат[ьи]|полиграфи\w+'}
materials: {said: '(?:raw )?materials?|материал\w*|сырь\w+', but: 'нематериал|помощь'}
supplies: {said: 'supplies|consumables|расходник\w+|расходн\w+ материал\w+', else: materials}
ingredients: {said: 'ingredients?|ингредиент\w+|продукт(?:ы|ов|ам|ах)'}
food: {said: 'food|ед[ауые]'}
drinks: {said: 'drinks?|beverages?|напит(?:ок|к\w+)'}
coffee: {said: 'coffee|кофе'}
catering: {said: 'catering|кейтеринг\w*'}
equipment: {said: 'equipment|machinery|оборудовани\w+|техник[ауие]'}
computers: {said: 'computers?|laptops?|hardware|компьютер\w*|ноутбук\w*|оргтехник\w+'}
furniture: {said: 'furniture|мебел\w+'}
cogs: {said: 'cogs|costs? of (?:goods(?: sold)?|sales)|direct costs?|себестоимост\w+(?: продаж| товаров)?', uses: [purchases], named: '^(?:прямые|direct) '}
stock: {said: 'stock|inventory|goods|merchandise|товар(?:ы|ов|а|ах|ам)?|запас(?:ы|ов|ах)', but: 'common|capital|preferred|канц'}
legal: {said: 'legal(?: fees| costs)?|lawyers?|solicitors?|attorneys?|юрист\w*|юридическ\w+(?: услуг\w*)?|адвокат\w*'}
audit: {said: 'audit(?:ors?)?(?: fees?)?|аудит\w*', near: accountancy}
accountancy: {holds: [audit], said: 'account(?:ancy|ing|ants?)(?: fees)?|bookkeep\w+|бухгалтер(?:а|у|ов|ск\w+(?: (?:услуг|обслуживани|сопровождени)\w*)?)|(?<=на )бухгалтерию'}
professional: {said: 'professional (?:fees|services)', holds: [legal, accountancy, consulting]}
consulting: {said: 'consult(?:ing|ancy|ants?|ations?)|консалтинг\w*|консультац\w+|консультант\w*'}
training: {said: 'training|courses|education|обучени\w+|тренинг\w*|курсы'}
design: {said: 'design|дизайн\w*'}
services: {said: 'services|услуг[иа]?|услугам|услугах'}
wholesale: {said: 'wholesale|опт(?:а|у|ом|е|ов\w+)?'}
retail: {said: 'retail|розниц\w+|розничн\w+'}
online: {said: 'online|web ?shop|e-?commerce|онлайн\w*|интернет-магазин\w*'}
card_fees: {said: '(?:card|merchant|payment)(?: processing)? (?:fees?|charges?)|(?:комисси\w+ (?:за|по) )?эквайринг\w*', named: 'card (?:machine|terminal)|stripe fee|paypal fee'}
bank_fees:
  said: 'банк \w+л (?:с нас )?комисси\w+|bank(?:ing)? (?:fees?|charges?|commissions?)|(?:the )?bank (?:charged?|take|took)(?: us)?(?: in (?:fees|charges))?|банковск\w+ (?:комисси|услуг|обслуживани|расход)\w*|комисси\w+ банк\w+|услуг\w* банк\w+|банк (?:с нас )?(?:снял|взял|списал|удержал|берет)(?: с нас)?(?: за)?(?: комисси\w+)?|рко'
  uses: [bank_fees]
  near: card_fees
commissions: {said: 'commissions?|комисси\w+', else: bank_fees}
bank_interest:
  said: 'bank interest|проценты банку'
  holds: [interest]
  but: &private 'director|owner|shareholder|partner|founder|family|staff|employee|intercompany|\blate\b|учредит|собственник|директор|сотрудник|^(?!.*(?:кредит|банк)).*за[ей]м'
interest: {said: 'interest(?: on (?:the |our )?loans?)?|(?<!сколько )(?<!в )процент(?:ы|ов|ам)(?: (?:по|за) (?:кредит|займ|вклад|депозит)\w*)?'}
depreciation: {said: 'depreciation|amorti[sz]ation|амортизаци\w+'}
bad_debts: {said: 'bad debts?|безнадежн\w+ долг\w+'}
fines: {said: 'fines|penalt(?:y|ies)|штраф\w*|пен[ия]'}
gifts: {said: 'gifts?|подар(?:ок|к\w+)'}
donations: {said: 'donations?|charity|благотворительност\w+|пожертвовани\w+'}
grants: {said: 'grants?|subsid(?:y|ies)|грант\w*|субсиди\w+'}
discounts: {said: 'discounts?|скид(?:ок|к\w+)'}
exchange: {said: '(?:exchange|fx|currency)(?: rate)? (?:gains?|loss(?:es)?|differences?)|курсов\w+ разниц\w*', uses: [exchange_gain, exchange_loss]}
other_income: {said: 'other income|проч\w+ доход\w*', uses: [other_income]}
other_costs: {said: '(?:other|misc(?:ellaneous)?|sundry) (?:costs|expenses)|проч\w+ (?:расход|затрат)\w*', uses: [other_expense]}
profit_tax: {said: '(?:corporation|corporate|income|profits?) tax(?:es)?|налог\w* на прибыль', named: '\bусн\b', but: 'employee|withh|ндфл'}
taxes:
  said: 'tax(?:es|ation)?(?: bill)?|(?:the )?(?:hmrc|irs|taxman|tax (?:office|man|authorit\w+))|налог\w*(?: и сбор\w+)?|в бюджет|и?фнс'
  named: '\b(?:vat|gst|paye|hmrc|irs|ндс|ндфл|усн|енп|енс)\b|business rates|steuer'
  uses: [taxes]
  but: 'advi[sc]|prepar|consult|консульт'
  near: contributions
credit_card: {said: 'credit cards?|кредитн\w+ карт\w+|кредитк\w+', named: '\bvisa\b|mastercard|\bamex\b'}
mortgage: {said: 'mortgages?|ипотек\w+', but: 'interest|процент'}
bank_loan: {said: '(?<!interest on )bank loans?(?! interest)|(?<=owe )(?:to )?the bank|(?<=должны )банку', holds: [loan], but: *private}
loan: {holds: [mortgage], said: '(?:bank )?loans?|borrowings?|кредит(?:а|у|е|ы|ов|ам|ом)?|за[ей]м\w*|ссуд\w+', named: 'notes? payable', but: 'interest|процент'}
dividends: {said: 'dividends?|дивиденд\w+'}
drawings: {said: '(?:owner )?draw(?:ings|s)', named: 'owner.* draw'}
capital: {said: '(?:share )?capital|(?:уставн\w+ )?капитал\w*', uses: [capital]}
# Bank accounts.
savings: {said: 'savings?|(?:deposit|reserve)(?= account)|депозит\w*|вклад[аеу]?|накопительн\w+|сберегательн\w+|резервн\w+', named: 'deposit account|reserve|money market', banks: true}
till: {said: 'the till|petty cash|cash (?:box|drawer|register)|(?:in|by) cash|касс[аеуы]|кассой|наличн\w+|наличк\w+|налом', named: '\btill\b|on hand|in hand|\bkasse|\(50\b', banks: true}
current: {said: 'currentaccount', named: 'current|che(?:ck|qu)ing|operating|расчетн|р/с|\(51\b', banks: true}
dollars: {said: '(?:dollar|usd)(?= (?:bank )?account)|долларов(?:ом|ый|ого|ому)', named: 'usd|dollar|доллар', banks: true}
euros: {said: '(?:euro|eur)(?= (?:bank )?account)|евров\w+', named: '\beur|евро', banks: true}
foreign: {said: 'foreign currency(?= account)|валютн\w+', named: 'валютн|foreign|\(52\b', banks: true, else: dollars}
# Places tell a topic's accounts apart. Some also stand for the whole firm.
office: {said: 'offices?|офис\w*', place: part}
warehouse: {said: 'warehouses?|storage|склад(?:а|у|е|ом|ы|ов|ск\w+)?', place: part}
workshop: {said: 'workshop|цех\w*|мастерск\w+', place: part}
premises: {said: 'premises|помещени\w+', place: firm}
shop: {said: 'shop|store|магазин(?:а|у|е|ом)?', place: firm}
studio: {said: 'studio|agency|студи\w+|агентств\w+', place: firm}
cafe: {said: 'caf[eé]|restaurant|bakery|кафе|кофейн[яиею]|ресторан\w*|пекарн\w+', place: firm}
clinic: {said: 'clinic|practice|surgery|salon|клиник\w+|салон\w*', place: firm}
