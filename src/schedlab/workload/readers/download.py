"""Fetching a published trace."""

from pathlib import Path

import pooch

from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write

_SILENCE_SECONDS = 60


def download(url: str, sha256: str, path: str | Path) -> None:
    """Put the file at `path`, whole and with the right checksum, or not at all. A good copy there is kept."""
    path = Path(path)
    if path.is_file() and pooch.file_hash(str(path)) == sha256.lower():
        return
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=_SILENCE_SECONDS)
    try:
        with atomic_write(path) as draft:
            pooch.retrieve(url, f"sha256:{sha256}", draft.name, draft.parent, downloader=downloader)
    except (OSError, ValueError) as error:  # the errors of requests, and pooch's for a wrong checksum
        raise InputError(
            f"{url}: the download failed: {error}\n"
            f"Fetch the file by hand (its SHA-256 is {sha256}), then run again with --config trace_file=FILE."
        ) from None
