"""The commands that change the imports and the build."""

import re
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from commands import output
from commands.context import home_of, pairs
from workspace import settings, work_folders

DateOrder = StrEnum("DateOrder", ["dmy", "mdy"])
Decimal = StrEnum("Decimal", ["point", "comma"])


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
    output.print_build(build, home)
    if not build.is_sample:
        typer.echo("The sample stays hidden while the workspace has imports of your own.")


def add(
    context: typer.Context,
    file: Path,
    dataset: Annotated[str | None, typer.Option("--as", metavar="DATASET")] = None,
    maps: Annotated[list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN")] = None,
    sets: Annotated[list[str] | None, typer.Option("--set", metavar="FIELD=VALUE")] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN[=NAME]", help="Stores it, to split and filter by."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Keeps only these rows.")
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option("--except", metavar="COLUMN=VALUE", help="Leaves out these rows."),
    ] = None,
    has_header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Without one, the columns are A, B and so on."),
    ] = None,
    fill_down: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Fills its empty cells from above.")
    ] = None,
    words: Annotated[
        list[str] | None,
        typer.Option(
            "--word", metavar="FIELD:WORD=VALUE", help="What a status, flag or number stands for."
        ),
    ] = None,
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
    from commands.added import print_added
    from etl.add import add as add_file
    from etl.store.log import Log
    from etl.store.records import Reading, RowFilter

    filters = [
        RowFilter(column=column, values=values, keeps=keeps)
        for keeps, options in [(True, only), (False, without)]
        for column, values in pairs(options).items()
    ]
    asked = Reading(
        dataset=dataset,
        mapping={field: list(filter(None, names)) for field, names in pairs(maps).items()},
        constants={field: given[-1] for field, given in pairs(sets).items()},
        kept=dict.fromkeys(keep, "") if keep else None,
        has_header=has_header,
        filters=filters or None,
        fill_down=fill_down and list(filter(None, fill_down)),
        words=_words(words),
        sheet=sheet,
        encoding=encoding,
        date_order=date_order,
        decimal=decimal,
    )
    for question, choices in pairs(answers).items():
        asked.answer(question, choices[-1])
    log = Log.own(home_of(context))
    with output.progress() as show:
        added = add_file(
            log, file, asked, skip_bad_rows=skip_bad_rows, dry_run=dry_run, progress=show
        )
    print_added(added, asked)


def _words(options: list[str] | None) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for option in options or []:
        parts = re.fullmatch(r"(\w+):(.+)=(.*)", option)
        if not parts:
            raise typer.BadParameter(f"{option!r} needs the form FIELD:WORD=VALUE.")
        field, word, value = (part.strip() for part in parts.groups())
        found.setdefault(field, {})[word] = value
    return found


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
    if settings.load(log.home).judges_first_promises:
        said += " Any promise that this file was the first to give is now the next file's."
    typer.echo(output.printable(said))


def refresh(
    context: typer.Context,
    as_of: Annotated[
        datetime | None,
        typer.Option(parser=datetime.fromisoformat, metavar="TIME", help="Now, for this build."),
    ] = None,
) -> None:
    """Add the inbox's files, rebuild the models, run the checks and publish."""
    from etl.build.refresh import refresh as run

    home = home_of(context)
    with output.progress() as show:
        build = run(home, as_of, progress=show)
    output.print_build(build, home)
