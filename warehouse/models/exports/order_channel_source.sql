-- One row per order in `orders`: the code and channel that it is credited to.
-- model: per order, view, exported
-- key: company_id, order_id
select
    company_id,
    order_id,
    code,
    channel,
    vendor,
    subchannel,
    media_type
from mart_order_channels
inner join stg_order_keys using (order_key)
where is_in_orders
