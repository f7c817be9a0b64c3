"""One plain sentence about an agreement figure."""

from collections.abc import Mapping

from storyjudge.model.results import Figure
from storyjudge.model.wording import counted

# Krippendorff's own thresholds for alpha.
_RELIABLE, _TENTATIVE = 0.8, 0.667


def _verdict(figure: Figure) -> str:
    value = figure.value or 0
    if value >= _RELIABLE:
        doubt = figure.low is None or figure.low < _TENTATIVE
        return "that is good, though more items would make it sure" if doubt else "that is good enough to rely on"
    if value >= _TENTATIVE:
        return "that is enough for tentative conclusions"
    return "that is too low to rely on, so look at the disputes and sharpen the guidelines"


def read_ratings(figures: Mapping[str, Figure], commonest: str, share: float) -> str:
    """`share` is how much of all the answers the commonest label makes up."""
    alpha, raw = figures["krippendorff_alpha"], figures["percent_agreement"]
    if raw.value is None:
        return f"Agreement cannot be measured yet: {raw.reason}."
    start = f"The judges agree {raw.value:.0%} of the time on {counted(raw.n, 'shared item')}"
    if alpha.value is None:
        return f"{start}, but alpha is undefined: {alpha.reason}."
    if alpha.value < _TENTATIVE and raw.value >= 0.8 and share >= 0.75:
        return (
            f"{start}, yet alpha is only {alpha.value:.2f}, because {share:.0%} of the answers are “{commonest}”: "
            "they would mostly agree by chance, and they differ on the rarer cases."
        )
    return f"{start}, and alpha, which discounts chance, is {alpha.value:.2f}: {_verdict(alpha)}."


def read_matches(figure: Figure, things: str) -> str:
    if figure.value is None:
        return f"Agreement cannot be measured yet: {figure.reason}."
    return (
        f"On {counted(figure.n, 'shared article')}, {figure.value:.0%} of the {things} that one judge made "
        f"were made by another too: {_verdict(figure)}."
    )


def read_forms(whole: Figure, alphas: Mapping[str, Figure]) -> str:
    """`whole` is the raw agreement on whole answers, and `alphas` has each question's and field's."""
    if whole.value is None:
        return f"Agreement cannot be measured yet: {whole.reason}."
    start = f"The judges agree in every field {whole.value:.0%} of the time on {counted(whole.n, 'shared item')}"
    known = {label: alpha.value for label, alpha in alphas.items() if alpha.value is not None}
    if not known:
        return f"{start}."
    worst = min(known, key=known.__getitem__)
    spread = (
        f"runs from {known[worst]:.2f} to {max(known.values()):.2f}" if len(known) > 1 else f"is {known[worst]:.2f}"
    )
    return f"{start}; alpha, which discounts chance, {spread}, and for “{worst}” {_verdict(alphas[worst])}."
