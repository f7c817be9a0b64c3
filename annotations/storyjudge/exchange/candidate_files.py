"""A run or a gold from any file: a table, TREC's, or another annotation tool's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from storyjudge.exchange.candidate_columns import (
    BY_TEXT,
    Match,
    best_match,
    check_chosen,
    first_rows,
    nearest_match,
    offered_columns,
    possible_matches,
)
from storyjudge.exchange.candidate_rows import CandidateFile, CandidateReport, read_candidates
from storyjudge.exchange.code_sheets import PREVIEW_ROWS
from storyjudge.exchange.incoming import Wanted, as_candidates, from_annotations, one_model, people_only
from storyjudge.exchange.options import CandidateOptions
from storyjudge.exchange.reference_columns import (
    best_reference_match,
    follows_a_codebook,
    reference_matches,
    reference_roles,
)
from storyjudge.exchange.texts import TextIndex, text_key
from storyjudge.formats.columns import Row
from storyjudge.formats.opening import files_in
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import read_annotations
from storyjudge.kinds.base import Kind
from storyjudge.kinds.relevance import RELEVANCE
from storyjudge.model.coverage import Coverage
from storyjudge.model.imports import RowsRefused, TablePreview
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import bad_line
from storyjudge.model.provenance import Role
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.schemes import SchemeStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate


def _kinds(store: Store, options: CandidateOptions) -> list[Kind]:
    schemes = SchemeStore(store)
    return [schemes.kind(options.kind)] if options.kind else list(schemes.kinds().values())


def read_candidate_file(
    store: Store, path: Path, options: CandidateOptions, role: Role, report: CandidateReport
) -> CandidateFile:
    kinds, articles = _kinds(store, options), ArticleStore(store)
    if trec.recognises(path, options.encoding):
        found = CandidateFile(RELEVANCE, RELEVANCE.read_trec(path, options.encoding, report.refuse), Coverage())
    elif (annotations := read_annotations(path, options.encoding, report.refuse_or_note)) is not None:
        if not annotations and report.refused:
            raise RowsRefused(report)
        if role == "run":
            taken = one_model(path.name, annotations, options.model, report)
        else:
            taken = people_only(path.name, annotations, report)
        incoming = from_annotations(
            path.name, taken, store, Wanted(kinds[0] if options.kind else None, options.part), report
        )
        candidates, read = as_candidates(path, incoming, report.refuse)
        found = CandidateFile(incoming.kind, candidates, Coverage(read), (), incoming.new_articles)
    else:
        with _table_in(path) as table:
            reading = _reading(table, kinds, options, articles)
            if reading.problem:
                raise reading.problem
            if reading.is_reference:
                from storyjudge.exchange.reference_rows import read_reference

                return read_reference(table, reading.match, options, role, report)
            found = read_candidates(table, reading.match, options, articles, report)
    if options.kind and found.kind not in kinds:
        raise StoryjudgeError(f"{path.name} holds {found.kind.plural}, not {options.kind}.")
    return found._replace(candidates=_linked(path, found, articles, report))


@contextmanager
def _table_in(path: Path) -> Iterator[Path]:
    """The file itself, or the only table in an archive, which is how UCDP hands out its data."""
    if not path.is_dir() and path.suffix.lower() != ".zip":
        yield path
        return
    with closing(files_in(path)) as files:
        for first, _ in files:
            tables = [one for one in first.parent.iterdir() if suffix_of(one) in (".csv", ".tsv", ".xlsx")]
            if len(tables) == 1:
                yield tables[0]
                return
            break
    raise StoryjudgeError(
        f"{path.name} holds neither one table nor the files of an annotation tool, such as brat or doccano."
    )


class _Reading(NamedTuple):
    rows: list[Row]  # The first, under the file's own names.
    match: Match
    is_reference: bool = False  # Whether it is a table of events that cites no articles.
    problem: StoryjudgeError | None = None  # Then the match is only the nearest.


def _reading(path: Path, kinds: Sequence[Kind], options: CandidateOptions, articles: ArticleStore) -> _Reading:
    references = reference_matches(kinds, options)
    # With a column of articles, those that only reference data have are kept as any others are.
    only_theirs = {role for kind in kinds if kind.event_form for role in reference_roles(kind)}
    only_theirs -= {name for kind in kinds for name in kind.known_columns()}
    usual = replace(options, columns={ours: name for ours, name in options.columns.items() if ours not in only_theirs})
    strict, loose = possible_matches(kinds, usual)
    rows = first_rows(path, options, [*strict, *loose, *references])
    own = list(dict.fromkeys(name for row in rows for name in row))
    check_chosen(path, own, options)
    try:
        reading = _Reading(rows, best_match(path, rows, usual, strict, loose))
    except StoryjudgeError as error:
        reading = _Reading(rows, nearest_match(own, loose)[0], problem=error)
    reference = best_reference_match(own, references, options)
    if reference and (reading.problem or follows_a_codebook(own) or _names_other_texts(reading, articles)):
        return _Reading(rows, reference, is_reference=True)
    return reading


def _names_other_texts(reading: _Reading, articles: ArticleStore) -> bool:
    """Whether the titles or links in a table of events are its own, and none is of the project's articles."""
    rows, (kind, columns) = reading.rows, reading.match
    named = (dict(zip(columns.rename(row), row.values(), strict=True)) for row in rows)
    texts = Counter(text_key(str(row.get(BY_TEXT) or "")) for row in named)
    if not (kind.event_form and BY_TEXT in columns.names and articles.count()):
        return False
    index = TextIndex(articles, texts)
    return not any(map(index.matches, filter(None, texts)))


def _linked(path: Path, found: CandidateFile, articles: ArticleStore, report: CandidateReport) -> list[Candidate]:
    new = {article.id: article for article in found.new_articles}

    def read(ids: Sequence[str]) -> list[Article]:
        return [*articles.get(ids), *(new[id_] for id_ in ids if id_ in new)]

    try:
        return found.kind.linked(list(found.candidates), read)
    except ValueError:
        pass  # Some do not fit their articles. Find them all.
    linked = []
    for candidate in found.candidates:
        try:
            linked += found.kind.linked([candidate], read)
        except ValueError as error:
            report.refuse(bad_line(path, "", error))
    return linked


def preview_candidate_file(store: Store, path: Path, options: CandidateOptions) -> TablePreview | None:
    if trec.recognises(path, options.encoding) or read_annotations(path, options.encoding, lambda _: None) is not None:
        return None
    with _table_in(path) as table:
        rows, match, is_reference, problem = _reading(table, _kinds(store, options), options, ArticleStore(store))
    own = list(dict.fromkeys(name for row in rows for name in row))
    remark, offered = str(problem or f"It holds {match.kind.plural}."), offered_columns(match.kind)
    if is_reference:
        remark += " It cites no articles, so they will be aligned by place, time and type."
    if match.kind.event_form and (is_reference or problem):
        offered += reference_roles(match.kind)
    used = set(offered) & match.columns.names.keys()
    roles = {name: ours if ours in used else "" for name, ours in zip(own, match.columns.rename(own), strict=True)}
    captions = {"title or text" if name == BY_TEXT else name: name for name in offered}
    shown = [{name: "" if row.get(name) is None else str(row[name]) for name in own} for row in rows[:PREVIEW_ROWS]]
    return TablePreview(path.name, shown, roles, captions, remark, bool(problem), kind=match.kind.name)
