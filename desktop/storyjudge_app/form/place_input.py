"""A place's name and its point, which change together."""

from storyjudge.model.fields import POINT, Field, Names, Place, Record, Value, has_point
from storyjudge_app.form.completion import CompletingEdit
from storyjudge_app.form.inputs import Input
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label, row, tooltip
from storyjudge_app.widgets.place_search import PlaceNames, search_places

_SUGGESTED = 8


class PlaceInput(Input):
    """Typing another name takes the point away. A place from the gazetteer brings its own."""

    advice = "Type a name. Down and Return take a place from the list, with its point on the map."

    def __init__(self, field: Field, shell: Shell) -> None:
        super().__init__(field)
        self._shell = shell
        self._offered: list[Record] = []
        self.edit, self.point = CompletingEdit(field.label), label(role="muted")
        self.point.setFixedWidth(self.fontMetrics().horizontalAdvance("Not on the map  "))
        self.edit.textEdited.connect(self._typed)
        self.edit.taken.connect(lambda at: self.set_place(self._offered[at]))
        self.setLayout(row((self.edit, 1), self.point))
        self.setFocusProxy(self.edit)

    def _place(self) -> Record:
        try:
            return self.field.parse(self.value) or {}
        except ValueError:
            return {}

    def show_value(self) -> None:
        self._shell.jobs.drop(self)
        self.edit.setText(self.value if isinstance(self.value, str) else self._place().get("name", ""))
        self.edit.setCursorPosition(0)
        self._show_point()

    def _show_point(self) -> None:
        place = self._place()
        self.edit.setToolTip(tooltip(self.edit.text()))
        if has_point(place):
            self.point.setText(f"{place['lat']:.2f}, {place['lon']:.2f}")
        else:
            self.point.setText("Not on the map" if place else "")

    def set_place(self, place: Value) -> None:
        self.value = place
        self.show_value()
        self.edited.emit(False)

    def _typed(self, text: str) -> None:
        def offer(found: list[Record]) -> None:
            self._offered = found
            self.edit.suggest([place["name"] for place in found], first_is_chosen=False)

        self.value = text
        self._show_point()
        self.edit.hide_suggestions()  # Return must never take a place that was found for other letters.
        self._shell.read(self, lambda _, progress: search_places(text, _SUGGESTED, progress), offer)
        self.edited.emit(True)

    def commit(self) -> bool:
        self.edit.take_suggestion()
        return True

    def fill(self, text: str) -> None:
        self.set_place(text)


class PointInput(PlaceInput):
    """For the built-in kinds, whose records have `lat` and `lon` and, if `is_named`, a `place` with a list of names."""

    def __init__(self, shell: Shell, *, is_named: bool) -> None:
        super().__init__(Place("place", "Place"), shell)
        self._parts = ["place"] * is_named + [part.name for part in POINT]
        self._given: Record = {}
        self._shown: Value = None
        self._names = PlaceNames(self, shell)
        self._names.found.connect(self._name_point)

    def show_record(self, record: Record) -> None:
        self._given = {part: record[part] for part in self._parts if part in record}
        name = ", ".join(spellings[0] for spellings in Names("place", "").parse(record.get("place")))
        point = {part.name: record[part.name] for part in POINT} if has_point(record) else {}
        self.value = self._shown = {"name": name, **point}
        self.show_value()
        self._name_point()

    def _name_point(self) -> None:
        if self.value is self._shown and not self.value["name"] and has_point(self._place()):
            self.edit.setText(self._names.of(self._place()))
            self.edit.setCursorPosition(0)

    def values(self) -> dict[str, Value]:
        if self.value is self._shown:  # Untouched, it keeps all its spellings.
            return dict(self._given)
        place = self._place()
        names = [[name.strip()] for name in place.get("name", "").split(",") if name.strip()]
        return {part: names if part == "place" else place.get(part) for part in self._parts}

    def parsed(self) -> Value:
        try:
            place = self.field.parse(self.value)
        except ValueError:
            raise ValueError(f"“Place” takes {self.field.hint}, not “{self.value}”.") from None
        if place and "place" not in self._parts and not has_point(place):
            raise ValueError("“Place” needs a place from the list, since only its point is kept.")
        return place
