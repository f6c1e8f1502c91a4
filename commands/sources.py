"""The `source` commands."""

from datetime import datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from commands import import_options, output, wording
from commands.context import pairs, read_secret, workspace_of
from workspace import settings
from workspace.errors import Refused
from workspace.plurals import counted
from workspace.work_folders import WorkFolder

app = typer.Typer(help="Manage the databases that every refresh syncs.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The source's name.")]
KeepsPulls = Annotated[
    bool | None,
    typer.Option("--keep-pulls/--remove-pulls", help="What becomes of the rows synced so far."),
]


@app.command()
def add(
    context: typer.Context,
    name: Name,
    url: Annotated[str, typer.Option(help="As in postgresql://USER@HOST:5432/DATABASE.")],
    query_file: Annotated[Path, typer.Option(help="A file with one SELECT.")],
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Reads the password from a pipe, or asks.")
    ] = False,
    sslmode: Annotated[
        str | None,
        typer.Option(
            metavar="MODE",
            help="By default another machine's certificate is checked (verify-full). "
            "require encrypts without checking, and disable does not encrypt.",
        ),
    ] = None,
    sslrootcert: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The certificate of your company's own authority."),
    ] = None,
    since_column: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="When a row last changed, to ask only for changes."),
    ] = None,
    keeps_pulls: KeepsPulls = None,
    dataset: import_options.Dataset = None,
    maps: import_options.Maps = None,
    sets: import_options.Sets = None,
    keep: import_options.Keep = None,
    sums: import_options.Sums = None,
    sum_per: import_options.SumPer = None,
    only: import_options.Only = None,
    without: import_options.Without = None,
    fill_down: import_options.FillDown = None,
    words: import_options.Words = None,
    scales: import_options.Scales = None,
    date_order: import_options.DateOrder = None,
    decimal: import_options.DecimalMark = None,
    answers: import_options.Answers = None,
    skip_bad_rows: import_options.SkipBadRows = False,
    dry_run: import_options.DryRun = False,
) -> None:
    """Save a query and store its first rows. With a name that exists, it changes that source."""
    from commands.added import print_added
    from etl.add import Options
    from etl.connectors import database_client
    from etl.connectors.address import with_options
    from etl.readers import pulled_file
    from etl.store import saved_sources
    from etl.store.log import Log
    from etl.sync import cursor_check, manage

    workspace = workspace_of(context)
    log, asked = Log.own(workspace), import_options.asked_for(context)
    saved_sources.check_name(name)
    password = read_secret("Password") if password_stdin else None
    url = with_options(url, sslmode=sslmode, sslrootcert=sslrootcert)
    address = manage.address_for(workspace, name, url, password)
    source = saved_sources.Source(
        name=name,
        url=address.url,
        query=_query_in(query_file),
        since_column=since_column,
        reading=asked,
        skips_bad_rows=skip_bad_rows,
    )
    with WorkFolder() as folder:
        path = pulled_file.place(folder, name)
        database_client.fetch(workspace, address, source.query, path)
        if keeps_pulls is None and not dry_run and manage.gives_other_rows(log, source, path):
            keeps_pulls = _asks_to_keep(name, len(log.pulls(name)))
        options = Options(skip_bad_rows, dry_run, replaces_pulls=keeps_pulls is False)
        print_added(manage.save(log, source, address.password, path, options), asked)
    if not dry_run:
        typer.echo(f"Saved the source {name}. Every refresh syncs it.")
        if warning := cursor_check.warning(log, name, address):
            typer.echo(output.printable(warning))


@app.command("list")
def list_sources(context: typer.Context, out: output.Target = None) -> None:
    """List the sources, with how the last sync of each went."""
    from etl.store import saved_sources

    workspace = workspace_of(context)
    zone, sources = ZoneInfo(settings.load(workspace).zone), saved_sources.load(workspace)

    def local(moment: datetime | None) -> datetime | None:
        return moment and moment.astimezone(zone).replace(tzinfo=None, microsecond=0)

    columns = (
        "name text, dataset text, url text, since_column text, last_pull timestamp, rows bigint, "
        "stored_rows bigint, failing_since timestamp, failure text, is_paused boolean, "
        "question text"
    )
    rows = [
        (
            *(name, sources[name].reading.dataset, sources[name].url, sources[name].since_column),
            *(local(sync_state.pulled_at), sync_state.rows, sync_state.stored_rows),
            *(
                local(sync_state.failing_since),
                sync_state.failure and wording.problem(sync_state.failure),
            ),
            sources[name].is_paused,
            "\n".join(wording.open_question(name, each) for each in sync_state.questions) or None,
        )
        for name, sync_state in saved_sources.sync_states(workspace).items()
    ]
    output.print_rows(columns, rows, out)


@app.command()
def answer(
    context: typer.Context,
    name: Name,
    answers: Annotated[
        list[str],
        typer.Argument(metavar="QUESTION=CHOICE...", help="As in missing_orders=deleted."),
    ],
) -> None:
    """Answer a source's question, or change the answer."""
    from etl.sync import manage

    given = {question: each[-1] for question, each in pairs(answers).items()}
    manage.answer(workspace_of(context), name, given)
    typer.echo(f"Saved the answer for {name}. Run `orderlens refresh` to update.")


@app.command()
def pause(context: typer.Context, name: Name) -> None:
    """Stop syncing a source. Its rows stay, and it holds no client's data back."""
    from etl.sync import manage

    manage.pause(workspace_of(context), name, is_paused=True)
    typer.echo(f"Paused the source {name}. Run `orderlens refresh` to update.")


@app.command()
def resume(context: typer.Context, name: Name) -> None:
    """Sync a paused source again."""
    from etl.sync import manage

    manage.pause(workspace_of(context), name, is_paused=False)
    typer.echo(f"Resumed the source {name}. Every refresh syncs it.")


@app.command()
def remove(context: typer.Context, name: Name, keeps_pulls: KeepsPulls = None) -> None:
    """Remove a source and its password. It asks whether its rows go too."""
    from etl.store.log import Log
    from etl.sync import manage

    log = Log.own(workspace_of(context))
    pulls = len(log.pulls(name))
    if keeps_pulls is None and pulls:
        keeps_pulls = _asks_to_keep(name, pulls)
    manage.remove(log, name, with_pulls=not keeps_pulls)
    outcome = "Its rows stay." if keeps_pulls else "Run `orderlens refresh` to update."
    typer.echo(f"Removed the source {name}. {outcome}")


def _asks_to_keep(name: str, pulls: int) -> bool:
    stored = f"{name} has stored {counted(pulls, 'import')}."
    try:
        return not typer.confirm(f"{stored} Remove those rows?", default=None, err=True)
    except typer.Abort:
        raise Refused("\nNothing was changed. Add --keep-pulls or --remove-pulls.") from None


def _query_in(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refused(f"{path.name} must be saved as UTF-8.") from error
