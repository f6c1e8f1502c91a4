-- One row per wait: how much longer than usual its promise suggests, and how much longer than that
-- it took. Both are logarithms. The promise's length counts as far as the times have followed it.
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

means as (
    select
        route_no,
        weighted_mean(took, finished_weight) as usually_took,
        weighted_mean(promised, finished_weight) as usually_promised
    from logarithms
    group by route_no
),

centred as (
    select
        logarithms.* replace (
            took - usually_took as took,
            coalesce(promised - usually_promised, 0) as promised
        )
    from logarithms
    inner join means using (route_no)
),

slopes as (
    select
        route_no,
        slope(took, promised, finished_weight) as took_by_promised,
        took_by_promised * slope(promised, took, finished_weight) as share_explained
    from centred
    group by route_no
)

select
    order_key,
    route_no,
    is_asked_about,
    finished_weight,
    promised * clamped(took_by_promised) * share_explained as by_promise,
    took - by_promise as residue
from centred
inner join slopes using (route_no)
