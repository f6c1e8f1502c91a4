"""The `orderlens` command: parse, call, print.

Each command imports what it needs when it runs, so that the others start quickly.
"""

import io
import sys
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import duckdb
import typer

from commands import output, users, wording
from commands.context import home_of
from warehouse import reports, selection
from warehouse.gateway import Gateway
from workspace import accounts, settings, work_folders
from workspace.errors import Refused

app = typer.Typer(
    help="Service level, cycle time, discount and stock figures from the files you already export.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(users.app, name="user")

DateOrder = StrEnum("DateOrder", ["dmy", "mdy"])
Decimal = StrEnum("Decimal", ["point", "comma"])
User = Annotated[str | None, typer.Option(help="Show what this user would see.")]
DAY = ["%Y-%m-%d"]


@app.callback()
def _options(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The workspace folder.")] = None,
) -> None:
    context.obj = home


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    host: str = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(help="A name by which browsers reach it, as through a proxy."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser")] = False,
) -> None:
    """Start the app. An empty workspace gets the sample data first."""
    from commands import server

    server.serve(home_of(context), host, port, allow_host or [], opens_browser=not no_browser)


@app.command()
def demo(
    context: typer.Context,
    orders: Annotated[int, typer.Option(min=1)] = 20_000,
    seed: int = 1,
    out: Annotated[Path | None, typer.Option(help="Only write CSV files to this folder.")] = None,
) -> None:
    """Load and refresh sample data."""
    from etl import sample
    from etl.build.refresh import refresh

    if out:
        work_folders.delete_abandoned()
        sample.write(out, orders, seed)
        typer.echo(f"Wrote the sample files to {out}.")
        return
    home = home_of(context)
    with output.progress() as show:
        sample.load(home, orders, seed, show)
        build = refresh(home, progress=show)
    output.print_build(build)
    if not build.is_sample:
        typer.echo("The sample stays hidden while the workspace has imports of your own.")


@app.command()
def add(
    context: typer.Context,
    file: Path,
    dataset: Annotated[str | None, typer.Option("--as", metavar="DATASET")] = None,
    maps: Annotated[list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN")] = None,
    sets: Annotated[list[str] | None, typer.Option("--set", metavar="FIELD=VALUE")] = None,
    sheet: str | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    decimal: Decimal | None = None,
    answers: Annotated[
        list[str] | None,
        typer.Option("--answer", metavar="NAME=CHOICE", help="Answers a question about the file."),
    ] = None,
    skip_bad_rows: Annotated[bool, typer.Option("--skip-bad-rows")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run")] = False,
) -> None:
    """Store a file. It shows in reports after the next refresh."""
    from etl.add import add as add_file
    from etl.store.log import Log
    from etl.store.records import Reading

    asked = Reading(
        dataset=dataset,
        mapping={field: list(filter(None, names)) for field, names in _pairs(maps).items()},
        constants={field: given[-1] for field, given in _pairs(sets).items()},
        sheet=sheet,
        encoding=encoding,
        date_order=date_order,
        decimal=decimal,
    )
    for question, choices in _pairs(answers).items():
        asked.answer(question, choices[-1])
    log = Log.own(home_of(context))
    with output.progress() as show:
        added = add_file(
            log, file, asked, skip_bad_rows=skip_bad_rows, dry_run=dry_run, progress=show
        )
    output.print_added(added, asked)


@app.command()
def imports(context: typer.Context, out: output.Target = None) -> None:
    """List the stored imports, oldest first."""
    from etl.store.log import Log

    home = home_of(context)
    zone = settings.load(home).zone
    columns = (
        "import_id int, dataset text, file text, rows bigint, skipped_rows bigint, "
        "added_at timestamp, added_by text, notes text"
    )
    rows = [
        (
            *(record.import_id, record.dataset, record.file, record.rows, record.skipped_rows),
            *(record.added_in(zone), record.added_by, " ".join(map(str, record.noticed())) or None),
        )
        for record in Log.own(home).imports()
    ]
    output.print_rows(columns, rows, out)
    Log.own(home).refuse_damage()


@app.command()
def remove(
    context: typer.Context, import_id: Annotated[int, typer.Argument(metavar="IMPORT")]
) -> None:
    """Take an import out again."""
    from etl.store.log import Log
    from etl.store.merged_files import delete_unused

    log = Log.own(home_of(context))
    file = log.remove(import_id)
    delete_unused(log)
    said = f"Removed import {import_id} ({file}). Run `orderlens refresh` to update."
    typer.echo(output.printable(said))


@app.command()
def refresh(
    context: typer.Context,
    as_of: Annotated[
        datetime | None,
        typer.Option(parser=datetime.fromisoformat, metavar="TIME", help="Now, for this build."),
    ] = None,
) -> None:
    """Add the inbox's files, rebuild the models, run the checks and publish."""
    from etl.build.refresh import refresh as run

    with output.progress() as show:
        build = run(home_of(context), as_of, progress=show)
    output.print_build(build)


@app.command()
def report(
    context: typer.Context,
    name: str,
    first: Annotated[datetime | None, typer.Option("--from", formats=DAY, metavar="DAY")] = None,
    last: Annotated[datetime | None, typer.Option("--to", formats=DAY, metavar="DAY")] = None,
    by: Annotated[list[str] | None, typer.Option(help="day, week, month or a dimension.")] = None,
    where: Annotated[list[str] | None, typer.Option(metavar="FIELD=VALUE")] = None,
    user: User = None,
    out: output.Target = None,
) -> None:
    """Print a report."""
    if (first or last) and not reports.get(name).dated_by:
        raise Refused(f"The report {name} takes no period. Leave out --from and --to.")
    chosen = selection.Selection(first and first.date(), last and last.date(), _pairs(where))
    with _gateway(context, user) as gateway:
        output.print_table(selection.run(gateway, name, chosen, by or []), out)


@app.command()
def export(
    context: typer.Context, model: str, user: User = None, out: output.Target = None
) -> None:
    """Print a whole model."""
    with _gateway(context, user) as gateway:
        output.print_table(gateway.model(model), out)


@app.command()
def checks(context: typer.Context, out: output.Target = None) -> None:
    """List what the published build's checks found."""
    with _gateway(context, None) as gateway:
        rows = [(f.check, f.severity, f.rows, f.message) for f in gateway.findings]
    output.print_rows('"check" text, severity text, rows bigint, message text', rows, out)


def _gateway(context: typer.Context, user: str | None) -> Gateway:
    home = home_of(context)
    return Gateway.open(home, None if user is None else accounts.get(home, user))


def _pairs(options: list[str] | None) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for option in options or []:
        field, sign, value = option.partition("=")
        if not sign:
            raise typer.BadParameter(f"{option!r} needs the form FIELD=VALUE.")
        pairs.setdefault(field.strip(), []).append(value.strip())
    return pairs


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show a character must not turn a finished import into a failure.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="orderlens")
    except (Refused, OSError, MemoryError, OverflowError, duckdb.Error) as error:
        typer.echo(output.printable(wording.of(error)), err=True)
        sys.exit(1)


if __name__ == "__main__":
    main()
