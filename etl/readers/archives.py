"""Takes a file out of its gzip or zip."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from etl.readers import limits
from workspace.errors import Refused
from workspace.plurals import some

GZIP, ZIP, EMPTY_ZIP = b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06"
# Workbooks are zips too, and so are other office documents. These parts give them away.
DOCUMENT_PARTS = {"_rels/.rels", "xl/workbook.xml", "META-INF/manifest.xml"}
CHUNK_BYTES = 1 << 22
MOST_NAMES = 10
PASSWORD_FLAG = 1
DAMAGED_ZIP = "The workbook or zip file is damaged or cut short. Export it again."


def start_of(path: Path) -> bytes:
    """Returns a file's first bytes, which tell its kind.

    Exports are often named .xls when they are text.
    """
    with path.open("rb") as file:
        return file.read(4)


def is_gzip(path: Path) -> bool:
    return start_of(path).startswith(GZIP)


def is_zip(path: Path) -> bool:
    return start_of(path) in (ZIP, EMPTY_ZIP)


def gunzip(path: Path, target: Path) -> Path:
    try:
        with gzip.open(path) as packed:
            return _copy(packed, target)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Refused("The gzip file is damaged or cut short. Export it again.") from error


def is_document(path: Path) -> bool:
    with opened_zip(path) as archive:
        return not DOCUMENT_PARTS.isdisjoint(archive.namelist())


def unzip(path: Path, target: Path, suffixes: tuple[str, ...]) -> Path:
    """Unpacks the one file that can be read.

    `suffixes` tell it from others, such as a PDF beside it.
    """
    with opened_zip(path) as archive:
        file = _only_file(archive, suffixes)
        if file.flag_bits & PASSWORD_FLAG:
            raise Refused("The zip file has a password. Unpack it, and add the file that is in it.")
        # Python unpacks the other methods without a bound on memory, or not at all.
        if file.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused(
                "The zip file is packed in a way that is not read. Unpack it, and add the file "
                "that is in it."
            )
        limits.check_unpacked(file.file_size)
        with archive.open(file) as packed:
            assert isinstance(packed, io.BufferedIOBase)
            return _copy(packed, target)


@contextmanager
def opened_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with _ZipOnDisk(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise Refused(DAMAGED_ZIP) from error


class _ZipOnDisk(io.BufferedReader):
    def read(self, size: int | None = -1) -> bytes:
        # `zipfile` reads the list of files at once, and then holds many times its size in memory.
        if size and size > limits.MAX_ZIP_LIST_BYTES:
            raise Refused("The zip file holds too many files. Unpack it, and add those you need.")
        return super().read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        # The system's own error for this would read as a fault of the disk.
        if offset < 0 and whence == io.SEEK_SET:
            raise zipfile.BadZipFile
        return super().seek(offset, whence)


def _only_file(archive: zipfile.ZipFile, suffixes: tuple[str, ...]) -> zipfile.ZipInfo:
    files = [file for file in archive.infolist() if not _is_passed_over(file.filename)]
    if not files:
        raise Refused("The zip file is empty.")
    readable = [file for file in files if file.filename.lower().endswith(suffixes)] or files
    if len(readable) > 1:
        names = some([file.filename for file in readable], MOST_NAMES)
        raise Refused(
            f"The zip file holds several files: {names}. Unpack it, and add those you need."
        )
    return readable[0]


def _is_passed_over(name: str) -> bool:
    """Whether an entry is a folder, hidden, added by a Mac, or an open workbook's lock."""
    # Some Windows programs write their own separator.
    name = name.replace("\\", "/")
    parts = PurePosixPath(name).parts
    is_hidden = any(part == "__MACOSX" or part.startswith((".", "~$")) for part in parts)
    return is_hidden or name.endswith("/")


def _copy(packed: io.BufferedIOBase, target: Path) -> Path:
    with target.open("wb") as unpacked:
        while chunk := packed.read(CHUNK_BYTES):
            unpacked.write(chunk)
            limits.check_unpacked(unpacked.tell())
    return target
