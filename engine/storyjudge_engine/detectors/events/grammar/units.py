"""What patterns match: a word, a phrase of the lexicon, or a group that an earlier stage built."""

from dataclasses import dataclass

from storyjudge_engine.detectors.events.grammar.lexicon import Classes


@dataclass(slots=True, eq=False)
class Unit:
    start: int  # In code points.
    end: int
    classes: Classes
    value: float | None = None  # Of a number.
    parts: tuple["Unit", ...] = ()

    def tagged(self, prefix: str) -> str | None:
        """The rest of a class such as "month=3"."""
        return min((name[len(prefix) :] for name in self.classes if name.startswith(prefix)), default=None)

    def leaves(self) -> list["Unit"]:
        return [leaf for part in self.parts for leaf in part.leaves()] if self.parts else [self]
