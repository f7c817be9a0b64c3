"""One person's sitting of "Fit to my idea of a story"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from storyjudge.model.selection import Selection
from storyjudge_engine.errors import StoryjudgeError

if TYPE_CHECKING:
    from storyjudge_engine.detectors.stories.fitting import BreadthModel, MergePair

QUESTIONS = 20


def can_be_fitted(detector: str, settings: Mapping[str, Any]) -> bool:
    """Only the learned method's merges have strengths that are chances."""
    return detector == "stories" and settings.get("method", "learned") == "learned"


@dataclass
class StoryFit:
    """Asks about pairs of articles, and works out the breadth. It stores nothing, and can be pickled."""

    settings: Mapping[str, Any]
    selection: Selection
    last_article_key: int
    questions: int  # How many answers of yes or no it wants. Raise it to go on.
    _ids: Sequence[str] = field(repr=False)
    _model: "BreadthModel" = field(repr=False)
    _answers: dict["MergePair", bool | None] = field(default_factory=dict, repr=False)

    @property
    def pair(self) -> tuple[str, str] | None:
        """The ids of the articles to ask about. None once there are enough answers, or no more pairs."""
        pair = self._next_pair()
        return (self._ids[pair.first], self._ids[pair.second]) if pair else None

    def answer(self, same: bool | None) -> None:
        """Whether the pair is one story. None means "cannot tell", and does not count as an answer."""
        if same not in (True, False, None):
            raise StoryjudgeError(f"Answer True, False or None, not {same!r}.")
        if not (pair := self._next_pair()):
            raise StoryjudgeError("There is no pair left to answer.")
        self._answers[pair] = same

    def undo(self) -> None:
        """Go back to the pair before, if there is one."""
        if self._answers:
            self._answers.popitem()

    @property
    def answered(self) -> int:
        return sum(same is not None for same in self._answers.values())

    @property
    def has_more(self) -> bool:
        """Whether raising `questions` would bring another pair."""
        return self._model.next_pair(self._answers) is not None

    @property
    def breadth(self) -> float:
        """That which the answers so far point to."""
        if not self.answered:
            raise StoryjudgeError("No pair was answered with yes or no, so there is nothing to fit the stories to.")
        return self._model.breadth(self._answers)

    @property
    def summary(self) -> str:
        yes = sum(map(bool, self._answers.values()))
        return f"A breadth of {self.breadth:g} fits the answers: {yes} yes and {self.answered - yes} no."

    def _next_pair(self) -> "MergePair | None":
        return self._model.next_pair(self._answers) if self.answered < self.questions else None
