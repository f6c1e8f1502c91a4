"""Columns that repeat a product's total on each of its rows, as a list by bin does.

Such a column is told by another one that adds up to it, and that one is read in its place.
"""

from dataclasses import replace

from etl import systems
from etl.intake import values
from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.intake.stages import Mapped, Texts
from etl.intake.suggest import closeness
from etl.problems import FileWarning, Question, WarningKind
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store.records import ImportConfig, RepeatedTotal
from warehouse import sql
from warehouse.catalogue.fields import FIELDS

NAME, ONCE, ADD = "repeated_totals", "once", "add"
CHOICES = {
    ONCE: "The product's total, which counts once. This is remembered.",
    ADD: "Each row's own figure, so the rows add up. This is remembered.",
}
BESIDE_THE_UNITS = ("on_order_qty", "committed_qty", "unavailable_qty", "received_qty")
SAMPLED_ROWS = 2000
# The shares of products that add up. A total may include a bin that the list leaves out.
WORTH_ASKING, SURE = 0.5, 0.8
# A few of a product's many rows add up by chance.
FEWEST_GROUPS = 3
# A total is of all the product's rows, also of those that a filter leaves out.
ALL_ROWS = "cells where rowid not in (select row_no from layout_rows where what <> 'filtered')"


def count_once(
    cells: Cells, mapped: Mapped, texts: Texts, answers: Answers
) -> tuple[Mapped, Texts]:
    """Changes the cells of repeated totals, and adds the decision to the import config."""
    mapping, units = mapped.import_config.mapping, mapped.dataset.units
    if units not in mapping or "variant_id" not in mapping or cells.is_unpivoted:
        return mapped, texts
    summed = [mapping[name][0] for name in (units, *BESIDE_THE_UNITS) if name in mapping]
    before = mapped.earlier.reading if mapped.earlier else ImportConfig()
    choice = answers.given(NAME) or before.answers.get(NAME)
    totals = _in_header(cells, answers.asked.repeated_totals or before.repeated_totals)
    is_sure = bool(totals)
    if not any(each.column in summed or each.parts in summed for each in totals):
        found = _found(cells, mapped, summed)
        totals, is_sure = [total for total, _ in found], all(sure for _, sure in found)
    with_parts = [each for each in totals if each.column in summed]
    beside = _repeated_beside(cells, totals, summed[1:])
    notes = []
    if with_parts or beside:
        question = _question(totals[0], [*(each.column for each in with_parts), *beside])
        choice = answers.to(question, choice or (ONCE if is_sure else None))
    if choice == ONCE:
        notes += [_keep_on_first_row(cells, name, totals[0]) for name in beside]
        notes += [_read_parts(cells, total) for total in with_parts]
    decided = {
        "repeated_totals": totals if choice else [],
        "answers": mapped.import_config.answers | ({NAME: choice} if choice else {}),
    }
    warnings = [FileWarning(WarningKind.HOW_READ, " ".join(notes), question=NAME)] if notes else []
    return (
        replace(mapped, import_config=mapped.import_config.model_copy(update=decided)),
        replace(texts, warnings=texts.warnings + warnings),
    )


def _question(total: RepeatedTotal, columns: list[str]) -> Question:
    facts = f"{total.column} is the same on a product's rows, and {total.parts} adds up to it."
    return Question(NAME, facts, f"What is in {' and '.join(columns)}?", CHOICES)


def _in_header(cells: Cells, totals: list[RepeatedTotal]) -> list[RepeatedTotal]:
    """The totals whose columns this file has, spelled as they are here."""
    found = []
    for total in totals:
        names = [total.column, total.parts, *total.key]
        spelled = [own for name in names if (own := systems.column_in(cells.header, name))]
        if len(spelled) == len(names):
            found.append(RepeatedTotal(column=spelled[0], parts=spelled[1], key=spelled[2:]))
    return found


def _found(cells: Cells, mapped: Mapped, summed: list[str]) -> list[tuple[RepeatedTotal, bool]]:
    """The totals that this file's figures show, each with whether that is beyond chance."""
    keys = _keys(cells, mapped)
    # A column that fills another field, such as a target, has a meaning of its own.
    mapping = mapped.import_config.mapping
    others = [name for names in mapping.values() for name in names if name not in summed]
    figures = _columns_of_figures(cells, without=tuple(map(cells.column, others)))
    if len(figures) < 2 or not _sample(cells, keys[-1], figures):
        return []
    found: dict[str, tuple[RepeatedTotal, bool]] = {}
    for key in dict.fromkeys(keys):
        by_key = _totals_by(cells, key, figures, list(map(cells.column, summed)))
        found = {total.column: (total, is_sure) for total, is_sure in by_key} | found
    return list(found.values())


def _keys(cells: Cells, mapped: Mapped) -> list[tuple[str, ...]]:
    """What a total may be of: a product on a day, that at a location, or a product on all days."""
    mapping = mapped.import_config.mapping

    def columns(*fields: str) -> tuple[str, ...]:
        return tuple(cells.column(name) for field in fields for name in mapping.get(field, []))

    product = columns("organization_id", "variant_id")
    day = columns(*(name for name in mapped.dataset.key if FIELDS[name].kind.is_time))
    return [product + day, product + day + columns("shop_id"), product]


def _columns_of_figures(cells: Cells, without: tuple[str, ...]) -> list[str]:
    others = [cell for cell in cells.columns if cell not in without]
    shares = [rf"avg(regexp_full_match({cell}, '[-+(]?[\d.,'' ]+[-)]?')::int)" for cell in others]
    found = sql.row(
        cells.connection,
        f"select {sql.listed([*shares, '0'])} from {DATA_ROWS} and rowid < {SAMPLED_ROWS}",
    )
    return [cell for cell, share in zip(others, found, strict=False) if (share or 0) > 0.5]


