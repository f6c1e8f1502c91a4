-- One row per count of zero before which a position's sales stopped for longer than chance would
-- explain: the days from its last sale to that count.
-- model: global, view
-- key: position_key, last_day
with counts as (
    select
        position_key, organization_id, snapshot_date, sellable_stock,
        lag(snapshot_date) over (partition by position_key order by snapshot_date) as counted_before
    from int_counts
    qualify sellable_stock <= 0
),

sales as materialized (
    select position_key, sold_on, quantity from int_sales_days
    semi join counts using (position_key)
    where has_sale
),

silences as (
    select
        counts.position_key, counts.organization_id, snapshot_date,
        sold_on as last_sold_on
    from counts
    asof inner join sales on counts.position_key = sales.position_key and snapshot_date >= sold_on
    -- A count after the last sale says by itself whether there was stock.
    where sold_on < snapshot_date and (counted_before > sold_on) is not true
),

-- A file that says that it could be bought knows better.
unexplained as (
    select silences.*
    from silences
    inner join int_positions using (position_key, organization_id)
    anti join stg_sale_rows as flagged
        on
            silences.organization_id = flagged.organization_id
            and int_positions.variant_id = flagged.variant_id
            and int_positions.shop_id = flagged.shop_id
            and in_stock and first_day between last_sold_on + 1 and snapshot_date
),

paces as (
    select
        unexplained.*,
        max(sold_on) - min(sold_on) + 1 as selling_days,
        -- A week's total is on seven days, and may be one sale.
        least(count(*), ceil(sum(abs(quantity)))) as sale_count
    from unexplained
    inner join sales
        on
            unexplained.position_key = sales.position_key
            and sold_on between last_sold_on - 181 and last_sold_on
    group by all
)

select
    position_key,
    organization_id,
    last_sold_on + 1 as first_day,
    snapshot_date as last_day
from paces
inner join int_sales_spans as spans using (organization_id)
where
    sale_count >= 4
    -- Had the pace held, this is the chance that every sale falls before the silence.
    and (selling_days / (selling_days + (least(snapshot_date, spans.last_day) - last_sold_on)))
    ** (sale_count - 1) < 0.05
