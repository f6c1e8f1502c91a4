-- One row per position whose organization's forecast could be tried: how far off it is. For a week,
-- its standard error is `spread` times the root of the forecast.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with errors as (
    select
        position_key, organization_id,
        usual_a_day * days_next_week as forecast,
        round(sold_next_week - forecast, 6) as error_units,
        if(run >= 4, sold_after - usual_a_day * days_after, null) as four_week_error,
        sqrt(usual_a_day * days_after) as four_week_root
    from int_forecast_runs
    where forecast > 0
),

-- Mean absolute errors, as one freak week must not decide it.
organizations as (
    select
        organization_id,
        as_standard_error(sum(abs(error_units))) / sum(sqrt(forecast)) as usual_spread,
        as_standard_error(sum(abs(four_week_error)))
        / sum(four_week_root) filter (four_week_error is not null)
            as four_week_spread,
        -- A forecast that is too low stays so for weeks, and then its errors add up faster.
        least(log2(greatest(four_week_spread / nullif(usual_spread, 0), 1)) / 2, 0.5) as persistence
    from errors
    group by organization_id
),

positions as (
    select
        position_key,
        as_standard_error(sum(abs(error_units))) / sum(sqrt(forecast)) as own_spread,
        count(*) as weeks,
        credibility(weeks, 12) as own_weight
    from errors
    group by position_key
),

spreads as (
    select
        position_key, organization_id, persistence,
        least(
            usual_spread + coalesce(own_weight * (own_spread - usual_spread), 0),
            -- Eight steady weeks are no luck.
            if(weeks >= 8, 4 * own_spread, null)
        ) as spread
    from int_positions
    inner join organizations using (organization_id)
    left join positions using (position_key)
),

-- Real errors are lopsided, so the standard errors that a service level takes are counted too.
levels as (
    select
        organization_id,
        count(*) as weeks,
        list_sort(list(error_units / spread / sqrt(forecast))) as sizes
    from errors
    inner join spreads using (position_key, organization_id)
    where forecast >= 1 and spread > 0
    group by organization_id
),

factors as (
    select
        organization_id,
        normal_quantile(service_level) as if_normal,
        if_normal
        + coalesce(
            (sizes[ceil(weeks * service_level)::bigint] - if_normal) * credibility(weeks, 50), 0
        )
            as safety_factor
    from organizations
    left join levels using (organization_id)
    cross join set_stock
)

select position_key, organization_id, spread, persistence, safety_factor
from spreads
inner join factors using (organization_id)
