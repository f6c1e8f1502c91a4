"""Finds what lies in the inbox folder and in its subfolders."""

from contextlib import suppress
from pathlib import Path

from etl import readers

# What Excel, LibreOffice, browsers, copying tools and file managers leave in a folder.
HIDDEN_PREFIXES = ("~$", ".")
HIDDEN_ENDINGS = (".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload")
HIDDEN_NAMES = ("thumbs.db", "desktop.ini", "$recycle.bin", "lost+found")


def files_in(folder: Path) -> dict[str, Path]:
    """Returns the files by name, such as `orders.csv` or `march/orders.csv`."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name.lower()):
            continue
        if path.is_dir():
            found |= _subfolder(path)
        elif path.is_file():
            found[readers.name_of(path)] = path
    return found


def _subfolder(path: Path) -> dict[str, Path]:
    """Lists a subfolder's files.

    One that cannot be looked into is listed itself, so that it is not passed over in silence.
    """
    name = readers.name_of(path)
    with suppress(OSError):
        # A link may lead in a circle, or to a whole disk.
        if not path.is_symlink():
            return {f"{name}/{inner}": file for inner, file in files_in(path).items()}
    return {f"{name}/": path}


def _is_hidden(name: str) -> bool:
    return name.startswith(HIDDEN_PREFIXES) or name.endswith(HIDDEN_ENDINGS) or name in HIDDEN_NAMES
