-- One row per wait, with its pace: how many times as long as usual such an order takes.
-- model: global, stored
-- key: order_key, route_no
-- needs: int_pending_goals
with effects as (
    select
        order_key, route_no,
        sum(effect) as by_traits
    from int_risk_residues
    inner join int_risk_traits using (order_key)
    inner join int_risk_effects using (route_no, trait, trait_value)
    group by order_key, route_no
),

-- Columns that say the same thing, such as a city and its region, must not count twice.
overlaps_allowed_for as (
    select
        route_no,
        clamped(slope(residue, by_traits, finished_weight)) as traits_weight
    from int_risk_residues
    inner join effects using (order_key, route_no)
    group by route_no
)

select
    int_risk_waits.*,
    exp(by_promise + coalesce(traits_weight * by_traits, 0)) as pace
from int_risk_waits
inner join int_risk_residues using (order_key, route_no)
left join effects using (order_key, route_no)
left join overlaps_allowed_for using (route_no)
