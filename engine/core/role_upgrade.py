"""In a workspace from before the bookkeeper and editor roles, those who have used a part keep it."""

import json
from collections.abc import Collection, Iterator

from engine.base import Person, Role
from engine.core.notices import Notice
from engine.core.service import Service
from engine.core.users import User
from engine.core.workflow.runner import SYSTEM

DUE, RESULT = "roles_to_upgrade", "roles_upgraded"
# What took the drafter role.
BOOKKEEPING = (
    "statement_import",
    "documents_import",
    "books_import",
    "accept_match",
    "set_aside",
    "batch_prepare",
    "batch_withdraw",
    "close_scan",
    "close_edit",
    "close_withdraw",
    "reopen_ask",
)
# What an approver may do too. A review or a brief is no sign of use, since the window starts them by itself.
SHARED_WITH_APPROVERS = ("unmatch", "recheck", "close_retry")
READING = ("postings_export", "books_export", "report_export", "books_question")
STILL_READ = (Role.APPROVER, Role.AUDITOR, Role.ADMIN)


class RoleUpgrade(Service):
    def upgrade(self) -> None:
        """Does its work once, and gives nobody a power that they lack today."""
        if not self.store.setting(DUE):
            return
        with self.store.transaction() as db:
            if not (due := self.store.setting(DUE)):  # another process may have held the lock to do it
                return
            earlier = [each for each in self.users.list() if each.active and each.name in due]
            (first,) = db.execute("SELECT actor FROM audit_log WHERE step = 'user_add' ORDER BY seq").fetchone()
            drafters = [each for each in earlier if Role.DRAFTER in each.roles]
            admins = [each.name for each in earlier if Role.ADMIN in each.roles]
            bookkeepers = [each.name for each in drafters if each.name == first or self._needs_the_books(each)]
            editors = [name for name in admins if name == first or self._has_edited(name)]
            for each in earlier:
                gained = {Role.BOOKKEEPER: bookkeepers, Role.EDITOR: editors}
                self._give(each, {role for role, names in gained.items() if each.name in names})
            others = [each.name for each in drafters if each.name not in bookkeepers]
            result = {"bookkeepers": bookkeepers, "editors": editors, "others": others, "admins": admins}
            self.store.set_setting(RESULT, result)
            self.store.set_setting(DUE, None)

    def notices(self, by: Person) -> Iterator[Notice]:
        result = self.store.setting(RESULT)
        if result and by.name in result["admins"] and Role.ADMIN in by.roles:
            nobody = Notice("nobody")
            yield Notice(
                "There are two new roles: bookkeeper, for payments and the books, and editor, for the knowledge base."
                " Those who had used a part kept it. Bookkeepers: {bookkeepers}. Editors: {editors}."
                " Drafters who can no longer work on the books: {others}."
                " To change this, open Administration → Users and roles, or run `countersign user roles`.",
                once=RESULT,
                bookkeepers=", ".join(result["bookkeepers"]) or nobody,
                editors=", ".join(result["editors"]) or nobody,
                others=", ".join(result["others"]) or nobody,
            )

    def _needs_the_books(self, drafter: User) -> bool:
        """Whether they have done something there that their other roles will not allow."""
        steps = [*BOOKKEEPING]
        if Role.APPROVER not in drafter.roles:
            steps += SHARED_WITH_APPROVERS
        if drafter.roles.isdisjoint(STILL_READ):
            steps += READING
        return any(self.audit_log.records(actor=drafter.name, step=step, limit=1) for step in steps)

    def _has_edited(self, name: str) -> bool:
        query = (
            "SELECT 1 FROM audit_log WHERE actor = ?1 AND step IN ('kb_publish', 'change_propose')"
            " AND json_extract(line, '$.fingerprints.kb') IS NOT NULL"
            " UNION ALL SELECT 1 FROM kb_edits WHERE edited_by = ?1"
        )
        return bool(self.store.db.execute(query, [name]).fetchall())

    def _give(self, user: User, roles: Collection[Role]) -> None:
        if not user.roles.issuperset(roles):
            names = sorted(role.value for role in user.roles.union(roles))
            self.store.db.execute("UPDATE users SET roles = ? WHERE name = ?", [json.dumps(names), user.name])
            self.audit_log.record(SYSTEM, "user_roles", "ok", details={"user": user.name, "roles": names})
