"""Rows that are part of a report's layout and not data: blanks, totals, footers, headers again."""

from collections.abc import Iterable

from etl.intake.shaping.dated_columns import DATE, VALUE
from etl.problems import FileWarning, WarningKind
from etl.readers.cells import Cells
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import CUSTOMER, Dataset
from warehouse.catalogue.fields import Kind
from workspace.plurals import counted, some

TOTAL_WORD = (
    "totals?|totaal|totales?|totaux|sum|(zwischen)?summe|gesamt(summe|ergebnis)?|razem|ogółem"
    "|итого?|всего|(genel |ara )?toplam|[総总總]?[合小総总總][计計]|(총 ?)?합계|총계|소계"
)
LEVEL = "grand |sub[ -]?|sous[ -]"
TOTAL = f"(?i)({LEVEL})?({TOTAL_WORD})([ :：(].*)?|.* total(:.*)?|[*]+|(overall )?result"
# Labels that no customer or product is called, such as `Subtotal`, `Total:` or `Total for Acme`.
ONLY_A_LABEL = rf"(?i)({LEVEL})({TOTAL_WORD}).*|({TOTAL_WORD})(:| for | of | [\d.,]+$).*|[*]+"
WORDS = r"\pL(.*\pL)?"
FOOTER = r".*( .* |: ).*|(?i)\(?\d+ (rows?|records?).*"
ROW_COUNT = r"(?i)\d+ (row|record)(s|\(s\))? (downloaded|selected|exported|found|returned).*"
# This says something about the report or about one row, and nothing about a group of rows.
REMARK = r"(?i)(page|seite):? \d.*|(notes?|remarks?|comments?|memo|printed[^:]*|run [^:]*):.*"
FOOTER_ROWS, MOST_NAMED = 10, 5
DATA_ROWS = "cells where rowid not in (select row_no from layout_rows)"


def find(cells: Cells, target: Dataset, import_config: ImportConfig) -> list[FileWarning]:
    """Makes the table `layout_rows (row_no, what, first_cell)` and returns warnings on it."""
    row, rows = _Row(cells, target, import_config), _without_headings(cells)
    last_full_row, last_row = sql.row(
        cells.connection,
        f"""select coalesce(max(rowid) filter (len({row.filled}) > 1), count(*) + max(rowid), 0),
            coalesce(max(rowid) filter (len({row.filled}) > 0), 0)
        from {rows} where rowid >= (select count(*) - {FOOTER_ROWS} from cells)""",
    )
    cells.connection.execute(f"""
        create or replace table layout_rows as
        select rowid as row_no, case
            when {row.is_empty()} then 'empty'
            -- A query's rows are all data.
            when {cells.pull is not None} then null
            when {row.repeats_header()} then 'a repeated header'
            when {row.is_ruled_line()} then 'a ruled line'
            when {row.is_called_total()} or {row.is_total_of_an_order()} then 'a totals row'
            when rowid > {last_full_row} and regexp_full_match(first_cell, '{FOOTER}')
                then 'a footer'
            when if(rowid > {last_row - FOOTER_ROWS}, {row.counts_the_rows()}, false)
                then 'a footer'
            when {row.is_remark()} then 'a title or remark'
            when rowid = {last_row} and rowid > 1 and {row.has_only_numbers()} then 'a totals row'
        end as what, first_cell
        from (select *, coalesce({row.every}) as first_cell from {rows})
        where what is not null""")
    has_any = sql.value(cells.connection, "select exists (from layout_rows)")
    # The label of a total may name a customer.
    return _warnings(cells, may_quote=CUSTOMER not in import_config.mapping) if has_any else []


def _without_headings(cells: Cells) -> str:
    """SQL for the rows as the file has them, since a total or a footer gets a heading too."""
    own = [
        f"if({cell} in (select name from headings), null, {cell}) as {cell}"
        for cell in map(cells.column, cells.heading_columns)
    ]
    return f"(select rowid, * {f'replace ({sql.listed(own)})' if own else ''} from cells)"


