"""A page of our own HTML, set for reading in the theme's colours."""

from dataclasses import asdict

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QFontDatabase, QImage
from PySide6.QtWidgets import QTextBrowser

from storyjudge_app.theme import DARK, LIGHT, is_dark

_STYLE = """
h1 {{ font-size: x-large; font-weight: 600; margin-bottom: 8px }}
h2 {{ font-size: large; font-weight: 600; margin-top: 22px; margin-bottom: 4px }}
h3, h4, h5, h6 {{ font-size: medium; font-weight: 600; margin-top: 14px; margin-bottom: 2px }}
p {{ margin-top: 6px; margin-bottom: 6px }}
li {{ margin-bottom: 4px }}
a {{ color: {accent} }}
img {{ max-width: 100% }}
code, pre {{ font-family: "{fixed}" }}
pre {{ background-color: {window}; white-space: pre-wrap }}
table {{ border-collapse: collapse; margin-top: 6px; margin-bottom: 10px }}
th, td {{ padding: 4px 18px 4px 0; border-bottom: 1px solid {line} }}
th {{ text-align: left; color: {muted}; font-weight: 600 }}
.number {{ text-align: right }}
.note {{ color: {muted} }}
"""


class PageView(QTextBrowser):
    def __init__(self, name: str) -> None:
        self._html = ""
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(20)
        self.document().setIndentWidth(22)

    def show_html(self, html: str) -> None:
        self._html = html
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.document().setDefaultStyleSheet(_STYLE.format(**asdict(DARK if is_dark() else LIGHT), fixed=fixed))
        self.setHtml(html)

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        """Qt's own shrinking of a screenshot would make its text unreadable."""
        image, ratio = QImage.fromData(super().loadResource(type, name) or b""), self.devicePixelRatioF()
        room = int((self.viewport().width() - 2 * self.document().documentMargin()) * ratio)
        if image.width() > room:
            image = image.scaledToWidth(room, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._html:
            # A document's colours are fixed when its HTML is read.
            position = self.verticalScrollBar().value()
            self.show_html(self._html)
            self.verticalScrollBar().setValue(position)
