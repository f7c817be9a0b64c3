"""A chart, drawn off the interface's thread to fit its space, the screen's scale and the theme."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from storyjudge import chart_image
from storyjudge.model.results import Chart
from storyjudge_app.jobs import Work
from storyjudge_app.shell import Shell
from storyjudge_app.theme import is_dark, text_scale

_REDRAWING = (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange)


class ChartView(QWidget):
    def __init__(self, shell: Shell, chart: Chart | None = None) -> None:
        super().__init__()
        self._shell, self.picture = shell, QPixmap()
        self._later = QTimer(self, singleShot=True, interval=40)
        self._later.timeout.connect(self._draw)
        self.setMinimumSize(260, 150)
        self.show_chart(chart)

    def show_chart(self, chart: Chart | None) -> None:
        self.chart, self.picture = chart, QPixmap()
        self.setAccessibleName(f"Chart: {chart.title}" if chart else "Chart")
        self._shell.jobs.drop(self)
        self._later.start()
        self.update()

    def fetch(self, work: Work, or_else: Callable[[], object] = lambda: None) -> None:
        """Show the chart that `work` makes. `or_else` is called if it makes none."""

        def show(chart: Chart | None) -> None:
            self.show_chart(chart)
            if not chart:
                or_else()

        self.show_chart(None)
        self._shell.read(self, work, show, lane="charts")

    def event(self, event: QEvent) -> bool:
        if event.type() in _REDRAWING:
            self._later.start()
        return super().event(event)

    def _draw(self) -> None:
        if not (chart := self.chart) or not self.isVisible():
            return
        dots, ratio, dark = 104 * text_scale(), self.devicePixelRatioF(), is_dark()
        size = self.width() / dots, self.height() / dots

        def draw(*_: object) -> bytes:
            return chart_image(chart, size, dots * ratio, dark=dark)

        def drawn(png: bytes) -> None:
            self.picture.loadFromData(png)
            self.picture.setDevicePixelRatio(ratio)
            self.update()

        self._shell.read(self, draw, drawn, lane="charts")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.drawPixmap(0, 0, self.picture)
