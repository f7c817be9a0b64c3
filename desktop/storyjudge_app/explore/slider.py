"""Trying another value of a run's main setting, with the results shown as the slider moves."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from storyjudge import Collection
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, label, row, tooltip, unused_name
from storyjudge_app.widgets.dialogs import ask_text
from storyjudge_engine.contract import Dial
from storyjudge_engine.registry import DETECTORS

_STEPS = 40


class SettingSlider(QWidget):
    tried = Signal(object)  # The candidates at the new value, or None back at the run's own.

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._run, self._dial, self._home = shell, "", Dial("", "", "", 0, 1), 0
        self._title, self._value = label(), label(role="muted")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, _STEPS)
        self.slider.setPageStep(_STEPS // 8)
        self.slider.setMinimumWidth(110)
        self.slider.valueChanged.connect(self._try)
        self.keep = button("Save as a new run", self._keep)
        self._value.setMinimumWidth(self.fontMetrics().horizontalAdvance("-0.00 "))
        self.setLayout(row(self._title, (self.slider, 1), self._value, self.keep))

    @property
    def is_moved(self) -> bool:
        return not self.isHidden() and self.slider.value() != self._home

    def show_run(self, run: Collection) -> None:
        self._shell.jobs.drop(self)
        detector = DETECTORS.get(run.provenance.detector)
        dial = detector.dial(run.provenance.settings) if detector else None
        self.setVisible(bool(dial))
        if dial:
            self._run, self._dial, own = run.name, dial, run.provenance.settings[dial.setting]
            self._home = round((own - dial.least) / (dial.most - dial.least) * _STEPS)
            self._title.setText(dial.title)
            self.slider.setAccessibleName(dial.title)
            self.slider.setToolTip(tooltip(dial.description))
            self.slider.blockSignals(True)
            self.slider.setValue(self._home)
            self.slider.blockSignals(False)
            self._value.setText(f"{own:.2f}")
            self.keep.setEnabled(False)

    def _changes(self) -> dict[str, float]:
        dial = self._dial
        return {dial.setting: round(dial.least + (dial.most - dial.least) * self.slider.value() / _STEPS, 4)}

    def _try(self) -> None:
        run, changes = self._run, self._changes()
        self._value.setText(f"{changes[self._dial.setting]:.2f}")
        self.keep.setEnabled(self.is_moved)
        if self.is_moved:
            self._shell.read(
                self,
                lambda project, progress: project.vary(run, changes, progress),
                self.tried.emit,
                title="Preparing the slider",
                lane="work",
                in_worker=True,
            )
        else:
            self._shell.jobs.drop(self)
            self.tried.emit(None)

    def _keep(self) -> None:
        shell, run, changes = self._shell, self._run, self._changes()

        def save(name: str) -> None:
            shell.project.runs.check_new_name(name)
            shell.write(
                "Saving the run",
                lambda project, progress: project.save_varied(run, changes, name, progress),
                lambda saved: shell.go("Explore", run=saved.name),
            )

        ask_text(
            self,
            "Save as a new run",
            "Name",
            "Save",
            save,
            unused_name(
                f"{run}, {self._dial.title.lower()} {changes[self._dial.setting]:g}",
                (found.name for found in shell.project.runs.all()),
            ),
        )
