"""What the name of a column, a sheet or a file suggests."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Whole names, as `plain` writes them, the best first.
ITEM = _names(
    "item itemid articleid unit unitid id docid documentid taskid caseid textid postid tweetid sentenceid "
    "case article doc document subject task index idx row no nr number articleids url link"
)
TEXT = _names("text title headline sentence tweet content body post document message")
LABEL = _names("label rating judgment judgement answer annotation code response class category value labels score")
NOTE = _names("note notes comment comments remark remarks memo")
SECONDS = _names("seconds duration leadtime worktimeinseconds")
QUESTION = _names("question variable criterion dimension aspect field")
_BOOKKEEPING = _names(
    "time timestamp date datum fecha datetime "
    "createdat updatedat created updated submittedat starttime endtime timespent "
    "codingdate datecoded trust tainted ip email url link trial rt assignmentstatus"
)

# Words in a name.
_SURE_JUDGES = _names("judge annotator rater coder worker kodierer codierer codeur anotador codificador")
_JUDGES = (
    *_SURE_JUDGES,
    *_names("reviewer observer obs labeler labeller assessor evaluator expert reader grader scorer screener turker"),
    *_names("ann anno annot annotatore annotateur"),
)
_PEOPLE = _names("user username participant respondent person name who member contributor codedby completedby")
_WHO = _names("id name nr no number initials email")  # As in coder_name.
_DERIVED = _names(
    "final agreement agree agreed agrees disagreement disagree consensus majority gold golden adjudicated adjudication "
    "adjudicator resolved resolution reconciled match matches diff difference discrepancy mean average avg median "
    "mode sum total truth kappa alpha same std sd variance tiebreak tiebreaker vs"
)
_CONTEXT = _names(
    "source outlet newspaper publication published author lang language batch round wave split file filename page "
    "date day month title headline text url link order"
)
_NOT_CODES = _names("codebook readme instructions guidelines legend summary results notes info key reliability icr irr")
_LONGEST_NAME = 30
_TOTAL = re.compile(
    r"(grand |column )?(totals?|sum|summe|gesamt|mean|average|median|count)\b[^\d]{0,20}"
    r"|.{0,20}\b(agreement|kappa|alpha)\W*",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """ "coder1_finalLabel" has coder, 1, final and label."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def plain(name: str) -> str:
    return "".join(words(name))


def called(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns that have one of these names, the best first."""
    found = [column for column in columns if plain(column) in names]
    return sorted(found, key=lambda column: names.index(plain(column)))


def _has_word(name: str, among: Sequence[str]) -> bool:
    return any(word in among for word in words(name))


def is_unnamed(name: str) -> bool:
    """As we, pandas and R call a column that has no name."""
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+|\.\.\.\d+|#", name))


def is_id(name: str) -> bool:
    parts = words(name)
    return bool(parts) and (parts[-1] in ("id", "ids", "uuid", "uid", "idx", "index") or parts[0] == "id")


def is_note(name: str) -> bool:
    return _has_word(name, (*NOTE, "rationale", "explanation", "justification", "feedback"))


def is_bookkeeping(name: str) -> bool:
    """Never an answer, whatever it holds."""
    if _has_word(name, ("confidence", "timestamp")):
        return True
    return is_id(name) or is_note(name) or plain(name) in (*_BOOKKEEPING, *SECONDS) or name.startswith("_")


def is_derived(name: str) -> bool:
    """Worked out from the judges' answers, or settled after them."""
    compares_two = sum(word in _JUDGES for word in words(name)) > 1 and len(re.findall(r"\d+", name)) > 1
    return _has_word(name, _DERIVED) or compares_two


def is_context(name: str) -> bool:
    """As a rule, something that was known about the item before it was judged."""
    return _has_word(name, _CONTEXT) or plain(name) in TEXT


def holds_no_codes(sheet: str) -> bool:
    """For a sheet or a file among several. "Ida final" is still Ida's."""
    is_someones = _has_word(sheet, _JUDGES) or any(map(is_person, words(sheet)))
    return plain(sheet) in _NOT_CODES or (is_derived(sheet) and not is_someones)


def is_total(item: str) -> bool:
    return bool(_TOTAL.fullmatch(item))


def names_judges(name: str, *, surely: bool) -> bool:
    """For a column that says whose each row is. A `user` may just as well be whoever wrote the text."""
    whole, parts = plain(name), words(name)
    if whole in _SURE_JUDGES or (
        _has_word(name, _SURE_JUDGES) and parts[-1] in ("id", "ids") and not re.search(r"\d", name)
    ):
        return True
    ending = next((ending for ending in _WHO if whole.endswith(ending) and whole != ending), "")
    if ending and whole.removesuffix(ending) in _JUDGES:
        return True
    return not surely and bool({whole, whole.removesuffix(ending)} & {*_JUDGES, *_PEOPLE})


def is_usual(name: str) -> bool:
    """Whether it is one of the names that only a header has."""
    if len(name) > _LONGEST_NAME or plain(name) in ("no", "number", "case", "subject"):  # Those may be labels.
        return False
    return (
        plain(name) in (*ITEM, *TEXT, *LABEL)
        or (is_id(name) and not re.search(r"\d", name))
        or _has_word(name, _JUDGES)
    )


def is_numbered_judge(name: str) -> bool:
    """Such as coder1, Rater B, R2, A or label_2."""
    parts = words(name)
    if _has_word(name, ("count", "num", "n")):  # How many judges there were.
        return False
    is_short = re.fullmatch(r"[a-z]|[acjorw]\d{1,3}", plain(name))
    is_numbered_label = len(parts) == 2 and parts[0] in LABEL and (parts[1].isdecimal() or len(parts[1]) == 1)
    return bool(_has_word(name, _JUDGES) or is_short or is_numbered_label)


def _habit(word: str) -> tuple[float, float]:
    """In English news: how often the word is in lower case, and how often it starts a longer name."""
    from storyjudge_engine.places.habits import shipped_habit

    habit = shipped_habit("en", word)
    return habit.common, habit.leads


def is_common_word(name: str) -> bool:
    """As the names of variables mostly are."""
    return any(len(word) > 2 and _habit(word)[0] > 0.8 for word in words(name) if word not in LABEL)


def is_person(name: str) -> bool:
    """A first name or initials, alone or beside a word like label."""
    if re.fullmatch(r"[A-Z]{2}", name) and name != "ID":
        return True
    parts = [word for word in words(name) if word not in (*LABEL, "codes", "coding", "annotations", "ratings", "s")]
    if not parts or len(parts[0]) < 3 or is_common_word(" ".join(parts[1:])):
        return False
    common, leads = _habit(parts[0])
    return common < 0.8 and leads > 0.5


def is_judge(name: str) -> bool:
    return is_numbered_judge(name) or is_person(name)


def is_someones(file: str) -> bool:
    """For a file or a sheet called Ida or coder2, but not inter_rater."""
    return is_person(file) or any(
        word in _JUDGES and (len(after) == 1 or after.isdecimal() or is_person(after))
        for word, after in pairwise(words(file))
    )
