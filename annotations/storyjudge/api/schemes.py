"""A team's own schemes."""

import tomllib
from dataclasses import replace
from pathlib import Path

from storyjudge.formats.files import write_text
from storyjudge.formats.opening import read_text
from storyjudge.kinds import KINDS
from storyjudge.kinds.scheme import scheme_kind
from storyjudge.model.paths import AnyPath
from storyjudge.model.results import Row, Table
from storyjudge.model.schemes import Scheme
from storyjudge.store.bulk import bulk_write
from storyjudge.store.schemes import ADD_SCHEME, SchemeStore, scheme_row
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_resources import FOLDER

_MOST_BYTES = 1_000_000


class Schemes(SchemeStore):
    @staticmethod
    def starting_points() -> dict[str, Scheme]:
        """The schemes that come with Storyjudge, to use or to change."""
        return {path.stem: Schemes.read(path) for path in sorted((FOLDER / "schemes").glob("*.toml"))}

    @staticmethod
    def read(path: AnyPath) -> Scheme:
        """From a TOML file."""
        path = Path(path)
        if path.is_file() and path.stat().st_size > _MOST_BYTES:
            raise StoryjudgeError(f"{path.name} is over {_MOST_BYTES // 10**6} MB, which no scheme is.")
        text = read_text(path, None)
        try:
            return Scheme.from_data(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise StoryjudgeError(f"{path.name} is not valid TOML: {error}.") from None
        except StoryjudgeError as error:
            raise StoryjudgeError(f"{path.name}: {error}") from None

    def add(self, source: Scheme | AnyPath) -> Scheme:
        """A scheme, a TOML file or a starting point. Under a name in use it is the next version, and tasks follow."""
        if not isinstance(source, Scheme):
            source = (not Path(source).exists() and self.starting_points().get(str(source))) or self.read(source)
        source = Scheme.from_data(source.to_data())
        if self._store.packet_judge:
            raise StoryjudgeError("A packet's scheme cannot be changed. Do this in the project that it came from.")
        with bulk_write(self._store) as bulk:
            earlier = self.versions(source.name)
            if not earlier and (source.name in KINDS or "@" in source.name):
                raise StoryjudgeError(
                    f"A scheme cannot be called {source.name!r}: it has an @, or is one of our kinds."
                )
            scheme = source.following(earlier)
            if earlier and replace(scheme, version=earlier[-1].version) == earlier[-1]:
                return earlier[-1]
            bulk.at_end(ADD_SCHEME, *scheme_row(scheme))
            tasks, kind = TaskStore(self._store), scheme_kind(scheme)
            for task in (task for task in tasks.all() if task.kind == kind):
                # Guidelines that were written for the task stay. Those that came from the scheme follow it.
                are_own = task.guidelines != task.default_guidelines(task.kind)
                guidelines = task.guidelines if are_own else task.default_guidelines(kind)
                tasks.add_revision(replace(task, kind=kind, revision=task.revision + 1, guidelines=guidelines))
        return scheme

    def toml(self, scheme: Scheme | str) -> str:
        import tomli_w

        data = (scheme if isinstance(scheme, Scheme) else self.get(scheme)).to_data()
        # Each field by itself, since tomli_w would put a short one on one line, where people cannot edit it.
        fields = (tomli_w.dumps({"field": field}).replace("[field]", "[[field]]", 1) for field in data.pop("field"))
        return "\n".join([tomli_w.dumps(data, multiline_strings=True), *fields])

    def export(self, scheme: Scheme | str, path: AnyPath) -> None:
        if Path(path).suffix.lower() != ".toml":
            raise StoryjudgeError(f"A scheme's file name must end in .toml, and {Path(path).name} does not.")
        write_text(Path(path), self.toml(scheme))

    def table(self) -> Table:
        rows = [Row([one.name, one.version, one.unit, ", ".join(f.name for f in one.fields)]) for one in self.all()]
        return Table("schemes", "Schemes", ["Scheme", "Version", "Unit", "Fields"], rows)
