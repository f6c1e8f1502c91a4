-- One row per position in its shop's latest count: its demand, target and status.
-- model: global, stored
-- key: position_key
with measured as (
    select
        int_stock_context.*,
        review_days,
        excess_days,
        aged_stock_threshold_days,
        case
            when forecast_30d is not null then greatest(forecast_30d, 0) / forecast_days
            when current_stock > 0 and days_of_cover > 0 then current_stock / days_of_cover
        end as daily_demand,
        coalesce(lead_time_days, assumed_lead_days) as lead_days,
        greatest(current_stock, 0) + coalesce(on_order_qty, 0) as available,
        coalesce(target_stock, whole_units(daily_demand * (lead_days + cover_days))) as target
    from int_stock_context
    cross join set_stock
    where is_latest
)

select
    *,
    case
        when
            current_stock <= 0
            and (daily_demand > 0 or (days_since_sale is not null and not aged_stock_flag))
            then 'stocked_out'
        when current_stock > 0 and aged_stock_flag then 'aged'
        when current_stock <= 0 or daily_demand is null then 'no_signal'
        when available < round(daily_demand * lead_days, 6) then 'at_risk'
        when available < round(daily_demand * (lead_days + review_days), 6) then 'reorder'
        when current_stock > greatest(target, round(daily_demand * excess_days, 6)) then 'excess'
        else 'ok'
    end as status,
    status in ('stocked_out', 'at_risk', 'reorder') as is_short,
    if(status = 'stocked_out', 0, round(greatest(available, 0) / nullif(daily_demand, 0), 6))
        as days_left,
    if(
        status in ('aged', 'excess'), greatest(floor(current_stock - greatest(target, 0)), 0), 0
    ) as surplus
from measured
