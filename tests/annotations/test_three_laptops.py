"""Whatever three people do with their files and keys, every confirmed answer stands or is visibly superseded."""

import shutil
import time
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from storyjudge import Project, Selection
from storyjudge.model import judgments

YEAR = 365 * 86400 * 10**9
LAPTOPS = st.integers(0, 2)
POSITIONS = st.integers(0, 1)
LABELS = [f"L{number}" for number in range(90)]


class Laptop:
    """One judge at one open file, with what the file must hold."""

    def __init__(self, path, judge, clock):
        self.judge, self.clock = judge, clock
        self.open(path)
        self.confirmed = set()  # Labels. Each is given only once.
        self.replaced = set()  # Those that their judge knowingly took back or answered over.
        self.revived = set()  # Those that an undo brought back at some time.
        self.notes = set()
        self.tasks = set()

    def open(self, path):
        self.project = Project(path)
        self.resume()

    def resume(self):
        self.session = self.project.tasks.session("t", self.judge)

    def shown(self):
        """The judge's answers to the item on screen."""
        rows = self.session.conflict or filter(None, [self.session.earlier])
        return {row.answer["q1"].upper() for row in rows if row.answer}

    def learn_from(self, other):
        for name in ("confirmed", "replaced", "revived", "notes"):
            getattr(self, name).update(getattr(other, name))
        self.tasks |= other.tasks


def machine(original, folder, monkeypatch):
    class ThreeLaptops(RuleBasedStateMachine):
        """The first has the project. The second has Ana's packet, and the third a copy of the project."""

        def __init__(self):
            super().__init__()
            self.folder, self.labels, self.names = Path(mkdtemp(dir=folder)), iter(LABELS), count()
            self.backups = []
            lead = Laptop(shutil.copy(original, self.new_name()), "Ana", 0)
            packet = lead.project.tasks.write_packets("t", self.folder)[0]
            copy = shutil.copy(original, self.new_name())
            self.laptops = [lead, Laptop(packet, "ana", YEAR), Laptop(copy, "Ana", -YEAR)]

        def new_name(self):
            return self.folder / f"{next(self.names)}.storyjudge"

        def at(self, number, position=None):
            laptop = self.laptops[number]
            monkeypatch.setattr(judgments, "time", SimpleNamespace(time_ns=lambda: time.time_ns() + laptop.clock))
            if position is not None:
                laptop.session.go(position)
            return laptop

        @rule(number=LAPTOPS, position=POSITIONS)
        def answer(self, number, position):
            laptop, label = self.at(number, position), next(self.labels)
            laptop.replaced |= laptop.shown()
            laptop.session.answer(label)
            laptop.confirmed.add(label)
            assert label in self.counting(laptop.project)

        @rule(number=LAPTOPS, position=POSITIONS)
        def skip(self, number, position):
            self.at(number, position).session.skip()

        @rule(number=LAPTOPS)
        def undo(self, number):
            laptop = self.at(number)
            before = self.counting(laptop.project)
            laptop.session.undo()
            after = self.counting(laptop.project)
            laptop.replaced |= before - after
            laptop.revived |= after - before

        @rule(number=LAPTOPS, position=POSITIONS)
        def note(self, number, position):
            laptop, text = self.at(number, position), f"note{next(self.names)}"
            laptop.session.note(text)
            if laptop.session.earlier:
                laptop.notes.add(text)
            laptop.resume()
            laptop.session.go(position)
            assert laptop.session.noted == text

        @rule(number=LAPTOPS)
        def rename(self, number):
            self.laptops[number].project.path.rename(self.new_name())

        @rule(number=LAPTOPS, to=st.sampled_from([1, 2]))
        def carry_on_in_a_copy(self, number, to):
            source, laptop = self.laptops[number], self.laptops[to]
            if number == to or (to == 2 and source.project.packet_judge):
                return
            self.merge(to, 0)
            copy = shutil.copy(source.project.path, self.new_name())
            laptop.project.close()
            self.laptops[to] = Laptop(copy, laptop.judge, laptop.clock)
            self.laptops[to].learn_from(source)

        @rule(number=LAPTOPS, into=st.sampled_from([0, 2]))
        def merge(self, number, into):
            """By mail, while both files are open."""
            source, laptop = self.laptops[number], self.at(into)
            laptop.project.tasks.merge(shutil.copy(source.project.path, self.new_name()))
            laptop.learn_from(source)
            laptop.resume()

        @rule(number=st.sampled_from([0, 2]))
        def add_a_task(self, number):
            laptop = self.laptops[number]
            laptop.tasks.add(laptop.project.tasks.create(f"task {next(self.names)}", runs=["run"]).id)

        @rule()
        def back_up(self):
            self.backups.append(shutil.copy(self.laptops[0].project.backups.make(), self.new_name()))

        @precondition(lambda self: self.backups)
        @rule(random=st.randoms())
        def restore(self, random):
            self.at(0).project.backups.restore(random.choice(self.backups))

        @staticmethod
        def counting(project):
            rows = project.tasks.history("t").records()
            return {row["Answer"] for row in rows if row["State"] != "superseded"} & set(LABELS)

        @invariant()
        def each_file_alone_holds_all_that_was_confirmed(self):
            for laptop in self.laptops:
                with Project(shutil.copy(laptop.project.path, self.folder / "sent.storyjudge")) as sent:
                    rows, counting = sent.tasks.history("t").records(), self.counting(sent)
                    assert laptop.tasks <= {task.id for task in sent.tasks.all()}
                    in_conflict = {row["Answer"] for row in sent.tasks.conflicts("t").records()}
                    voted = {
                        v["Ana"].upper()
                        for v in sent.tasks.ballots("t").votes(sent.tasks.get("t").question(1)).values()
                    }
                assert laptop.confirmed <= {row["Answer"] for row in rows}
                assert laptop.notes <= {row["Note"] for row in rows}
                assert laptop.confirmed - laptop.replaced <= counting
                assert counting.isdisjoint(laptop.replaced - laptop.revived - self.restated(rows))
                assert counting == voted | in_conflict

        @staticmethod
        def restated(rows):
            return {row["Answer"] for row in rows if row["Origin"] in ("undo", "note")}

        def teardown(self):
            for laptop in self.laptops:
                laptop.project.close()
            shutil.rmtree(self.folder)

    return ThreeLaptops


def test_every_confirmed_answer_stands_or_is_visibly_superseded(project, tmp_path, monkeypatch):
    question = f"Which? = {', '.join(LABELS)}"
    project.tasks.create("t", kind="labels", questions=[question], judges=["Ana"], selection=Selection("fire"), seed=1)
    run_state_machine_as_test(
        machine(project.path, tmp_path, monkeypatch), settings=settings(max_examples=20, stateful_step_count=40)
    )
