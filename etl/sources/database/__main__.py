"""Where `asking` starts its process."""

import sys

from etl.sources.database import reader


class WithoutPandas:
    """Arrow would load it only to see whether a list is a series, for a third of a small pull."""

    def find_spec(self, name: str, *_where: object, **_more: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


sys.meta_path.insert(0, WithoutPandas())
reader.main()
