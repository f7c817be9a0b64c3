"""Proposes entries for a project's lexicon. A run is one round of learning, and people judge between rounds."""

from collections.abc import Sequence
from itertools import chain

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.lexicon.packs import propose_for_packs
from storyjudge_engine.detectors.lexicon.rounds import Round, in_turn, typed_seeds
from storyjudge_engine.detectors.lexicon.settings import LexiconSettings
from storyjudge_engine.detectors.patterns.entries import TRIGGER, Categories, Entry
from storyjudge_engine.detectors.patterns.reader import Reader
from storyjudge_engine.detectors.patterns.sentences import by_language
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate


def detect(articles: Sequence[Article], settings: LexiconSettings, context: Context) -> list[Candidate]:
    if not articles:
        return []
    context.progress("Reading articles")
    notes = context.findings["notes"] = []
    languages = by_language(articles)
    lang = max(languages, key=lambda one: len(languages[one]))
    if others := len(articles) - len(languages[lang]):
        notes.append(f"A run learns one language, here {lang}. Select the other {others:,} articles for another run.")
    this = Round(languages[lang], lang, settings, context)
    found = (
        _propose_for_scheme(this, settings, context) if settings.scheme else propose_for_packs(this, settings, context)
    )
    if not found:
        notes.append("Nothing new was found. More articles or more seeds may help.")
    return found


def _propose_for_scheme(this: Round, settings: LexiconSettings, context: Context) -> list[Candidate]:
    """The seeds that no judge has seen, then words, then patterns."""
    categories = Categories(context.scheme)
    accepted = categories.entries(context.named.get("lexicon", ()), context.findings["notes"]).get(this.lang, [])
    this.accepted.update(accepted)
    typed = [Entry(categories.named(name or TRIGGER), text) for name, text in typed_seeds(settings.seeds)]
    seeds = [
        seed for one in typed if this.is_new(seed := Entry(one.category, one.text.replace("{}", f"{{{one.category}}}")))
    ]
    this.accepted.update(seeds)
    reader, coded = Reader(categories, [*accepted, *seeds], this.lang), context.named.get("coded", ())
    if not (reader.phrases[TRIGGER] or coded):
        raise StoryjudgeError(
            f"To learn {categories.scheme!r} in {this.lang}, give a few words that report such an event as seeds, "
            "like 'protest, on strike', or a gold of coded events."
        )
    sentences = this.passages(reader, coded)
    proposals = chain(
        (this.seed(seed, reader, sentences) for seed in dict.fromkeys(seeds)),
        this.scheme_words(reader, coded),
        in_turn(this.patterns(reader, sentences, coded).values(), settings.patterns),
    )
    return list(map(this.candidate, proposals))
