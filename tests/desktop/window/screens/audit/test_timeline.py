from PySide6.QtCore import Qt

from desktop.window.screens.audit.timeline import PAGE
from tests.engine.books.closing import MARCH, fill
from tests.support.bookkeeping import pay


def test_pages_cover_the_log_once_and_hashes_wait_under_details(launch, office):
    with office.workspace.store.transaction():
        for _ in range(PAGE):
            office.workspace.audit_log.record("admin", "sign_in", "ok")
    user = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    user.go("audit")
    screen, newest = user.shown.shown, office.workspace.audit_log.records(limit=1)[0]
    assert not screen.details.isVisible() and newest.hash not in screen.story.text()
    screen.show_details.click()
    assert screen.details.isVisible() and newest.hash in screen.details.toPlainText()
    keys = [line.key for line in screen.list.lines]
    user.click("Older")
    assert [int(key) for key in keys + [line.key for line in screen.list.lines]] == list(range(newest.seq, 0, -1))
    assert not screen.older.isEnabled()


def test_a_drafter_follows_one_case_but_not_the_whole_log(desk, office):
    case = office.draft("What are your opening hours?").id
    desk.go("audit")
    assert "All records" not in desk.buttons()
    desk.shown.shown.case_box.clear()
    desk.type(desk.shown.shown.case_box, case.lower())
    desk.press(Qt.Key.Key_Return)
    assert desk.shown.shown.list.lines[0].title == f"{case} · Message received"
    desk.click("Open the case")
    assert desk.pane.case == case


def test_each_kind_of_case_opens_where_it_lives(launch, make_office):
    office = fill(make_office(None))
    workspace, by = office.workspace, office.drafter
    payment = pay(office, 4_000, {"1": 4_000})
    batch = workspace.batches.approve(office.approver, workspace.batches.prepare(by).id).id
    close = workspace.closes.approve(office.approver, workspace.closes.start(by, MARCH).id).id
    review = workspace.reviews.run(by).id
    user = launch(workspace.home, runtime=workspace.runtime).sign_in("admin")

    def follow(case, link):
        user.page.go("audit", case)
        user.rest()
        user.click(link)
        return user.shown

    assert follow(payment, "Open in Payments").case == payment
    assert follow(batch, "Open in Payments").shown.page.key == batch
    assert follow(close, "Open in Books").shown.page.view.id == close
    assert follow(review, "Open in Books").tab == "findings"
    for case in (payment, batch, close, review):
        follow(case, "Why was it decided so?")
        assert ("Replay" in user.buttons()) == (case == payment)


def test_an_altered_log_is_reported(desk, office):
    db = office.workspace.store.db
    with office.workspace.store.transaction():
        for trigger in [trigger for trigger in db.triggers if trigger.table == "audit_log"]:
            db.execute(f"DROP TRIGGER {trigger.name}")
        db.execute("DELETE FROM audit_log WHERE seq = 3")
    desk.go("audit")
    assert "The chain is broken" in desk.shown.shown.chain.text()
