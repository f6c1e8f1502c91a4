-- One row per pending order with enough history: the chance that it is not done by its deadline.
-- The route's curve is corrected by how many orders really finished, against how many it expects.
-- model: global, stored
-- key: order_key
-- needs: int_pending_goals
with waits as materialized (
    select
        paces.*,
        wait_band(least(deadline_hrs, 7 * 24)) // 2 as time_allowed,
        expected_by(per_hour, waited_hrs / pace) as expected,
        expected_by(per_hour, least(waited_hrs, last_day_hrs) / pace) as expected_before_last_day,
        expected_by(per_band, waited_hrs / pace) as by_now,
        expected_by(per_band, last_day_hrs / pace) as by_last_day,
        expected_by(per_band, deadline_hrs / pace) as by_deadline,
        clamped((deadline_hrs - waited_hrs) / nullif(deadline_hrs - last_day_hrs, 0))
            as share_of_last_day_left
    from int_risk_paces as paces
    inner join int_risk_curves using (route_no)
),

-- Where work is planned by due date, few orders finish before their last day and most on it.
before_last_days as (
    select
        route_no,
        (sum(if(is_done and waited_hrs < last_day_hrs, weight, 0)) + 2)
        / (sum(weight * expected_before_last_day) + 2) as before_last_day
    from waits
    where is_learned_from and deadline_hrs is not null
    group by route_no
),

-- Orders that were given a week tell nothing about the last day of one that is given a day.
last_days as (
    select
        route_no,
        time_allowed,
        weighted_mean(1 - exp(by_last_day - by_deadline), weight) as expected_share,
        (sum(if(is_done and waited_hrs <= deadline_hrs, weight, 0)) + 2 * expected_share)
        / (sum(weight) + 2) as real_share,
        least(rate_for(real_share) / nullif(rate_for(expected_share), 0), 1) as on_last_day,
        -- This is added, as it owes nothing to how long an order has waited.
        greatest(rate_for(real_share) - rate_for(expected_share), 0) as last_day_rush
    from waits
    where is_learned_from and is_deadline_past and waited_hrs >= last_day_hrs
    group by route_no, time_allowed
),

-- An order that has not even left its stage after so many hours is slower than others of its age.
stalls as (
    select
        route_no,
        stalled_hrs,
        (sum(if(is_done, weight, 0)) + 5)
        / (sum(weight * (expected - expected_by(per_hour, stalled_hrs / pace))) + 5) as when_stalled
    from waits
    inner join int_risk_curves using (route_no)
    inner join (select 2 ** unnest(range(13)) as stalled_hrs) as marks
        on stalled_hrs <= in_stage_hrs
    where is_learned_from
    group by route_no, stalled_hrs
)

select
    order_key,
    exp(-coalesce(when_stalled, 1) * (
        coalesce(before_last_day, 1) * greatest(by_last_day - by_now, 0)
        + coalesce(on_last_day, 1) * greatest(by_deadline - greatest(by_last_day, by_now), 0)
        + coalesce(last_day_rush * share_of_last_day_left, 0)
    )) as late_risk
from waits
left join before_last_days using (route_no)
left join last_days using (route_no, time_allowed)
asof left join stalls on waits.route_no = stalls.route_no and in_stage_hrs >= stalled_hrs
where is_asked_about
