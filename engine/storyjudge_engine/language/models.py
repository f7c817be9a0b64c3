"""Installs and finds spaCy's trained pipelines, and the multilingual encoder. Light enough to import anywhere."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from platformdirs import user_data_path

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_resources import BUNDLED

SERIES = "3.8"  # A pipeline works only with the spaCy of its own minor version.


@dataclass(frozen=True)
class Model:
    """One of spaCy's pipelines."""

    marker: ClassVar[str] = "config.cfg"  # A file that every copy has.

    lang: str
    language: str
    name: str
    licence: str  # From the pipeline's own meta.json: conda-forge lists every one as MIT.
    megabytes: int  # To download.

    @property
    def version(self) -> str:
        return SERIES

    @property
    def user_folder(self) -> Path:
        return user_data_path("storyjudge", appauthor=False) / "models" / f"{self.name}-{self.version}"

    @property
    def folder(self) -> Path:
        """The bundled app's own copy, unless the user has installed one."""
        bundled = BUNDLED / "models" / self.user_folder.name
        return bundled if bundled.is_dir() and not (self.user_folder / self.marker).is_file() else self.user_folder

    @property
    def is_installed(self) -> bool:
        return (self.folder / self.marker).is_file()

    def fetch(self, source: Path | None, scratch: Path, report: Callable[..., None]) -> Path:
        """Put a copy below `scratch`, and say where. `report` may be told how much is done, and of how much."""
        from storyjudge_engine.language.packages import download, unpack

        if source is None:
            download(f"spacy-model-{self.name} {SERIES}.*", scratch, report)
            return _pipeline_in(scratch, self, "The download")
        if package := _package_at(source, self):
            unpack(package, scratch / "package")
            return _pipeline_in(scratch, self, str(package))
        return shutil.copytree(_pipeline_in(source, self, str(source)), scratch / "copy")


@dataclass(frozen=True)
class HubModel(Model):
    """One revision of a model on the Hugging Face hub."""

    marker = "model.safetensors"

    publisher: str
    revision: str
    checksums: dict[str, str] = field(compare=False)  # The SHA-256 of each file, smallest first.

    @property
    def version(self) -> str:
        return self.revision[:7]

    def fetch(self, source: Path | None, scratch: Path, report: Callable[..., None]) -> Path:
        from storyjudge_engine.language import hub

        repository, folder, done = f"{self.publisher}/{self.name}", scratch / "files", 0

        def tick(size: int) -> None:
            nonlocal done
            done += size
            report(min(done // 10**6, self.megabytes), self.megabytes)

        folder.mkdir()
        if source is None:
            hub.download(repository, self.revision, self.checksums, folder, tick)
        else:
            hub.copy(source, repository, self.checksums, folder, tick)
        return folder


MULTILINGUAL = HubModel(
    lang="multilingual",
    language="multilingual",
    name="paraphrase-multilingual-MiniLM-L12-v2",
    licence="Apache 2.0",
    megabytes=480,
    publisher="sentence-transformers",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    checksums={
        "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
)

_MODELS = (
    Model("en", "English", "en_core_web_sm", "MIT", 13),
    Model("de", "German", "de_core_news_md", "MIT", 38),
    Model("es", "Spanish", "es_core_news_md", "GNU GPL 3.0", 37),
    Model("fr", "French", "fr_core_news_md", "LGPL-LR", 40),
    Model("hr", "Croatian", "hr_core_news_md", "CC BY-SA 4.0", 56),
    Model("it", "Italian", "it_core_news_md", "CC BY-NC-SA 3.0 (non-commercial)", 37),
    Model("pt", "Portuguese", "pt_core_news_md", "CC BY-SA 4.0", 37),
    Model("xx", "any-language", "xx_ent_wiki_sm", "MIT", 10),
    MULTILINGUAL,
)


class MissingModel(StoryjudgeError):
    """A model that could be installed is needed, and is not."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        super().__init__(
            f"The {find_model(lang).language} language model is not installed. "
            f"Install it with: storyjudge models install {lang}"
        )


def available() -> list[Model]:
    return list(_MODELS)


def installed() -> list[Model]:
    return [model for model in _MODELS if model.is_installed]


def find_model(lang: str) -> Model:
    for model in _MODELS:
        if lang.lower() in (model.lang, model.language.lower(), model.name.lower()):
            return model
    known = ", ".join(model.lang for model in _MODELS)
    raise StoryjudgeError(f"There is no language model for {lang!r}. Choose from: {known}.")


def install(lang: str, progress: Progress = silent, source: Path | None = None) -> Model:
    """Download a model unless it is installed, or take it from `source`, a package or a folder."""
    model = find_model(lang)
    if model.is_installed and source is None:
        return model
    target = model.user_folder
    target.parent.mkdir(parents=True, exist_ok=True)
    # Beside its final place, so that one rename installs it whole or not at all.
    with TemporaryDirectory(prefix=".installing-", dir=target.parent, ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        report = partial(progress, f"Installing the {model.language} language model")
        report()
        if source and not source.exists():
            raise StoryjudgeError(f"{source} does not exist.")
        fetched = model.fetch(source, scratch, report)
        report()
        if target.exists():
            target.rename(scratch / "replaced")
        fetched.rename(target)
    return model


def _package_at(source: Path, model: Model) -> Path | None:
    if source.is_file():
        return source
    return max((path for path in source.glob(f"*{model.name}-{SERIES}.*") if path.is_file()), default=None)


def _pipeline_in(folder: Path, model: Model, origin: str) -> Path:
    for config in sorted(folder.rglob("config.cfg")):
        try:
            meta = json.loads(config.with_name("meta.json").read_bytes())
            if f"{meta['lang']}_{meta['name']}" == model.name and str(meta["version"]).startswith(f"{SERIES}."):
                return config.parent
        except (OSError, ValueError, KeyError, TypeError):
            continue  # Some other program's config.cfg.
    raise StoryjudgeError(f"{origin} does not hold {model.name} {SERIES}, the {model.language} language model.")
