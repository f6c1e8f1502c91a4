"""The commands that change the imports and the build, and the one that backs them up."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from commands import import_options, output
from commands.context import workspace_of
from etl.store import damage, removal
from workspace import settings, work_folders
from workspace.home import Workspace
from workspace.plurals import counted


def demo(
    context: typer.Context,
    orders: Annotated[int, typer.Option(min=1, help="How many orders it has.")] = 20_000,
    seed: Annotated[int, typer.Option(help="Another number gives other data.")] = 1,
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
    workspace = workspace_of(context)
    with output.progress() as show:
        sample.load(workspace, orders, seed, show)
        build = refresh(workspace, progress=show)
    output.print_build(build, workspace)
    if not build.is_sample:
        typer.echo("The sample stays hidden while the workspace has imports of your own.")


def add(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A CSV file, workbook, Parquet file or XES log.")],
    dataset: import_options.Dataset = None,
    maps: import_options.Maps = None,
    sets: import_options.Sets = None,
    keep: import_options.Keep = None,
    sums: import_options.Sums = None,
    sum_per: import_options.SumPer = None,
    only: import_options.Only = None,
    without: import_options.Without = None,
    has_header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Without one, the columns are A, B and so on."),
    ] = None,
    fill_down: import_options.FillDown = None,
    words: import_options.Words = None,
    scales: import_options.Scales = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet to read.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1250, if not Unicode.")] = None,
    date_order: import_options.DateOrder = None,
    decimal: import_options.DecimalMark = None,
    answers: import_options.Answers = None,
    skip_bad_rows: import_options.SkipBadRows = False,
    dry_run: import_options.DryRun = False,
) -> None:
    """Store a file. It shows in reports after the next refresh."""
    from commands.added import print_added
    from etl.add import add as add_file
    from etl.store.log import Log

    asked = import_options.asked_for(context)
    log = Log.own(workspace_of(context))
    with output.progress() as show:
        added = add_file(
            log, file, asked, skip_bad_rows=skip_bad_rows, dry_run=dry_run, progress=show
        )
    print_added(added, asked)


def imports(context: typer.Context, out: output.Target = None) -> None:
    """List the stored imports, oldest first."""
    from etl.store.log import Log

    workspace = workspace_of(context)
    zone = settings.load(workspace).zone
    columns = (
        "import_id int, dataset text, file text, rows bigint, skipped_rows bigint, "
        "added_at timestamp, added_by text, notes text"
    )
    rows = [
        (
            *(record.import_id, record.dataset, record.file, record.rows, record.skipped_rows),
            *(
                record.added_in(zone),
                record.added_by,
                " ".join(map(str, record.warnings())) or None,
            ),
        )
        for record in Log.own(workspace).imports()
    ]
    output.print_rows(columns, rows, out)
    damage.refuse(Log.own(workspace))


def remove(
    context: typer.Context,
    import_id: Annotated[int, typer.Argument(metavar="IMPORT", help="Its number in `imports`.")],
) -> None:
    """Take an import out again."""
    from etl.store.log import Log
    from etl.store.merged_files import delete_unused

    log = Log.own(workspace_of(context))
    removed = removal.remove(log, import_id)
    delete_unused(log)
    said = f"Removed {removed}. Run `orderlens refresh` to update."
    if settings.load(log.workspace).judges_first_promises:
        said += " Any promise that this file was the first to give is now the next file's."
    typer.echo(output.printable(said))


def forget_customers(context: typer.Context) -> None:
    """Take the customers off all stored orders, and delete the secret of their hashes."""
    from etl.store import customer_secret
    from etl.store.log import Log

    count = customer_secret.forget_customers(Log.own(workspace_of(context)))
    typer.echo(
        f"Took the customers out of {counted(count, 'import')}. Add your files again to bring "
        "them back, and run `orderlens refresh`."
    )


def refresh(
    context: typer.Context,
    as_of: Annotated[
        datetime | None,
        typer.Option(
            parser=datetime.fromisoformat,
            metavar="TIME",
            help="Take the data to be as of this time.",
        ),
    ] = None,
) -> None:
    """Add the inbox's files, sync the sources, rebuild the models, run the checks and publish."""
    from etl.build.refresh import refresh as run
    from sending import due

    workspace = workspace_of(context)
    with due.around_refresh(workspace):
        with output.progress() as show:
            build = run(workspace, as_of, progress=show)
        output.print_build(build, workspace)


def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Option("-o", "--output", help="A .zip file.")],
) -> None:
    """Write a copy of the whole workspace, also while it is in use."""
    from etl.backup import write

    workspace = Workspace.existing(context.obj)
    write(workspace, file)
    said = f"Wrote a copy of {workspace.root} to {file}. It holds passwords, so keep it private."
    typer.echo(output.printable(said))
