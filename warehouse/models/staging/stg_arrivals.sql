-- One row per product of an order and moment at which a file of receipts says that it arrived. A
-- list of put-aways without arrivals says when all of the product was put away.
-- model: per order, stored
-- key: order_key, variant_id, arrived_at
-- needs: src_receipts
with timed as (
    select
        company_id, order_id, variant_id, units_picked, put_away_at,
        -- A list without units tells of that day's receipt, and may know its time better.
        if(
            count(units_picked) over same_day between 1 and count(*) over same_day - 1,
            max(arrived_at) over same_day, arrived_at
        ) as arrived_at
    from stg_receipts
    window same_day as (partition by company_id, order_id, variant_id, arrived_at::date)
),

moments as (
    select
        company_id, order_id, variant_id, arrived_at,
        sum(units_picked) as units,
        max(instant(put_away_at)) as stored_at
    from timed
    group by company_id, order_id, variant_id, arrived_at
)

select
    order_key,
    client_id,
    variant_id,
    arrived_at,
    units,
    coalesce(stored_at, max(stored_at) filter (arrived_at is null) over of_product) as put_away_at
from moments
inner join stg_order_keys using (company_id, order_id)
window of_product as (partition by order_key, variant_id)
qualify arrived_at is not null
