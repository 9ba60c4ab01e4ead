"""The tabs of Admin."""

from desktop.i18n import later, tr
from desktop.window.admin.models import ModelsTab
from desktop.window.admin.overview import OverviewTab
from desktop.window.admin.policy import PolicyTab
from desktop.window.admin.settings import SettingsTab
from desktop.window.admin.users import UsersTab
from desktop.window.session import Session
from desktop.window.tabs import Tab, TabbedScreen
from engine.people.person import Role

ADMINS = (Role.ADMIN,)
TABS: dict[str, Tab] = {
    "overview": Tab(later("Overview"), OverviewTab, ADMINS),
    "users": Tab(later("Users and roles"), UsersTab, ADMINS),
    "models": Tab(later("Models"), ModelsTab, ADMINS),
    "policy": Tab(later("Policy"), PolicyTab, ADMINS),
    "settings": Tab(later("Settings"), SettingsTab, ADMINS),
}


class AdminScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Administration"), TABS)
