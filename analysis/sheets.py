"""A query's rows as an Excel file for people: with a title, labels, formats and words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis import cell_text, scope, words
from analysis.query_context import Query, QueryContext
from warehouse import reports, sql, workbook
from warehouse.gateway import Gateway
from warehouse.metrics.columns import Column, Unit
from warehouse.metrics.dimensions import Level

FORMATS = {
    Unit.PERCENT: '0.0"%"',
    Unit.POINTS: "+0.0;-0.0;0.0",
    Unit.SHARE: "0%",
    Unit.HOURS: '#,##0.0" h"',
    Unit.NUMBER: "#,##0.0",
    Unit.COUNT: "#,##0",
    Unit.MONEY: "#,##0.00",
}
MONTH, DAY, MOMENT = "mmm yyyy", "d mmm yyyy", "d mmm yyyy hh:mm"
# Excel shows the further decimals only where a number has them.
UNIT_COST = "#,##0.00####"
LONGEST_FILE_NAME_BYTES = 160


@dataclass(frozen=True)
class Sheet:
    title: str
    query: Query
    # The columns on the screen, which come first.
    shown: Sequence[str] = ()
    # A line below the heading, which is no part of the file's name.
    remark: str = ""
    has_other_columns: bool = True

    def heading(self, gateway: Gateway) -> list[str]:
        report, selection = reports.get(self.query.report), self.query.selection
        context = QueryContext(self.query.facing(gateway), selection)
        if not report.dated_by:
            when = f"As of {words.day(context.today)}"
        elif report.needs_period_before or report.compared:
            when = scope.with_comparison(context)
        else:
            when = scope.period(context)
        sample = ["Sample data"] if gateway.build.is_sample else []
        clock = scope.clock(context) if report.durations else []
        filters = scope.filters(context, report.level is Level.POSITION)
        direction = ["Inbound"] if context.gateway.is_inbound else []
        return [self.title, *direction, when, *filters, *clock, *sample]

    def file_name(self, gateway: Gateway) -> str:
        return file_name(self.heading(gateway), ".xlsx")

    def write(self, gateway: Gateway, path: Path) -> None:
        workbook.write_all([self.worksheet(gateway)], path, {})

    def rows(self, gateway: Gateway) -> sql.Relation:
        table = self.query.run(gateway)
        if self.has_other_columns:
            return table
        shown = [name for name in self.shown if name in table.columns]
        return table.project(sql.listed(map(sql.identifier, shown)))

    def worksheet(self, gateway: Gateway) -> workbook.Worksheet:
        gateway = self.query.facing(gateway)
        table, known = self.rows(gateway), self.query.columns(gateway)
        types = {name: kind.id for name, kind in zip(table.columns, table.types, strict=True)}
        facts = _facts(table, types)
        # Nobody wants to be sent columns that hold nothing.
        filled = [name for name in table.columns if facts[name]["longest"]]
        names = [name for name in (*self.shown, *table.columns) if name in filled]
        columns = {name: known[name] for name in names or self.shown or table.columns}
        formats = {name: FORMATS.get(column.unit, "") for name, column in columns.items()}
        for name in columns:
            if types[name] in ("date", "timestamp"):
                formats[name] = MOMENT if facts[name]["has_times"] else DAY
        formats |= {"month": MONTH, "unit_cost": UNIT_COST}
        if "month" in self.query.by:
            formats["period"] = MONTH
        # A number's digits say nothing about how wide it is shown.
        widths = {
            name: 0 if types[name] == "double" else facts[name]["longest"] or 0 for name in columns
        }
        worded = sql.listed(
            _in_words(gateway, column, types[name]) for name, column in columns.items()
        )
        layout = workbook.Layout(
            [*self.heading(gateway), *filter(None, [self.remark])],
            words.headings(columns.values()),
            formats,
            widths,
        )
        return workbook.Worksheet.of(self.title, table.project(worded), layout)


def file_name(parts: Sequence[str], suffix: str) -> str:
    """Makes a file name that every system can store, and that names no other folder."""
    text = re.sub(r'[\\/:*?"<>|\x00-\x1f\x7f\u202a-\u202e]', "", ", ".join(parts))
    fitting = text.encode()[:LONGEST_FILE_NAME_BYTES].decode(errors="ignore")
    return f"{fitting.strip('. ')}{suffix}"


def _facts(table: sql.Relation, types: Mapping[str, str]) -> dict[str, dict[str, int | None]]:
    """For each column, the length of its longest value and whether any has a time of day."""

    def facts_of(name: str) -> str:
        column = sql.identifier(name)
        has_times = (
            f"bool_or({column} <> {column}::date)" if types[name] == "timestamp" else "false"
        )
        longest = f"max(length(nullif({column}::varchar, 'unknown')))"
        return f"{{longest: {longest}, has_times: {has_times}}}"

    (row,) = table.aggregate(sql.listed(map(facts_of, types))).fetchall()
    return dict(zip(types, row, strict=True))


def _in_words(gateway: Gateway, column: Column, kind: str) -> str:
    name, value = sql.identifier(column.name), cell_text.in_words(column, kind)
    if column.name in ("dimension", "second_dimension"):
        cases = " ".join(
            f"when {sql.literal(each.name)} then {sql.literal(each.label)}"
            for each in gateway.dimensions.values()
        )
        value = f"case {name} {cases} end"
    return f"{value} as {name}"
