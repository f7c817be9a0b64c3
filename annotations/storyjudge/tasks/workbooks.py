"""A judge's share as an Excel workbook with drop-down lists, for a judge who can install nothing."""

import re
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from storyjudge.formats.files import replacing
from storyjudge.formats.rows import workbook_cells
from storyjudge.judging.orders import ItemOrder
from storyjudge.judging.session import Session
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment, new_judgment
from storyjudge.model.standing import by_voice, heads
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store, to_json
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.packets import packet_paths
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress

_SHEET, _LISTS, _ABOUT = "Items", "Lists", "Storyjudge"
_ITEM, _UNTICKED, _NOTE = "Item (do not change)", "Numbers of the articles that do not belong", "Note"
_MOST_CHARACTERS, _MOST_ITEMS = 32_000, 100_000


class _Column(NamedTuple):
    heading: str
    options: Sequence[str] = ()
    help: str = ""


def _columns(task: Task) -> dict[str, _Column]:
    """Those that the judge fills in, by the part of the answer that each gives."""
    columns = {one.id: _Column(one.text, list(one.labels().values())) for one in task.questions}
    if task.kind.has_members:
        columns["members"] = _Column(_UNTICKED, help="Like 2; 5")
    for field in task.fields:
        options = () if field.is_list else field.options
        columns[field.name] = _Column(
            field.label, options, field.help if options else f"{field.help} Give {field.hint}."
        )
    return columns | {"note": _Column(_NOTE)}


def write_workbooks(store: Store, task: Task, folder: Path, progress: Progress) -> list[Path]:
    if task.setup.proposals and not task.questions:
        raise StoryjudgeError(
            "In a workbook, a proposal that is confirmed looks like one that was not read. Add a question."
        )
    if not task.fits_a_workbook or task.setup.order != ItemOrder.name:
        raise StoryjudgeError("A workbook is a fixed row for each item, so it suits verdicts and schemes for articles.")
    paths = packet_paths(store, task, folder, ".xlsx")
    if taken := [path for path in paths.values() if path.exists()]:
        raise StoryjudgeError(f"{taken[0]} exists, and may hold answers. Choose another folder.")
    for done, (judge, path) in enumerate(paths.items()):
        progress("Writing workbooks", done, len(paths))
        with replacing(path, make_folder=True) as draft:
            _write(draft, store, task, judge)
        TaskStore(store).note_packet(task, judge, "written")
    return list(paths.values())


def _write(path: Path, store: Store, task: Task, judge: str) -> None:
    import xlsxwriter

    session, columns = Session(store, task, judge), _columns(task)
    items = [item for item in session.open_items() if not item.is_training]
    if len(items) > _MOST_ITEMS:
        raise StoryjudgeError(f"A workbook takes at most {_MOST_ITEMS:,} items, and {judge} has {len(items):,}.")
    plain = {"strings_to_formulas": False, "strings_to_urls": False, "strings_to_numbers": False}
    with path.open("wb") as file, xlsxwriter.Workbook(file, plain) as book:
        sheet, guidelines, lists, about = map(book.add_worksheet, (_SHEET, "Guidelines", _LISTS, _ABOUT))
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        # As text, or Excel would turn a count of 2-5 into a date.
        entry = book.add_format(
            {"text_wrap": True, "valign": "top", "num_format": "@", "bg_color": "#FFF9E5", "border": 4}
        )
        headings = ["Headline", "Text", *(column.heading for column in columns.values()), _ITEM]
        sheet.write_row(0, 0, headings, book.add_format({"bold": True, "text_wrap": True, "bottom": 1}))
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 36)
        sheet.set_column(1, 1, 80)
        sheet.set_column(2, len(headings) - 1, 18)
        for row, item in enumerate(items, 1):
            proposed = task.proposal(item).values
            cells = {field.name: field.show(proposed.get(field.name)) for field in task.fields}
            sheet.write_row(row, 0, [_heading(task, item), _text(item, ArticleStore(store))], wrapped)
            sheet.write_row(row, 2, [cells.get(part, "") for part in columns], entry)
            sheet.write_string(row, len(headings) - 1, item.id)
        for at, column in enumerate(columns.values()):
            rule: dict[str, Any] = {"validate": "any", "input_message": column.help.strip()[:255]}
            if column.options:
                lists.write_column(0, at, column.options)
                letter = xlsxwriter.utility.xl_col_to_name(at)
                rule |= {"validate": "list", "source": f"={_LISTS}!${letter}$1:${letter}${len(column.options)}"}
            sheet.data_validation(1, 2 + at, max(1, len(items)), 2 + at, rule)
        guidelines.set_column(0, 0, 110, wrapped)
        messages = [one.message for one in task.course.rounds[-1:]]
        guidelines.write_column(0, 0, [f"{task.name}, for {judge}", *messages, *task.guidelines.splitlines()])
        # What each answer will supersede, and what each column is, whatever is renamed meanwhile.
        standing = by_voice(JudgmentStore(store).of_judge(task, judge))
        about.write_row(0, 0, [task.id, judge, str(task.revision), uuid4().hex])
        about.write_row(1, 0, list(columns))
        about.write_row(2, 0, headings[2:-1])
        for row, item in enumerate((item for item in items if (item.id, judge) in standing), 3):
            about.write_row(row, 0, [item.id, *(old.id for old in heads(standing[item.id, judge]))])
        lists.hide()
        about.hide()


