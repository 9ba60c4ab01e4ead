"""One set of tokens, in a light and a dark version, from which all the window's looks are made."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

SMALL, BODY, TITLE, DISPLAY = 12, 14, 20, 28


@dataclass(frozen=True)
class Tone:
    fill: str
    ink: str


@dataclass(frozen=True)
class Theme:
    canvas: str
    surface: str
    side: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tones: dict[str, Tone]


LIGHT = Theme(
    canvas="#f6f7f9",
    surface="#ffffff",
    side="#eceff3",
    border="#d9dee5",
    text="#1c2430",
    muted="#5b6675",
    accent="#2458c5",
    on_accent="#ffffff",
    tones={
        "info": Tone("#e4edfd", "#1b438f"),
        "good": Tone("#e2f4e8", "#17602f"),
        "warning": Tone("#fdf1d6", "#714a00"),
        "error": Tone("#fce7e6", "#9c231c"),
        "private": Tone("#eee6fb", "#563294"),
        "plain": Tone("#edeff2", "#465060"),
    },
)
DARK = Theme(
    canvas="#171a20",
    surface="#1f232b",
    side="#13161b",
    border="#353c48",
    text="#e6e9ee",
    muted="#9ba5b4",
    accent="#7ea8ff",
    on_accent="#0e1729",
    tones={
        "info": Tone("#22334f", "#b8d0ff"),
        "good": Tone("#1d3a2a", "#a3e0b8"),
        "warning": Tone("#41351a", "#f2d28b"),
        "error": Tone("#472524", "#ffb8b2"),
        "private": Tone("#372b52", "#d5c0fb"),
        "plain": Tone("#2c323d", "#bcc4d0"),
    },
)
_current = LIGHT


def current() -> Theme:
    return _current


def system_is_dark() -> bool:
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def font(size: int = BODY, *, bold: bool = False) -> QFont:
    made = QApplication.font()
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def apply(*, dark: bool) -> None:
    global _current
    _current = DARK if dark else LIGHT
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = _sheet(_current)
    if app.styleSheet() == sheet:
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setFont(font())
    app.setPalette(_palette(_current))
    app.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.surface), QColor(theme.canvas))
    role = QPalette.ColorRole
    colours = {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.surface: (role.Base, role.ToolTipBase),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Link, role.Accent),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(role.HighlightedText, QColor(theme.on_accent))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    return palette


def _sheet(t: Theme) -> str:
    chosen = t.tones["info"]
    tones = "".join(
        f"""
        QFrame[tone="{name}"] {{ background: {tone.fill}; border-radius: 6px; }}
        QFrame[tone="{name}"] QLabel {{ color: {tone.ink}; }}
        QLabel[chip="{name}"] {{ background: {tone.fill}; color: {tone.ink}; border-radius: 4px;
            padding: 2px 7px; font-size: {SMALL}px; }}"""
        for name, tone in t.tones.items()
    )
    return f"""
        QWidget {{ font-size: {BODY}px; }}
        QLabel[role="display"] {{ font-size: {DISPLAY}px; font-weight: 600; }}
        QLabel[role="title"] {{ font-size: {TITLE}px; font-weight: 600; }}
        QLabel[role="strong"] {{ font-weight: 600; }}
        QLabel[role="quote"] {{ font-style: italic; }}
        QLabel[role="muted"] {{ color: {t.muted}; }}
        QLabel[role="small"] {{ color: {t.muted}; font-size: {SMALL}px; }}
        QLabel[role="heading"] {{ color: {t.muted}; font-size: {SMALL}px; font-weight: 600; }}
        QLabel[chip="outline"] {{ border: 1px solid {t.border}; border-radius: 4px; padding: 1px 6px;
            color: {t.muted}; font-size: {SMALL}px; }}
        QFrame[role="card"] {{ background: {t.surface}; border: 1px solid {t.border}; border-radius: 8px; }}
        QFrame[chosen="true"] {{ border-color: {t.accent}; background: {chosen.fill}; }}
        QFrame[role="side"] {{ background: {t.side}; border-right: 1px solid {t.border}; }}
        QFrame[role="column"] {{ background: {t.surface}; }}
        QFrame[role="bar"] {{ background: {t.surface}; border-top: 1px solid {t.border}; }}
        QFrame[role="tabs"] {{ background: {t.surface}; border-bottom: 1px solid {t.border}; }}
        QTabBar {{ outline: none; }}
        QTabBar::tab {{ background: transparent; color: {t.muted}; padding: 12px 14px 10px;
            border-bottom: 3px solid transparent; }}
        QTabBar::tab:hover {{ color: {t.text}; }}
        QTabBar::tab:selected {{ color: {t.text}; border-bottom-color: {t.accent}; }}
        QTabBar::tab:selected:focus {{ background: {chosen.fill}; }}
        QSplitter::handle {{ background: {t.border}; }}
        QScrollArea, QListView[role="bare"] {{ border: none; background: transparent; }}
        QTableView {{ background: {t.surface}; border: 1px solid {t.border}; outline: none; }}
        QTableView:focus {{ border-color: {t.accent}; }}
        QTableView::item {{ border-bottom: 1px solid {t.side}; padding: 0 6px; }}
        QTableView::item:selected {{ background: {chosen.fill}; color: {t.text}; }}
        QHeaderView {{ background: {t.surface}; }}
        QHeaderView::section {{ background: {t.surface}; color: {t.muted}; font-size: {SMALL}px; font-weight: 600;
            border: none; border-bottom: 1px solid {t.border}; padding: 6px 9px; }}
        QPushButton {{ background: {t.surface}; border: 1px solid {t.border}; border-radius: 6px; padding: 6px 14px; }}
        QPushButton:hover {{ border-color: {t.muted}; }}
        QPushButton:focus {{ border: 2px solid {t.accent}; padding: 5px 13px; outline: none; }}
        QPushButton[role="primary"] {{ background: {t.accent}; border-color: {t.accent}; color: {t.on_accent};
            font-weight: 600; }}
        QPushButton[role="primary"]:focus {{ border-color: {t.text}; }}
        QPushButton[role="quiet"] {{ background: transparent; border-color: transparent; color: {t.accent};
            padding: 3px 8px; }}
        QPushButton[role="quiet"]:hover {{ background: {chosen.fill}; }}
        QPushButton[role="quiet"]:focus {{ border-color: {t.accent}; padding: 2px 7px; }}
        QPushButton[role="figure"] {{ background: transparent; border: 1px solid transparent; color: {t.accent};
            font-size: {TITLE}px; font-weight: 600; padding: 0; }}
        QPushButton[role="figure"][small="true"] {{ font-size: {SMALL}px; font-weight: 400; }}
        QPushButton[role="figure"]:hover {{ background: {chosen.fill}; }}
        QPushButton[role="figure"]:focus {{ border-color: {t.accent}; }}
        QPushButton[role="danger"]:enabled {{ color: {t.tones["error"].ink}; background: {t.tones["error"].fill}; }}
        QPushButton:disabled {{ background: {t.side}; border-color: {t.border}; color: {t.muted}; }}
        QPushButton[role="quiet"]:disabled {{ background: transparent; border-color: transparent; }}
        QPushButton::menu-indicator {{ width: 0; }}
        QLineEdit, QTextEdit, QPlainTextEdit {{ background: {t.surface}; border: 1px solid {t.border};
            border-radius: 6px; padding: 5px 7px; }}
        QLineEdit:focus, QTextEdit:focus, QPlainTextEdit:focus {{ border-color: {t.accent}; }}
        QTextEdit[role="bare"] {{ border-color: transparent; background: transparent; padding: 0; }}
        QTextEdit[role="bare"]:focus {{ border-color: {t.border}; }}
        QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {{ width: 12px; height: 12px;
            border: 1px solid {t.muted}; border-radius: 2px; background: {t.surface}; }}
        QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
        QMenu {{ background: {t.surface}; border: 1px solid {t.border}; padding: 4px; }}
        QMenu::item {{ padding: 6px 18px; border-radius: 4px; }}
        QMenu::item:selected {{ background: {chosen.fill}; color: {chosen.ink}; }}
        QProgressBar {{ background: {t.side}; border: none; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {t.accent}; border-radius: 3px; }}
        QScrollBar:vertical {{ background: transparent; width: 10px; margin: 2px; }}
        QScrollBar::handle:vertical {{ background: {t.border}; border-radius: 3px; min-height: 32px; }}
        QScrollBar::handle:vertical:hover {{ background: {t.muted}; }}
        QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
        QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: transparent; }}
        {tones}
        QFrame[role="strip"] {{ border-radius: 0; }}"""
