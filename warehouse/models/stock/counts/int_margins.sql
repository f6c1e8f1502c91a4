-- One row per position and day from which a margin is reported for it.
-- model: global, stored
-- key: position_key, known_from
-- needs: src_sales_kpis
select
    position_key,
    coalesce(snapshot_date, date '0001-01-01') as known_from,
    avg(gross_margin_pct) as gross_margin_pct
from stg_margins
inner join int_positions using (organization_id, variant_id, shop_id)
group by all
