-- One row per row of returns, with what its order says about it, and one for what an order with
-- returns refunded beyond them.
-- model: global, view
-- key: none
with sent as (
    select
        order_key,
        sum(units_sent) as units_sent
    from int_sent_units
    semi join stg_returns using (order_key)
    group by order_key
),

returned as (
    select
        stg_returns.* exclude (return_key, currency, returned_at),
        orders.refunded_amount as own_refund,
        coalesce(orders.currency, only_currency) as order_currency,
        if(
            fits_currency(stg_returns.currency, order_currency),
            order_currency, stg_returns.currency
        ) as currency,
        -- A line of an order often only repeats the order's date.
        if(is_among_orders and returned_at = placed_at, null, returned_at) as returned_at,
        coalesce(
            placed_at, shipped_at, delivered_at,
            if(order_key is null, coalesce(stg_returns.returned_at, processed_at), null)
        )::date as ordered_on,
        -- A return order came with the sales that it is set against, without naming them.
        if(order_key is null, is_among_orders, units_sent > 0) as is_rated
    from stg_returns
    inner join int_return_clients using (client_id)
    left join int_order_stages as stages using (order_key)
    left join int_order_verdicts as orders using (order_key)
    left join sent using (order_key)
),

by_order as (
    select
        order_key, company_id, client_id, order_id, ordered_on, order_currency, is_rated,
        max(own_refund) - coalesce(
            sum(refunded_amount) filter (currency is not distinct from order_currency), 0
        ) as refunded_amount,
        -- It is a return's only as far as all of the order's returns agree.
        if_all_alike(return_id) as return_id,
        if_all_alike(variant_id) as variant_id,
        if_all_alike(return_reason) as return_reason,
        if_all_alike(returned_at) as returned_at,
        if_all_alike(processed_at) as processed_at
    from returned
    where own_refund > 0
    group by all
)

select * exclude (own_refund, is_among_orders), true as is_return from returned
union all by name
select *, order_currency as currency, false as is_return from by_order
where refunded_amount > 0
