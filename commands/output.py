"""How commands print: tables, progress and what was done."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from commands import wording
from etl.progress import WAITING
from warehouse import export, sql
from warehouse.builds import Build
from workspace.home import Workspace
from workspace.work_folders import WorkFolder

Target = Annotated[
    Path | None, typer.Option("-o", "--output", help="A .csv, .xlsx or .parquet file.")
]
TERMINAL_ROWS = 200


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def print_table(table: sql.Relation, target: Path | None) -> None:
    if target is None and sys.stdout.isatty():
        _print_aligned(table)
        return
    with WorkFolder() as folder:
        draft = Path(folder, f"table{target.suffix if target else '.csv'}")
        export.write(table, draft, with_bom=target is not None)
        if target:
            shutil.copyfile(draft, target)
            return
        with draft.open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)
            sys.stdout.buffer.flush()


def print_rows(columns: str, rows: Sequence[tuple[object, ...]], target: Path | None) -> None:
    with sql.workbench() as (connection, _):
        connection.execute(f"create table listed ({columns})")
        table = connection.table("listed")
        if rows:
            marks = sql.listed("?" for _ in table.columns)
            connection.executemany(f"insert into listed values ({marks})", rows)
        print_table(table, target)


def _print_aligned(table: sql.Relation) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = export.as_text(table).limit(TERMINAL_ROWS + 1).fetchall()
    shown = Table(box=None, pad_edge=False)
    for name, kind in zip(table.columns, table.types, strict=True):
        shown.add_column(name, justify="left" if kind.id == "varchar" else "right", no_wrap=True)
    for row in rows[:TERMINAL_ROWS]:
        shown.add_row(*(Text(printable(cell or "")) for cell in row))
    # A table that is too wide wraps; a figure that is cut off would mislead.
    Console(width=10_000).print(shown)
    if len(rows) > TERMINAL_ROWS:
        typer.echo(f"The first {TERMINAL_ROWS} rows. For all of them, add -o FILE or use a pipe.")


@contextmanager
def progress() -> Iterator[Callable[[str, float], object]]:
    """Shows a progress bar on a terminal.

    A script or scheduler hears only why it is kept waiting.
    """
    if not sys.stderr.isatty():
        yield _say_if_waiting
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, share: bar.update(task, description=printable(step), completed=share)


def _say_if_waiting(step: str, _share: float) -> None:
    if step == WAITING:
        typer.echo(f"{step}.", err=True)


def print_build(build: Build, workspace: Workspace) -> None:
    typer.echo(f"Refreshed. The data is as of {build.now:%Y-%m-%d %H:%M:%S} ({build.zone}).")
    if build.inbound:
        typer.echo(f"Inbound orders are as of {build.inbound.now:%Y-%m-%d %H:%M:%S}.")
    for result in build.check_results:
        message = wording.check_result(result, workspace)
        typer.echo(printable(f"Warning, {result.check} ({result.rows:,}): {message}"))
