"""Installs and finds spaCy's trained pipelines. Light enough to import anywhere."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_data_path

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_resources import BUNDLED

SERIES = "3.8"  # A pipeline works only with the spaCy of its own minor version.


@dataclass(frozen=True)
class Model:
    lang: str
    language: str
    name: str
    licence: str  # From the pipeline's own meta.json: conda-forge lists every one as MIT.
    megabytes: int  # To download.

    @property
    def user_folder(self) -> Path:
        return user_data_path("storyjudge", appauthor=False) / "models" / f"{self.name}-{SERIES}"

    @property
    def folder(self) -> Path:
        """The bundled app's own copy, unless the user has installed one."""
        bundled = BUNDLED / "models" / self.user_folder.name
        return bundled if bundled.is_dir() and not (self.user_folder / "config.cfg").is_file() else self.user_folder

    @property
    def is_installed(self) -> bool:
        return (self.folder / "config.cfg").is_file()


_MODELS = (
    Model("en", "English", "en_core_web_sm", "MIT", 13),
    Model("de", "German", "de_core_news_md", "MIT", 38),
    Model("es", "Spanish", "es_core_news_md", "GNU GPL 3.0", 37),
    Model("fr", "French", "fr_core_news_md", "LGPL-LR", 40),
    Model("hr", "Croatian", "hr_core_news_md", "CC BY-SA 4.0", 56),
    Model("it", "Italian", "it_core_news_md", "CC BY-NC-SA 3.0 (non-commercial)", 37),
    Model("pt", "Portuguese", "pt_core_news_md", "CC BY-SA 4.0", 37),
    Model("xx", "multilingual", "xx_ent_wiki_sm", "MIT", 10),
)


class MissingModel(StoryjudgeError):
    """A pipeline that could be installed is needed, and is not."""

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
        if lang.lower() in (model.lang, model.language.lower(), model.name):
            return model
    known = ", ".join(model.lang for model in _MODELS)
    raise StoryjudgeError(f"There is no language model for {lang!r}. Choose from: {known}.")


def install(lang: str, progress: Progress = silent, source: Path | None = None) -> Model:
    """Download a pipeline unless it is installed, or take it from `source`, a package or a folder."""
    from storyjudge_engine.language.packages import download, unpack

    model = find_model(lang)
    if model.is_installed and source is None:
        return model
    target = model.user_folder
    target.parent.mkdir(parents=True, exist_ok=True)
    # Beside its final place, so that one rename installs it whole or not at all.
    with TemporaryDirectory(prefix=".installing-", dir=target.parent, ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        stage = f"Installing the {model.language} language model"
        progress(stage)
        if source is None:
            download(f"spacy-model-{model.name} {SERIES}.*", scratch, lambda: progress(stage))
            pipeline = _pipeline_in(scratch, model, "The download")
        elif not source.exists():
            raise StoryjudgeError(f"{source} does not exist.")
        elif package := _package_at(source, model):
            unpack(package, scratch / "package")
            pipeline = _pipeline_in(scratch, model, str(package))
        else:
            pipeline = shutil.copytree(_pipeline_in(source, model, str(source)), scratch / "copy")
        progress(stage)
        if target.exists():
            target.rename(scratch / "replaced")
        pipeline.rename(target)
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
