"""Tags the parts of a URL, and reads the categories in it."""

import re
import tomllib
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from storyjudge_engine.places.spelling import word_key
from storyjudge_engine.text.tokens import WORD
from storyjudge_resources import FOLDER

_PATHS = tomllib.loads((FOLDER / "sources" / "paths.toml").read_text("utf-8"))
_IGNORED, _MIRRORS, _SHORT = (frozenset(_PATHS[name].split()) for name in ("ignored", "mirrors", "short"))
FORMS = frozenset(_PATHS["forms"].split())
_SPELLINGS = {other: usual for usual, others in _PATHS["spellings"].items() for other in others.split()}
CLASSES: dict[str, str] = {word: name for name, listed in _PATHS["classes"].items() for word in listed.split()}

_URL = re.compile(r"\s*(?:[a-zA-Z]+://|//)?(?:[^/?#@\s]*+@)?([\w-]++(?:\.[\w-]++)+)\.?(?::\d+)?(/[^?#]*|(?=[?#]|\s*$))")
# Digits make an id or a date, unless they are a small part of a name: formula1, world-cup-2022.
_NAME = re.compile(r"[^\W\d]+\d{0,2}(?:-[^\W\d]+\d{0,2}){0,3}(?:-\d\d?|-(?:19|20)\d\d)?")
_LOCALE = re.compile(r"[a-z]{1,2}\d*(?:-[a-z]{2})?")
_SECTION_AND_ID = re.compile(r"([a-z]+(?:-[a-z]+){0,2})-\d{6,}")  # uk-politics-63456789
_ID = re.compile(r"\d{5}")
_PAGE = re.compile(r"(?:index|default)\.\w+")


class TaggedUrl(NamedTuple):
    """sports.daily.co.uk/cricket/a.html has the root daily, the domain co.uk and the paths sports and cricket."""

    subdomains: tuple[str, ...]
    root: str
    domain: str
    folders: tuple[str, ...]
    article: str

    @property
    def site(self) -> str:
        """The host, without subdomains that are mirrors or sections."""
        return _site(self.subdomains, self.root, self.domain)

    def categories(self) -> tuple[str, ...]:
        """The subjects that the paths name, widest first."""
        names = _named_categories(self.subdomains, self.folders)
        if not names and (match := _SECTION_AND_ID.fullmatch(self.article)):
            words = [category_name(word) for word in match[1].split("-")]
            if words[0] in CLASSES:
                return tuple(dict.fromkeys(word for word in words if word in CLASSES))
        return names

    def paths(self) -> tuple[str, ...]:
        """Every path but numbers and `www`, as it is written."""
        parts = (part.lower() for part in (*self.subdomains, *self.folders))
        return tuple(dict.fromkeys(part for part in parts if part != "www" and any(map(str.isalpha, part))))


def tag_url(url: str | None) -> TaggedUrl | None:
    """None for what is no web address."""
    if not url or not (match := _URL.match(url)):
        return None
    host, path = match.groups()
    folder, _, article = path.rstrip("/").rpartition("/")
    if _PAGE.fullmatch(article):  # Then the folder is the article's name.
        folder, _, article = folder.rstrip("/").rpartition("/")
    return TaggedUrl._make((*_split_folder(host, folder), article))


@lru_cache(maxsize=50_000)
def category_name(path: str) -> str:
    """The usual spelling of a category, or nothing for a date, an id, a headline or a site's plumbing."""
    if path.isdigit() or path.count("-") > 4 or ("%" not in path and _ID.search(path)):
        return ""
    parts = [word_key(word) for word in WORD.findall(unquote(path))]
    if "-".join(parts) in _IGNORED or all(part in _IGNORED or part.isdigit() for part in parts):
        return ""
    name = "-".join(parts).removesuffix("-news").removeprefix("news-")
    name = _SPELLINGS.get(name, name)
    return name if name in _SHORT or (_NAME.fullmatch(name) and not _LOCALE.fullmatch(name)) else ""


@lru_cache(maxsize=50_000)
def _site(subdomains: tuple[str, ...], root: str, domain: str) -> str:
    kept = [name for name in subdomains if name not in _MIRRORS and category_name(name) not in CLASSES]
    return ".".join(filter(None, [*kept, root, domain]))


@lru_cache(maxsize=5000)
def _named_categories(subdomains: tuple[str, ...], folders: tuple[str, ...]) -> tuple[str, ...]:
    sections = [name for name in map(category_name, subdomains) if name in CLASSES and name != "mobile"]
    return tuple(dict.fromkeys(filter(None, [*sections, *map(category_name, folders)])))


@lru_cache(maxsize=5000)
def _split_folder(host: str, folder: str) -> tuple[tuple[str, ...], str, str, tuple[str, ...]]:
    """Many articles share a folder."""
    return *_split_host(host.lower()), tuple(filter(None, folder.split("/")))


@lru_cache(maxsize=50_000)
def _split_host(host: str) -> tuple[tuple[str, ...], str, str]:
    domain = _suffix_finder()(host) or host.rpartition(".")[2]
    *subdomains, root = host.removesuffix(f".{domain}").split(".")
    return tuple(subdomains), root, "" if host == domain else domain


@cache
def _suffix_finder() -> Callable[[str], str]:
    from tldextract import TLDExtract

    extract = TLDExtract(suffix_list_urls=(), cache_dir=None)  # Only the list that it ships: nothing is fetched.
    return lambda host: extract(host).suffix
