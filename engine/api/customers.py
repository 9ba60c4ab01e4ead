"""Customers and their rights: the register, consents, the access report, erasure, and shadow mode."""

from engine.api.calls import command, query
from engine.core.tombstones import Reason
from engine.core.workflow.personal_data import HeldCase
from engine.customers.consent import Consent, Consents
from engine.customers.contacts import Contacts, Filing, Sender, Shared, Suggestion
from engine.customers.holds import Hold, Holds
from engine.customers.register import one_line
from engine.intake.shadow import Shadow, Survey
from engine.privacy.access import Access, Dossier, Elsewhere, Source
from engine.privacy.customer_search import Customer, Customers, Match
from engine.privacy.erasure import Act, Erased, Erasure, Preview
from engine.privacy.hiding import HIDDEN
from engine.privacy.retention import Due, Retention, Withdrawn
from engine.privacy.splitting import Split

find, resolve, get = query(Customers.find), query(Customers.resolve), query(Customers.get)
add, remove = command(Customers.add), command(Customers.remove)
merge, split = command(Customers.merge), command(Customers.split)

filing, readdress = query(Contacts.filing), command(Contacts.readdress)
suggestions, confirm, decline = query(Contacts.suggested), command(Contacts.confirm), command(Contacts.decline)
shared_addresses = query(Contacts.shared)
mark_shared, mark_personal = command(Contacts.mark_shared), command(Contacts.mark_personal)
record_consent, withdraw_consent = command(Consents.record), command(Consents.withdraw)

dossier, elsewhere = query(Access.dossier), query(Access.elsewhere)
access_report, save_access_report = query.model(Access.report), command(Access.export)

holds, place_hold, release_hold = query(Holds.listing), command(Holds.place), command(Holds.release)
preview_erasure, erase, erasures = query(Erasure.preview), command(Erasure.erase), query(Erasure.history)
due, sweep = query(Retention.due), command(Retention.sweep)
check_act_folder = query(Erasure.check_folder)
act, write_act = query(Erasure.act), command(Erasure.write_act)

survey, save_survey = query.backlog(Shadow.survey), command(Shadow.save_report)
