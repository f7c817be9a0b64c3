"""Tables with a row for each item. Their columns are judges, or one judge's variables, or both at once."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from storyjudge.formats.codes import grid, headers
from storyjudge.formats.codes.contents import Contents
from storyjudge.formats.codes.layout import JUDGE_COLUMN, Answers, Doubt, Given, Layout
from storyjudge.formats.codes.long import free_columns, question_columns
from storyjudge.model.imports import Options, listed
from storyjudge.model.labels import label_key
from storyjudge_engine.errors import StoryjudgeError

_FEWEST_TALLIES = 8
_AGREEING = 0.4  # Two variables seldom go together as well as this, and two judges mostly do.


def item_columns(contents: Contents, given: Given, layout: Layout) -> list[str]:
    if (named := given.named("item", contents.sheet)) is not None:
        return named
    free = [name for name in free_columns(contents, layout) if name not in given.all_named(contents.sheet)]
    named = headers.called(free, headers.ITEM)
    if named and headers.plain(named[0]) == "item":
        return named[:1]
    ids = [*named, *(name for name in free if headers.is_id(name) and name not in named)]
    if fitting := [name for name in ids if contents.is_key(name)]:
        return fitting[:1]
    if sure := [name for name in ids if headers.is_id(name) or headers.plain(name) == "unit"]:
        return sure[:1]
    if _first_column_names_items(contents, layout, free):
        return contents.names[:1]
    # Words that never come twice, and are no text, can only name the rows.
    unique = [name for name in free if not contents.holds_codes(name) and len(contents.labels(name)) == contents.size]
    others = [name for name in unique if not headers.is_bookkeeping(name) and not headers.is_judge(name)]
    return [] if layout.text else [name for name in others if not contents.is_prose(name)][:1]


def _first_column_names_items(contents: Contents, layout: Layout, free: Sequence[str]) -> bool:
    first = contents.names[0]
    if first not in free or not contents.is_key(first) or headers.plain(first) in headers.LABEL or len(free) < 2:
        return False
    if headers.is_unnamed(first):
        return not layout.text  # Row numbers may change when a coder sorts their copy.
    if contents.counts_up(first) and contents.size > 2 * len(contents.labels(free[-1])):
        return True
    is_like_the_rest = contents.shares_labels(first, free) and contents.size <= 2 * len(contents.labels(free[1]))
    return not (contents.is_prose(first) or is_like_the_rest or headers.is_numbered_judge(first))


def wide_layout(contents: Contents, given: Given, layout: Layout, source: str, *, has_siblings: bool) -> Layout:
    """`source` is the name of the sheet or the file. Siblings are others with the same columns and items."""
    if given.judge or given.columns.get("label"):
        return one_judge(contents, given, layout)
    named = given.named(JUDGE_COLUMN, contents.sheet)
    codes = named or _code_columns(contents, given, layout)
    if given.layout == "pairs":
        if len(codes) % 2:
            raise StoryjudgeError(f"{contents.sheet.title} has {len(codes)} columns of answers, which make no pairs.")
        return replace(layout, answers=grid.in_pairs(codes))
    if given.layout == "judge-columns":
        return _judges(contents, layout, codes)
    found = grid.find_grid(codes)
    if given.layout or (found and (not has_siblings or any(headers.is_judge(p) for ps in found.values() for p in ps))):
        return _grid_layout(contents, given, layout, found, named or ())
    if named:
        return _judges(contents, layout, named)
    if len(codes) < 2:
        is_judge = codes and (headers.is_judge(codes[0]) or codes[0] in given.judges)
        return _judges(contents, layout, codes) if is_judge and not has_siblings else one_judge(contents, given, layout)
    if _are_tallies(contents, codes):
        raise Doubt(
            f"Every row of {contents.sheet.title} adds up to the same, so it seems to count the votes for each label. "
            "That does not say who gave which.",
            {"Each column is a judge all the same": {"layout": "judge-columns"}},
            _judges(contents, layout, codes),
        )
    if not contents.sheet.has_header:
        return _without_names(contents, layout, codes)
    return _judges_or_variables(contents, given, layout, codes, source, has_siblings)


def _are_tallies(contents: Contents, codes: Sequence[str]) -> bool:
    columns = [contents.sheet.columns[name] for name in codes]
    if contents.size < _FEWEST_TALLIES or not all(cell.isdecimal() for cells in columns for cell in cells):
        return False
    return (
        len({sum(map(int, row)) for row in zip(*columns, strict=True)}) == 1
        and contents.repeats(*codes) < contents.size - 1
    )


def _code_columns(contents: Contents, given: Given, layout: Layout) -> list[str]:
    free = [name for name in free_columns(contents, layout) if contents.labels(name)]
    if known := [name for name in free if name in given.judges]:
        return known + [name for name in free if name not in known and _is_another_judge(contents, name, known)]
    free = [name for name in free if not headers.is_bookkeeping(name)]
    # A judge's labels may hardly ever come twice, as when they name groups.
    codes = [
        name for name in free if contents.holds_codes(name) or (not contents.is_prose(name) and headers.is_judge(name))
    ]
    if contents.sheet.has_header:
        codes = [name for name in codes if not headers.is_unnamed(name)]
    # In total_ida and total_joel, total is a variable. In tone_final, final is no judge.
    paired = {
        name
        for name, parts in grid.find_grid(codes).items()
        if not headers.is_derived(name)
        or any(headers.is_judge(part) and not headers.is_derived(part) for part in parts)
    }
    codes = [name for name in codes if name in paired or not (headers.is_derived(name) or _is_context(name))]
    is_comparison = len(codes) > 2 and not paired and contents.says_if_they_agree(codes[-1], codes[:-1])
    return codes[:-1] if is_comparison else codes


def _is_another_judge(contents: Contents, name: str, known: Sequence[str]) -> bool:
    is_none = headers.is_bookkeeping(name) or headers.is_derived(name) or _is_context(name) or headers.is_unnamed(name)
    return not is_none and contents.shares_labels(name, known)


def _is_context(name: str) -> bool:
    return headers.is_context(name) and not headers.is_numbered_judge(name)


def _judges(contents: Contents, layout: Layout, names: Sequence[str]) -> Layout:
    prefix = "" if contents.sheet.has_header else "Judge "
    return replace(layout, answers={name: Answers(prefix + name) for name in names})


def one_judge(contents: Contents, given: Given, layout: Layout) -> Layout:
    return replace(layout, answers=question_columns(contents, given, layout), judge_for_file=True)


def _grid_layout(contents: Contents, given: Given, layout: Layout, found: grid.Grid, named: Sequence[str]) -> Layout:
    title = contents.sheet.title
    if not found or not found.keys() >= set(named):
        raise StoryjudgeError(
            f"The columns of {title} do not each name a judge and a variable, as tone_ida and tone_joel do. "
            "To take each for a judge, say so (--layout judge-columns)."
        )
    if shape := given.layout or grid.likely_shape(found, contents):
        return replace(layout, answers=grid.answers_in(found, shape))
    firsts, lasts = (listed(dict.fromkeys(parts[side] for parts in found.values())) for side in (0, 1))
    readings = {
        f"The judges are {lasts}": {"layout": "judge-last"},
        f"The judges are {firsts}": {"layout": "judge-first"},
        "Each column is a judge": {"layout": "judge-columns"},
    }
    likelier = replace(layout, answers=grid.answers_in(found, "judge-last"))
    raise Doubt(f"In {title}, either part of a name like {next(iter(found))} may be the judge.", readings, likelier)


def _without_names(contents: Contents, layout: Layout, codes: Sequence[str]) -> Layout:
    judges = _judges(contents, layout, codes)
    others: dict[str, Options] = {}
    if len(contents.names) > contents.size:
        others["Each row is a judge"] = {"layout": "judge-rows"}
    if len(codes) >= 4 and len(codes) % 2 == 0:
        within = contents.likeness(grid.same_question(grid.in_pairs(codes)))
        if within - contents.likeness(zip(codes[1::2], codes[2::2], strict=False)) > 0.25:
            others["Each two columns are two judges of one variable"] = {"layout": "pairs"}
    all_share = all(contents.shares_labels(name, codes) for name in codes)
    if (
        len(contents.names) == 3
        and not layout.item
        and (not all_share or contents.is_key("1", "2"))
        and contents.size > 5
    ):
        orders = {"Item, judge, label": ("1", "2"), "Judge, item, label": ("2", "1")}
        for caption, (item, judge) in sorted(orders.items(), key=lambda order: len(contents.labels(order[1][1]))):
            others[caption] = {"columns": {"item": item, "judge": judge, "label": "3"}}
    if others or not all_share:
        readings = others | {"Each column is a judge": {"layout": "judge-columns"}}
        raise Doubt(f"{contents.sheet.title} has no header to say what its columns hold.", readings, judges)
    return judges


def _judges_or_variables(
    contents: Contents, given: Given, layout: Layout, codes: Sequence[str], source: str, has_siblings: bool
) -> Layout:
    if set(map(label_key, codes)) <= set(map(label_key, given.judges)):
        return _judges(contents, layout, codes)
    if not set(map(label_key, codes)).isdisjoint(map(label_key, given.questions)):
        return one_judge(contents, given, layout)
    is_someones = headers.is_someones(source)
    if is_someones and all(headers.plain(source) in headers.plain(name) for name in codes):  # tone_ida in Ida.csv
        own_name = re.compile(rf"[\W_]*{re.escape(source)}[\W_]*", re.IGNORECASE)
        answers = {name: Answers("", own_name.sub("", name)) for name in codes}
        return replace(layout, answers=answers, judge_for_file=True)
    if has_siblings and contents.likeness(pairwise(codes)) < _AGREEING:
        # Variables too may be called A and B, or C1 and C2.
        if is_someones:
            return one_judge(contents, given, layout)
        if all(len(name) < 4 and headers.is_numbered_judge(name) for name in codes):
            raise _doubt(contents, given, layout, codes, codes, codes)
    is_documented = [headers.plain(name) for name in layout.item] == ["item"]  # Item, and a column for each judge.
    numbered = [name for name in codes if headers.is_numbered_judge(name)]
    if len(numbered) > 1:
        # Beside coder1 and coder2, a plain label is what they settled on. Any other may be a third judge.
        others = [name for name in codes if name not in numbered and headers.plain(name) not in headers.LABEL]
        alike = [name for name in others if contents.labels(name).keys() <= _labels_of(contents, numbered)]
        if alike and is_documented:
            return _judges(contents, layout, numbered + alike)
        if alike:
            readings = {
                f"The judges are {listed(numbered)}": {"judge_columns": numbered},
                f"The judges are {listed(numbered + alike)}": {"judge_columns": numbered + alike},
            }
            problem = f"In {contents.sheet.title}, {listed(alike)} has the judges' labels, but may be no judge."
            raise Doubt(problem, readings, _judges(contents, layout, numbered))
        if all(contents.shares_labels(name, numbered) for name in numbered):
            return _judges(contents, layout, numbered)

    people = [name for name in codes if headers.is_judge(name)]
    words = [name for name in codes if name not in people and headers.is_common_word(name)]
    sharing = [name for name in codes if contents.shares_labels(name, codes)]
    agree = len(sharing) == len(codes) and contents.likeness(pairwise(codes)) >= _AGREEING
    has_label = bool(headers.called(codes, headers.LABEL))
    if len(people) < 2:
        # Columns that agree, and are not called by common words, may be judges with a sheet for each variable.
        if has_siblings and (is_someones or has_label or words or not agree):
            return one_judge(contents, given, layout)
        if not agree and (has_label or (is_someones and words)):
            return one_judge(contents, given, layout)
    if len(sharing) == len(codes) and is_documented:
        return _judges(contents, layout, codes)
    if len(people) > 1 and any(contents.follows(name, people) for name in codes if name not in people):
        raise _doubt(contents, given, layout, codes, sharing, people)
    are_names = not words and not has_label and (bool(people) or (agree and not has_siblings))
    if len(sharing) == len(codes) and are_names:
        return _judges(contents, layout, codes)
    raise _doubt(contents, given, layout, codes, sharing, [name for name in sharing if name not in words])


def _labels_of(contents: Contents, names: Sequence[str]) -> set[str]:
    return {label for name in names for label in contents.labels(name)}


def _doubt(
    contents: Contents,
    given: Given,
    layout: Layout,
    codes: Sequence[str],
    sharing: Sequence[str],
    named_like_judges: Sequence[str],
) -> Doubt:
    sets = [list(names) for names in (named_like_judges, sharing, codes) if len(names) > 1]
    readings: dict[str, Options] = {f"The judges are {listed(names)}": {"judge_columns": names} for names in sets}
    readings[f"They are one judge's answers to {len(codes)} questions"] = {"columns": {"label": list(codes)}}
    if len(codes) > contents.size:
        readings["Each row is a judge"] = {"layout": "judge-rows"}
    problem = f"In {contents.sheet.title}, {listed(codes)} may be judges, or questions that one judge answered."
    if odd := [name for name in codes if name not in sharing]:
        problem = f"In {contents.sheet.title}, the column {odd[0]!r} shares no label with the others."
    likelier = _judges(contents, layout, sets[0]) if len(sharing) > 1 else one_judge(contents, given, layout)
    return Doubt(problem, readings, likelier)
