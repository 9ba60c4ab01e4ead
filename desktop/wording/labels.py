"""The engine's codes in words, for the window and the terminal alike."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial

from desktop.wording import N_, tr, translate_message
from desktop.wording.steps import STEPS
from engine.api import Role
from engine.api.replies import RISK_OF, Call, State

STATES = {
    "ready": N_("Draft ready"),
    "awaiting_approval": N_("Needs a second signature"),
    "needs_staff": N_("Needs a person"),
    "denied": N_("Refused by policy"),
    "rejected": N_("Returned to the drafter"),
    "dismissed": N_("No reply needed"),
    "approved": N_("Signed, being handed over"),
    "sent": N_("Ready to send"),
    "undelivered": N_("Not delivered"),
    "erased": N_("Erased"),
    "parsed": N_("Not matched yet"),
    "candidates": N_("Being matched"),
    "auto_matched": N_("Matched automatically"),
    "needs_review": N_("Needs review"),
    "matched": N_("Matched by a person"),
    "set_aside": N_("Set aside"),
    "posted": N_("Posted"),
    "verified": N_("Posted and verified"),
    "unverified": N_("Posted, not verified"),
    "void": N_("Void, nothing posted"),
    "locked": N_("Locked, report being built"),
    "unreported": N_("Locked, without a report"),
    "closed": N_("Month closed"),
    "lapsed": N_("Posted, month left open"),
    "reopened": N_("Month reopened"),
    "started": N_("Review started"),
    "gathered": N_("Facts gathered"),
    "judged": N_("Facts judged"),
    "complete": N_("Complete review"),
    "partial": N_("Incomplete review"),
    "failed": N_("Failed"),
    "taken_back": N_("Withdrawn, nothing posted"),
}

REASONS = {
    "legal_threat": N_("the customer mentions legal action"),
    "complaint": N_("the message is a complaint"),
    "fraud": N_("possible fraud or theft"),
    "scam": N_("a scam may be under way"),
    "bereavement": N_("someone has died"),
    "vulnerability": N_("the customer may be in hardship or need extra care"),
    "data_request": N_("a request about personal data"),
    "third_party": N_("the customer asks about another person"),
    "third_language": N_("a part of the message is in another language"),
    "file_cut_short": N_("the mail may have been cut short"),
    "attachment_unread": N_("an attachment was not read"),
    "claimed_promise": N_("the customer says that something was promised"),
    "large_amount": N_("the message names a large amount"),
    "medical": N_("a medical question, for a clinician"),
    "emergency": N_("possible medical emergency"),
    "self_harm": N_("possible risk of self-harm"),
    "consent_withdrawn": N_("the customer has withdrawn consent"),
    "no_consent": N_("the register holds no consent of this customer"),
    "intent_not_allowed": N_("the policy does not allow this kind of request"),
    "entry_not_allowed": N_("the policy keeps the matching entry for staff"),
    "unsure": N_("no approved answer surely fits"),
    "check_answer": N_("check that the answer fits the question"),
    "own_case": N_("the customer asks about their own case"),
    "negated": N_("the customer tells us not to, or does not want it"),
    "only_thanks": N_("the customer only says thank you"),
    "question_unanswered": N_("one of the customer's questions has no answer"),
    "template_gone": N_("its template is no longer in force"),
    "no_knowledge": N_("no knowledge base has been published"),
    "other_language": N_("the matching entry is in another language"),
    "model_fault": N_("a model failed"),
    "message_too_long": N_("the message is too long for the program, so read it all yourself"),
    "cancelled": N_("drafting was cancelled"),
    "over_budget": N_("drafting took more than its budget"),
    "step_failed": N_("a step failed"),
    "sent_after_backup": N_("a reply was handed over after the restored backup was made, so check before answering"),
    "delivery_unknown": N_("the program stopped during the hand-over, so check whether the reply went"),
    "automatic": N_("automatic mail"),
    "bounce": N_("a mail server's report that a mail was not delivered"),
    "not_delivered": N_("the reply was not delivered"),
    "no_answer": N_("the reply has no answer yet"),
    "empty_blank": N_("a blank is not filled in"),
    "unknown_token": N_("the reply holds a token that belongs to nobody in this case"),
    "unsourced_figure": N_("a figure has no source"),
    "estimate_without_conditions": N_("the estimate needs its conditions: restore them, or remove it"),
    "forbidden_promise": N_("the reply makes a promise that the policy forbids"),
    "other_persons_data": N_("the reply holds another person's data"),
    "reply_too_long": N_("the reply is longer than the policy allows"),
    "model_escalated": N_("the model found the message sensitive"),
    "model_words": N_("the reply holds the model's own words"),
    "staff_words": N_("staff changed the wording"),
    "staff_figure": N_("staff's words hold a figure"),
    "staff_money": N_("staff's words are about money"),
    "staff_promise": N_("staff's words make a promise"),
    "conditions_cut": N_("a price or rate is quoted without all its conditions"),
    "new_personal_data": N_("staff's words add a name or a contact"),
    "wrong_password": N_("wrong password"),
    "unknown_name": N_("no such user"),
    "disabled": N_("the account is disabled"),
    "while_locked": N_("attempts made while the workspace was locked"),
    "tally_reset": N_("the count of failed attempts was reset"),
    "tailoring_language": N_("the model in use does not write this language"),
    "tailoring_two_languages": N_("the entry is not in the customer's language"),
    "tailoring_unread": N_("the model may not read this message"),
    "tailoring_held": N_("a person must check this draft first"),
    "dropped_figure": N_("the model's sentence held a figure or a link"),
    "dropped_number_in_words": N_("the model's sentence held a number in words"),
    "dropped_promise": N_("the model's sentence promised or confirmed something"),
    "dropped_admission": N_("the model's sentence admitted a fault"),
    "dropped_echoed_instruction": N_("the model's sentence followed an instruction in the message"),
    "dropped_new_fact": N_("the model's sentence said something that the customer did not"),
    "dropped_garbled": N_("the model's sentence was garbled"),
    "replay_same_draft": N_("the machine wrote the same draft, byte for byte"),
    "replay_same_on_other_build": N_("the machine wrote the same draft, though on another build of the program"),
    "replay_same_decision": N_("the machine drafted no answer then, and drafts none now, for the same reasons"),
    "replay_other_hiding": N_("this version of the program hides other words of the message"),
    "replay_other_policy": N_("the message is now read or judged otherwise, under the same policy"),
    "replay_other_search": N_("the search or the model's check now decides otherwise"),
    "replay_other_prompt": N_("this version of the program asks the model in other words"),
    "replay_other_build": N_("the draft was made on another build or processor, which may round otherwise"),
    "replay_other_words": N_("the same versions gave other words"),
    "replay_erased": N_("the case was erased"),
    "replay_example_erased": N_("the search used an example question from a case that was erased since"),
    "replay_no_consent": N_("the register no longer allows this customer's message to be processed"),
    "replay_no_draft": N_("the case holds no finished work of the machine"),
    "replay_was_stopped": N_("the draft was cancelled or failed at the time"),
    "replay_version_lost": N_("a stored version is missing or damaged, so restore a backup"),
    "replay_model_missing": N_("a model is not on this machine, so ask an admin to install it"),
    "replay_model_retired": N_("this version of the program no longer has the model that was used"),
    "replay_failed": N_("a model or a step failed just now, so check the models and try again"),
    "replay_cancelled": N_("the replay was cancelled"),
    "replay_not_offered": N_("cases of this kind cannot be replayed"),
    "replay_same_matching": N_("the stored scores and threshold lead to the same decision"),
    "replay_other_matching": N_("the stored scores and threshold now lead to another decision"),
    "above_threshold": N_("the level in force admits it"),
    "other_kind": N_("matches of this kind are not automatic yet"),
    "no_threshold": N_("automatic matching is off"),
    "low_score": N_("the best proposal's score is below the threshold"),
    "small_margin": N_("the best proposal's lead over the next is below the threshold"),
    "no_proposal": N_("no open invoice fits"),
    "maybe_repeated": N_("an earlier statement has a payment like it, so it may have been imported twice"),
    "other_purpose": N_("the reference speaks of a refund, a loan, an advance or a discount"),
    "other_year": N_("the reference dates the invoice in another year"),
    "money_out": N_("money out is always for a person"),
    "in_journal": N_("a journal's entry has it already"),
    "other_side": N_("it is the other side of a transfer between your own accounts"),
    "held_by_person": N_("a person undid an earlier decision"),
    "invoice_taken": N_("its invoice went to another payment meanwhile"),
    "already_paid": N_("the invoice that it quotes is already paid"),
    "ambiguous": N_("another proposal fits about as well"),
    "currency": N_("the currencies differ"),
    "model": N_("only the model could read the reference"),
    "no_invoice": N_("nothing that is open fits"),
    "other_customer": N_("the invoice is not the payer's"),
    "other_number": N_("the reference quotes another number"),
    "transfer": N_("it looks like a transfer between your own accounts"),
    "maybe_journal": N_("a journal has the same sum on about that day"),
    "unclear_split": N_("the payment does not cover all that it quotes"),
    "unsure_payer": N_("it is not certain who paid"),
    "weak": N_("too little speaks for the proposal"),
    "balance_differs": N_("the statement's balances do not add up"),
    "reversed": N_("its posting was reversed"),
    "payment_changed": N_("one of its payments was changed"),
    "import_taken_back": N_("an import that it rests on was taken back"),
    "books_changed": N_("the books changed meanwhile"),
    "restored": N_("a backup was restored while it waited"),
    "posted_before_restore": N_("it repeats postings that a restore undid"),
    "read_back_differs": N_("the ledger did not return what was signed"),
    "read_back_failed": N_("the entries could not be read back"),
    "changed_after_posting": N_("entries were added before the month could be locked"),
    "report_failed": N_("the report could not be built"),
    "month_locked": N_("a close locked its month"),
    "months_changed": N_("another month was closed or reopened meanwhile"),
    "bank_differs": N_("the books differed from the bank"),
    "statement_missing": N_("a statement was missing"),
    "balance_typed": N_("a person had typed the bank's balance"),
    "lines_unposted": N_("statement lines were not posted"),
    "bank_not_compared": N_("the books were not compared with the bank"),
    "month_not_over": N_("the month was not over yet"),
    "closed_before_restore": N_("it repeats a close that a restore undid"),
    "fetch_failed": N_("a part of the books could not be read"),
    "review_interrupted": N_("the program stopped during the review"),
    "treasurer_failed": N_("the checks of debts and cash failed"),
    "accountant_failed": N_("the checks of the entries failed"),
    "analyst_failed": N_("the checks of income and margin failed"),
    "chief_failed": N_("the check for missing data failed"),
    "was_medical": N_("it was first taken for a medical question or an emergency"),
    "was_rejected": N_("an earlier version was rejected"),
}

VERDICTS = {
    **STATES,
    "done": N_("Done"),
    "ok": N_("Done"),
    "refused": N_("Refused"),
    "fault": N_("Failed"),
    "allowed": N_("Allowed"),
    "escalated": N_("Escalated"),
    "sure": N_("Sure"),
    "unsure": N_("Not sure"),
    "released": N_("Released by one person"),
    "approved": N_("Approved by a second person"),
    "self_signed": N_("Self-signed"),
    "intended": N_("About to be written"),
    "unknown": N_("Outcome unknown"),
    "overruled": N_("Overruled"),
    "placed": N_("Hold placed"),
    "lifted": N_("Hold released"),
    "given": N_("Consent given"),
    "withdrawn": N_("Consent withdrawn"),
    "accepted": N_("Accepted"),
    "declined": N_("Declined"),
    "retired": N_("No longer used"),
    "fine": N_("Found fine"),
    "problem": N_("A problem was found"),
    "identical": N_("Identical"),
    "different": N_("Different"),
    "unavailable": N_("Unavailable"),
    "behind": N_("The clock was behind the log"),
    "ahead": N_("The clock was far ahead of the log"),
    "rotated": N_("Key replaced"),
    "direction_in": N_("Money in"),
    "direction_out": N_("Money out"),
    "brought_back": N_("Brought back from automatic mail"),
    "followed_up": N_("Followed up"),
    "went": N_("It had gone"),
    "send_again": N_("It had not gone"),
}

RISKS: dict[str, str] = {
    **{str(risk): REASONS[risk] for risk in RISK_OF.values() if risk in REASONS},
    "medical": N_("a medical question"),
    "legal": REASONS["legal_threat"],
}

SOURCES = {
    "kb": N_("Knowledge base"),
    "tool": N_("Calculated"),
    "template": N_("Approved wording"),
    "model": N_("Model's words"),
    "staff": N_("Staff's words"),
}

ROLES = {
    "drafter": N_("Drafter"),
    "approver": N_("Approver"),
    "clinician": N_("Clinician"),
    "trainee": N_("Trainee"),
    "bookkeeper": N_("Bookkeeper"),
    "editor": N_("Editor"),
    "auditor": N_("Auditor"),
    "admin": N_("Admin"),
}

KINDS = {
    "PERSON": N_("name"),
    "PHONE": N_("phone number"),
    "EMAIL": N_("email address"),
    "CARD": N_("card number"),
    "ACCOUNT": N_("account number"),
    "ADDRESS": N_("address"),
    "HANDLE": N_("messenger handle"),
    "LINK": N_("link"),
    "IP": N_("IP address"),
    "POSTCODE": N_("postcode"),
    "BIRTH": N_("date of birth"),
    "AGE": N_("age"),
    "PLACE": N_("place"),
    "EMPLOYER": N_("employer"),
    "SSN": N_("social security number"),
    "NHS": N_("NHS number"),
    "INSURANCE": N_("insurance number"),
    "SNILS": N_("SNILS"),
    "INN": N_("tax number (INN)"),
    "PASSPORT": N_("passport"),
    "OMS": N_("OMS policy"),
    "LICENCE": N_("driving licence"),
    "PLATE": N_("number plate"),
    "RECORD": N_("medical record number"),
    "DEVICE": N_("device number"),
    "ID": N_("identifier"),
    "HIDDEN": N_("hidden by staff"),
    "HEALTH": N_("health details"),
    "SECRET": N_("CVV, PIN or password"),
}

BASES = {
    "contract": N_("a contract with the customer"),
    "consent": N_("the customer's consent"),
    "legitimate_interest": N_("legitimate interest"),
    "legal_obligation": N_("a legal obligation"),
    "medical_care": N_("medical care under professional secrecy"),
}


def _word(table: Mapping[str, str], code: str) -> str:
    """An organisation's own rule or kind has no label but its code."""
    return tr(table[code]) if code in table else code.replace("_", " ").lower()


reason, risk, step, verdict = (partial(_word, table) for table in (REASONS, RISKS, STEPS, VERDICTS))
source, role, kind, basis = (partial(_word, table) for table in (SOURCES, ROLES, KINDS, BASES))


def state(code: str) -> str:
    return tr(STATES[code]) if code in STATES else tr("Being drafted")


def status(code: str, reasons: Iterable[str]) -> str:
    """As in "Needs a second signature: the message is a complaint"."""
    why = "; ".join(map(reason, reasons))
    return f"{state(code)}: {why}" if why and code not in {State.SENT, State.DISMISSED} else state(code)


def notice(code: str) -> str:
    return tr("The draft stays in approved wording: {reason}.", reason=reason(code))


def working(call: Call) -> list[str]:
    return [tr("No figure. {why}", why=line) if call.refusal else translate_message(line) for line in call.working]


def roles(held: Collection[Role]) -> str:
    return ", ".join(role(each) for each in Role if each in held)


def new_history(seq: int) -> str:
    return tr(
        "The log was restored, or accepted as it was, at record {seq}. Records written just before may be lost.",
        seq=seq,
    )