def _heading(task: Task, item: Item) -> str:
    return "\n".join(filter(None, [item.title, "" if task.fields else task.kind.in_words(item.fields)]))[
        :_MOST_CHARACTERS
    ]


def _text(item: Item, articles: ArticleStore) -> str:
    read = articles.get(item.article_ids)
    if len(read) == 1:
        text = "\n".join(filter(None, (read[0].text, read[0].url)))
    else:
        text = "\n".join(f"{item.article_ids.index(one.id) + 1}. {one.headline}" for one in read)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}… (cut: a cell holds no more)"


class Workbook:
    """One that has come back. Its rows and columns may have been sorted, and others added."""

    def __init__(self, path: Path) -> None:
        self._path = path
        sheets = {name: [cells for _, cells in rows] for name, rows in workbook_cells(path).items()}
        if _ABOUT not in sheets or len(sheets[_ABOUT]) < 3:
            raise StoryjudgeError(f"{path.name} is not a workbook that Storyjudge wrote. Import it as judgments.")
        first, parts, headings, *standing = sheets[_ABOUT]
        self.task_id, self.judge, self._revision, self._id = first[:4]
        self._headings = {part: heading for part, heading in zip(parts, headings, strict=True) if part}
        self._standing = {item: tuple(filter(None, ids)) for item, *ids in standing}
        sheet = next((rows for rows in sheets.values() if rows and _ITEM in rows[0]), None)
        if sheet is None or (lost := [heading for heading in self._headings.values() if heading not in sheet[0]]):
            raise StoryjudgeError(
                f"{path.name} no longer has the column “{lost[0] if sheet else _ITEM}” in its first row."
            )
        self._header, *self._rows = sheet

    def judgments(
        self, task: Task, judge: str, items: Mapping[str, Item], known: Mapping[str, Judgment], old: Task
    ) -> list[Judgment]:
        """`old` is the task as it was when the workbook was written. If any row is bad, all such are listed."""
        origin, problems, rows = f"workbook {self._id}", list[str](), dict[str, Judgment]()
        earlier = by_voice(row for row in known.values() if row.origin == origin)
        # Of two columns with one heading, the first is that of the first such part.
        places, taken = dict[str, int](), set[int]()
        for part, heading in self._headings.items():
            places[part] = next(
                at for at, one in enumerate(self._header) if one == heading and at > 1 and at not in taken
            )
            taken.add(places[part])
        for number, cells in enumerate(self._rows, 2):
            given = {part: cells[at].strip() for part, at in places.items()}
            id_, note = cells[self._header.index(_ITEM)].strip(), given.pop("note")
            try:
                if not any(given.values()) and not note:
                    continue
                if id_ not in items or id_ in rows:
                    raise StoryjudgeError(f"its item, {id_!r}, is not in the task, or is there twice.")
                answer = task.upgraded(_answer(old, items[id_], given))
            except StoryjudgeError as error:
                problems.append(f"row {number}: {error}")
                continue
            if answer or note:
                before = [known[one] for one in self._standing.get(id_, ()) if one in known] + earlier.get(
                    (id_, judge), []
                )
                row = new_judgment(
                    old,
                    id_,
                    judge,
                    "answered" if answer else "skipped",
                    answer,
                    origin=origin,
                    supersedes=before,
                    note=note,
                )
                # The same cells make the same row, so merging a workbook again adds nothing.
                own = blake2b(to_json([self._id, id_, given, note]).encode(), digest_size=16).hexdigest()
                rows[id_] = known.get(own) or row._replace(id=own)
        if problems:
            raise StoryjudgeError(
                "\n".join([f"{self._path.name} has {counted(len(problems), 'bad row')}:", *problems[:50]])
            )
        return list(rows.values())

    @property
    def revision(self) -> int:
        return int(self._revision)


def _answer(task: Task, item: Item, given: Mapping[str, str]) -> Answer:
    """Nothing, if the row is as it was written."""
    values = {field.name: given[field.name] for field in task.fields}
    proposed = task.proposal(item).values
    choices = {one.id: one.option(given[one.id]).id for one in task.questions if given[one.id]}
    if (
        not choices
        and not given.get("members")
        and values == {field.name: field.show(proposed.get(field.name)) for field in task.fields}
    ):
        return NO_ANSWER
    numbers = re.findall(r"\d+", given.get("members", ""))
    if re.search(r"[^\d\s;,]", given.get("members", "")) or any(
        not 1 <= int(one) <= len(item.article_ids) for one in numbers
    ):
        raise StoryjudgeError(f"the articles are numbered from 1 to {len(item.article_ids)}. Write them like 2; 5.")
    members = tuple(article for at, article in enumerate(item.article_ids, 1) if at not in map(int, numbers))
    return task.complete(item, Answer(choices, values, members))
