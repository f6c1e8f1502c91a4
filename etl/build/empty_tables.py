"""What stands in for a model that is skipped: SQL for a table with its columns and no rows."""

from functools import lru_cache

from warehouse import sql


@lru_cache(maxsize=16)
def known(_columns_key: str) -> dict[str, str]:
    """The empty tables that this process has found for one set of columns. Callers add to it."""
    return {}


def describe(query: str, views: dict[str, str]) -> str:
    """Has DuckDB work out the query's columns, without running it."""
    with sql.connect() as connection:
        columns = connection.execute(f"{sql.temp_views(views)} describe {query}").fetchall()
    nulls = sql.listed(f"null::{kind} as {sql.identifier(name)}" for name, kind, *_ in columns)
    return f"select {nulls} limit 0"
