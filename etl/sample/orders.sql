with valued as (
    select
        n,
        sum(units_ordered * price(product_no)) as list_value,
        bool_or(has_left and is_short) as is_short
    from planned_lines
    group by n
)

select
    order_id,
    client_id,
    site_id,
    'ST-' || (1 + floor(chance(n, 'ship to') * 200)::integer) as consignee_id,
    carrier,
    service_level,
    one_of(['Web', 'Wholesale', 'Store'], n, 'type') as order_type,
    if(client_id in ('C03', 'C06'), 'Chilled', 'Ambient') as temp_class,
    one_of(['West', 'North', 'South', 'East'], n, 'region') as dest_region,
    case
        when is_cancelled then 'Cancelled'
        when by_now(delivered_at) is not null then 'Delivered'
        when by_now(shipped_at) is not null then 'Shipped'
        else 'Open'
    end as order_status,
    order_date,
    promised_date,
    promised_delivery_date,
    if(is_cancelled, null, by_now(shipped_at)) as ship_date,
    if(is_cancelled, null, by_now(delivered_at)) as delivered_date,
    -- What happens: a new code takes off, and no rule knows it.
    case
        when in_last_days(order_date, 18) and chance(n, 'new code') < 0.09 then 'TRAIL25'
        when chance(n, 'has code') < 0.3
            then one_of(
                [
                    'WELCOME10', 'NEWS-WEEKLY', 'POD-MILES', 'CREATOR-07', 'NEWS-VIP', 'CREATOR-12',
                    'POD-PANTRY', 'AFF-DEALS', 'WELCOME15', 'CREATOR-31'
                ], n, 'code'
            )
    end as discount_code,
    round(list_value * if(discount_code is null, 0, 0.1), 2)::decimal(14, 2) as discount_amount,
    (list_value - discount_amount)::decimal(14, 2) as order_value,
    -- What happens: many of one partner's orders are refunded.
    if(
        chance(n, 'refund') < if(discount_code = 'AFF-DEALS' and getvariable('eventful'), 0.3, 0.03)
        and order_status = 'Delivered', order_value, 0
    ) as refunded_amount,
    if(order_value between 20 and 150, 4.9, 0)::decimal(14, 2) as shipping_amount,
    round((order_value - shipping_amount) / 6, 2)::decimal(14, 2) as tax_amount,
    -- Two orders in five are by the customer of one of the client's orders of the last months.
    100000 + row_number() over of_client - if(
        chance(n, 'comes back') < 0.4,
        ceil(chance(n, 'last order') * count(*) over (partition by client_id) / 3)::integer,
        0
    ) as customer_key,
    if(client_id = 'C07', 'GBP', 'EUR') as currency,
    case
        when is_short and chance(n, 'has reason') < 0.8 then 'Out of stock'
        when is_cancelled or is_held or by_now(shipped_at)::date <= promised_date then null
        when by_now(shipped_at) is null then null
        when chance(n, 'has reason') < 0.1 then 'Order changed'
        when chance(n, 'has reason') < 0.6 then 'Warehouse backlog'
    end as miss_reason,
    -- A carrier bills once the order has left.
    if(
        is_cancelled or by_now(shipped_at) is null,
        null,
        (4 + length(carrier) / 3 + 5 * chance(n, 'freight')) * if(service_level = 'Express', 1.8, 1)
    )::decimal(14, 2) as "Freight"
from planned
inner join valued using (n)
window of_client as (partition by client_id order by n)
order by n
