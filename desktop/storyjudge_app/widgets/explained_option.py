"""An option of a drop-down list, with a line of explanation under its caption."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

EXPLANATION = Qt.ItemDataRole.AccessibleDescriptionRole  # So screen readers have it too.
_ACROSS, _DOWN = 8, 3  # Margins.


class ExplainedOption(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        metrics = option.fontMetrics
        width = max(metrics.horizontalAdvance(text or "") for text in (index.data(), index.data(EXPLANATION)))
        return QSize(width + 4 * _ACROSS, 2 * (metrics.height() + _DOWN))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        palette, area = option.palette, option.rect.adjusted(_ACROSS, _DOWN, -_ACROSS, -_DOWN)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, palette.highlight())
        painter.setPen(palette.text().color())
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, index.data())
        painter.setPen(palette.placeholderText().color())
        painter.drawText(area, Qt.AlignmentFlag.AlignBottom, index.data(EXPLANATION) or "")
        painter.restore()
