from contextlib import closing

from engine.admin.restore.service import Login, restore
from engine.privacy.splitting import Split
from tests.support.office import PASSWORD, Office, scripted_runtime
from tests.support.workspaces import unlock_workspace

BOX, HOME, TOM, PHONE = "willow@mail.example", "hales@mail.example", "tom@mail.example", "+447700900456"


def test_people_who_were_told_apart_after_a_backup_stay_apart(office, customers, write, whose, tmp_path):
    workspace, by = office.workspace, office.admin
    cases = [write(sender) for sender in (BOX, BOX, TOM, PHONE, HOME, HOME)]
    customers.merge(by, whose(cases[3]), whose(cases[2]))
    workspace.consents.withdraw(by, whose(cases[0]))
    workspace.holds.place(by, whose(cases[2]), "Claim 7")
    workspace.backups.configure(by, folder=tmp_path / "backups")
    backup = workspace.backups.make(by).path
    office.workspace.contacts.mark_shared(by, BOX)
    for case in (cases[3], cases[5]):
        customers.split(by, whose(case), Split(cases=(case,)))
    before = list(map(whose, cases))
    workspace.close()

    restore(backup, workspace.home, Login("admin", PASSWORD))
    with closing(unlock_workspace(workspace.home, "admin", PASSWORD, scripted_runtime())) as workspace:
        office = Office(workspace, *[workspace.user] * 3)
        assert [workspace.contacts.filing(workspace.user, case).customer_id for case in cases] == before
        assert all(workspace.customers.get(workspace.user, each).withdrawn for each in before[:2])
        assert (
            workspace.holds.held() == set(before[2:4]) and office.draft("Hello", sender=PHONE).customer_id == before[3]
        )
        assert [office.draft("Hello", sender=sender).customer_id in before for sender in (BOX, HOME)] == [False, False]
