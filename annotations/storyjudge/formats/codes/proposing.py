"""Working out the layout of a table of judgments. Where two are plausible, it raises `Doubt`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from storyjudge.formats.codes import headers, platforms
from storyjudge.formats.codes.contents import Contents
from storyjudge.formats.codes.layout import Answers, Doubt, Given, Layout
from storyjudge.formats.codes.long import (
    WHOSE,
    free_columns,
    long_layout,
    question_column,
    question_columns,
    refuse_to_collapse,
)
from storyjudge.formats.codes.sheets import Sheet
from storyjudge.formats.codes.wide import item_columns, wide_layout

_MOST_COMPARED = 10


def propose(sheet: Sheet, given: Given, source: str, every: Sequence[Sheet] = ()) -> Layout:
    """`source` names the sheet or the file. `every` has all the sheets of the import."""
    contents = Contents(sheet, given.missing)
    layout = _by_name(contents, given)
    if given.layout == "judge-rows" or _has_judges_in_rows(contents, given, layout):
        layout = _judges_in_rows(contents, layout)
        return replace(layout, answers=dict.fromkeys(given.named("label", sheet) or layout.answers, Answers()))
    if layout.judge:
        return long_layout(contents, given, layout)
    layout.item = item_columns(contents, given, layout)
    if not layout.item and not layout.text and "text" not in given.columns:
        free = [name for name in free_columns(contents, layout) if name not in given.all_named(sheet)]
        texts = [name for name in free if contents.is_prose(name) and not headers.is_note(name)]
        layout.text = next((name for name in texts if contents.is_key(name)), "")
    key = layout.item or [layout.text] * bool(layout.text)
    if layout.item:
        layout.question = question_column(contents, given, layout, layout.item)
    if layout.item and not layout.question and not given.has_records:
        _ask_if_long(contents, layout)
    siblings = [other for other in every if other is not sheet and _is_sibling(sheet, other, key)]
    layout = wide_layout(contents, given, layout, source, has_siblings=bool(siblings))
    if layout.item and not given.has_records:
        refuse_to_collapse(contents, given, layout, [*layout.item, *filter(None, [layout.question])])
    if siblings and layout.judge_for_file and key:
        # Side by side, the judges' sheets show which columns they filled in and which they were given.
        together = Contents(_stacked([sheet, *siblings[:_MOST_COMPARED]]), given.missing)
        layout.answers = question_columns(together, given, replace(layout, judge=WHOSE, answers={}))
    elif siblings and key and not any(said.question for said in layout.answers.values()):
        layout.answers = {name: Answers(said.judge, source) for name, said in layout.answers.items()}
    return layout


def _by_name(contents: Contents, given: Given) -> Layout:
    sheet = contents.sheet
    free = [name for name in contents.names if name not in given.all_named(sheet) and name not in given.questions]

    def column(role: str, likely: Sequence[str]) -> str:
        named = given.named(role, sheet)
        return next(iter(likely if named is None else named), "")

    texts = [name for name in headers.called(free, headers.TEXT) if not contents.numbers(name)]
    if platforms.is_turk(sheet):  # Its Title is the batch's.
        texts = [name for name in free if name.startswith("Input.") and headers.plain(name)[5:] in headers.TEXT]
    return Layout(
        judge=column("judge", _judge_columns(contents, given, free)),
        question=column("question", []),
        text=column("text", texts),
        note=column("note", headers.called(free, headers.NOTE)),
        seconds=column("seconds", headers.called(free, headers.SECONDS)),
    )


def _judge_columns(contents: Contents, given: Given, free: Sequence[str]) -> list[str]:
    if given.judge_columns or given.layout not in (None, "judge-rows"):
        return []
    if sure := [name for name in free if headers.names_judges(name, surely=True)]:
        if sum(map(headers.is_numbered_judge, free)) - len(sure) > 1 and not _items_repeat(contents, free):
            return []  # Beside coder1 and coder2, it says who settled the item.
        return sorted(sure, key=lambda name: name not in ("judge", "_worker_id", "WorkerId"))
    maybe = [name for name in free if headers.names_judges(name, surely=False)]
    return maybe if maybe and not given.judge and _items_repeat(contents, free, maybe[0]) else []


def _items_repeat(contents: Contents, free: Sequence[str], *judge: str) -> bool:
    """With `judge`, only if that column tells each item's rows apart."""
    items = [*headers.called(free, headers.ITEM), *filter(headers.is_id, free), *headers.called(free, headers.TEXT)]
    repeating = (name for name in items if name not in judge and not contents.is_key(name))
    return any(not judge or contents.is_key(name, *judge) for name in repeating)


