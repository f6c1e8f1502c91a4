"""The public models as a DuckDB file, and a user's own query on them."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from warehouse import sql, sql_files
from warehouse.catalogue.public_models import MEANINGS
from warehouse.gateway import Gateway
from workspace.directions import Direction
from workspace.errors import Refused
from workspace.work_folders import WorkFolder

SUFFIX = ".duckdb"
SCHEMAS = {Direction.OUTBOUND: "main", Direction.INBOUND: "inbound"}
# The drivers of other tools are often a few releases behind.
OPENS_IN_ANY_CLIENT = "storage_version 'v1.0.0'"
# DuckDB runs a PIVOT as several statements.
QUERIES = (duckdb.StatementType.SELECT, duckdb.StatementType.MULTI)

# With these, a query can read or measure a table without naming it.
SEES_ANY_TABLE = ("query", "query_table", "estimated_size")


def write(gateway: Gateway, path: Path, filled: Collection[str] | None = None) -> None:
    """Writes a new file with a table for each public model, as the gateway's user sees it.

    With `filled`, only those models get their rows.
    """
    with sql.attached(path, OPENS_IN_ANY_CLIENT) as database:
        for build in gateway.published.directions:
            side = gateway.facing(build.direction)
            schema = f"{database}.{SCHEMAS[build.direction]}"
            for model in sql_files.exported_models():
                if not side.is_inbound or sql_files.models()[model].is_per_order:
                    _write_table(side, schema, model, is_filled=filled is None or model in filled)


def _write_table(gateway: Gateway, schema: str, model: str, is_filled: bool) -> None:
    rows, table = gateway.model_sql(model), f"{schema}.{model}"
    about = sql_files.description(sql_files.models()[model].text)
    about += f" Data as of {gateway.now:%Y-%m-%d %H:%M}. Times are in {gateway.build.zone}."
    if gateway.build.is_sample:
        about += " This is made-up sample data."
    with gateway.connection_for(rows, None, None) as connection:
        connection.execute(f"""create schema if not exists {schema};
            create table {table} as from ({rows}) where {is_filled};
            comment on table {table} is {sql.literal(about)}""")
        connection.execute(
            " ".join(
                f"comment on column {table}.{sql.identifier(column)} is "
                f"{sql.literal(_meaning(gateway, model, column))};"
                for column in connection.table(table).columns
            )
        )


def _meaning(gateway: Gateway, model: str, column: str) -> str:
    return MEANINGS.get(model, {}).get(column) or gateway.columns[column].meaning


@contextmanager
def answer_to(gateway: Gateway, query: str) -> Iterator[sql.Relation]:
    """Runs a user's query on a copy of the models that it names, and gives its rows."""
    with WorkFolder() as folder:
        models, answer = folder / f"orderlens{SUFFIX}", folder / f"answer{SUFFIX}"
        words = set(re.findall(r"\w+", query.lower()))
        write(gateway, models, filled=words if words.isdisjoint(SEES_ANY_TABLE) else None)
        _run_apart(query, models, answer, gateway.build.zone)
        with (
            sql.attached(answer, "read_only") as database,
            sql.connect(gateway.build.zone) as connection,
        ):
            yield connection.table(f"{database}.main.answered")


def _run_apart(query: str, models: Path, answer: Path, zone: str) -> None:
    """Runs the query in a database of its own, which can reach no other file."""
    with sql.connect() as usual:
        memory = f"{sql.memory_limit(usual)} bytes"
    with duckdb.connect(answer, config={"python_enable_replacements": False}) as connection:
        connection.execute(f"""attach {sql.literal(models)} as orderlens (read_only); use orderlens;
            {sql.session_settings(zone)} {sql.limit_memory(memory)}
            set enable_external_access = false; set lock_configuration = true""")
        try:
            statements = connection.extract_statements(query)
            if len(statements) != 1 or statements[0].type not in QUERIES:
                raise Refused("Give one query, such as one that begins with SELECT.")
            connection.sql(query).create("answer.main.answered")
        except duckdb.Error as error:
            raise Refused(str(error)) from error
