-- One row per organization and run: how far the forecast leans on each method. That goes by their
-- errors in the earlier runs, as far as those were known by then.
-- model: global, stored
-- key: organization_id, is_trial, run
-- needs: src_stock_snapshot
with tried as (
    select
        organization_id, is_trial, run, sold_after, days_after, is_dead,
        unnest(by_method) as a_day,
        generate_subscripts(by_method, 1) as method_no
    from int_forecast_methods
),

errors as (
    select
        organization_id, is_trial, run, method_no,
        count(*) as positions,
        sum(if(is_dead, 0, abs(a_day * days_after - sold_after))) as error_units
    from tried
    group by all
),

known_errors as (
    select
        own.organization_id, own.is_trial, own.run, own.method_no, own.positions,
        -- With the unit that is added, methods without any error count alike.
        1 + coalesce(sum(earlier.error_units), 0) as error_sum
    from errors as own
    left join errors as earlier
        on
            own.organization_id = earlier.organization_id and own.method_no = earlier.method_no
            and own.is_trial = earlier.is_trial and earlier.run >= own.run + if(own.run = 0, 2, 4)
    group by all
),

-- Among many positions, a method that was 2% worse counts half. Among few, that could be luck.
scores as (
    select
        organization_id, is_trial, run, method_no,
        (min(error_sum) over (partition by organization_id, is_trial, run) / error_sum)
        ** (40 * credibility(positions, 5)) as score
    from known_errors
),

shares as (
    select *, score / sum(score) over (partition by organization_id, is_trial, run) as weight
    from scores
)

select
    organization_id,
    is_trial,
    run,
    list(weight order by method_no) as weights
from shares
group by organization_id, is_trial, run
