"""Sweeping a detector's settings."""

from functools import partial
from typing import Any, Literal, get_args, get_origin

from PySide6.QtWidgets import QLineEdit, QWidget

from storyjudge import Collection, Report, StoryjudgeError
from storyjudge_app.cluster import scheduler
from storyjudge_app.evaluate.tolerances import TolerancesBar
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, line_edit, row, unused_name
from storyjudge_app.widgets.result_view import ResultView
from storyjudge_engine.contract import Detector
from storyjudge_engine.registry import DETECTORS

_VARIABLES = 3


def _suggested(detector: Detector, setting: str) -> str:
    info = detector.settings.model_fields[setting]
    if get_origin(info.annotation) is Literal:
        return ", ".join(map(str, get_args(info.annotation)))
    if info.annotation is bool:
        return "false, true"
    bounds = detector.bounds(setting)
    if info.annotation is float and len(bounds) == 2:
        return ", ".join(f"{bounds[0] + (bounds[1] - bounds[0]) * step / 8:g}" for step in range(1, 8))
    return str(info.default)


class TuningPage(QWidget):
    def __init__(self, shell: Shell, tolerances: TolerancesBar) -> None:
        super().__init__()
        self._tolerances = tolerances
        self._shell, self.view = shell, ResultView(shell)
        self._gold: Collection | None = None
        self.detector, self.preset = Choice("Detector"), Choice("Start from")
        self.sweep = Choice("What to try", {"Every combination": "grid", "One setting at a time": "one-at-a-time"})
        self.variables = [
            (Choice("Setting to vary"), line_edit("Values to try", hint="Values, with commas between"))
            for _ in range(_VARIABLES)
        ]
        self.start, self.keep = (
            button("Tune", self._tune, "play", "primary"),
            button("Save the best settings", self._keep, "content-save-outline"),
        )
        self.detector.on_change(self._offer_settings)
        for setting, values in self.variables:
            setting.on_change(partial(self._suggest, setting, values))
        top = row(self.detector, label("from"), self.preset, self.sweep, self.start, self.keep, None)
        variables = row(label("Vary"), *(part for setting, values in self.variables for part in (setting, (values, 1))))
        self.setLayout(column(top, variables, (self.view, 1)))

    def show_gold(self, gold: Collection | None) -> None:
        if gold and gold == self._gold:
            return
        self._gold = gold
        self.detector.offer({name: found for name, found in DETECTORS.items() if gold and found.kind == gold.kind.name})
        self.start.setEnabled(bool(self.detector.value))
        self._offer_settings()

    def _offer_settings(self) -> None:
        detector: Detector | None = self.detector.value
        self.keep.setEnabled(False)
        if detector is None:
            self.view.say("To tune a detector, choose a gold of something that it finds, such as stories.")
            return
        self.view.say("Tuning tries each value. The best is chosen on half of the gold, and scored on the rest.")
        self.preset.offer({"Default settings": {}} | self._shell.project.presets.all(detector.name))
        fields = detector.settings.model_fields
        names = {fields[name].title or name: name for name in fields if name not in detector.references()}
        for at, (setting, values) in enumerate(self.variables):
            setting.offer({"Nothing more": ""} | names, next(iter(names.values()), "") if at == 0 else "")
            self._suggest(setting, values)

    def _suggest(self, setting: Choice, values: QLineEdit) -> None:
        values.setText(_suggested(self.detector.value, setting.value) if setting.value else "")
        values.setVisible(bool(setting.value))
        values.setCursorPosition(0)

    def _tune(self) -> None:
        assert self._gold
        vary = {
            s.value: [value.strip() for value in v.text().split(",") if value.strip()]
            for s, v in self.variables
            if s.value
        }
        arguments: tuple[Any, ...] = self.detector.value.name, self._gold.reference, vary, self.preset.value
        try:
            options = {"sweep": self.sweep.value, "scheduler": scheduler(), "tolerances": self._tolerances.value()}
        except StoryjudgeError as error:
            self.view.say(str(error))
            return
        self.keep.setEnabled(False)
        self.view.load(
            "Tuning",
            lambda project, progress: project.tune(*arguments, progress=progress, **options),
            self._tuned,
            "work",
        )

    def _tuned(self, _: Report) -> None:
        self.keep.setEnabled(True)

    def _keep(self) -> None:
        assert self._gold and self.view.result
        presets, detector = self._shell.project.presets, self.detector.value.name
        name = unused_name(f"tuned on {self._gold.name}", presets.all(detector))
        try:
            presets.save(detector, name, self.view.result["best"])
        except StoryjudgeError as error:
            self._shell.fail(error)
        else:
            self._shell.tell(f"Saved as “{name}”. Choose it under Detect, in Settings.")
