-- One row per route and value of a trait that helps: how much longer its orders took, as a
-- logarithm.
-- model: global, stored
-- key: route_no, trait, trait_value
-- needs: int_pending_goals
with by_value as (
    select
        route_no, trait, trait_value,
        sum(finished_weight) as weights,
        sum(finished_weight ** 2) as squared_weights,
        sum(finished_weight * residue) as residues,
        sum(finished_weight * residue ** 2) as squared_residues,
        count(*) filter (is_asked_about) as pending,
        -- A rare value leans on the usual time, as if ten more orders had taken that.
        residues / (weights + 10) as effect
    from int_risk_residues
    inner join int_risk_traits using (order_key)
    group by route_no, trait, trait_value
),

by_trait as (
    select
        route_no, trait,
        count(*) filter (weights > 0) as seen_values,
        sum(residues ** 2 / nullif(squared_weights, 0))
        / nullif(sum(squared_residues) / sum(weights), 0) as chi_square,
        sum(if(weights > 0, pending, 0)) / sum(pending) as share_seen,
        sum(pending * effect)
        / nullif(sqrt(sum(pending) * weighted_mean(effect ** 2, weights)), 0) as pending_z_score
    from by_value
    group by route_no, trait
    having sum(pending) > 0 and not regexp_matches(trait, (select pattern from outcome_names))
)

select
    route_no, trait, trait_value,
    effect
from by_value
inner join by_trait using (route_no, trait)
where
    chi_square > seen_values + 2 * sqrt(2 * seen_values)
    -- A user's column may be filled in only once an order is done, and then gives the answer away.
    -- Pending orders then have values that finished ones lack, or only those of quick ones.
    and (not prefix(trait, 'kept_') or (share_seen >= 0.5 and pending_z_score > -3))
