"""The tabs of Admin."""

from desktop.window.screens.admin.models import ModelsTab
from desktop.window.screens.admin.overview import OverviewTab
from desktop.window.screens.admin.policy import PolicyTab
from desktop.window.screens.admin.settings import SettingsTab
from desktop.window.screens.admin.users import UsersTab
from desktop.window.session import Session
from desktop.window.widgets.tabs import Tab, TabbedScreen
from desktop.wording import N_, tr
from engine.api import Role

ADMINS = (Role.ADMIN,)
TABS: dict[str, Tab] = {
    "overview": Tab(N_("Overview"), OverviewTab, ADMINS),
    "users": Tab(N_("Users and roles"), UsersTab, ADMINS),
    "models": Tab(N_("Models"), ModelsTab, ADMINS),
    "policy": Tab(N_("Policy"), PolicyTab, ADMINS),
    "settings": Tab(N_("Settings"), SettingsTab, ADMINS),
}


class AdminScreen(TabbedScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Administration"), TABS)
