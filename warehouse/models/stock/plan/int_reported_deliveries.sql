-- One row per position and delivery that the files say it is waiting for. Inbound lines count in
-- whole, and are subtracted from what another source has of the same units: a listed 100, of which
-- 40 have come since, are 40 and 60.
-- model: global, stored
-- key: none
-- needs: src_stock_snapshot
with entries as (
    select *, units as ordered, 0 as repeated from int_expected_stock
    union all by name
    select * exclude (units), 0 as ordered, units as repeated from int_repeated_stock
),

-- Each position is netted by itself. If an entry names no shop, the product's are netted together.
grouped as (
    select
        *,
        if(bool_or(not names_shop) over product, null, position_key) as netted_in
    from entries
    window product as (partition by source, organization_id, variant_id, po_id)
),

-- What is due first is matched first.
netted as (
    select
        *,
        sum(repeated) over netting as matched,
        clamped((sum(ordered) over so_far - matched) / nullif(sum(ordered) over same_day, 0))
            as share_left,
        if(matched > 1e-6, round(ordered * share_left, 4), ordered) as quantity
    from grouped
    window
        netting as (partition by source, organization_id, variant_id, po_id, netted_in),
        so_far as (netting order by expected_date nulls first),
        same_day as (
            partition by source, organization_id, variant_id, po_id, netted_in, expected_date
        )
)

select
    position_key, organization_id, variant_id, units as quantity, expected_date, po_id,
    ordered_from,
    if(delivery_status = 'due', 'inbound', delivery_status) as delivery_kind,
    after_days, added_at, ordered_on
from int_placed_stock
where source <> 'list' and is_on_order and units > 0
union all by name
select
    position_key, organization_id, variant_id, quantity, expected_date, po_id, delivery_kind,
    after_days, source
from netted
where quantity > 0
