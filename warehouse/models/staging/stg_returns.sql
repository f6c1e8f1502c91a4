-- One row per row of returns, with its order if that is stored. Units and amounts are positive.
-- A return among orders counts only for what the files of returns do not have for that order.
-- model: global, stored
-- key: return_key
-- needs: src_returns
with given as (
    select
        row_number() over (order by arrival, line_no) as return_key,
        order_key,
        returned.order_id,
        return_id,
        variant_id,
        is_among_orders,
        coalesce(order_keys.company_id, returned.company_id) as company_id,
        coalesce(order_keys.client_id, returned.client_id, 'unknown') as client_id,
        upper(returned.currency) as currency,
        abs(refunded_amount) as amount,
        instant(return_date) as returned_at,
        instant(processed_at) as processed_at,
        -- Postage that is paid back is no unit.
        if(
            exists (
                select 1 from set_non_stock_items
                where like_escape(item_words(variant_id), pattern, '!')
            ),
            0, abs(quantity)
        ) as units,
        max(return_reason) over (
            partition by coalesce(order_keys.client_id, returned.client_id), lower(return_reason)
        ) as return_reason
    from stg_return_rows as returned
    left join stg_return_orders using (arrival)
    left join stg_order_keys as order_keys using (order_key)
    -- A return that was cancelled or put right is written as zero.
    where
        (
            coalesce(quantity, if(is_among_orders, refunded_amount, null), 1) <> 0
            or refunded_amount <> 0
        )
        and not is_called_off(return_status)
),

-- A credit note is an order of its own in a file of orders, and has that number in one of returns.
once as (
    select
        *,
        -- Where one row does not name its product, the order's units can only be compared in whole.
        if(bool_or(variant_id is null and units > 0) over of_order, '', variant_id) as product
    from given
    where
        not (is_among_orders and order_key is null and exists (
            select 1 from given as listed
            where listed.return_id = given.order_id and listed.client_id = given.client_id
        ))
    window of_order as (partition by company_id, client_id, order_id)
),

counted as (
    select
        *,
        beyond_listed(
            units, is_among_orders,
            sum(units) filter (is_among_orders) over (of_product order by return_key),
            sum(units) filter (not is_among_orders) over of_product
        ) as quantity,
        beyond_listed(
            amount, is_among_orders,
            sum(amount) filter (is_among_orders) over (of_order order by return_key),
            sum(amount) filter (not is_among_orders) over of_order
        )::decimal(18, 6) as refunded_amount,
        bool_or(not is_among_orders) over of_order as is_listed
    from once
    window
        of_order as (partition by company_id, client_id, order_id),
        of_product as (partition by company_id, client_id, order_id, product)
)

select
    return_key, order_key, company_id, client_id, order_id, return_id, variant_id, return_reason,
    quantity, refunded_amount, currency, returned_at, processed_at, is_among_orders
from counted
where not (is_among_orders and is_listed) or quantity > 0 or refunded_amount > 0
