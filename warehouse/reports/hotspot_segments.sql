-- Part of hotspots: each segment in `counts` against the other orders, and the evidence that it is
-- worse. For a pair that is the least of three: against the others, and the rest of each half.
with totals as (
    select
        sum(orders) as all_orders,
        sum(missed) as all_missed
    from counts
    where place = 0 and second_place is null
),

halves as (
    select place, value, orders, missed from counts
    where second_place is null
)

select
    counts.*,
    pct(all_missed - counts.missed, all_orders - counts.orders) as others_missed_pct,
    counts.missed - counts.orders * others_missed_pct / 100 as excess_missed,
    evidence_above(
        counts.missed, counts.orders, all_missed - counts.missed, all_orders - counts.orders
    ) as own_evidence,
    least(
        own_evidence,
        if(counts.second_place is null, null, least(
            evidence_above(
                counts.missed, counts.orders,
                first_half.missed - counts.missed, first_half.orders - counts.orders
            ),
            evidence_above(
                counts.missed, counts.orders,
                second_half.missed - counts.missed, second_half.orders - counts.orders
            )
        ))
    ) as evidence
from counts
cross join totals
inner join halves as first_half
    on counts.place = first_half.place and counts.value = first_half.value
left join halves as second_half
    on counts.second_place = second_half.place and counts.second_value = second_half.value
where
    counts.missed > 1
    -- A value is often missing just because the order has not left.
    and not list_contains([counts.value, counts.second_value], 'unknown')
    -- Where all such orders missed, the word tells how they turned out, and is no late shift.
    and not (
        counts.missed >= 0.95 * counts.orders
        and list_has_any(
            [lower(counts.value), lower(counts.second_value)], ['late', 'delayed', 'overdue']
        )
    )
