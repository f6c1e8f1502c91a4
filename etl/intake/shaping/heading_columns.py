"""Turns headings into ordinary columns, which are then suggested, mapped and remembered."""

from dataclasses import replace

from etl import column_aliases
from etl.intake.shaping.headings import ADDITION, Level
from etl.problems import FileWarning, WarningKind
from etl.readers.cells import Cells
from warehouse import sql
from warehouse.catalogue.fields import FIELDS
from workspace.plurals import counted, some

MOST_NAMED = 3
READ_AS = "Read as headings"


def added(cells: Cells, levels: list[Level], reserved: list[str]) -> Cells:
    """Gives each row the names in the table `headings` above it, and empties the headings' rows.

    Rows keep their place, so that a bad one is still found by its line. No heading fills a
    column that is `reserved`.
    """
    connection, header = cells.connection, list(cells.header)
    names: list[str] = []
    # Of several levels in one column, the innermost gets that column.
    for level in reversed(levels):
        names.insert(0, _column_for(cells, level, header, names + reserved))
        if names[0] not in header:
            connection.execute(f"alter table cells add column c{len(header)} text")
            header.append(names[0])
    emptied = sql.listed(f"{cell} = null" for cell in cells.columns)
    connection.execute(
        f"""update cells set {emptied}, has_extra_cells = false
        where rowid in (select row_no from headings)"""
    )
    connection.execute("update headings set name = regexp_replace(name, ?, '')", [ADDITION])
    for place, name in enumerate(names):
        _fill(cells, f"c{header.index(name)}", levels[place], levels[:place])
    return replace(
        cells,
        header=header,
        numeric=cells.numeric - set(names),
        heading_columns=names,
        warnings=[*cells.warnings, _warning(connection, levels, names)],
    )


def _column_for(cells: Cells, level: Level, header: list[str], taken: list[str]) -> str:
    """The column that a level fills: an empty one that is meant for it, or else a new one."""
    own = level.own_column
    is_named = own and cells.has_header and not own.startswith("(column ")
    if own and is_named and own not in taken and (not level.has_label or _mean_alike(own, level)):
        return own
    for name in [name for name in cells.header if name not in taken and _mean_alike(name, level)]:
        if not sql.value(cells.connection, f"select count({cells.column(name)}) from cells"):
            return name
    # Two columns of one name would leave their field unmapped.
    is_in_use = column_aliases.reduce(level.name) in map(column_aliases.reduce, header)
    return f"{level.name} (heading)" if is_in_use else level.name


def _mean_alike(column: str, level: Level) -> bool:
    if column_aliases.reduce(column) == column_aliases.reduce(level.name):
        return True
    return level.has_label and any(
        all(column_aliases.rank(name, field) is not None for name in (column, level.name))
        for field in FIELDS.values()
    )


def _fill(cells: Cells, cell: str, level: Level, outer: list[Level]) -> None:
    """Fills a column with a level's headings. Each holds until the next, or a new outer group."""
    cells.connection.execute(
        f"""update cells set {cell} = above.name
        from (
            select cells.rowid as row_no, name from cells asof inner join (
                select row_no, any_value(name) filter (level = $level) as name from (
                    from headings qualify level = $level or (
                        list_contains($outer::text[], level) and name is distinct from
                            lag(name, 1, name) over (partition by level order by row_no)))
                group by row_no
            ) as starts on cells.rowid > starts.row_no) as above
        where cells.rowid = above.row_no and {cell} is null
            and coalesce({sql.listed(cells.columns)}) is not null""",
        {"level": level.name, "outer": [each.name for each in outer]},
    )


def warnings_without_names(cells: Cells) -> list[FileWarning]:
    """The file's warnings so far, with no heading quoted in them."""
    unnamed = _warning(cells.connection, [], cells.heading_columns)
    return [unnamed if each.facts.startswith(READ_AS) else each for each in cells.warnings]


def _warning(connection: sql.Connection, levels: list[Level], columns: list[str]) -> FileWarning:
    # Without a label a heading is told by its looks alone, so the user is to see some.
    names = sql.value(
        connection,
        f"""select list(name order by row_no)[:{MOST_NAMED + 1}] from headings
        where list_contains(?::text[], level)""",
        [[level.name for level in levels if not level.has_label]],
    )
    named = f" ({some(names, MOST_NAMED)})" if names else ""
    count = counted(sql.value(connection, "select count(distinct row_no) from headings"), "row")
    filled = f"{'columns' if columns[1:] else 'column'} {' and '.join(columns)}"
    facts = f"{READ_AS}: {count}{named}. The rows below them get the names in the {filled}."
    return FileWarning(WarningKind.HOW_READ, facts)
