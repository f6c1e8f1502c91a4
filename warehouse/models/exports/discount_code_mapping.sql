-- One row per order and code that a rule matches.
-- model: per order, view, exported
-- key: company_id, order_id, code
select
    company_id || ':' || order_id || ':discount_code_mapping' as order_channel_id,
    company_id,
    order_id,
    code,
    channel,
    vendor,
    subchannel,
    media_type,
    match_type,
    rule
from int_coded_orders
inner join stg_order_keys using (order_key)
where rule is not null
