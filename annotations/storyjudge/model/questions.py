"""Questions, and changing their labels without losing answers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from storyjudge.model.fields import Level
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.wording import choices, tidy
from storyjudge_engine.errors import StoryjudgeError

_OPEN_QUESTION = re.compile(
    r"¿?(who|whom|whose|what|which|where|when|why|how|name|list|describe"
    r"|qui|quel(le)?s?|où|quand|combien|comment|pourquoi|wer|welche[rsmn]?|wo|wann|wie|warum"
    r"|quién|qué|cuál|dónde|cuándo|cuánt[oa]s?|cómo|chi|quale|dove|quant[ioe]|quem|qual|onde"
    r"|кто|что|где|когда|как(ой|ая|ое|ие)?|сколько)\b",
    re.IGNORECASE,
)
_SCALE = re.compile(r"(\d{1,2}) ?\.\. ?(\d{1,2})")


@dataclass(frozen=True)
class Option:
    id: str  # What judgments store. It survives renaming.
    label: str
    accepts: bool = False  # Whether this answer makes the candidate gold.
    value: float | None = None


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    options: tuple[Option, ...]
    level: Level = "nominal"

    @property
    def accepting(self) -> set[str]:
        return {option.id for option in self.options if option.accepts}

    def option(self, label: str) -> Option:
        for option in self.options:
            if label_key(option.label) == label_key(label):
                return option
        known = choices(option.label for option in self.options)
        raise StoryjudgeError(f"{label!r} is not an answer to “{self.text}” {known}")

    def option_for(self, *, accepts: bool) -> Option:
        """Plain yes, or plain no, under whatever names they now have."""
        fitting = [option for option in self.options if option.accepts == accepts]
        return next((option for option in fitting if option.id in ("yes", "no")), fitting[0])

    def distance(self, one: str, other: str) -> float:
        """Between two options, by their ids: 1 at most, and less for neighbours on a scale."""
        if one == other or self.level == "nominal":
            return float(one != other)
        ids = [option.id for option in self.options]
        return abs(ids.index(one) - ids.index(other)) / (len(ids) - 1)

    def labels(self) -> dict[str, str]:
        return {option.id: option.label for option in self.options}


def make_question(position: int, text: str, labels: Iterable[str], level: Level = "nominal") -> Question:
    question = Question(f"q{position + 1}", tidy(text), (), level)
    if not question.text:
        raise StoryjudgeError("A question needs some words.")
    return with_labels(question, labels)


def parse_question(position: int, written: str) -> Question:
    """ "Is it news?" is yes or no, "How big? = 1..5" a scale, and "Which desk? = Home, World" categories."""
    if "=" not in written and _OPEN_QUESTION.match(written.strip()):
        raise StoryjudgeError(
            f"“{tidy(written)}” does not look like a question for yes or no. Give its answers after =, like "
            f"“{tidy(written)} = One, Another”, or make a scheme for names, numbers or free text."
        )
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


def questions_from(stored: Sequence[Any]) -> tuple[Question, ...]:
    return tuple(
        Question(**question | {"options": tuple(Option(**option) for option in question["options"])})
        for question in stored
    )
