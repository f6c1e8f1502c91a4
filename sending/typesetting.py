"""Makes a PDF of a Typst template. All text goes to it as JSON, where none of it can be markup."""

import json
import re
import shutil
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import typst

from workspace.work_folders import WorkFolder

FONT_PACKAGES = ("font_source_sans_pro", "noto_cjk_sans_jp_regular")


def write(template: Path, values: Mapping[str, object], logo: bytes | None, path: Path) -> None:
    given = {"values": json.dumps(_printable(values))}
    # Typst can read nothing outside the template's folder.
    with WorkFolder() as folder:
        (folder / "logo.png").write_bytes(logo or b"")
        copy = shutil.copyfile(template, folder / template.name)
        path.write_bytes(typst.compile(copy, font_paths=_fonts(), sys_inputs=given))


def _printable(value: object) -> object:
    """Replaces the control characters, which no font has, in every text of a value."""
    match value:
        case str():
            return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", value)
        case dict():
            return {name: _printable(each) for name, each in value.items()}
        case list() | tuple():
            return list(map(_printable, value))
    return value


@cache
def _fonts() -> typst.Fonts:
    """Loads the packaged fonts.

    The machine's own fonts stand in for the scripts that these lack.
    """
    folders = [Path(str(spec.origin)).parent for spec in map(find_spec, FONT_PACKAGES) if spec]
    return typst.Fonts(font_paths=list(folders))
