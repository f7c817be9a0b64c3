"""Making questions, and changing their labels without losing answers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from storyjudge.judging.model import Level, Option, Question
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.wording import tidy
from storyjudge_engine.errors import StoryjudgeError

_SCALE = re.compile(r"(\d{1,2}) ?\.\. ?(\d{1,2})")


def make_question(position: int, text: str, labels: Iterable[str], level: Level = "nominal") -> Question:
    question = Question(f"q{position + 1}", tidy(text), (), level)
    if not question.text:
        raise StoryjudgeError("A question needs some words.")
    return with_labels(question, labels)


def parse_question(position: int, written: str) -> Question:
    """ "Is it news?" is yes or no, "How big? = 1..5" a scale, and "Which desk? = Home, World" categories."""
    text, _, answers = written.rpartition("=") if "=" in written else (written, "", "Yes, No")
    if scale := _SCALE.fullmatch(answers.strip()):
        question = make_question(position, text, map(str, range(int(scale[1]), int(scale[2]) + 1)), "ordinal")
    elif "<" in answers:
        question = make_question(position, text, answers.split("<"), "ordinal")
    else:
        question = make_question(position, text, answers.split(","))
    if len(question.options) < 2:
        raise StoryjudgeError(f"The question “{question.text}” needs at least two answers, or a scale within 0..99.")
    if {"yes", "no"} <= question.labels().keys():
        options = tuple(replace(option, accepts=option.id == "yes") for option in question.options)
        question = replace(question, options=options)
    return question


def with_labels(question: Question, labels: Iterable[str]) -> Question:
    """The question with more answers. On a scale of numbers they go in their places."""
    options = list(question.options)
    taken, ids = {label_key(option.label) for option in options}, {option.id for option in options}
    for label in map(tidy, labels):
        id_ = _free_label(label, taken)
        taken.add(id_)
        while id_ in ids:
            id_ += "'"
        ids.add(id_)
        value = label_number(label)
        if question.level in ("interval", "ratio") and (value is None or (question.level == "ratio" and value < 0)):
            needed = "numbers" if question.level == "interval" else "numbers of 0 or more"
            raise StoryjudgeError(f"The {question.level} level needs labels that are {needed}, and {label!r} is not.")
        options.append(Option(id_, label, value=value))
    if question.level != "nominal" and all(option.value is not None for option in options):
        options.sort(key=lambda option: option.value or 0)
    return replace(question, options=tuple(options))


def renamed(question: Question, names: Mapping[str, str]) -> Question:
    """`names` maps old labels to new ones."""
    new = {question.option(old).id: tidy(label) for old, label in names.items()}
    options = tuple(replace(option, label=new.get(option.id, option.label)) for option in question.options)
    taken: set[str] = set()
    for option in options:
        taken.add(_free_label(option.label, taken))
    return replace(question, options=options)


def sorted_labels(labels: Iterable[str]) -> Sequence[str]:
    """Distinct labels: numbers in their order, then words in theirs."""
    distinct = {label_key(label): label for label in labels}
    return sorted(distinct.values(), key=lambda label: (label_number(label) is None, label_number(label), label))


def _free_label(label: str, taken: set[str]) -> str:
    key = label_key(label)
    if not key:
        raise StoryjudgeError("A label cannot be empty.")
    if key in taken:
        raise StoryjudgeError(f"The question already has the label {tidy(label)!r}.")
    return key
