"""Tables with a row for each item and judge, and a column for each question."""

from collections.abc import Sequence
from dataclasses import replace

from storyjudge.formats.codes import headers, platforms
from storyjudge.formats.codes.contents import Contents
from storyjudge.formats.codes.layout import Answers, Doubt, Given, Layout
from storyjudge.model.imports import listed
from storyjudge.model.labels import label_key, label_number
from storyjudge_engine.errors import StoryjudgeError

# What our own exports have besides the answers.
_OWN = (
    *("article_ids", "headline", "published", "link", "name", "check", "scheme_version", "time", "answer", "claim"),
    *("task", "record", "field", "start", "end", "surface", "apart_from"),
)
_OWN_FLAGS = ("conflict", "adjudicated", "unfinished")
_MOST_OFFERED = 5
_MANY = 20
_FEW_LABELS = 12

WHOSE = "\0judge"  # For sheets that are put together. No file has a column of this name.


def long_layout(contents: Contents, given: Given, layout: Layout) -> Layout:
    """`layout` has the judge's column, and any that are known by name alone."""
    layout = replace(layout, own=_own_columns(contents, given))
    named = given.named("item", contents.sheet)
    layout.item = _item_columns(contents, given, layout) if named is None else named
    if not layout.item and not layout.text:
        problem = (
            f"{contents.sheet.title} has the judges in {layout.judge}, but no column says which item a row is about."
        )
        if not contents.repeats(layout.judge):
            raise Doubt(problem, {"Each of the other columns is an item": {"layout": "judge-rows"}}, layout)
        raise StoryjudgeError(f"{problem} Name it (--column item=NAME). It has {listed(contents.names)}.")
    key = [*(layout.item or [layout.text]), layout.judge]
    layout.question = question_column(contents, given, layout, key)
    layout.answers = question_columns(contents, given, layout)
    if not layout.own and not given.has_records:
        refuse_to_collapse(contents, given, layout, [*key, *filter(None, [layout.question])])
    return layout


def free_columns(contents: Contents, layout: Layout) -> list[str]:
    return [name for name, role in layout.roles(contents.sheet).items() if not role and name not in layout.own]


def question_column(contents: Contents, given: Given, layout: Layout, key: Sequence[str]) -> str:
    """The one that says which question a row answers, if rows with the same `key` differ in it."""
    named = headers.called(free_columns(contents, layout), headers.QUESTION)
    if "question" in given.columns or not named or contents.is_key(*key) or not contents.is_key(*key, named[0]):
        return layout.question
    return named[0]


def _own_columns(contents: Contents, given: Given) -> list[str]:
    if contents.names[:2] != ["item", "judge"] and not {"item", "judge", "label"} <= set(contents.names):
        return []
    own = [name for name in contents.names if name in _OWN]
    if "answer" in own and not any(cell.startswith("{") for cell in contents.sheet.columns["answer"]):
        own.remove("answer")
    # A team's variable may well be called conflict. Ours says only true.
    own += [name for name in _OWN_FLAGS if name in contents.names and contents.labels(name).keys() <= {"true"}]
    return [name for name in own if name not in (*given.all_named(contents.sheet), *given.questions)]


def _item_columns(contents: Contents, given: Given, layout: Layout) -> list[str]:
    if known := platforms.item_column(contents.sheet):
        return known
    free = [name for name in free_columns(contents, layout) if name not in given.all_named(contents.sheet)]
    named = headers.called(free, headers.ITEM)
    if named and headers.plain(named[0]) == "item":
        return named[:1]
    ids = [*named, *(name for name in free if headers.is_id(name) and name not in named)]
    # An id that never comes with two judges numbers the rows, or a judge's batches.
    has_one_judge = len(contents.labels(layout.judge)) == 1
    shared = [name for name in ids if has_one_judge or not contents.is_fixed_by(layout.judge, [name])]
    if fitting := [name for name in shared if contents.is_key(name, layout.judge)]:
        return fitting[:1]
    if layout.text and contents.is_key(layout.text, layout.judge) and contents.repeats(layout.text):
        return []
    if shared or named or layout.text:
        return (shared or named)[:1]
    others = [name for name in free if contents.is_key(name, layout.judge) and not headers.is_bookkeeping(name)]
    others = [name for name in others if headers.plain(name) not in headers.LABEL and contents.repeats(name)]
    return others[:1] or ids[:1]


def question_columns(contents: Contents, given: Given, layout: Layout) -> dict[str, Answers]:
    """The columns that hold a judge's answers. In a long table, `layout` has a column for the judge."""
    names = given.named("label", contents.sheet)
    if names is None:
        names = _likely_questions(contents, given, layout)
    if not names and not layout.own:
        raise StoryjudgeError(
            f"No column of {contents.sheet.title} seems to hold answers. Name those that do (--column label=NAME). "
            f"It has {listed(contents.names)}."
        )
    asked = set(map(label_key, given.questions))
    nameless = [name for name in headers.called(names, headers.LABEL[:4]) if label_key(name) not in asked][:1]
    if not contents.sheet.has_header and len(names) == 1:
        nameless = names
    return {name: Answers("", "" if name in nameless else platforms.question_name(name)) for name in names}


