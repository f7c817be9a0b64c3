"""Tables of judgments, from the files to their ratings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from storyjudge.exchange.incoming import Incoming
from storyjudge.exchange.judge_names import Work, is_anonymous, judge_names
from storyjudge.exchange.numbers import plain_numbers
from storyjudge.exchange.options import JudgmentOptions
from storyjudge.exchange.texts import TextIndex, text_key
from storyjudge.formats.codes import headers, platforms, reading
from storyjudge.formats.codes.layout import JUDGE_COLUMN, Answers, Doubt, Given, Layout
from storyjudge.formats.codes.proposing import propose
from storyjudge.formats.codes.sheets import Sheet, read_sheets
from storyjudge.formats.judgments import Rating
from storyjudge.formats.opening import files_in
from storyjudge.formats.readers import InputFile, TableReader, suffixes_of
from storyjudge.kinds import LABELS
from storyjudge.model.imports import ColumnRoles, ImportReport, TablePreview, listed
from storyjudge.model.paths import stem_of, suffix_of
from storyjudge.model.problems import Refusal
from storyjudge.model.wording import choices
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.errors import StoryjudgeError

Report = ImportReport[ColumnRoles]

PREVIEW_ROWS = 8
_ROLES = {
    "Item": "item",
    "One judge": JUDGE_COLUMN,
    "One question": "label",
    "Judge's name": "judge",
    "Question's name": "question",
    "Text": "text",
    "Note": "note",
    "Seconds": "seconds",
}


@dataclass
class CodeSheet:
    sheet: Sheet
    file: PurePath  # With its folders.
    name: str  # Of the sheet or, if it is its file's only one, of the file.
    is_in_folder: bool
    beside: Sequence[str]  # All the sheets of its workbook.


def load_sheets(paths: Sequence[Path], options: JudgmentOptions, report: Report) -> list[CodeSheet]:
    loaded = []
    for path in paths:
        for file, shown in files_in(path):
            is_inside = file != path
            if is_inside and (suffix_of(file) == ".txt" or suffix_of(file) not in suffixes_of(TableReader)):
                report.note(shown, "left out, as it is no table")
                continue
            if is_inside and headers.holds_no_codes(stem_of(file)):
                report.note(shown, "left out, as it seems to hold no judge's answers. To take it, name it by itself")
                continue
            sheets = read_sheets(InputFile(file, options.encoding, report.refuse_or_note), shown, options.header)
            if not sheets:
                report.refuse(Refusal(shown, "", "it has no rows"))
            names = [sheet.name for sheet in sheets]
            sheets = list(_coded_sheets(sheets, options.sheets, report))
            for sheet in sheets:
                sheet = platforms.prepared(sheet, partial(report.note, sheet.title), options.named_columns())
                sheet = reading.without_totals(sheet, report)
                name = sheet.name if len(sheets) > 1 or options.sheets else stem_of(file)
                if sheet.lines:
                    loaded.append(CodeSheet(sheet, path.absolute().parent / shown, name, is_inside, names))
    return loaded


def _coded_sheets(sheets: Sequence[Sheet], wanted: Sequence[str], report: Report) -> Sequence[Sheet]:
    """A workbook may also have a codebook, or the labels that the judges settled on."""
    if unknown := [name for name in wanted if name not in (sheet.name for sheet in sheets)]:
        raise StoryjudgeError(f"No sheet with rows is called {unknown[0]!r}. {choices(one.name for one in sheets)}")
    if wanted or len(sheets) < 2:
        return [sheet for sheet in sheets if not wanted or sheet.name in wanted]
    kept = [sheet for sheet in sheets if not headers.holds_no_codes(sheet.name)] or sheets
    usual, times = Counter(frozenset(sheet.columns) for sheet in kept).most_common(1)[0]
    if times > 1:
        kept = [sheet for sheet in kept if len(usual & sheet.columns.keys()) * 2 >= len(usual)]
    for sheet in sheets:
        if sheet not in kept:
            report.note(sheet.title, "left out, as it seems to hold no judge's answers (--sheet chooses sheets)")
    return kept


def _layout(one: CodeSheet, every: Sequence[CodeSheet], given: Given) -> Layout:
    return propose(one.sheet, given, one.name, [other.sheet for other in every])


def preview_sheets(paths: Sequence[Path], options: JudgmentOptions, given: Given) -> TablePreview | None:
    every = load_sheets(paths, options, ImportReport())
    if not every:
        return None
    first, is_doubtful, readings = every[0], True, None
    try:
        layout, is_doubtful = _layout(first, every, given), False
        judges = [given.judge] if given.judge else [one.name for one in every]
        remark = _described(first.sheet, layout, listed(judges), several=len(judges) > 1)
    except Doubt as doubt:
        layout, remark, readings = doubt.likelier, doubt.problem, doubt.readings
    except StoryjudgeError as error:
        layout, remark = Layout(), str(error)
    rows, roles = first.sheet.first_rows(PREVIEW_ROWS), layout.roles(first.sheet)
    taken = [one.sheet.name for one in every]
    sheets = {name: name in taken for name in first.beside} if len({one.file for one in every}) == 1 else {}
    return TablePreview(first.sheet.title, rows, roles, _ROLES, remark, is_doubtful, readings, sheets=sheets)


def _described(sheet: Sheet, layout: Layout, judge: str, *, several: bool = False) -> str:
    said = [] if sheet.has_header else ["It has no header row."]
    if layout.judges_in_rows:
        return " ".join([*said, "Each row is a judge, and each column an item."])
    if not layout.item:
        said.append("Items go by their text." if layout.text else "Each row is an item.")
    if layout.judge_for_file:
        said.append(f"The judges are {judge}." if several else f"The judge is {judge}.")
    elif any(answers.question and answers.judge for answers in layout.answers.values()):
        said.append(f"The judges are {listed(dict.fromkeys(answers.judge for answers in layout.answers.values()))}.")
    return " ".join(said)


def from_sheets(
    every: Sequence[CodeSheet], options: JudgmentOptions, given: Given, articles: ArticleStore, report: Report
) -> Incoming:
    layouts = [_layout(one, every, given) for one in every]
    _align_questions(layouts)
    by_text = [
        (one.sheet, layout) for one, layout in zip(every, layouts, strict=True) if layout.text and not layout.item
    ]
    texts = TextIndex(articles, {text for sheet, layout in by_text for text in sheet.columns[layout.text]})
    upright = [
        reading.turned(one.sheet, layout) if layout.judges_in_rows else (one.sheet, layout)
        for one, layout in zip(every, layouts, strict=True)
    ]
    items = [_items(*both, one.name, texts) for both, one in zip(upright, every, strict=True)]
    own_files = [at for at, layout in enumerate(layouts) if layout.judge_for_file]
    _check_rows_line_up([every[at].sheet for at in own_files if not layouts[at].item and not layouts[at].text])
    works = [
        Work(every[at].file, every[at].name, set(filter(None, items[at])), every[at].is_in_folder) for at in own_files
    ]
    judges = dict(zip(own_files, judge_names(works), strict=True))

    ratings: list[Rating] = []
    for at, (sheet, layout) in enumerate(upright):
        judge, source = given.judge or judges.get(at, ""), every[at].sheet
        report.note_columns(
            ColumnRoles(source.title, layouts[at].in_words(source), _described(source, layouts[at], judge))
        )
        if not layout.judge and not given.has_records:
            items[at] = list(_once_each(sheet, layout, items[at], report))
        answers = _answers(sheet, layout, options, given, report)
        found = list(reading.read_ratings(sheet, layout, items[at], judge, answers, report))
        ratings += with_judge(found, given.judge, sheet.title) if given.judge and layout.judge else found
    questions = dict.fromkeys(said.question for layout in layouts for said in layout.answers.values())
    unsure = {name for name in judges.values() if is_anonymous(name) or not headers.is_someones(name)}
    return Incoming(LABELS, ratings, list(texts.new.values()), list(questions), set() if given.judge else unsure)


def with_judge(ratings: Sequence[Rating], judge: str, source: str) -> list[Rating]:
    if len(named := dict.fromkeys(rating.judge for rating in ratings)) > 1:
        raise StoryjudgeError(f"{source} has several judges ({listed(named)}), so it cannot all be {judge}'s.")
    return [rating._replace(judge=judge) for rating in ratings]


def _align_questions(layouts: Sequence[Layout]) -> None:
    """Judges with a file each, and one column of answers in it, may each have given that column another name."""
    own_files = [layout for layout in layouts if layout.judge_for_file]
    names = {said.question for layout in own_files for said in layout.answers.values()}
    if len(names) == len(own_files) > 1 and all(len(layout.answers) == 1 for layout in own_files):
        for layout in own_files:
            layout.answers = dict.fromkeys(layout.answers, Answers())


def _check_rows_line_up(sheets: Sequence[Sheet]) -> None:
    if len({sheet.places[-1] for sheet in sheets}) > 1:
        sizes = listed(f"{sheet.title} has {sheet.places[-1]:,}" for sheet in sheets)
        raise StoryjudgeError(
            f"No column names the items, and the rows do not line up: {sizes}. Name that column (--column item=NAME)."
        )


def _items(sheet: Sheet, layout: Layout, source: str, texts: TextIndex) -> Sequence[str | None]:
    if layout.item or not layout.text:
        return reading.item_ids(sheet, layout, source)
    seen, ids = Counter[tuple[str, ...]](), []
    for at, text in enumerate(sheet.columns[layout.text]):
        key = (text_key(text), *(sheet.columns[name][at] for name in (layout.judge, layout.question) if name))
        ids.append(texts.article(text, seen[key]).id if text else "")
        seen[key] += 1
    return ids


def _once_each(sheet: Sheet, layout: Layout, items: Sequence[str | None], report: Report) -> Iterator[str | None]:
    """The items of a sheet with a row for each. None for a row that is left out."""
    first: dict[object, int] = {}
    for at, item in enumerate(items):
        earlier = first.setdefault((item, sheet.columns[layout.question][at]) if layout.question else item, at)
        if item and earlier != at and any(cells[at] != cells[earlier] for cells in sheet.columns.values()):
            where = Refusal("", sheet.lines[earlier], "").where
            report.refuse(Refusal(sheet.file, sheet.lines[at], f"item {item} has two rows; the other is {where}"))
            yield None
        else:
            yield item


def _answers(
    sheet: Sheet, layout: Layout, options: JudgmentOptions, given: Given, report: Report
) -> Mapping[str, Sequence[str]]:
    if "task" in layout.own:  # Our own export, in which every label is meant.
        return sheet.columns
    answers = reading.blanked(sheet, layout, given.missing, report)
    if sheet.is_typed or (options.level in (None, "nominal") and not options.decimal):
        return answers
    labels = {label for cells in answers.values() for label in cells}
    numbers = plain_numbers(labels, options.decimal, sheet.title)
    return {name: [numbers.get(cell, cell) for cell in cells] for name, cells in answers.items()}
