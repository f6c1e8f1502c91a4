-- One row per order: the one channel that gets it, so that channels add up to all orders.
-- model: per order, stored
-- key: order_key
with ranked as (
    select
        *,
        sum(discount_amount) over (partition by order_key) as codes_discount
    from int_coded_orders
    qualify row_number() over (
        partition by order_key
        order by rule is null, abs(discount_amount) desc nulls last, match_type, code asc
    ) = 1
)

select
    order_key,
    stg_order_keys.client_id,
    ranked.code,
    coalesce(ranked.channel, if(ranked.code is null, 'No code', 'Unmapped')) as channel,
    ranked.vendor,
    coalesce(ranked.partner, if(ranked.code is null, 'No code', 'Unmapped')) as partner,
    ranked.commission_pct,
    ranked.subchannel,
    ranked.media_type,
    ranked.codes_discount::decimal(18, 2) as codes_discount
from stg_order_keys
left join ranked using (order_key)
