"""The entries of one subject, laid out as an encyclopedia's infobox."""

from collections.abc import Sequence
from html import escape

from PySide6.QtWidgets import QTextBrowser

from storyjudge import Candidate, Explorer
from storyjudge.kinds import Kind
from storyjudge_app.explore.view import View
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, column

_FACTS = "At a glance"
_SECTIONS = {"person": "People", "organisation": "Organisations", "place": "Places", "concept": "Key concepts"}


class InfoboxView(View):
    title = "Infobox"
    is_preferred = True
    _explorer: Explorer

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._entries: Sequence[Candidate] = []
        self.subject, self.page = Choice("Subject"), QTextBrowser(openLinks=False)
        self.page.setAccessibleName("Infobox")
        self.page.document().setDocumentMargin(14)
        self.page.anchorClicked.connect(lambda link: self.picked.emit(int(link.fragment())))
        self.subject.on_change(self._turn)
        self.setLayout(column(self.subject, (self.page, 1), spacing=4))

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return kind.is_infobox

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        self._entries, self._explorer = candidates, explorer
        self.subject.offer({entry.fields["subject"]: entry.fields["subject"] for entry in candidates})
        self.subject.setVisible(self.subject.count() > 1)
        self.select(self.current)
        self._draw()

    def select(self, at: int) -> None:
        self.current = at
        if 0 <= at < len(self._entries) and not self.is_behind:
            self.subject.choose(self._entries[at].fields["subject"])

    def _turn(self) -> None:
        self._draw()
        if (
            not 0 <= self.current < len(self._entries)
            or self._entries[self.current].fields["subject"] != self.subject.value
        ):
            self.picked.emit(
                next(at for at, entry in enumerate(self._entries) if entry.fields["subject"] == self.subject.value)
            )

    def _draw(self) -> None:
        band, muted = self.palette().highlight().color().name(), self.palette().placeholderText().color().name()
        sections: dict[str, list[str]] = {title: [] for title in (_FACTS, *_SECTIONS.values())}
        for label, value, basis in self._explorer.subject_facts(self.subject.value):
            basis = basis and f'<br><span style="color:{muted}">{escape(basis)}</span>'
            sections[_FACTS].append(
                f'<tr><td width="28%">{escape(label)}</td><td><b>{escape(value)}</b>{basis}</td></tr>'
            )
        for at, entry in enumerate(self._entries):
            fields = entry.fields
            if fields["subject"] == self.subject.value:
                name = (
                    f'<a href="#{at}">{escape(fields["phrase"])}</a>'
                    + f' <span style="color:{muted}">new</span>' * (fields.get("status") == "novel")
                )
                links = ", ".join(fields.get("connections") or [])
                about = [
                    escape(fields.get("role") or ""),
                    links and f'<span style="color:{muted}">With {escape(links)}</span>',
                ]
                line = f'<tr><td width="28%">{name}</td><td>{"<br>".join(filter(None, about))}</td></tr>'
                sections[_SECTIONS.get(fields.get("type") or "", "Key concepts")].append(line)
        rows = "".join(
            f'<tr><th colspan="2" bgcolor="{band}">{title}</th></tr>{"".join(lines)}'
            for title, lines in sections.items()
            if lines
        )
        heading = f'<h3 align="center">{escape(self.subject.value or "")}</h3>'
        self.page.setHtml(f'{heading}<table width="100%" cellpadding="4">{rows}</table>')
