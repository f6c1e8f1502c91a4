"""Fills the cells that a report leaves empty because the row above has said it."""

from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.intake.stages import Mapped
from etl.problems import Action, FileWarning, Remedy, WarningKind
from etl.readers.cells import Cells
from etl.store.records import ImportConfig
from warehouse import sql
from workspace.plurals import counted

GROUPING_FIELDS = ("client_id", "site_id", "organization_id", "shop_id")


def fill_down(cells: Cells, names: list[str]) -> list[FileWarning]:
    if not names:
        return []
    columns = list(map(cells.column, names))
    others = sql.listed([*(cell for cell in cells.columns if cell not in columns), "null"])
    above = sql.listed(
        f"last_value({cell} ignore nulls) over (order by rowid) as {cell}" for cell in columns
    )
    cells.connection.execute(f"""
        update cells set {sql.listed(f"{cell} = above.{cell}" for cell in columns)}
        from (select rowid as row_no, {above} from {DATA_ROWS}) as above
        where cells.rowid = above.row_no""")
    headings = sql.value(
        cells.connection,
        f"""insert into layout_rows (row_no, what)
        select rowid, 'a heading' from {DATA_ROWS} and coalesce({others}) is null""",
    )
    facts = f"Left out as the heading of the rows below: {counted(headings, 'row')}."
    return [FileWarning(WarningKind.ROWS_LEFT_OUT, facts)] if headings else []


def advice(cells: Cells, name: str) -> list[Remedy]:
    """Says which columns to fill down where a required one has empty cells.

    If its very first cell is empty, those rows rather head the others, in columns of their own.
    """
    required = cells.column(name)
    first_row = f"select {sql.listed(cells.columns)} from {DATA_ROWS} order by rowid limit 1"
    first = dict(zip(cells.header, sql.row(cells.connection, first_row), strict=True))
    if first[name] is not None:
        return [Remedy(Action.FILL_DOWN, name, "if an empty cell means the one above")]
    counts = sql.listed(f"count({cell})" for cell in cells.columns)
    filled = sql.row(cells.connection, f"select {counts} from {DATA_ROWS} and {required} not null")
    return [
        Remedy(Action.FILL_DOWN, column, f"if {first[column]!r} heads the rows below it")
        for column, rows in zip(cells.header, filled, strict=True)
        if first[column] is not None and not rows and any(filled)
    ]


def count_merged_figures_once(cells: Cells, mapped: Mapped) -> None:
    """Sets a merged figure to zero in all but its first row.

    Units or a value that are merged over the rows of one product are for all of them.
    """
    mapping = mapped.import_config.mapping
    delivered = mapped.dataset.units_delivered
    adding_up = [mapped.dataset.units, "on_order_qty", "unavailable_qty", "line_value", delivered]
    # With units sent, such rows are deliveries, which know what was ordered only once.
    adding_up += [] if delivered in mapping else ["units_ordered"]
    product = (
        cells.column(mapping["variant_id"][0]) if "variant_id" in mapping else "has_extra_cells"
    )
    for name in [mapping[field][0] for field in adding_up if field in mapping]:
        ranges = [each[:2] for each in cells.merged if each[2] == cells.header.index(name)]
        if ranges:
            cells.connection.execute(
                f"""update cells set {cells.column(name)} = '0'
                from (
                    select unnest(range(rows[1] + 1, rows[2] + 1)) as row_no,
                        rows[1] as first_row_no
                    from unnest(?::bigint[][]) as merged (rows)) as covered
                inner join cells as first_row on first_row_no = first_row.rowid
                where cells.rowid = covered.row_no
                    and cells.{product} is not distinct from first_row.{product}""",
                [ranges],
            )


def count_merged_amounts_once(cells: Cells, import_config: ImportConfig) -> None:
    """Empties one of the user's own amounts in all but the first row that it is merged over."""
    for name in import_config.amounts.keys() - import_config.columns:
        if ranges := [each[:2] for each in cells.merged if each[2] == cells.header.index(name)]:
            cells.connection.execute(
                f"""update cells set {cells.column(name)} = null where rowid in (
                    select unnest(range(rows[1] + 1, rows[2] + 1))
                    from unnest(?::bigint[][]) as merged (rows))""",
                [ranges],
            )


def warn_of_gaps(cells: Cells, mapped: Mapped) -> list[FileWarning]:
    """Warns of the columns that may need filling down.

    A column that names each of its values once, above empty cells, may head groups of rows.
    """
    warnings = []
    for field in [name for name in GROUPING_FIELDS if name in mapped.import_config.mapping]:
        name = mapped.import_config.mapping[field][0]
        cell = cells.column(name)
        empty, filled = sql.row(
            cells.connection, f"select count(*) - count({cell}), count({cell}) from {DATA_ROWS}"
        )
        heads_groups = f"""
            select count(distinct {cell}) = count({cell})
                and arg_min_null({cell}, rowid) is not null from {DATA_ROWS}"""
        if empty >= filled > 1 and sql.value(cells.connection, heads_groups):
            remedy = Remedy(Action.FILL_DOWN, name, "if that means the value above")
            facts = f"{name} is empty in {counted(empty, 'row')}."
            warnings.append(FileWarning(WarningKind.READ_AS_EMPTY, facts, (remedy,)))
    return warnings
