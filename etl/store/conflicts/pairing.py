"""Which stored row each new row replaces, and the lines that only one side has."""

from etl.store.conflicts.candidates import BY_ORDER, LINES, ORDERS, Candidates
from etl.store.conflicts.changes import UNITS_SENT, Change
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import PROMISES

# In the place of a field: which lines an order has.
WHICH_LINES = "lines"
IS_SENT = f"({UNITS_SENT} > 0 or coalesce(ship_date, delivered_date) is not null)"
# Rows of `compared` for the totals that would take the place of lines with products.
LOST_PRODUCTS = f"""
    select '{LINES}' as dataset, new.arrival, {BY_ORDER}, '{WHICH_LINES}' as field,
        false as is_across, candidates.*, '{Change.CORRECTS}' as change,
        'by product' as stored_text, 'without products' as given_text
    from new_order_lines as new
    inner join (
        select {BY_ORDER}, max(variant_id_import) as given_by from old_order_lines
        where variant_id is not null group by all) using ({BY_ORDER})
    inner join candidates using (given_by)"""


def has_only_totals(record: Import) -> bool:
    return {"line_id", "variant_id"}.isdisjoint(record.tables[LINES])


def as_totals(record: Import, old_lines: str) -> str:
    """The stored lines, with those of an order summed up where the import has only its total."""
    if not has_only_totals(record):
        return old_lines
    with_one_row = f"select {BY_ORDER} from new_order_lines group by all having count(*) = 1"
    return f"""
        from ({old_lines}) anti join ({with_one_row}) using ({BY_ORDER})
        union all by name
        select * replace (
            sum(units_ordered) over whole as units_ordered,
            sum({UNITS_SENT}) over whole as {UNITS_SENT},
            if(count(*) over whole = 1, deliveries, null) as deliveries)
        from ({old_lines}) semi join ({with_one_row}) using ({BY_ORDER})
        window whole as (partition by {BY_ORDER})
        -- The order is as far along as its last line.
        qualify row_number() over (
            partition by {BY_ORDER} order by instant(ship_date) desc nulls first, arrival) = 1"""


def partners(record: Import, dataset: str) -> str:
    """Each new row's `arrival` with the `partner` that it replaces, and the rows without one.

    Where one row with an order's total is stored, each new line is a piece that `splits_total`.
    """
    if dataset == ORDERS:
        return f"""select new.arrival, old.arrival as partner
            from new_orders as new inner join old_orders as old using ({BY_ORDER})"""
    fields = record.tables[LINES]
    product = "variant_id" if "variant_id" in fields else "null"
    # Twins are paired in an order that does not depend on how the file was sorted.
    alike = [name for name in ("units_ordered", *PROMISES, "ship_date") if name in fields]
    alike += [f"{UNITS_SENT} desc"] if UNITS_SENT in fields else []

    def keyed(side: str) -> str:
        return f"""select {BY_ORDER}, arrival, is_by_number, splits_total,
                case when replaces_total then 'total' when is_by_number then line_id
                else concat({product}, ' #', row_number() over (
                    partition by {BY_ORDER}, {product} order by {sql.listed([*alike, "arrival"])}
                )) end as line
            from {side}_order_lines inner join sides using ({BY_ORDER})"""

    return f"""
        with sides as materialized (
            select {BY_ORDER}, all_old and any_new as is_by_number,
                is_total and not {has_only_totals(record)} as replaces_total,
                replaces_total and has_several as splits_total
            from (
                select {BY_ORDER}, count(line_id) = count(*) as all_old,
                    count(*) = 1 and count(coalesce(line_id, variant_id)) = 0 as is_total
                from old_order_lines group by all)
            inner join (
                select {BY_ORDER}, count(line_id) > 0 as any_new, count(*) > 1 as has_several
                from new_order_lines group by all) using ({BY_ORDER}))
        select {BY_ORDER}, new.arrival, old.arrival as partner, is_by_number, splits_total
        from ({keyed("new")}) as new
        full join ({keyed("old")}) as old using ({BY_ORDER}, line, is_by_number, splits_total)"""


def other_lines(record: Import) -> str:
    """Rows of `compared` for the orders whose lines lack numbers, and are not the stored ones."""
    has_units = UNITS_SENT in record.tables[LINES]

    def summed(side: str) -> str:
        return f"""select {BY_ORDER}, list(arrival) as arrivals, sum(units_ordered) as ordered,
                sum({UNITS_SENT}) as units,
                max(coalesce(units_ordered_import, variant_id_import, last_import)) as given_by,
                bool_or({IS_SENT} and arrival in (select partner from unpaired)) as loses_sent_line,
                concat(
                    coalesce(string_agg(variant_id, ', ' order by variant_id), 'a total'),
                    printf(' with %.10g ordered', ordered), printf(' and %.10g sent', units)
                ) as contents
            from {side}_order_lines semi join unpaired using ({BY_ORDER})
            group by {BY_ORDER}"""

    return f"""(
        with unpaired as (
            from partners_order_lines
            where splits_total or (not is_by_number and (arrival is null or partner is null)))
        select '{LINES}' as dataset, unnest(new.arrivals) as arrival, {BY_ORDER},
            '{WHICH_LINES}' as field, false as is_across, candidates.*,
            case
                when not coalesce(old.loses_sent_line, false) then '{Change.DIFFERS}'
                when not {has_units} then '{Change.TAKES_BACK}'
                when coalesce(new.units, 0) = 0 then '{Change.ZEROES_UNITS}'
                when new.units < old.units
                    then if(splits_total, '{Change.LOWERS_UNITS}', '{Change.ZEROES_UNITS}')
                else '{Change.DIFFERS}'
            end as change,
            old.contents as stored_text, new.contents as given_text
        from ({summed("new")}) as new
        inner join ({summed("old")}) as old using ({BY_ORDER})
        inner join (select distinct {BY_ORDER}, splits_total from unpaired) using ({BY_ORDER})
        inner join candidates on old.given_by = candidates.given_by
        -- Lines that add up to the stored total only say more than it does.
        where not splits_total or new.ordered <> old.ordered
            or coalesce(new.units, 0) <> old.units)"""


def deleted_lines(candidates: Candidates) -> str:
    """Rows of `compared` for the unsent lines that a newer source once gave, and has deleted."""
    return f"""
        select '{LINES}' as dataset, arrival, {BY_ORDER}, '{WHICH_LINES}' as field,
            false as is_across, candidates.*, '{Change.DIFFERS}' as change,
            'without line ' || line_id as stored_text, 'with it' as given_text
        from (
            select arrival, {BY_ORDER}, line_id from new_order_lines
            semi join (from partners_order_lines where partner is null and is_by_number)
                using (arrival)
            where {IS_SENT} is not true)
        inner join ({candidates.pulled_lines}) using ({BY_ORDER}, line_id)
        inner join candidates using (import_id)"""