class _Row:
    """SQL conditions on a row of `cells`, whose first filled cell is `first_cell`."""

    def __init__(self, cells: Cells, target: Dataset, import_config: ImportConfig) -> None:
        self._cells, self._target, self._mapping = cells, target, import_config.mapping
        # Every row that came from a dated column has that date, a totals row too.
        dates = [cells.column(DATE)] if cells.is_unpivoted else []
        self.every = sql.listed(column for column in cells.columns if column not in dates)
        self.filled = f"list_filter([{self.every}], lambda cell: cell is not null)"
        fields = target.fields.items()
        self._texts = self._mapped(name for name, field in fields if field.kind is Kind.TEXT)
        times = self._mapped(name for name, field in fields if field.kind.is_time)
        self._times = [column for column in times if column not in dates]
        self._filled_down = list(map(cells.column, import_config.fill_down or []))

    def is_empty(self) -> str:
        columns = [self._cells.column(VALUE)] if self._cells.is_unpivoted else []
        return sql.any_of(f"{column} is null" for column in ["first_cell", *columns])

    def repeats_header(self) -> str:
        titles = [names[0] for names in self._mapping.values()]
        titles = [title for title in titles if title not in self._cells.heading_columns]
        same = [
            f"{self._cells.column(title)} = nfc_normalize({sql.literal(title)})" for title in titles
        ]
        return sql.all_of(same) if same else "false"

    def is_ruled_line(self) -> str:
        return f"""(prefix(first_cell, '--') or prefix(first_cell, '```'))
            and regexp_full_match(concat({self.every}), '[-+| ]+|```\\w*')"""

    def counts_the_rows(self) -> str:
        """SQL for whether the row says `4,record(s) downloaded`, in however many cells."""
        return f"regexp_full_match(concat_ws(' ', {self.every}), '{ROW_COUNT}')"

    def is_remark(self) -> str:
        """SQL for whether the row has nothing but a remark, or a title that each page repeats."""
        titles = [next(filter(None, title)) for title in self._cells.titles]
        says_so = [f"first_cell = {sql.literal(title)}" for title in titles]
        says_so.append(f"regexp_full_match(first_cell, '{REMARK}')")
        # A report may put the names of its groups into the column of row types.
        says_so += [f"{column} is not null" for column in self._mapped(["row_type"])]
        return f"if({sql.any_of(says_so)}, len({self.filled}) = 1, false)"

    def is_called_total(self) -> str:
        """SQL for whether the row is labelled as a total.

        A client or a code can be called Total too, but then words or dates stand beside it.
        """
        has_no_dates = sql.all_of(map(_holds_no_value, self._times))
        is_called_so = f"regexp_full_match(first_cell, '{TOTAL}')"
        is_no_name = sql.any_of([self._has_sums(), self._is_only_a_label()])
        return sql.all_of(
            [is_called_so, has_no_dates, self._lacks_its_key(), self._has_no_words(), is_no_name]
        )

    def is_total_of_an_order(self) -> str:
        is_about_orders = "order_id" in self._target.fields
        names = self._mapped(["variant_id", "charge_id"]) if is_about_orders else []
        return sql.any_of(
            f"lower({each}) in ('total', 'subtotal', 'order total')" for each in names
        )

    def has_only_numbers(self) -> str:
        if not self._texts:
            return "false"
        empty = [f"{column} is null" for column in self._texts + self._times]
        return sql.all_of([*empty, self._has_no_words()])

    def _has_sums(self) -> str:
        """SQL for whether numbers stand beside the row's first cell.

        A number in a column that is filled down belongs to a heading, as an account's does.
        """
        return sql.any_of(
            f"({column} <> first_cell and regexp_matches({column}, '\\d'))"
            for column in self._cells.columns
            if column not in self._filled_down
        )

    def _is_only_a_label(self) -> str:
        """SQL for whether the first cell cannot be a name, as `Total Tools` above its orders is."""
        heads_a_group = sql.any_of(f"{column} is not null" for column in self._filled_down)
        is_no_name = [f"regexp_full_match(first_cell, '(?i){TOTAL_WORD}|(overall )?result')"]
        is_no_name += [f"{column} is not null" for column in self._mapped(["order_id"])]
        return f"""(regexp_full_match(first_cell, '{ONLY_A_LABEL}')
            or (not {heads_a_group} and {sql.any_of(is_no_name)}))"""

    def _lacks_its_key(self) -> str:
        required = self._mapped(self._target.required)
        texts = [column for column in required if column in self._texts]
        # A rule for the code * or TOTAL is no total, as it has its second text, the channel.
        if len(texts) > 1:
            return sql.any_of(f"{column} is null" for column in texts)
        return sql.any_of(map(_holds_no_value, required))

    def _has_no_words(self) -> str:
        return f"[cell for cell in {self.filled}[2:] if regexp_full_match(cell, '{WORDS}')] = []"

    def _mapped(self, fields: Iterable[str]) -> list[str]:
        titles = [self._mapping[name][0] for name in fields if name in self._mapping]
        return [self._cells.column(title) for title in titles]


def _holds_no_value(column: str) -> str:
    """SQL for whether a cell is empty or holds the row's label, which may stand anywhere."""
    return f"({column} is null or {column} = first_cell)"


def _warnings(cells: Cells, may_quote: bool) -> list[FileWarning]:
    # A product can be called Total Care, so such rows are named.
    found = cells.connection.execute(f"""
        select what, count(distinct {cells.source_row_no("row_no")}),
            list(distinct first_cell order by first_cell)
                filter (regexp_matches(first_cell, '\\pL')),
            what = 'a totals row' and bool_or(regexp_matches(first_cell, '\\pL \\pL'))
        from layout_rows where what <> 'empty' group by what order by what""").fetchall()
    warnings = []
    for what, count, names, could_be_names in found:
        named = ""
        if could_be_names and may_quote:
            named = f" ({'such as ' if len(names) < count else ''}{some(names, MOST_NAMED)})"
        warnings.append(
            FileWarning(
                WarningKind.ROWS_LEFT_OUT, f"Left out as {what}: {counted(count, 'row')}{named}."
            )
        )
    return warnings
