"""Replies: taking a message in, drafting, editing, signing, and the outbox."""

from engine.api.calls import command, query
from engine.core.workflow import Row
from engine.formats.message import Message
from engine.language.risks import RISK_OF
from engine.policy.phrases import fold
from engine.replies.case_search import MAX_QUERY, CaseSearch
from engine.replies.data import Mark, Part, State, Wording
from engine.replies.differences import NEW, Difference
from engine.replies.draft_queue import LOADING, DraftQueue
from engine.replies.editing import paragraphs
from engine.replies.estimates.calls import Call
from engine.replies.manual_drafting import ManualDrafting, Passage
from engine.replies.outbox.service import Outbox
from engine.replies.outbox.stays import PRESENT, UNCOLLECTED, ReplyFile
from engine.replies.reader import MessageReader, Triage
from engine.replies.risk import URGENT
from engine.replies.service import Replies
from engine.replies.views import Asked, Received, ReplyView
from engine.replies.workflow import CLINICIAN, ENDED, OPEN, RUNNING, STEPS, WAITING
from kb.content.blanks import split_blanks
from kb.content.entry import Entry

warm_up, warm_up_for = query.model(MessageReader.warm_up), query.model(MessageReader.warm_up_for)
triage, stop_drafting = query.model(MessageReader.triage), query(DraftQueue.stop)

receive, start = command(Replies.receive), command(ManualDrafting.start)
run, draft, resume = command.model(Replies.run), command.model(Replies.draft), command.model(Replies.resume)

view, listing = query(Replies.view), query(Replies.listing)
search, related = query(CaseSearch.search), query(CaseSearch.related)
entries, passages = query(Replies.entries), query(ManualDrafting.passages)

edit, fill, confirm = command(Replies.edit), command(Replies.fill), command(Replies.confirm)
add_snippet, insert = command(Replies.add_snippet), command(ManualDrafting.insert)
add_note, assign = command(ManualDrafting.add_note), command(Replies.assign)

choose_entry, from_note = command.model(Replies.choose_entry), command.model(Replies.from_note)
reword, redraft = command.model(Replies.reword), command.model(Replies.redraft)
mark, not_medical = command.model(Replies.mark), command.model(Replies.not_medical)

approve, reject, dismiss = command(Replies.approve), command(Replies.reject), command(Replies.dismiss)
settle_delivery, follow_up = command(Replies.settle_delivery), command(Replies.follow_up)

uncollected, neglected = query(Outbox.uncollected), query(Outbox.neglected)
collect, write_again = command(Outbox.collect), command(Outbox.write_again)
