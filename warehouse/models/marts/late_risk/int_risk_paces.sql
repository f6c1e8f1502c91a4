-- One row per wait, with its pace: how many times as long as usual such an order takes. Times are
-- compared as logarithms, so that the effects of the promise and of each trait add up.
-- model: global, stored
-- key: order_key, route_no
-- needs: int_pending_goals
with logarithms as (
    select
        *,
        if(is_learned_from and is_done, weight_by_end, 0) as finished_weight,
        ln(1 + waited_hrs) as took,
        ln(1 + promised_hrs) as promised
    from int_risk_waits
),

routes as (
    select
        route_no,
        weighted_mean(took, finished_weight) as usually_took,
        weighted_mean(promised, finished_weight) as usually_promised,
        -- These two are not a number where all promises are equally long. A few orders with a
        -- promise can lie on a line by chance.
        if(regr_count(took, promised) >= 30, nullif(corr(took, promised), 'nan'::double), null)
            as correlation,
        clamped(nullif(regr_slope(took, promised), 'nan'::double)) as took_by_promised
    from logarithms
    where finished_weight > 0
    group by route_no
),

residues as materialized (
    select
        logarithms.*,
        coalesce(direction = 'outbound' and correlation > 0.85, false) as is_made_to_promise,
        -- A supplier delivers for the day that was agreed, however far ahead that is.
        if(direction = 'inbound', 1, took_by_promised * correlation ** 2) as promise_weight,
        coalesce((promised - usually_promised) * promise_weight, 0) as by_promise,
        took - usually_took - by_promise as residue
    from logarithms
    inner join routes using (route_no)
    cross join build
),

effects as (
    select
        route_no, trait, trait_value,
        sum(finished_weight) as finished,
        count(*) filter (is_asked_about) as pending,
        -- A rare value leans on the usual time, as if so many more orders had taken that. Custom
        -- columns lean more, since they tend to have many values and to repeat each other.
        sum(finished_weight * residue) / (finished + if(prefix(trait, 'kept_'), 30, 10)) as effect
    from residues
    inner join int_risk_traits using (order_key)
    group by route_no, trait, trait_value
),

-- A custom column may be filled in only once an order is done, and then gives the answer away.
-- Pending orders then have values that finished ones lack, or only those of quick ones.
filled_in_afterwards as (
    select route_no, trait from effects
    where prefix(trait, 'kept_')
    group by route_no, trait
    having
        regexp_matches(trait, (select pattern from outcome_names))
        or sum(if(finished > 0, pending, 0)) < sum(pending) / 2
        or sum(pending * effect) < -3 * sqrt(sum(pending) * weighted_mean(effect ** 2, finished))
),

summed as (
    select order_key, route_no, sum(effect) as by_traits
    from residues
    inner join int_risk_traits using (order_key)
    inner join effects using (route_no, trait, trait_value)
    anti join filled_in_afterwards using (route_no, trait)
    group by order_key, route_no
)

select
    order_key, route_no, is_done, is_learned_from, is_asked_about, weight,
    -- Where work is planned by due date, what counts is the share of the time that is used up.
    if(is_made_to_promise, if(deadline_hrs > 0, deadline_hrs, null), exp(by_promise + by_traits))
        as pace,
    -- Rounded, so that equal times stay equal in whatever order the effects were added.
    round(waited_hrs / pace, 6) as waited,
    round(in_stage_hrs / pace, 6) as stayed,
    round(deadline_hrs / pace, 6) as allowed
from residues
inner join summed using (order_key, route_no)
