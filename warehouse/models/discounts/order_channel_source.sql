-- view
-- One row per order in `orders`: the code and channel that it is credited to.
select
    company_id,
    order_id,
    code,
    channel,
    vendor,
    subchannel,
    media_type
from int_order_channels
inner join int_order_keys using (order_key)
where is_in_orders
