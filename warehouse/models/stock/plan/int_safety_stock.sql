-- One row per position whose forecast or lead time has a spread: the stock that meets the service
-- level until the next order arrives. Demand is uncertain until then, and so are the day of that
-- arrival and what will be left when this order comes.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with errors as (
    select
        position_key, is_lost,
        coalesce(safety_factor, 0) as demand_factor,
        coalesce(standard_error(spread, persistence, review_demand, review_days), 0)
            as review_error,
        coalesce(standard_error(spread, persistence, lead_demand, lead_days), 0) + 1e-9
            as lead_error,
        normal_quantile(service_level) * lead_spread * review_demand / review_days as for_delays,
        greatest(free_stock, 0) + in_before_arrival as supply,
        (supply - lead_demand) / lead_error as margin
    from int_projections
    inner join int_stock_now using (position_key)
    cross join set_stock
    where (spread > 0 or lead_spread > 0) and curve is not null
),

-- Where sales are lost, stock cannot fall below zero. So more is left on average than the forecast
-- says, and a position that is empty anyway loses nothing more by a busy lead time.
left_over as (
    select
        *,
        least(lead_error * mean_above_zero(margin), supply) as mean_left,
        if(is_lost, greatest(mean_left - lead_error * greatest(margin, 0), 0), 0) as extra_left,
        if(
            is_lost,
            least(lead_error ** 2 * variance_above_zero(margin), supply ** 2 / 4),
            lead_error ** 2
        ) as left_variance,
        greatest(demand_factor * sqrt(review_error ** 2 + left_variance) - extra_left, 0)
            as for_demand
    from errors
)

select
    position_key,
    -- A busy week and a late delivery seldom come together.
    round(sqrt(for_demand ** 2 + for_delays ** 2), 2) as safety_stock
from left_over
