"""What agreement says about the judges that are models: whether each could replace a person."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.variables import Variable
from storyjudge.measures.alt_test import LEAST_ITEMS, AltTest, Answers, Distance, alternative_annotator_test
from storyjudge.measures.ratings import masi_distance
from storyjudge.model.results import Figure, Result, Row, Table
from storyjudge.model.wording import counted
from storyjudge_engine.errors import StoryjudgeError

_COLUMNS = ["Model", "Question or field", "People", "Winning rate", "Advantage probability", "Could replace a person"]
_PERSON_COLUMNS = ["Model", "Person", "Items", "Model's advantage", "Person's advantage", "Corrected p", "Model wins"]


def add_model_tests(result: Result, ballots: Ballots, variables: Sequence[Variable], epsilon: float) -> None:
    """`ballots` include the models' answers. The summary speaks of the first of the `variables`."""
    if not 0 <= epsilon < 1:
        raise StoryjudgeError("Epsilon must be at least 0, and less than 1.")
    models = [judge for judge in ballots.judges if ballots.task.is_model(judge)]
    if models and not variables:
        result.summary += " The test of whether a model could replace a person needs a question or a field."
    if not models or not variables:
        return
    rows, person_rows, figures = [], [], dict[str, dict[str, Any]]()
    for variable in variables:
        for model in models:
            test, verdict, reason = _test(variable, model, models, epsilon)
            rate, advantage = _figures(test, reason)
            figures.setdefault(model, {})[variable.name] = {
                "winning_rate": rate,
                "advantage_probability": advantage,
                "passes": test.passes if test.comparisons else None,
            }
            shown = (rate.value, advantage.value)
            rows.append(Row([model, variable.label, len(test.comparisons), *shown, verdict]))
            if variable is variables[0]:
                result.summary += f" Could {model} replace a person? {verdict}: {reason}."
                person_rows += [Row([model, *one, "yes" if one.model_wins else "no"]) for one in test.comparisons]
    result.figures["models"] = figures
    result.tables.append(Table("models", "Models", _COLUMNS, rows))
    if person_rows:
        result.tables.append(Table("models_by_person", "Models by person", _PERSON_COLUMNS, person_rows))
    result.notes.append(
        f"Models are tested by the alternative annotator test (Calderon, Reichart and Dror 2025), with epsilon "
        f"{epsilon:g}. A model passes if it beats at least half of the people."
    )


def _figures(test: AltTest, reason: str) -> tuple[Figure, Figure]:
    if not test.comparisons:
        return Figure(None, reason=reason), Figure(None, reason=reason)
    people, why = len(test.comparisons), "the test gives no interval"
    return Figure(test.winning_rate, n=people, reason=why), Figure(test.advantage_probability, n=people, reason=why)


def _test(variable: Variable, model: str, models: Sequence[str], epsilon: float) -> tuple[AltTest, str, str]:
    """The test, its verdict in a word or two, and the reason."""
    rival, people = _answers(variable, model, models)
    distance = _distance(variable)
    test = alternative_annotator_test(rival, people, distance, epsilon)
    if len(people) < 2:
        return test, "Too few people", f"the test needs two, and better three, and has {len(people)}"
    if not test.comparisons:
        needs = f"a person must share {LEAST_ITEMS} with both the model and another person"
        return test, "Too few items", f"{needs}, and the most is {max(test.untested.values())}"

    wins = sum(comparison.model_wins for comparison in test.comparisons)
    reason = f"it beats {wins} of {counted(len(test.comparisons), 'person', 'people')}"
    if test.untested:
        reason += f", leaving out {len(test.untested):,} with fewer than {LEAST_ITEMS} items"
    if len(test.comparisons) < 3:
        reason += ", though the test is less reliable with fewer than three"
    if not test.passes:
        return test, "Not shown", reason
    # Where nearly all items have one label, epsilon alone covers every item that matters.
    commonest = Counter(answer for answers in people.values() for answer in answers.values()).most_common(1)[0][0]
    if alternative_annotator_test(dict.fromkeys(rival, commonest), people, distance, epsilon).passes:
        label = variable.labels.get(commonest, "nothing")
        return test, "Unclear", f"{reason}, but always answering “{label}” would pass too"
    return test, "Yes", reason


def _answers(variable: Variable, model: str, models: Sequence[str]) -> tuple[Answers, dict[str, Answers]]:
    """The model's and the people's. An empty field counts as an answer wherever one of them has filled it."""
    answers = [answer for answer in variable.answers if answer[1] == model or answer[1] not in models]
    filled = {unit for unit, _, value in answers if value is not None}
    by_judge: dict[str, dict[Hashable, Hashable]] = {}
    for unit, judge, value in answers:
        if unit in filled:
            by_judge.setdefault(judge, {})[unit] = value
    return by_judge.pop(model, {}), dict(sorted(by_judge.items()))


def _distance(variable: Variable) -> Distance:
    """From 0 to 1, at the variable's level. An empty field is as far as can be from a filled one."""
    places: dict[Hashable, float] = {}
    if variable.level == "ordinal":
        places = {key: rank for rank, key in enumerate(variable.labels)}
    elif variable.level in ("interval", "ratio"):
        places = {key: position or 0.0 for key, position in variable.positions.items()}
    span = max(places.values(), default=0) - min(places.values(), default=0)

    @cache
    def distance(one: Any, other: Any) -> float:
        if one == other or one is None or other is None or variable.level == "nominal":
            return float(one != other)
        if variable.level == "sets":
            return float(masi_distance(len(set(one) & set(other)), len(one), len(other)))
        scale = places[one] + places[other] if variable.level == "ratio" else span
        return ((places[one] - places[other]) / (scale or 1)) ** 2

    return distance
