-- One row per order that is not cancelled: its channel and its money.
-- model: per order, view
-- key: order_key
select
    order_key,
    outcomes.order_date::date as ordered_on,
    channels.channel,
    channels.vendor,
    channels.subchannel,
    channels.media_type,
    channels.code,
    outcomes.currency,
    outcomes.order_value,
    coalesce(outcomes.discount_amount, channels.codes_discount) as discount,
    outcomes.refunded_amount as refunds,
    outcomes.outcome,
    outcomes.is_otif
from mart_service as outcomes
inner join mart_order_channels as channels using (order_key)
where outcomes.outcome <> 'cancelled'
