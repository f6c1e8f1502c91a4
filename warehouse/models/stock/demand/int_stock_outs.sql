-- One row per stretch of days on which a position could not be bought. They may overlap.
-- model: global, stored
-- key: none
-- needs: src_stock_snapshot
with zeros as (
    select position_key, organization_id, snapshot_date as zero_on from int_counts
    where sellable_stock <= 0
    union all
    select position_key, organization_id, first_day as zero_on from int_absences
),

counts as (
    select position_key, snapshot_date from int_counts
    semi join zeros using (position_key)
),

sales as materialized (
    select position_key, sold_on from int_sales_days
    semi join zeros using (position_key)
    where has_sale
),

latest as (
    select organization_id, max(snapshot_date) as counted_on from int_shop_counts
    group by organization_id
),

by_counts as (
    select
        zeros.position_key,
        zeros.organization_id,
        -- On a day with a sale it was there, even if it was gone by the count.
        zero_on + (same_day.sold_on is not null)::integer as first_day,
        -- On the day of the next count it may have come in only at the end.
        least(counts.snapshot_date, sales.sold_on - 1, latest.counted_on) as last_day
    from zeros
    inner join latest using (organization_id)
    left join sales as same_day
        on zeros.position_key = same_day.position_key and zero_on = same_day.sold_on
    asof left join counts
        on zeros.position_key = counts.position_key and zero_on < counts.snapshot_date
    asof left join sales on zeros.position_key = sales.position_key and zero_on < sales.sold_on
)

select * from by_counts
where first_day <= last_day
union all
select * from int_early_stock_outs
union all
select position_key, organization_id, first_day, final_day as last_day
from stg_sale_rows
inner join int_positions using (organization_id, variant_id, shop_id)
where not in_stock
