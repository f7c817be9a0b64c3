"""What the judge's app does without, and what it says when something needs one of those."""

from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from types import ModuleType

from storyjudge_engine.errors import StoryjudgeError

LEFT_OUT = (
    *("spacy", "srsly", "thinc", "sklearn", "symspellpy", "text_to_num", "dateparser", "pytz"),  # Detecting.
    "krippendorff",  # Measuring. Without it, no part of the app is under the GPL.
    *("arro3", "feedparser", "lxml", "python_calamine", "tldextract", "trafilatura"),  # Importing.
    *("httpx2", "huggingface_hub", "rattler"),  # Installing models.
    *("storyjudge_cli", "typer", "rich", "pygments"),  # The command line.
    *(f"PySide6.Qt{name}" for name in ("WebEngineCore", "WebEngineWidgets", "WebChannel", "Network", "PrintSupport")),
)


class NeedsFullApp(StoryjudgeError, ModuleNotFoundError):
    """The window shows it as a message, and a library that can do without the module still catches it."""


def is_left_out(module: str) -> bool:
    return any(f"{module}.".startswith(f"{name}.") for name in LEFT_OUT)


class LeftOutFinder(MetaPathFinder):
    """Goes last in sys.meta_path, so it is asked only for what the app lacks."""

    def find_spec(self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        if is_left_out(fullname):
            raise NeedsFullApp("This needs the full Storyjudge app. The judge's app has only what judging needs.")
