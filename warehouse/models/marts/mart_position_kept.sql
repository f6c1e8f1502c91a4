-- One row per position with kept columns: its product's, and those of the latest count with each.
-- model: global, stored
-- key: organization_id, variant_id, shop_id
-- needs: src_stock_snapshot
with parts as (
    select organization_id, variant_id, shop_id, snapshot_date, columns('^kept_')
    from stg_stock_counts
    where kept_ is not null
    union all by name
    select
        organization_id, variant_id, shop_id, 'infinity'::date as snapshot_date,
        columns('^kept_')
    from int_positions
    inner join stg_products using (organization_id, variant_id)
    where kept_ is not null
)

select
    organization_id,
    variant_id,
    shop_id,
    arg_max(columns('^kept_'), snapshot_date)
from parts
group by organization_id, variant_id, shop_id
