-- One row per product of an order and moment at which a file of receipts says that it arrived. A
-- list of put-aways without arrivals says when all of the product was put away.
-- model: per order, stored
-- key: order_key, variant_id, arrived_at
-- needs: src_receipts
with moments as (
    select
        company_id, order_id, variant_id, arrived_at,
        sum(units_picked) as units,
        max(instant(put_away_at)) as stored_at
    from stg_receipts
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
