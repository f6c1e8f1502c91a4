"""Keeps pandas out of a reader's process.

Arrow would load it only to see whether a list is a series, for a third of a small file's time.
"""

import sys


class _Finder:
    def find_spec(self, name: str, *_where: object, **_more: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def block_import() -> None:
    sys.meta_path.insert(0, _Finder())
