-- One row per placed line that is still awaited, or that a list is out of date on. A file's line is
-- taken for the order whose number it has, or else for those that were placed before it first
-- appeared, the oldest first. `unlisted_qty` are the awaited units that no file has. `outdated_qty`
-- are those that a list still has, although they have been counted or cancelled since.
-- model: global, stored
-- key: order_no, variant_id
-- needs: purchase_orders
with lists as (
    select organization_id, max(listed_at) as listed_at from stg_incoming
    group by organization_id
),

lines as (
    select
        *,
        units_to_come + uncounted_qty as awaited,
        if(
            changed_at > listed_at
            or (received_by_counts > 0 and last_receipt_day > listed_at::date),
            greatest(units_ordered - awaited, 0), 0
        ) as ended,
        -- The counts may have shown this order, and given it to an older one that a file still has.
        least(placed_at, (
            select min(older.placed_at) from int_purchase_lines as older
            where
                older.organization_id = own.organization_id and older.variant_id = own.variant_id
                and older.received_by_counts > 0 and older.last_receipt_day > own.counted_on
        )) as matches_from
    from int_purchase_lines as own
    left join lists using (organization_id)
    where awaited + ended + received_by_counts > 0
),

appearances as (
    select
        organization_id, variant_id,
        coalesce(po_id, expected_date::varchar) as listed_as,
        min(listed_at) as first_listed_at
    from stg_incoming_lists
    group by all
),

in_files as (
    select
        reported.organization_id, reported.variant_id, quantity, ordered_on, own.order_no,
        coalesce(added_at, first_listed_at) as entered_at
    from int_reported_deliveries as reported
    left join appearances
        on
            reported.organization_id = appearances.organization_id
            and reported.variant_id = appearances.variant_id
            and coalesce(reported.po_id, reported.expected_date::varchar) = listed_as
    left join stg_placed_lines as own
        on reported.variant_id = own.variant_id and is_number_of(reported.po_id, own.order_no)
    where delivery_kind <> 'undated'
),

by_number as (
    select
        organization_id, variant_id, order_no, awaited, ended, matches_from, received_by_counts,
        awaited + ended - coalesce(sum(quantity), 0) as unnamed_qty
    from lines
    left join in_files using (organization_id, variant_id, order_no)
    group by
        organization_id, variant_id, order_no, awaited, ended, matches_from, received_by_counts
),

entries as (
    select
        organization_id, variant_id, order_no, awaited, ended,
        matches_from as entered_at, 0 as repeated, greatest(unnamed_qty, 0) as ordered
    from by_number
    union all by name
    -- If the file still has what the counts gave to this order, it was another that came.
    select
        organization_id, variant_id,
        'infinity'::timestamptz as entered_at,
        least(-unnamed_qty, received_by_counts) as repeated,
        0 as ordered
    from by_number
    where unnamed_qty < 0
    union all by name
    select organization_id, variant_id, entered_at, quantity as repeated, 0 as ordered
    from in_files
    where order_no is null and exists (
        select 1 from lines
        where
            lines.organization_id = in_files.organization_id
            and lines.variant_id = in_files.variant_id and (ordered_on < counted_on) is not true
    )
),

running as (
    select
        *,
        sum(ordered) over so_far as ordered_so_far,
        sum(repeated - ordered) over so_far as unmatched_so_far
    from entries
    window so_far as (partition by organization_id, variant_id order by entered_at, order_no)
),

netted as (
    select
        *,
        sum(repeated) over product - greatest(max(unmatched_so_far) over product, 0) as matched,
        least(greatest(ordered_so_far - matched, 0), ordered) as unmatched
    from running
    window product as (partition by organization_id, variant_id)
)

select
    order_no, organization_id, variant_id,
    greatest(unmatched - ended, 0) as unlisted_qty,
    greatest(ended - unmatched, 0) as outdated_qty
from netted
where order_no is not null
