"""F1: the manual in a window of its own, open at the guide for what is on screen. It reads only the manual's files."""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import QEvent, QSize, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from desktop.drawing import theme
from desktop.window.widgets.controls import STRETCH, Banner, button, column, row, shortcut
from desktop.wording import current_language, tr

PACKAGE = Path(__file__).resolve().parents[2]
MANUAL = PACKAGE / "manual" if (PACKAGE / "manual").is_dir() else PACKAGE.parent / "docs"  # installed, or a checkout
# For a page before the desk, a place or a place's tab: its guide, and the English section.
GUIDES = {
    "guides": "basics#finding-your-guide",
    "sign_in": "basics#signing-in",
    "locked": "basics#stepping-away",
    "set_up": "admin#the-first-run",
    "recover": "admin#a-forgotten-password",
    "restore": "admin#backups",
    "inbox": "drafter#answering-a-message",
    "sign": "approver#signing-a-reply",
    "clinician": "clinician#answering-a-medical-question",
    "returned": "drafter#returned-replies",
    "sent": "drafter#sending",
    "closed": "drafter#closed-cases",
    "customers": "customers#finding-a-person",
    "payments": "bookkeeper#reviewing",
    "payments/posting": "bookkeeper#posting",
    "payments/rules": "bookkeeper#rules",
    "payments/imports": "bookkeeper#importing",
    "payments/automation": "bookkeeper#automatic-matching",
    "payments/report": "bookkeeper#the-report",
    "books": "owner#today",
    "books/findings": "owner#findings",
    "books/statements": "owner#financial-statements",
    "books/bank": "bookkeeper#tie-the-books-to-the-bank",
    "books/journal": "bookkeeper#the-journal",
    "books/vat": "bookkeeper#vat-and-currencies",
    "books/close": "bookkeeper#closing-a-month",
    "knowledge": "editor#edit-an-entry",
    "knowledge/suggest": "editor#get-more-example-questions",
    "knowledge/try": "editor#try-a-question",
    "knowledge/publish": "editor#review-and-publish",
    "knowledge/gaps": "editor#questions-with-no-answer",
    "knowledge/files": "editor#import-and-export",
    "audit": "auditor#who-did-what",
    "audit/why": "auditor#why-a-reply-said-what-it-did",
    "audit/proof": "auditor#taking-proof-away",
    "audit/backups": "admin#backups",
    "quality": "admin#confidence",
    "quality/second_look": "approver#second-looks",
    "quality/changes": "admin#trying-a-change",
    "quality/examples": "admin#learning-from-corrections",
    "admin": "admin#overview",
    "admin/users": "admin#users-and-roles",
    "admin/models": "admin#models",
    "admin/policy": "admin#policy",
    "admin/settings": "admin#settings",
}


def _render(page: Path) -> tuple[str, list[str]]:
    """The page as HTML, and its headings' anchors. Qt's own Markdown reader gives headings none."""
    markdown, anchors = MarkdownIt("commonmark", {"html": False}).enable("table"), []
    tokens = markdown.parse(page.read_text("utf-8"))
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            anchors.append(re.sub(r"[^\w\- ]", "", heading.content.lower()).replace(" ", "-"))
            opening.attrSet("id", anchors[-1])
    return markdown.renderer.render(tokens, markdown.options, {}), anchors


def guide(topic: str) -> QUrl:
    """A tab with no section of its own gets its place's. A translation has the English sections, in their order."""
    name, _, section = (GUIDES.get(topic) or GUIDES[topic.partition("/")[0]]).partition("#")
    english, own = MANUAL / "guides" / f"{name}.md", MANUAL / "guides" / current_language() / f"{name}.md"
    page = own if own.is_file() else english
    url = QUrl.fromLocalFile(page)
    url.setFragment(_render(page)[1][_render(english)[1].index(section)])
    return url


def _in_manual(url: QUrl) -> Path | None:
    path = Path(url.toLocalFile()).resolve()
    return path if path.is_relative_to(MANUAL) and path.is_file() else None


class Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage | str:
        path, colours = _in_manual(self.source().resolved(name)), theme.current()
        if path and path.suffix == ".md":
            return f"""<style>
                a {{ color: {colours.accent}; }} h2 {{ margin-top: 24px; }} p, li {{ line-height: 125%; }}
                table {{ border-collapse: collapse; margin-top: 8px; }} pre, th {{ background: {colours.side}; }}
                td, th {{ border: 1px solid {colours.border}; padding: 5px 8px; text-align: left; }}
                pre {{ white-space: pre-wrap; }} img {{ max-width: 100%; }}</style>{_render(path)[0]}"""
        if not path:
            return QImage()
        return QImage(path).scaledToWidth(self.viewport().width() - 48, Qt.TransformationMode.SmoothTransformation)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:  # light to dark
            self.reload()


class Help(QWidget):
    """Not a dialog, which the lock would take for unsaved work."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.pages, self.notice = Pages(openLinks=False), Banner()
        self.pages.document().setDocumentMargin(16)
        self.pages.anchorClicked.connect(self._follow)
        self.pages.sourceChanged.connect(self.notice.hide)
        self.back, self.guides = button("", self.pages.backward), button("", lambda: self.open("guides"))
        self.pages.backwardAvailable.connect(self.back.setEnabled)
        self.setLayout(column(row(self.back, self.guides, STRETCH), self.notice, self.pages, margin=10))
        shortcut(self, ["Esc"], self.close)
        self.resize(self.screen().availableSize().boundedTo(QSize(820, 680)))

    def open(self, topic: str) -> None:
        self.setWindowTitle(tr("Help"))
        self.pages.setAccessibleName(tr("Help"))
        self.back.setText(tr("Go back"))
        self.guides.setText(tr("All guides"))
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.activateWindow()
        self.pages.setFocus()
        self._follow(guide(topic))

    def _follow(self, url: QUrl) -> None:
        if (path := _in_manual(url)) and path.suffix == ".md":
            self.pages.setSource(url, QTextDocument.ResourceType.HtmlResource)
        else:
            self.notice.tell("info", tr("This link leads out of the manual: {address}", address=url.toDisplayString()))
