"""The folder that `compare` and `tune` write: all of its files or none, and no harm to any other."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from schedlab.base.errors import InputError
from schedlab.base.files import PARTIAL
from schedlab.base.ledger import Entry, Ledger, files_in, nearest_folder

SOURCE = "comparison"  # in the ledger
PAGE, METRICS, PARTS = "report.html", "metrics.csv", ("schedules", "figures", "tables")


def require_writable(folder: Path) -> None:
    """To be called before the long work."""
    if not os.access(home := nearest_folder(folder), os.W_OK):
        raise InputError(f"cannot write in {home}: Permission denied")
    _ledger(folder).require_free([PAGE, METRICS])


@contextmanager
def adding_to(folder: Path, source: Path | None = None) -> Iterator[Path]:
    """Yield a place to write. If the block succeeds, its files take the place of the last comparison's.

    `source`, which they were made from, is never replaced or deleted.
    """

    def is_input(name: str) -> bool:
        return source is not None and (folder / name).exists() and source.samefile(folder / name)

    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    try:
        for number in (number for number, handler in usual.items() if handler == signal.SIG_DFL):
            signal.signal(number, lambda number, _: sys.exit(128 + number))  # so that the draft goes
        with TemporaryDirectory(dir=nearest_folder(folder), prefix=PARTIAL) as draft:  # on the same disk
            yield Path(draft)
            ledger, written = _ledger(folder), files_in(Path(draft))
            for name in filter(is_input, written):
                raise InputError(f"cannot write {folder / name}: it is the input. Choose another folder.")
            earlier = [name for name, entry in ledger.entries.items() if entry.source == SOURCE]
            leftovers = [n for n in earlier if n.startswith(PARTS) and ledger.intact(n) and not is_input(n)]
            for number in usual:
                signal.signal(number, signal.SIG_IGN)  # only renames are left
            ledger.add(Path(draft), dict.fromkeys(written, SOURCE), leftovers)
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _ledger(folder: Path) -> Ledger:
    """Release 0.1 kept none. Beside its report, a file that is in the way is set aside."""
    ledger, page = Ledger(folder), folder / PAGE
    if not ledger.path.exists() and page.is_file() and b'<p class="brand">schedlab</p>' in page.read_bytes():
        parts = [f"{part}/{name}" for part in PARTS for name in files_in(folder / part)]
        ledger.entries = dict.fromkeys([PAGE, METRICS, "tuned.yaml", *parts], Entry(None, ""))
    return ledger
