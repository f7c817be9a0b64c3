"""Fetches and unpacks the packages in which trained pipelines are published."""

import asyncio
import shutil
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from storyjudge_engine.errors import StoryjudgeError

_CHANNEL = "conda-forge"
_PATIENCE_SECONDS = 1800


def download(spec: str, folder: Path, tick: Callable[[], None]) -> None:
    """Unpack the newest package that matches `spec` below `folder`. `tick` may raise, to stop."""

    async def watch() -> None:
        fetching = asyncio.create_task(asyncio.wait_for(_fetch(spec, folder), _PATIENCE_SECONDS))
        while not fetching.done():
            tick()
            await asyncio.wait([fetching], timeout=0.2)
        if error := fetching.exception():
            reason = str(error).partition("\n")[0].rstrip(".") or "it took too long"
            raise StoryjudgeError(
                f"The language model could not be downloaded ({reason}). "
                "Check the network, or install it from a file with --from."
            ) from error

    asyncio.run(watch())


async def _fetch(spec: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway(cache_dir=folder / "index").query([_CHANNEL], ["noarch"], [spec], recursive=False)
    records = [record for channel in found for record in channel if record.sha256]
    if not records:
        raise LookupError(f"{_CHANNEL} has no {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, folder / "package", newest.sha256)


def unpack(package: Path, folder: Path) -> None:
    """Unpack a conda package, a wheel or a source archive. None of its code is run."""
    from rattler.package_streaming import extract

    try:
        if package.suffix == ".conda":
            extract(package, folder)
        elif zipfile.is_zipfile(package):
            with zipfile.ZipFile(package) as wheel:
                wheel.extractall(folder)
        else:
            _unpack_tar(package, folder)
    except Exception as error:  # rattler's errors share no base class.
        raise StoryjudgeError(f"{package} is not a readable .conda, .whl, .zip or .tar.gz package.") from error


def _unpack_tar(package: Path, folder: Path) -> None:
    """Plain files alone, and only below `folder`. tarfile's own filter came in 3.11.4, and Debian 12 has 3.11.2."""
    with tarfile.open(package) as archive:
        for member in archive:
            target = (folder / member.name).resolve()
            if not target.is_relative_to(folder.resolve()):
                raise tarfile.TarError(f"{member.name} lies outside the archive's folder")
            if member.isfile() and (content := archive.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(content, file)