def _sample(cells: Cells, product: tuple[str, ...], figures: list[str]) -> bool:
    """Makes the table `sampled` of some products' rows, and says whether any has several."""
    connection, key = cells.connection, f"hash({sql.listed(product)})"
    connection.execute(f"""
        create or replace table sampled as
        from {ALL_ROWS} and {product[-1]} is not null and {key} in (
            select {key} from cells group by {key}
            qualify sum(count(*)) over (order by count(*) = 1, min(rowid)) - count(*)
                < {SAMPLED_ROWS})""")
    if not sql.value(connection, f"select count(distinct {key}) < count(*) from sampled"):
        return False
    values.read_numbers(connection, "sampled", figures)
    return True


def _totals_by(
    cells: Cells, key: tuple[str, ...], figures: list[str], summed: list[str]
) -> list[tuple[RepeatedTotal, bool]]:
    """Finds the summed columns that are totals, and the totals of the units.

    Rows are grouped by the total too, since it may be of a site whose column is not mapped.
    """
    pairs = [(total, parts) for total in summed for parts in figures if parts != total]
    if len(summed) > 1:
        pairs += [(total, summed[0]) for total in figures if total not in summed]
    listed = sql.listed(f"['{total}', '{parts}', {total}, {parts}]" for total, parts in pairs)
    called_total = [cell for cell in figures if closeness.has(_name(cells, cell), "total")]
    found = cells.connection.execute(
        f"""with groups as (
            select pair[1] as total_column, pair[2] as parts_column, key, count(*) as row_count,
                coalesce(total.point, total.comma) as units,
                list_contains(?::text[], total_column) as is_called_total,
                count(distinct coalesce(parts.cell, '')) > 1 as parts_differ,
                coalesce(abs(total.point - sum(parts.point)) < 0.001, false)
                    or coalesce(abs(total.comma - sum(parts.comma)) < 0.001, false)
                    -- A part that cannot be read is to show as a bad row, and not hide the total.
                    or is_called_total and
                        bool_or(not parts.is_empty and coalesce(parts.point, parts.comma) is null)
                        is true as adds_up
            from (select hash({sql.listed(key)}) as key, unnest([{listed}]) as pair from sampled)
            inner join numbers as total on pair[3] = total.cell
            left join numbers as parts on pair[4] = parts.cell
            group by total_column, parts_column, key, total.point, total.comma)
        select total_column, parts_column,
            least(avg(adds_up::int) filter (units <> 0),
                avg(adds_up::int) filter (units <> 0 and row_count > 1)) as share,
            bool_or(is_called_total) or count(*) filter (units <> 0) > 1 as is_telling
        from groups group by total_column, parts_column
        having share >= {WORTH_ASKING}
            -- Two shops may well have the same stock and the same reorder point of half as much.
            and bool_or(adds_up and units <> 0 and row_count > 1
                and (parts_differ or is_called_total))
            and (count(*) = count(distinct key)
                or count(*) filter (units <> 0 and row_count > 1) >= {FEWEST_GROUPS})
        order by share, total_column, parts_column desc""",
        [called_total],
    ).fetchall()
    names = [_name(cells, cell) for cell in key]
    return [
        (
            RepeatedTotal(column=_name(cells, total), parts=_name(cells, parts), key=names),
            is_telling and share >= SURE,
        )
        for total, parts, share, is_telling in found
    ]


def _repeated_beside(cells: Cells, totals: list[RepeatedTotal], names: list[str]) -> list[str]:
    """The other columns that never differ beside a product's total, and so are its too."""
    others = [name for name in names if all(name != each.column for each in totals)]
    return [name for name in others if totals and _is_repeated(cells, name, totals[0])]


def _is_repeated(cells: Cells, name: str, total: RepeatedTotal) -> bool:
    column = cells.column(name)
    query = f"""
        select bool_and(is_same) and bool_or(has_units) from (
            select count(distinct coalesce({column}, '')) = 1 as is_same,
                bool_or(regexp_matches({column}, '[1-9]')) as has_units
            from {ALL_ROWS} group by {_group(cells, total)} having count(*) > 1)"""
    return bool(sql.value(cells.connection, query))


def _keep_on_first_row(cells: Cells, name: str, total: RepeatedTotal) -> str:
    column = cells.column(name)
    cells.connection.execute(f"""
        update cells set {column} = '0' where {column} is not null and rowid in (
            select rowid from {DATA_ROWS}
            qualify rowid > min(rowid) over (partition by {_group(cells, total)}))""")
    return f"{name} repeats a product's total on each of its rows, and counts once."


def _read_parts(cells: Cells, total: RepeatedTotal) -> str:
    column = cells.column(total.column)
    cells.connection.execute(f"""
        update cells set {column} = coalesce({cells.column(total.parts)}, '0') where rowid in (
            select rowid from {ALL_ROWS} and {column} is not null
            qualify count(*) over (partition by {_group(cells, total)}) > 1)""")
    return (
        f"{total.column} repeats a product's total on each of its rows, so {total.parts}, which "
        "adds up to it, is read in its place."
    )


def _group(cells: Cells, total: RepeatedTotal) -> str:
    """SQL for the columns in which the rows that share a total agree."""
    return sql.listed(map(cells.column, [*total.key, total.column]))


def _name(cells: Cells, column: str) -> str:
    return cells.header[cells.columns.index(column)]