def _has_judges_in_rows(contents: Contents, given: Given, layout: Layout) -> bool:
    first = layout.judge or contents.names[0]
    rest = [name for name in contents.names if name != first]
    if given.layout or given.judge or given.judge_columns or given.columns.keys() - {"judge"} or len(rest) < 3:
        return False
    if contents.repeats(first) or contents.size < 2 or headers.called(rest, (*headers.ITEM, *headers.TEXT, "label")):
        return False
    if layout.judge:
        return not any(map(headers.is_id, rest))
    if len(rest) <= contents.size or any(map(headers.is_numbered_judge, rest)):
        return False
    cells = contents.sheet.columns[first]
    if headers.names_judges(first, surely=False) or all(len(cell) > 1 and headers.is_judge(cell) for cell in cells):
        return True
    if contents.sheet.has_header and (headers.is_unnamed(first) or all(name.isdecimal() for name in rest)):
        raise Doubt(
            f"{contents.sheet.title} has more columns than rows, so either may be the judges.",
            {"Each row is a judge": {"layout": "judge-rows"}, "Each column is a judge": {"layout": "judge-columns"}},
            _judges_in_rows(contents, layout),
        )
    return False


def _judges_in_rows(contents: Contents, layout: Layout) -> Layout:
    first = contents.names[0]
    names_them = not contents.repeats(first) and (
        headers.is_unnamed(first) or not contents.numbers(first) or contents.counts_up(first)
    )
    # A form's answers start with a time, and then have "Your name".
    named = (
        name for name in contents.names[:3] if headers.names_judges(name, surely=False) or "name" in headers.words(name)
    )
    judge = layout.judge or next(named, first if names_them else "")
    items = [name for name in contents.names if name != judge and not headers.is_total(name)]
    items = [name for name in items if not headers.is_derived(name) and not headers.is_bookkeeping(name)]
    return Layout(judge=judge, answers=dict.fromkeys(items, Answers()), judges_in_rows=True)


def _ask_if_long(contents: Contents, layout: Layout) -> None:
    """Where most items have several rows, one of the other columns tells them apart."""
    if contents.repeats(*layout.item) < contents.size / 4:
        return
    free = [name for name in free_columns(contents, layout) if headers.plain(name) not in headers.LABEL]
    readings = {}
    for name in [name for name in free if contents.repeats(name) and contents.is_key(*layout.item, name)][:3]:
        readings[f"{name} names the judge"] = {"columns": {"item": list(layout.item), "judge": [name]}}
        readings[f"{name} is part of the item"] = {"columns": {"item": [*layout.item, name]}}
        readings[f"{name} names the question"] = {"columns": {"item": list(layout.item), "question": [name]}}
    if readings:
        problem = f"In {contents.sheet.title}, an item has several rows, but no column is called judge."
        raise Doubt(problem, readings, layout)


def _is_sibling(one: Sheet, other: Sheet, key: Sequence[str]) -> bool:
    """Whether it has mostly the same columns, and some of the same items."""
    common = one.columns.keys() & other.columns.keys()
    if len(common) * 2 <= len(one.columns) or not common >= set(key):
        return False
    if not key:
        return True  # Rows go by their place.
    ours, theirs = (zip(*(sheet.columns[name] for name in key), strict=True) for sheet in (one, other))
    return not set(ours).isdisjoint(theirs)


def _stacked(sheets: Sequence[Sheet]) -> Sheet:
    columns = {
        name: [cell for sheet in sheets for cell in sheet.columns.get(name) or [""] * len(sheet.lines)]
        for name in sheets[0].columns
    }
    columns[WHOSE] = [sheet.title for sheet in sheets for _ in sheet.lines]
    return replace(sheets[0], lines=list(chain.from_iterable(sheet.lines for sheet in sheets)), columns=columns)
