"""The inbox folder: files that a refresh adds by their remembered mappings."""

import time
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb
from pydantic import BaseModel, TypeAdapter

from etl import add, mapping, reading
from etl.build import Progress
from etl.log import Log
from etl.records import Import, Reading, digest
from warehouse.builds import Finding
from workspace import durable
from workspace.errors import Refused
from workspace.home import Home
from workspace.settings import Settings

FILE_NAME = "inbox.json"
# A file that changed this recently is watched for as long again, to see whether it still grows.
SETTLE_SECONDS = 2.0
STILL_WRITTEN = "It is still being written, and will be tried again at the next refresh."
# Temporary files of Excel, LibreOffice and copying tools.
HIDDEN_PREFIXES = ("~$", ".")


class Seen(BaseModel):
    """A file in the inbox. Its size and time spare hashing it again at every refresh."""

    file: str
    size: int = 0
    saved_at: float = 0
    sha256: str = ""
    # Overwritten and not yet taken. It is news, even if it holds what an earlier version did.
    is_rewritten: bool = False
    problem: str | None = None


_FILE = TypeAdapter(list[Seen])


def seen(home: Home) -> list[Seen]:
    return durable.read_or(home.root / FILE_NAME, _FILE, [])


def findings(home: Home) -> list[Finding]:
    left = [f"{each.file}: {each.problem}" for each in seen(home) if each.problem]
    message = "Files in the inbox were left alone. " + " ".join(left)
    return [Finding(check="inbox", severity="warning", rows=len(left), message=message)] * bool(
        left
    )


def take(home: Home, config: Settings, progress: Progress) -> None:
    """Adds the files not yet taken, oldest first. One that is refused stops no other."""
    folder = config.inbox(home)
    if folder is None:
        (home.root / FILE_NAME).unlink(missing_ok=True)
        return
    earlier = {each.file: each for each in seen(home)}
    try:
        files = _listing(folder)
    except OSError as error:
        files = [Seen(file=folder.name, problem=f"The folder cannot be read: {error.strerror}.")]
    if any(abs(time.time() - each.saved_at) < SETTLE_SECONDS for each in files):
        time.sleep(SETTLE_SECONDS)
    log = Log.own(home)
    for each in [each for each in files if not each.problem]:
        last = earlier.get(each.file, Seen(file=each.file))
        each.sha256, each.is_rewritten = last.sha256, last.is_rewritten
        try:
            _check_unchanged(folder, each)
            if (each.size, each.saved_at) != (last.size, last.saved_at) or last.problem:
                each.sha256 = digest(folder / each.file)
            each.is_rewritten |= last.sha256 not in ("", each.sha256)
            if each.is_rewritten or not any(_is_same(record, each) for record in log.history()):
                progress(f"Adding {each.file}", 0)
                _add(log, folder, each, config)
            each.is_rewritten = False
        except (Refused, OSError, duckdb.Error) as error:
            each.problem = str(error)
    durable.write_text(home.root / FILE_NAME, _FILE.dump_json(files).decode())


def _listing(folder: Path) -> list[Seen]:
    files = [
        Seen(file=path.name, size=path.stat().st_size, saved_at=path.stat().st_mtime)
        for path in folder.iterdir()
        if path.is_file()
        and path.suffix.lower() in reading.SUFFIXES
        and not path.name.startswith(HIDDEN_PREFIXES)
    ]
    return sorted(files, key=lambda each: (each.saved_at, each.file))


def _check_unchanged(folder: Path, listed: Seen) -> None:
    status = (folder / listed.file).stat()
    if (status.st_size, status.st_mtime) != (listed.size, listed.saved_at):
        raise Refused(STILL_WRITTEN)


def _is_same(record: Import, file: Seen) -> bool:
    """Two undated counts can be equal and yet be two days' stock; their names tell them apart."""
    is_other_count = record.added_by == "inbox" and _is_undated(record) and record.file != file.file
    return record.sha256 == file.sha256 and not is_other_count


def _is_undated(record: Import) -> bool:
    return record.dataset == "stock_snapshot" and "snapshot_date" in record.reading.constants


def _add(log: Log, folder: Path, file: Seen, config: Settings) -> None:
    path, asked = folder / file.file, Reading()
    with add.open_for(log, path, asked) as cells:
        _check_unchanged(folder, file)
        earlier = mapping.remembered(log, cells.header, None)
        if not earlier and not mapping.is_known_layout(cells.header):
            raise Refused("Its header is new. Add one such file by hand, and the rest will follow.")
        if earlier and _is_undated(earlier):
            saved_on = datetime.fromtimestamp(file.saved_at, ZoneInfo(config.zone)).date()
            asked = Reading(constants={"snapshot_date": saved_on.isoformat()})
        add.add_cells(log, cells, path, asked, added_by="inbox")
