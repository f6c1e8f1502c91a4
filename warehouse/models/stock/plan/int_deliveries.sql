-- One row per position and delivery that it is waiting for. Inbound lines count in whole, and are
-- subtracted from what another source has of the same units: a listed 100, of which 40 have come
-- since, are 40 and 60.
-- model: global, stored
-- key: none
-- needs: src_stock_snapshot
with entries as (
    select
        *,
        units as ordered,
        0 as repeated,
        coalesce(marked_at, expected_date::timestamptz, '-infinity') as entered_at
    from int_expected_stock
    union all by name
    select
        * exclude (units, added_at),
        0 as ordered,
        units as repeated,
        coalesce(added_at, 'infinity') as entered_at
    from int_repeated_stock
),

-- Each position is netted by itself. If an entry names no shop, the product's are netted together.
grouped as (
    select
        *,
        if(bool_or(not names_shop) over product, null, position_key) as netted_in
    from entries
    window product as (partition by source, organization_id, variant_id, po_id)
),

running as (
    select
        *,
        sum(ordered) over so_far as ordered_so_far,
        sum(repeated - ordered) over so_far as unmatched_so_far,
        sum(ordered) over same_time as ordered_together
    from grouped
    window
        so_far as (
            partition by source, organization_id, variant_id, po_id, netted_in order by entered_at
        ),
        same_time as (
            partition by source, organization_id, variant_id, po_id, netted_in, entered_at
        )
),

-- A line only matches what was entered before it, and the earliest of that first.
netted as (
    select
        *,
        sum(repeated) over netting - greatest(max(unmatched_so_far) over netting, 0) as matched,
        clamped((ordered_so_far - matched) / nullif(ordered_together, 0)) as share_left,
        if(matched > 1e-6, round(ordered * share_left, 4), ordered) as quantity
    from running
    window netting as (partition by source, organization_id, variant_id, po_id, netted_in)
)

select
    position_key, organization_id, units as quantity, expected_date, po_id, ordered_from,
    if(delivery_status = 'due', 'inbound', delivery_status) as delivery_kind,
    after_days
from int_placed_stock
where source <> 'list' and is_on_order and units > 0
union all by name
select
    position_key, organization_id, quantity, expected_date, po_id, delivery_kind, after_days,
    order_no, is_planned_from_this_count
from netted
where quantity > 0
