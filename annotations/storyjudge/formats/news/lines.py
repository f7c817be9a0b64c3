"""An archive's export as lines of text, whether it was saved as text, RTF, Word or a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from storyjudge.formats.news.markup import PAGES, paragraphs, parse_page
from storyjudge.formats.opening import open_archive, parse_xml, read_bytes
from storyjudge.formats.readers import InputFile
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import tidy

WORD_PROCESSED = (".rtf", ".doc", ".docx")  # Classic Nexis calls its RTF .doc.
EXPORTS = (".txt", *WORD_PROCESSED, *PAGES)
COPYRIGHT = re.compile(r"\(?Copyright\b|.{,40}©|\(c\) ?(\d{4}|Copyright)", re.IGNORECASE)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def lines_of(file: InputFile) -> list[str]:
    """Those that are not blank, with single spaces."""
    return file.parsed(_lines)


def split_at(lines: Sequence[str], mark: re.Pattern[str]) -> Iterator[Sequence[str]]:
    """What comes before, between and after the lines that are marks."""
    cuts = [-1, *(at for at, text in enumerate(lines) if mark.fullmatch(text)), len(lines)]
    return (lines[start + 1 : end] for start, end in pairwise(cuts))


def _lines(file: InputFile) -> list[str]:
    suffix = suffix_of(file.path)
    if suffix in PAGES:
        return paragraphs(parse_page(file))
    text = _word_text(file) if suffix == ".docx" else _rtf_text(file) if suffix in WORD_PROCESSED else file.text
    return list(filter(None, map(tidy, text.replace("\ufeff", "").splitlines())))


def _word_text(file: InputFile) -> str:
    with open_archive(file.path) as archive:
        root = parse_xml(archive.read("word/document.xml"), file.path.name)
    pieces = (f"{_WORD}t", f"{_WORD}br", f"{_WORD}tab")
    return "\n".join(
        "".join(piece.text or " " for piece in block.iter(*pieces)).replace("\n", " ")
        for block in root.iter(f"{_WORD}p")
    )


def _rtf_text(file: InputFile) -> str:
    from striprtf.striprtf import rtf_to_text

    rtf = read_bytes(file.path).decode(file.encoding or "cp1252", errors="replace")  # RTF itself is ASCII.
    if "{\\rtf" not in rtf[:100]:
        raise bad_line(file.path, "", "it is not RTF. Save it from Word as .docx or .rtf")
    if not rtf.rstrip("\0\r\n ").endswith("}"):
        raise bad_line(file.path, "", "it is cut short. Download it again")
    # striprtf would add each link's address to its words, put | between cells, and go through pictures byte by byte.
    rtf = re.sub(r"HYPERLINK(?=\s+[\"\\])", "", rtf)
    rtf = re.sub(r"\\(?:nest)?cell(?![a-z])", r"\\par", rtf)
    rtf = re.sub(r"(?<![0-9a-fA-F])[0-9a-fA-F]{64}[0-9a-fA-F\r\n]{500,}", " ", rtf)
    try:
        text: str = rtf_to_text(rtf)  # type: ignore[no-untyped-call]
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # RTF writes an emoji in two halves.
    except (ValueError, LookupError, TypeError) as error:
        raise bad_line(file.path, "", f"its RTF is damaged ({error})") from None
