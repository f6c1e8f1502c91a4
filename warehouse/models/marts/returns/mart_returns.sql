-- One row per return and product. It is dated by its order's day or, without an order, by its own.
-- What an order refunded beyond its returns is added, so that the larger of the two counts.
-- model: global, stored
-- key: none
-- needs: src_returns
with summed as (
    select
        order_key, company_id, client_id, order_id, return_id, variant_id, ordered_on, returned_at,
        processed_at, currency, order_currency,
        coalesce(return_reason, 'unknown') as return_reason,
        bool_or(is_return) as is_return,
        sum(quantity) as quantity,
        sum(quantity) filter (is_rated) as rated_units,
        sum(refunded_amount)::decimal(18, 2) as refunded_amount
    from int_return_rows
    group by all
),

clients as (
    select client_id, client_name, client_segment, client_tier, home_region from stg_clients
),

line_columns as (
    select order_key, variant_id, any_value(columns('^kept_'))
    from stg_lines
    semi join stg_returns using (order_key)
    group by order_key, variant_id
)

select
    summed.* exclude (returned_at, processed_at),
    returned_at::timestamp as return_date,
    processed_at::timestamp as processed_at,
    returned_at as returned_instant,
    seconds_between(returned_at, summed.processed_at) / 3600 as processing_hrs,
    order_key is not null as has_order,
    coalesce(client_name, summed.client_id) as client_name,
    client_segment,
    client_tier,
    home_region,
    columns('^kept_')
from summed
left join clients using (client_id)
left join line_columns using (order_key, variant_id)
order by ordered_on
