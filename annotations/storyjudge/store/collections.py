"""Runs and golds: named, immutable lists of candidates of one kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import orjson

from storyjudge.kinds import LEXICON, Kind, find_kind
from storyjudge.model.wording import choices, counted, tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.bulk import Bulk, bulk_write
from storyjudge.store.database import Store, insert_statement, now, to_json
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

Role = Literal["run", "gold"]


@dataclass(frozen=True)
class Collection:
    """A run or a version of a gold."""

    key: int
    role: Role
    name: str
    version: int
    kind: Kind
    created: str
    size: int
    provenance: Mapping[str, Any]

    @property
    def reference(self) -> str:
        """The name that finds exactly this one, now and after further versions."""
        return f"{self.name}@{self.version}" if self.role == "gold" else self.name

    @property
    def origin(self) -> str:
        made = self.provenance
        if "corrects" in made:
            return f"correcting {made['corrects']}"
        if "detector" in made:
            return f"detector {made['detector']}"
        if "task" in made:
            return f"task {made['task']}, rule {made['rule']}"
        return f"file {made['file']}" if "file" in made else "a program"

    def __str__(self) -> str:
        text = f"The {self.role} “{self.reference}” has {self.kind.count(self.size)}."
        if unknown := self.provenance.get("unknown_articles"):
            text += f" It names {counted(unknown, 'article')} that the project does not have."
        if added := self.provenance.get("articles_added"):
            text += f" {counted(added, 'text')} that the project lacked became articles."
        if undecided := self.provenance.get("undecided"):
            text += f" The rule could not settle {counted(undecided, 'item')}; adjudicate and build again."
        return " ".join([text, *self.provenance.get("findings", {}).get("notes", [])])


@dataclass(frozen=True)
class Coverage:
    """What a gold speaks for, besides the articles of its own candidates."""

    articles: Sequence[str] = field(default_factory=list)  # Read in full: what the gold does not list is not there.
    judged: Sequence[str] | None = None  # If it was built from a pool, the only candidates that anyone saw.


class Collections:
    """The project's runs, or its golds. Saving a gold under a name in use makes its next version."""

    def __init__(self, store: Store, role: Role) -> None:
        self._store, self._role = store, role

    def all(self) -> list[Collection]:
        sql = "select key, name, version, kind, created, size, provenance from collections where role = ? order by key"
        return [
            Collection(key, self._role, name, version, find_kind(kind), created, size, orjson.loads(provenance))
            for key, name, version, kind, created, size, provenance in self._store.rows(sql, self._role)
        ]

    def get(self, name: str) -> Collection:
        """By name. A gold's name gives its latest version, and NAME@2 its second."""
        known = self.all()
        for found in reversed(known):
            if tidy(name) in (found.name, found.reference):
                return found
        raise StoryjudgeError(f"No {self._role} is called {name!r}. {choices(found.reference for found in known)}")

    def candidates(self, name: str) -> list[Candidate]:
        """Best first."""
        return [
            Candidate(tuple(orjson.loads(articles)), orjson.loads(fields), score, orjson.loads(details))
            for articles, fields, score, details in self._rows(name, "article_ids, fields, score, details")
        ]

    def candidate_ids(self, name: str) -> list[str]:
        return [found for (found,) in self._rows(name, "c.id")]

    def _rows(self, name: str, columns: str) -> list[Any]:
        found = self.get(name)
        sql = f"select {columns} from json_each(?) cross join candidates c on collection = ? and rank = value"
        rows = list(self._store.look_up(sql, range(found.size), found.key))
        if len(rows) < found.size:
            raise StoryjudgeError(f"The {self._role} {name!r} was deleted while it was being read.")
        return rows

    def coverage(self, name: str) -> Coverage:
        stored = self._store.value("select coverage from collections where key = ?", self.get(name).key)
        return Coverage(**orjson.loads(stored))

    def check_new_name(self, name: str) -> str:
        name = tidy(name)
        if not name or (self._role == "gold" and "@" in name):
            raise StoryjudgeError(f"Give the {self._role} a name{' without @' if name else ''}.")
        if self._role == "run" and any(run.name == name for run in self.all()):
            raise StoryjudgeError(f"There is already a run called {name!r}. Runs never change, so pick another name.")
        return name

    def add(
        self,
        name: str,
        kind: Kind,
        candidates: Sequence[Candidate],
        provenance: Mapping[str, Any],
        coverage: Coverage | None = None,
        new_articles: Sequence[Article] = (),
    ) -> Collection:
        rows = [_row(kind, found) for found in candidates]
        with bulk_write(self._store) as bulk:
            name = self.check_new_name(name)
            earlier = [found for found in self.all() if found.name == name]
            if earlier and earlier[-1].kind is not kind:
                raise StoryjudgeError(f"The gold {name!r} holds {earlier[-1].kind.plural}. Pick another name.")
            if earlier and kind is LEXICON and "corrects" not in provenance:
                # A lexicon grows: a new version keeps the old entries, but for those now judged wrong.
                gone = {*(row[0] for row in rows), *((coverage and coverage.judged) or ())}
                rows += [_row(kind, old) for old in self.candidates(name) if kind.candidate_id(old) not in gone]
            if new_articles:
                ArticleStore(self._store).add(new_articles)
            saved = Collection(0, self._role, name, len(earlier) + 1, kind, now(), len(rows), provenance)
            return self._save(bulk, saved, rows, coverage or Coverage())

    def copy(self, found: Collection, source: "Collections") -> None:
        """From another file, with its version and its date."""
        rows = [_row(found.kind, candidate) for candidate in source.candidates(found.reference)]
        with bulk_write(self._store) as bulk:
            self._save(bulk, found, rows, source.coverage(found.reference))

    def _save(self, bulk: Bulk, new: Collection, rows: Sequence[tuple[Any, ...]], coverage: Coverage) -> Collection:
        key = (self._store.value("select seq from sqlite_sequence where name = 'collections'") or 0) + 1
        bulk.run([insert_statement("candidates", 7)], ((key, rank, *row) for rank, row in enumerate(rows)))
        provenance = to_json(new.provenance)
        described = (new.name, new.version, new.kind.name, new.created, new.size, provenance, to_json(coverage))
        bulk.at_end(insert_statement("collections", 9), key, self._role, *described)
        return replace(new, key=key, provenance=orjson.loads(provenance))

    def delete(self, name: str) -> None:
        """Delete a run. Its tasks and their judgments stay."""
        if self._role == "gold":
            raise StoryjudgeError("A gold is frozen and cannot be deleted.")
        self.remove(self.get(name))

    def remove(self, found: Collection) -> None:
        with bulk_write(self._store) as bulk:
            with self._store.writing():
                self._store.rows("delete from collections where key = ?", found.key)
            ranks = ((found.key, rank) for rank in range(found.size))
            bulk.run(["delete from candidates where collection = ? and rank = ?"], ranks)


def _row(kind: Kind, found: Candidate) -> tuple[Any, ...]:
    return kind.candidate_id(found), found.score, *map(to_json, (found.article_ids, found.fields, found.details))
