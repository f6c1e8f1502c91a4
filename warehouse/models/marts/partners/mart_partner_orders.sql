-- One row per order that is not cancelled: what it brought its partner, and what it cost. Its
-- amounts are rounded here, so that any grouping adds up to the same.
-- model: per order, view
-- key: order_key
with orders as (
    select
        order_key,
        verdicts.client_id,
        partner as vendor,
        channel,
        code,
        commission_pct,
        verdicts.currency,
        verdicts.order_date::date as ordered_on,
        verdicts.order_value,
        verdicts.order_value - tax_and_shipping_in_value as goods_value,
        coalesce(
            refund_with_returns, verdicts.refunded_amount,
            if(int_refunding_clients.client_id is null, null, 0)
        )::decimal(18, 2) as refunds,
        customer_key is not null as has_customer,
        case
            when int_first_orders.order_key is not null then true
            when has_customer then false
        end as is_new_customer,
        case
            when is_new_customer and now_at::date - ordered_on >= 90
                then coalesce(next_order_on - ordered_on <= 90, false)
        end as has_repeated
    from int_order_verdicts as verdicts
    inner join mart_order_channels using (order_key)
    inner join stg_orders using (order_key)
    inner join int_client_now on verdicts.client_key = int_client_now.client_key
    left join mart_order_refunds using (order_key)
    left join int_first_orders using (order_key)
    left join int_refunding_clients on verdicts.client_id = int_refunding_clients.client_id
    -- The partner is an internal column, so a user who is limited to clients gets no row.
    where outcome <> 'cancelled' and partner is not null
)

select
    * exclude (goods_value, has_customer),
    -- A fraction such as 0.145 is rounded as it is written, and not as its nearest float.
    round(
        (
            if(goods_value < 0 and order_value >= 0, 0, goods_value)
            * (1 - coalesce(clamped(refunds / nullif(order_value, 0)), 0))
        )::decimal(24, 8), 2
    )::decimal(18, 2) as net_revenue,
    round(net_revenue::decimal(24, 2) * commission_pct * 0.01, 2)::decimal(18, 2)
        as partner_commission
from orders
