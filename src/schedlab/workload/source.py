"""The content of a file, unpacked in memory and within limits."""

import gzip
import tarfile
import zlib
from io import BufferedIOBase, BytesIO
from pathlib import Path, PurePosixPath

from schedlab.base.errors import InputError

MIB = 2**20
MAX_BYTES = 2000 * MIB  # Alibaba's whole trace is under 1,000 MiB
MAX_EXPANSION = 200  # traces pack about tenfold, and a bomb a thousandfold
ALWAYS_UNPACKED = 32 * MIB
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
        if name.endswith((".gz", ".tgz")):
            with gzip.open(path) as stream:
                data = _unpack(path, stream, min(limit, max(ALWAYS_UNPACKED, MAX_EXPANSION * size)))
        else:
            data = path.read_bytes()
        if data and name.endswith((".tar.gz", ".tgz", ".tar")):
            data = _only_member(path, data)
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError) as error:
        problem = str(error).partition("\n")[0]
        raise InputError(f"{path.name}: is cut short or damaged ({problem}). Fetch it again.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if not data or data.isspace():
        raise InputError(f"{path.name}: is empty")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A file's text, with every line ended by a line feed alone."""
    from charset_normalizer import from_bytes

    text = from_bytes(read_bytes(path, limit), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None:
        raise InputError(f"{path.name}: is not text. Save it as UTF-8, or name its format with --format.")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def _unpack(path: Path, stream: BufferedIOBase, limit: int) -> bytes:
    data = BytesIO()
    while block := stream.read(MIB):
        if data.tell() + len(block) > limit:
            raise _too_large(path, limit)
        data.write(block)
    return data.getvalue()


def _only_member(path: Path, archive: bytes) -> bytes:
    with tarfile.open(fileobj=BytesIO(archive), mode="r:") as tar:
        # macOS adds a hidden file beside each real one.
        files = [file for file in tar if file.isfile() and not PurePosixPath(file.name).name.startswith(".")]
    if len(files) != 1 or files[0].issparse():
        raise InputError(f"{path.name}: must hold just one ordinary file. Unpack it, and name what to read.")
    return archive[files[0].offset_data : files[0].offset_data + files[0].size]


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(
        f"{path.name}: holds more than {limit // MIB:,} MiB, the limit for a file of this kind. "
        f"Split it, or unpack it first if it is packed more than {MAX_EXPANSION}-fold."
    )