def _likely_questions(contents: Contents, given: Given, layout: Layout) -> list[str]:
    free = [name for name in free_columns(contents, layout) if platforms.may_hold_answers(contents.sheet, name)]
    label = headers.called(free, headers.LABEL[:4])[:1]
    asked = {headers.plain(question) for question in given.questions}
    known = [name for name in free if name not in label and headers.plain(platforms.question_name(name)) in asked]
    is_whole = not {"task", "record", "start"}.isdisjoint(layout.own)  # Its other columns are a form's details.
    if is_whole or (not given.takes_new_questions and (label or known)):
        return label + known
    codes = [
        name
        for name in free
        if name in known
        or (name not in label and not headers.is_bookkeeping(name) and _holds_codes(contents, name, layout))
    ]
    on_the_scale = [name for name in codes if name in known or _is_on_the_scale(contents, name, given)]
    codes = on_the_scale if label or on_the_scale else codes
    item = layout.item or [layout.text] * bool(layout.text)
    if not codes or not item or not contents.repeats(*item):  # No item has two rows to compare.
        likely = [name for name in codes if not headers.is_derived(name) and not headers.is_context(name)]
        return label + likely if label or likely else [name for name in codes if not headers.is_context(name)]
    varying = [name for name in codes if name in known or not contents.is_fixed_by(name, item)]
    # Judges may agree on every item, but more often such a column describes the item.
    agreed = [name for name in codes if name not in varying and not headers.is_derived(name)]
    agreed = [name for name in agreed if not headers.is_context(name) and not headers.is_unnamed(name)]
    if label or varying:
        is_input = platforms.is_crowdflower(contents.sheet) or platforms.is_label_studio(contents.sheet)
        agreed = [name for name in agreed if not is_input and _is_like_answers(contents, name, label + varying)]
    is_given = label and varying and contents.repeats(*item) >= _MANY and contents.is_fixed_by(label[0], item)
    if is_given and not layout.own and not given.questions:
        readings = {
            f"The answers are in {listed(names)}": {"columns": {"label": names}} for names in (varying, label + varying)
        }
        problem = (
            f"In {contents.sheet.title}, the judges never differ in {label[0]}, so it may have been given to them."
        )
        judge = layout.judge if layout.judge != WHOSE else ""
        raise Doubt(
            problem, readings, replace(layout, judge=judge, answers={name: Answers("", name) for name in varying})
        )
    return label + varying + agreed


def _is_on_the_scale(contents: Contents, name: str, given: Given) -> bool:
    if given.scale:
        return not contents.labels(name).keys().isdisjoint(map(label_key, given.scale))
    return not given.needs_numbers or any(label_number(label) is not None for label in contents.labels(name))


def _holds_codes(contents: Contents, name: str, layout: Layout) -> bool:
    if not contents.holds_codes(name) or contents.counts_up(name):
        return False
    if (
        not layout.judge
        or len(contents.labels(name)) == 1
        or contents.repeats(layout.judge) < max(8, contents.size / 2)
    ):
        return True
    return not contents.is_fixed_by(name, [layout.judge])  # Such as a judge's age or country.


def _is_like_answers(contents: Contents, name: str, answers: Sequence[str]) -> bool:
    used = {label for column in answers for label in contents.labels(column)}
    # Beside a plain label, other words describe the item. Among several variables, they may be one more.
    is_one_more = len(contents.labels(name)) <= _FEW_LABELS and not headers.called(answers, headers.LABEL)
    return is_one_more or contents.is_small_code(name) or contents.labels(name).keys() <= used


def refuse_to_collapse(contents: Contents, given: Given, layout: Layout, key: Sequence[str]) -> None:
    """Ask, if rows that would be one judgment differ in a column that says what they are about."""
    others = [name for name in contents.names if name not in key and name not in layout.answers]
    if (not others and len(layout.answers) < 2) or platforms.item_column(contents.sheet):
        return
    repeats, are_few = contents.repeats(*key), contents.is_key(*key)
    if not repeats or (are_few and "item" in given.columns):
        return
    # A column that is different in every row, such as a time, tells a correction apart no less than another item.
    others = [name for name in others if contents.repeats(name) or name == layout.text]
    others = [name for name in others if headers.is_id(name) or not headers.is_bookkeeping(name)]
    telling = [name for name in others if contents.repeats(*key, name) <= repeats / 2]
    if not telling and not are_few and layout.judge:
        telling = [name for name in layout.answers if len(layout.answers) > 1 and contents.is_key(*key, name)]
    readings = {}
    for name in telling[:_MOST_OFFERED]:
        if not layout.judge and not are_few:
            readings[f"{name} names the judge"] = {"columns": {"judge": [name]}}
        readings[f"{name} is part of the item"] = {"columns": {"item": [*(layout.item or [layout.text]), name]}}
    if readings and are_few and layout.item:
        readings["They are about the same item"] = {"columns": {"item": list(layout.item)}}
    if readings:
        raise Doubt(
            f"In {contents.sheet.title}, {repeats:,} of the rows have the same {' and '.join(key)} as an earlier row, "
            f"but differ in {listed(telling)}.",
            readings,
            layout,
        )
