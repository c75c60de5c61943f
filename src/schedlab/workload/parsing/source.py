"""The content of a file, unpacked in memory and within limits."""

import gzip
import math
import tarfile
import unicodedata
import zlib
from collections.abc import Callable
from contextlib import suppress
from io import BufferedIOBase, BytesIO
from mmap import ACCESS_READ, mmap
from pathlib import Path, PurePosixPath

import numpy as np

from schedlab.base.errors import InputError

MIB = 2**20
MAX_BYTES = 2000 * MIB  # Alibaba's whole trace is under 1,000 MiB
MAX_LINES = 30_000_000  # and has 14.3 million
MAX_EXPANSION = 200  # traces pack about tenfold, and a bomb a thousandfold
ALWAYS_UNPACKED = 32 * MIB
_HEAD = 2**14
_ARCHIVES = (".tar.gz", ".tgz", ".tar")
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DOCUMENT_SUFFIXES = {".json": "wfformat", ".xml": "dax", ".dax": "dax"}


def plain_suffix(path: Path) -> str:
    """The suffix that the file has when unpacked, in lower case."""
    return Path(path.name.lower().removesuffix(".tgz").removesuffix(".gz").removesuffix(".tar")).suffix


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """What a file holds, or the one file in a `.gz` or `.tar.gz`. Nothing is written to disk."""
    name = path.name.lower()
    try:
        if (size := path.stat().st_size) > limit:
            raise _too_large(path, limit)
        with path.open("rb") as file:
            if name.endswith((".gz", ".tgz")):
                data = _drain(path, gzip.GzipFile(fileobj=file), lambda: min(limit, _unpacked_limit(file)))
            else:  # a pipe has no size to check beforehand
                data = file.read() if size else _drain(path, file, lambda: limit)
        if data and name.endswith(_ARCHIVES):
            data = _only_member(path, data)
    except _DAMAGE as error:
        problem = str(error).partition("\n")[0]
        raise InputError(f"{path.name}: is cut short or damaged ({problem}). Fetch it again.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if not data or data.isspace():
        raise InputError(f"{path.name}: is empty")
    return data


def read_head(path: Path) -> bytes:
    """The first bytes that `read_bytes` would give. None of a damaged file, or of a pipe, which is spent."""
    name = path.name.lower()
    with suppress(OSError, *_DAMAGE):
        if path.is_file():
            with gzip.open(path) if name.endswith((".gz", ".tgz")) else path.open("rb") as file:
                head = file.read(_HEAD)
            if not name.endswith(_ARCHIVES):
                return head
            with tarfile.open(fileobj=BytesIO(head), mode="r:") as tar:
                return next((head[member.offset_data :] for member in tar if _is_ordinary(member)), b"")
    return b""


def map_bytes(path: Path) -> bytes | mmap:
    """The bytes of a text file. A large plain one is mapped rather than copied."""
    if path.suffix.lower() not in (".gz", ".tgz", ".tar") and 16 * MIB < path.stat().st_size <= MAX_BYTES:
        with suppress(OSError), path.open("rb") as file:
            return _within_lines(path, mmap(file.fileno(), 0, access=ACCESS_READ))
    return _within_lines(path, read_bytes(path))


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A file's text, with every line ended by a line feed alone."""
    from charset_normalizer import from_bytes

    data = read_bytes(path, limit)
    _within_lines(path, data)
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    text = max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset, default=None)
    if text is None:
        raise InputError(f"{path.name}: is not text. Save it as UTF-8, or name its format with --format.")
    return unicodedata.normalize("NFC", str(text)).replace("\r\n", "\n").replace("\r", "\n")


def _within_lines(path: Path, data: bytes | mmap) -> bytes | mmap:
    codes = np.frombuffer(data, np.uint8)
    lines = sum(np.count_nonzero(codes[at : at + MIB] == ord("\n")) for at in range(0, len(codes), MIB))
    if lines > MAX_LINES:
        raise InputError(f"{path.name}: has more than {MAX_LINES:,} lines, which is the limit. Split it.")
    return data


def _unpacked_limit(packed: BufferedIOBase) -> int:
    """By the part read so far, so that a bomb is stopped early whatever its size."""
    return max(ALWAYS_UNPACKED, MAX_EXPANSION * packed.tell())


def _drain(path: Path, stream: BufferedIOBase, limit: Callable[[], int]) -> bytes:
    data = BytesIO()
    while block := stream.read(MIB):
        if data.tell() + len(block) > limit():
            raise _too_large(path, limit())
        data.write(block)
    return data.getvalue()


def _only_member(path: Path, archive: bytes) -> bytes:
    with tarfile.open(fileobj=BytesIO(archive), mode="r:") as tar:
        files = list(filter(_is_ordinary, tar))
    if len(files) != 1 or files[0].issparse():
        raise InputError(f"{path.name}: must hold just one ordinary file. Unpack it, and name what to read.")
    return archive[files[0].offset_data : files[0].offset_data + files[0].size]


def _is_ordinary(member: tarfile.TarInfo) -> bool:
    """macOS adds a hidden file beside each real one."""
    return member.isfile() and not PurePosixPath(member.name).name.startswith(".")


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(
        f"{path.name}: holds more than {limit // MIB:,} MiB, the limit for a file of this kind. "
        f"Split it, or unpack it first if it is packed more than {MAX_EXPANSION}-fold."
    )
