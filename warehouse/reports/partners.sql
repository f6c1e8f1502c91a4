-- What each vendor, or channel without one, brought in and cost. A fee is for all of a partner's
-- orders, so the cost of a partner with fees is empty where those are split or filtered.
with fees as (
    select
        partner as vendor,
        fee_currency,
        date_trunc(getvariable('grain')::varchar, cost_date) as fee_period,
        is_apart,
        -- All the orders of a partner with one channel are in that channel.
        getvariable('sliced_by') not in ('', if(channel is null, '', 'channel')) as is_sliced
    from mart_partner_fees
    where
        cost_date between coalesce(getvariable('first_day'), cost_date)
        and coalesce(getvariable('last_day'), cost_date)
),

summed as (
    select
        segment,
        vendor,
        currency,
        date_trunc(getvariable('grain')::varchar, min(ordered_on)) as row_period,
        if_all_alike(channel) as channel,
        count(order_key) as orders,
        if(orders = 0, 0, sum(net_revenue)) as net_revenue,
        pct(
            sum(refunds) filter (order_value is not null),
            sum(order_value) filter (refunds is not null)
        ) as refund_pct,
        case
            when count(is_new_customer) > 0 then count(*) filter (is_new_customer)
            when orders = 0 and any_value(knows_customers) then 0
        end as new_customers,
        rate(has_repeated) as repeat_pct,
        if(new_customers is null, null, count(has_repeated)) as followed_customers,
        sum(partner_commission) as partner_commission,
        sum(fee) as partner_fees,
        count(commission_pct) > 0 and count(partner_commission) = 0 as lacks_values
    from selected
    cross join (select count(*) > 0 as knows_customers from int_first_orders) as workspace
    group by segment, vendor, currency
),

doubts as (
    select
        vendor as fee_vendor,
        fee_period,
        list(fee_currency) filter (is_sliced) as sliced_currencies,
        bool_or(is_apart) as has_fees_apart
    from fees
    group by vendor, fee_period
),

costed as (
    select
        *,
        list_position(sliced_currencies, currency) is not null as has_shared_fees,
        case
            when not (has_shared_fees or lacks_values)
                then coalesce(partner_commission + partner_fees, partner_commission, partner_fees)
        end as partner_cost,
        if(has_fees_apart, null, partner_cost) as whole_cost
    from summed
    left join doubts on vendor = fee_vendor and row_period is not distinct from fee_period
)

select
    segment,
    vendor,
    channel,
    currency,
    orders,
    net_revenue,
    refund_pct,
    new_customers,
    repeat_pct,
    partner_cost,
    (whole_cost / nullif(new_customers, 0))::decimal(38, 2) as cost_per_new_customer,
    if(whole_cost > 0, net_revenue / whole_cost, null) as return_on_cost,
    partner_commission,
    if(has_shared_fees, null, partner_fees) as partner_fees,
    followed_customers,
    case
        when has_shared_fees then 'fees_for_all_orders'
        when has_fees_apart then 'fees_in_other_currency'
    end as cost_gap
from costed
where orders > 0 or not has_shared_fees
