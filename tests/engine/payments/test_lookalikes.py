import pytest

from engine.formats.bank import ofx, swift
from engine.formats.bank.reading import Statement
from engine.payments.data import Payment
from engine.payments.lookalikes import Lookalikes
from tests.engine.formats.bank.samples import mt940, read_with
from tests.engine.payments.till import movement

UNSIGNED = "".join(
    f"<STMTTRN><TRNTYPE>{kind}<DTPOSTED>20260105<TRNAMT>5<NAME>{kind}</STMTTRN>" for kind in ("DEBIT", "CREDIT")
)


def paid(details, **more):
    return read_with(swift, mt940(f":61:251230C5,NTRFNONREF\n:86:{details}", "105,", **more)).movements[0]


def resembles(earlier, later):
    return bool(Lookalikes([("P-1", Payment(movement=earlier, statement=1), False)]).of(later, 0))


@pytest.mark.parametrize(
    ("later", "as_stored"),
    [
        (paid("020~00X~20FV 17~32NOWAK"), {"counterparty": "", "reference": "020~00X~20FV 17~32NOWAK"}),
        (paid("/ORDP//NAME/Ann/BENM//NAME/Us"), {"counterparty": "Us"}),
        (paid("/ORDP//NAME/Ann/ULTD//NAME/Lee/REMI/17"), {"counterparty": "Lee", "reference": "17"}),
        (
            paid("/ORDP/IP QAPKO/NZP/ZA JILXE", currency="RUB", number="+1"),
            {"counterparty": "IP QAPKO/NZP/ZA JILXE", "reference": ""},
        ),
        (paid("166?00X?32KÜHN"), {"counterparty": "KšHN", "reference": "Y"}),
        (read_with(ofx, f"<OFX><STMTRS>{UNSIGNED}</STMTRS></OFX>").movements[0], {"amount": 500}),
    ],
)
def test_a_line_that_was_once_read_otherwise_is_noticed(later, as_stored):
    assert later.but(**as_stored) != later
    assert resembles(later.but(**as_stored), later)


def test_another_payer_with_another_id_or_on_another_account_is_new():
    ann = movement(500, "17", "Ann Lee", own_account="DE001", id="A1")
    bob = ann.but(counterparty="Bob Kim", reference="18")
    assert not resembles(ann, bob.but(id="A2"))
    assert not resembles(ann.but(id=""), bob.but(id="", own_account="DE002"))
    assert not resembles(ann, ann.but(amount=-500, reference="Refund 17"))


def test_importing_such_a_file_again_adds_nothing_unasked(make_office):
    office, later = make_office(None), paid("/ORDP//NAME/Ann/BENM//NAME/Us")
    statements = office.workspace.statements

    def preview(line, **options):
        return statements.preview_of(office.drafter, Statement("MT940", (line,)), **options)

    statements.commit(office.drafter, preview(later.but(counterparty="Us")).id)
    assert (preview(later).similar, preview(later).like) == (1, ("P-1",))
    assert statements.commit(office.drafter, preview(later, skip_similar=True).id).new == 0
