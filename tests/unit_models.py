"""Runs a model on literal rows, without a file or a refresh."""

from contextlib import contextmanager
from functools import cache

from etl.build import inputs
from tests.workspaces import as_dicts
from warehouse import sql, sql_files
from workspace.settings import Settings


@cache
def ancestors(name):
    """The tables that a model reads, and all that those read."""
    reads = sql_files.models()[name].reads if name in sql_files.models() else ()
    return frozenset(reads).union(*map(ancestors, reads))


class UnitModels:
    """Holds an empty workspace's models as tables. Each run hides some behind temporary ones."""

    def __init__(self, connection, sources):
        self._empty, self._sources, self._made = connection, sources, set()
        self._search_path = sql.value(connection, "select current_setting('search_path')")

    @classmethod
    @contextmanager
    def of_empty(cls, workspace):
        with sql.workbench() as (connection, _):
            yield cls(connection, inputs.tables(connection, workspace.log, Settings(), None).whole)

    def run(self, name, settings=None, **given):
        """Gives the model's rows, sorted. Each keyword names a table and lists its rows as dicts.

        A column that a row lacks is null. A table that is not given is as in an empty workspace,
        unless it reads a given one: then its model runs too. `settings` are those that differ from
        the defaults.
        """
        if settings:
            given["settings"] = [{"document": Settings(**settings).for_models}]
        assert given.keys() <= ancestors(name), f"{name} does not read all of {list(given)}"
        with sql.connect() as connection:
            connection.execute(f"set search_path = {sql.literal(self._search_path)}")
            for table, rows in given.items():
                self._insert(connection, table, rows)
            self._make(connection, name, given, made=set(given))
            return as_dicts(connection.sql(f"from {name} order by all"))

    def _insert(self, connection, table, rows):
        self._make_empty(table)
        connection.execute(f"create temp table {table} as from {table} limit 0")
        for row in rows:
            columns, marks = sql.listed(map(sql.identifier, row)), sql.listed("?" for _ in row)
            connection.execute(f"insert into {table} ({columns}) values ({marks})", [*row.values()])

    def _make(self, connection, name, given, made):
        if name in made:
            return
        made.add(name)
        if ancestors(name).isdisjoint(given):
            self._make_empty(name)
            return
        model = sql_files.models()[name]
        for read in model.reads:
            self._make(connection, read, given, made)
        connection.execute(f"create temp table {name} as {model.text}")

    def _make_empty(self, name):
        if name in self._made:
            return
        model = sql_files.models().get(name)
        for read in model.reads if model else ():
            self._make_empty(read)
        query = model.text if model else self._sources[name].query()
        self._empty.execute(f"create table {name} as {query}")
        self._made.add(name)
