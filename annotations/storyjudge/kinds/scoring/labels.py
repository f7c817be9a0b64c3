"""Scoring one label for each item."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from storyjudge.measures.resampling import Floats
from storyjudge.measures.scoresheet import Scoresheet, Totals, curve
from storyjudge.measures.tally import Contest, Tally, by_score
from storyjudge.model.labels import Spellings, label_key
from storyjudge.model.results import Case, Chart, Correction, Heatmap

_MOST_LABELS = 60
_WRONG, _MISSING = "Wrong labels", "Not labelled"


def count_labels(
    sheet: Scoresheet, answers: Sequence[tuple[Hashable, str | None, str]], key: str = ""
) -> dict[str, str]:
    """Count (unit, label given, label wanted), and return the gold's labels by their keys."""
    labels = {label_key(wanted): wanted for _, _, wanted in reversed(answers)}
    for unit, given, wanted in answers:
        ours, theirs = given and label_key(given), label_key(wanted)
        sheet.count(unit, f"{key}label:{theirs}", ours == theirs, ours == theirs, 1)
        if ours != theirs and ours in labels:
            sheet.count(unit, f"{key}label:{ours}", 0, 1, 0)
    return dict(sorted(labels.items()))


def report_labels(sheet: Scoresheet, labels: dict[str, str], key: str, title: str, *, each: bool) -> None:
    if len(labels) > _MOST_LABELS:
        return
    first = len(sheet.measures)
    for label, shown in labels.items():
        sheet.family(f"{key}label:{label}", f"Label {shown}")
    n = sum(sheet.total(f"{key}label:{label}/wanted") for label in labels)
    if not each:
        del sheet.measures[first:]

    def mean_f1(totals: Totals, weighted: bool) -> Floats:
        right, claimed, wanted = (
            np.array([totals[f"{key}label:{label}/{part}"] for label in labels])
            for part in ("right", "claimed", "wanted")
        )
        weights = wanted if weighted else wanted > 0
        mean: Floats = (weights * 2 * right / np.maximum(claimed + wanted, 1)).sum(axis=0) / weights.sum(axis=0)
        return mean

    sheet.derived(f"{key}macro_f1", f"{title}F1, mean of the labels", n, lambda totals: mean_f1(totals, False))
    sheet.derived(f"{key}weighted_f1", f"{title}F1, weighted by size", n, lambda totals: mean_f1(totals, True))


def confusion(title: str, pairs: Sequence[tuple[str | None, str]], key: str = "confusion") -> list[Chart]:
    spelling = Spellings(*(wanted for _, wanted in pairs))
    cells = Counter((spelling.usual(wanted), spelling.usual(given or "(none)")) for given, wanted in pairs)
    rows = sorted({wanted for wanted, _ in cells})
    columns = rows + sorted({given for _, given in cells} - set(rows))
    if len(columns) > _MOST_LABELS:
        return []
    return [Heatmap(key, title, rows, columns, [[cells[r, c] for c in columns] for r in rows], ("Run", "Gold"))]


def score_labels(contest: Contest) -> Tally:
    sheet, given = Scoresheet(contest), {found.fields["item"]: found.fields["label"] for found in contest.found}
    wanted = {answer.fields["item"]: answer.fields["label"] for answer in contest.gold}
    for answer in contest.gold:
        item, ours = answer.fields["item"], given.get(answer.fields["item"])
        sheet.observe(item, "accuracy", right := ours is not None and label_key(ours) == label_key(wanted[item]))
        if not right:
            fix = ours and Correction(
                "Take the run's label", [answer], [replace(answer, fields={"item": item, "label": ours})]
            )
            says = f"The run says {ours or 'nothing'}; the gold says {wanted[item]}"
            case = Case("" if answer.article_ids else item, says, {"": answer.article_ids}, fix=fix)
            sheet.mistake(_WRONG if ours else _MISSING, item, case)
    sheet.mean("accuracy", "Accuracy")
    labels = count_labels(sheet, [(item, given.get(item), label) for item, label in wanted.items()])
    report_labels(sheet, labels, "", "", each=True)
    points = None
    positive = next((label for label in ("1", "yes", "true") if label in labels and len(labels) == 2), None)
    if positive:
        for item, label in wanted.items():
            sheet.observe(item, "dominance", label_key(label) == positive)
            sheet.observe(item, "predicted_share", label_key(given.get(item, "")) == positive)
        sheet.mean("dominance", f"Dominance: share that the gold labels {labels[positive]}")
        sheet.mean("predicted_share", f"Share that the run labels {labels[positive]}")
    if positive and any(found.score is not None for found in contest.found):
        ranked = (contest.found[at].fields["item"] for at in by_score(contest.found))
        hits = [label_key(wanted[item]) == positive for item in ranked if item in wanted]
        points = curve(hits, [1] * len(hits), sheet.total(f"label:{positive}/wanted"))
    return sheet.tally(
        "items",
        "accuracy",
        curve=points,
        judged=(len(given.keys() & wanted.keys()), len(given)),
        charts=confusion("Labels", [(given.get(item), label) for item, label in wanted.items()]),
        notes=["An item that the run leaves out counts as wrong. Items that only the run has are ignored."],
    )
