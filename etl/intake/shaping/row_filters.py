"""Keeps or drops rows by what one of their cells says."""

from etl import spellings
from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.problems import Note, NoteKind
from etl.sources.cells import Cells
from etl.store.records import RowFilter
from warehouse import sql
from workspace.errors import Refused
from workspace.plurals import counted, some

MOST_VALUES_NAMED = 10
# A ledger lists money that moved, and only some of its rows are orders.
SALE_TYPES = "(?i)orders?|sales?|order payment"
LEDGER_TYPES = "(?i)payouts?|(.* )?fees?|shipping labels?|withdrawals?"


def passes(cells: Cells, row_filter: RowFilter) -> str:
    """SQL for whether a row of `cells` stays."""
    cell = f"lower(coalesce({cells.column(row_filter.column)}, ''))"
    fits = " or ".join(
        f"like_escape({cell}, like_pattern(lower({sql.literal(value)})), '!')"
        for value in row_filter.values
    )
    return f"({fits or 'false'}) = {row_filter.keeps}"


def in_words(row_filter: RowFilter) -> str:
    """What is true of the rows that it leaves out."""
    values = " or ".join(value or "empty" for value in row_filter.values)
    return f"{row_filter.column} is {'not ' if row_filter.keeps else ''}{values}"


def apply(cells: Cells, filters: list[RowFilter]) -> list[Note]:
    notes = []
    for each in filters:
        # The cells of a row that is too long have slipped, so it stays to be listed as bad.
        is_dropped = f"not ({passes(cells, each)} or has_extra_cells)"
        dropped, kept, seen = sql.row(
            cells.connection,
            f"""select count(*) filter ({is_dropped}), count(*) filter (not ({is_dropped})),
                approx_top_k({cells.column(each.column)}, {MOST_VALUES_NAMED}) from {DATA_ROWS}""",
        )
        if dropped and not kept:
            raise Refused(
                f"No row is left, because in every one {in_words(each)}. That column has: "
                f"{some(sorted(seen or ['nothing']), MOST_VALUES_NAMED)}."
            )
        if dropped:
            cells.connection.execute(
                f"insert into layout_rows select rowid, 'filtered' from {DATA_ROWS} and {is_dropped}"
            )
            facts = f"Left out because {in_words(each)}: {counted(dropped, 'row')}."
            notes.append(Note(NoteKind.ROWS_LEFT_OUT, facts))
    return notes


def for_a_ledger(cells: Cells) -> list[RowFilter] | None:
    """The filter that keeps the orders, if the file also lists payouts or fees."""
    for name in cells.header:
        if spellings.is_spelled(name, "[transaction/entry/record] type"):
            cell = cells.column(name)
            sale_types, is_ledger = sql.row(
                cells.connection,
                f"""select list(distinct {cell}) filter (regexp_full_match({cell}, ?)),
                    bool_or(regexp_full_match({cell}, ?)) from cells""",
                [SALE_TYPES, LEDGER_TYPES],
            )
            if sale_types and is_ledger:
                return [RowFilter(column=name, values=sorted(sale_types), keeps=True)]
    return None
