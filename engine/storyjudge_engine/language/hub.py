"""Fetches a model's files from the Hugging Face hub or from a folder, and checks them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path

from storyjudge_engine.errors import StoryjudgeError

_CHUNK = 1 << 20

Checksums = Mapping[str, str]  # The SHA-256 of each file, by its name.
Tick = Callable[[int], None]  # Told how many more bytes are done. It may raise, to stop.


def download(repository: str, revision: str, files: Checksums, folder: Path, tick: Tick) -> None:
    import httpx2
    from huggingface_hub import constants, get_session, hf_hub_url

    for name, checksum in files.items():
        # `hf_hub_download` cannot be cancelled, and would leave a second copy in its cache.
        url, timeout = hf_hub_url(repository, name, revision=revision), constants.HF_HUB_DOWNLOAD_TIMEOUT
        try:
            with get_session().stream("GET", url, timeout=timeout) as response:
                is_sound = _save(response.raise_for_status().iter_bytes(), folder / name, tick) == checksum
        except (httpx2.HTTPError, ConnectionError) as error:
            reason = str(error).partition("\n")[0].rstrip(".") or "it took too long"
            raise StoryjudgeError(
                f"The language model could not be downloaded ({reason}). "
                "Check the network, or install it from a folder with --from."
            ) from error
        if not is_sound:
            raise StoryjudgeError(f"The download of {name} is damaged: its SHA-256 is wrong. Try again.")


def copy(source: Path, repository: str, files: Checksums, folder: Path, tick: Tick) -> None:
    """The files may be anywhere below `source`, beside other models, or beside the file that it names."""
    top, problem = source.parent if source.is_file() else source, ""
    first = next(iter(files))
    for found in sorted(path.parent for path in top.rglob(first)):
        if not all((found / name).is_file() for name in files):
            continue
        for name, checksum in files.items():
            with (found / name).open("rb") as file:
                if _save(iter(partial(file.read, _CHUNK), b""), folder / name, tick) != checksum:
                    problem = f"{found / name} is damaged, or belongs to another model: its SHA-256 is wrong."
                    break
        else:
            return
    raise StoryjudgeError(problem or f"{top} does not hold {', '.join(files)} of {repository}.")


def _save(chunks: Iterable[bytes], path: Path, tick: Tick) -> str:
    digest = sha256()
    with path.open("wb") as file:
        for chunk in chunks:
            digest.update(chunk)
            tick(file.write(chunk))
    return digest.hexdigest()
