"""Rows that are part of a report's layout and not data: blanks, totals, footers, headers again."""

from etl.intake.shaping.dated_columns import DATE, VALUE
from etl.problems import Note, NoteKind
from etl.sources.cells import Cells
from etl.store.records import Reading
from warehouse import sql
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import Kind
from workspace.plurals import counted, some

TOTAL_WORD = "totals?|totaal|totales?|totaux|sum|(zwischen)?summe|gesamt(summe|ergebnis)?"
TOTAL = f"(?i)(grand |sub[ -]?|sous[ -])?({TOTAL_WORD})([ :(].*)?|.* total:?|[*]+|(overall )?result"
WORDS = r"\pL(.*\pL)?"
FOOTER = r".*( .* |: ).*|(?i)\(?\d+ (rows?|records?).*"
FOOTER_ROWS, MOST_NAMED = 10, 5
DATA_ROWS = "cells where rowid not in (select row_no from layout_rows)"


def find(cells: Cells, target: Dataset, reading: Reading) -> list[Note]:
    """Makes the table `layout_rows (row_no, what, first_cell)` and returns notes on it."""

    def mapped(fields: list[str]) -> list[str]:
        return [
            cells.column(reading.mapping[name][0]) for name in fields if name in reading.mapping
        ]

    def all_empty(columns: list[str]) -> str:
        return " and ".join(["true", *(f"{column} is null" for column in columns)])

    # Every row that came from a dated column has that date, a totals row too.
    dates = [cells.column(DATE)] if cells.is_unpivoted else []
    every = sql.listed(column for column in cells.columns if column not in dates)
    has_no_value = f"{cells.column(VALUE)} is null" if cells.is_unpivoted else "false"
    filled = f"list_filter([{every}], lambda cell: cell is not null)"
    required = mapped(list(target.required))
    texts = mapped([name for name, field in target.fields.items() if field.kind is Kind.TEXT])
    times = mapped([name for name, field in target.fields.items() if field.kind.is_time])
    times = [column for column in times if column not in dates]
    # "Total" can also be a client or a code, but then words or dates stand beside it.
    no_words = f"[cell for cell in {filled}[2:] if regexp_full_match(cell, '{WORDS}')] = []"
    no_dates = " and ".join(
        ["true", *(f"({column} is null or {column} = first_cell)" for column in times)]
    )
    has_no_key = " or ".join(
        ["false", *(f"{column} is null or {column} = first_cell" for column in required)]
    )
    # Nor is a rule for the code * or TOTAL, which has its second required text, the channel.
    required_texts = [column for column in required if column in texts]
    is_incomplete = " or ".join(f"{column} is null" for column in required_texts)
    has_no_key = is_incomplete if len(required_texts) > 1 else has_no_key
    products = mapped(["variant_id"]) if "order_id" in target.fields else []
    is_total_of_order = " or ".join(
        [
            "false",
            *(f"lower({column}) in ('total', 'subtotal', 'order total')" for column in products),
        ]
    )
    repeats_header = " and ".join(
        f"{cells.column(names[0])} = {sql.literal(names[0])}" for names in reading.mapping.values()
    )
    last_full_row, last_row = sql.row(
        cells.connection,
        f"""select coalesce(max(rowid) filter (len({filled}) > 1), count(*) + max(rowid), 0),
            coalesce(max(rowid) filter (len({filled}) > 0), 0)
        from cells where rowid >= (select count(*) - {FOOTER_ROWS} from cells)""",
    )
    cells.connection.execute(f"""
        create or replace table layout_rows as
        select rowid as row_no, case
            when first_cell is null or {has_no_value} then 'empty'
            -- A query's rows are all data.
            when {cells.pull is not None} then null
            when {repeats_header or "false"} then 'a repeated header'
            when (prefix(first_cell, '--') or prefix(first_cell, '```'))
                and regexp_full_match(concat({every}), '[-+| ]+|```\\w*') then 'a ruled line'
            when regexp_full_match(first_cell, '{TOTAL}') and {no_dates} and ({has_no_key})
                and {no_words} then 'a totals row'
            when {is_total_of_order} then 'a totals row'
            when rowid > {last_full_row} and regexp_full_match(first_cell, '{FOOTER}')
                then 'a footer'
            when rowid = {last_row} and rowid > 1 and {bool(texts)}
                and {all_empty(texts + times)} and {no_words} then 'a totals row'
        end as what, first_cell
        from (select rowid, *, coalesce({every}) as first_cell from cells)
        where what is not null""")
    # A product can be called Total Care, so such rows are named.
    found = cells.connection.execute("""
        select what, count(*), list(distinct first_cell order by first_cell) filter (
            what = 'a totals row' and regexp_matches(first_cell, '\\pL \\pL'))
        from layout_rows where what <> 'empty' group by what order by what""").fetchall()
    notes = []
    for what, count, names in found:
        named = f" ({some(names, MOST_NAMED)})" if names else ""
        notes.append(
            Note(NoteKind.ROWS_LEFT_OUT, f"Left out as {what}: {counted(count, 'row')}{named}.")
        )
    return notes
