"""What stands in for a model that is skipped: SQL for a table with its columns and no rows."""

from functools import lru_cache

from warehouse import sql


@lru_cache(maxsize=16)
def known(_columns_key: str) -> dict[str, str]:
    """The empty tables that this process has found for one set of columns. Callers add to it."""
    return {}


class Describer:
    """Has DuckDB work out the columns of one build's queries, without running them."""

    def __init__(self) -> None:
        self._connection = sql.connect()
        # A table has the same columns in every partition, so its view is made only once.
        self._views: set[str] = set()

    def empty_table(self, query: str, views: dict[str, str]) -> str:
        new = {name: text for name, text in views.items() if name not in self._views}
        columns = self._connection.execute(f"{sql.temp_views(new)} describe {query}").fetchall()
        self._views.update(new)
        nulls = sql.listed(f"null::{kind} as {sql.identifier(name)}" for name, kind, *_ in columns)
        return f"select {nulls} limit 0"
