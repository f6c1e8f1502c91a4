-- How each partner's share of refunded orders, and of new customers who came back, differs from
-- that of all other orders of the same clients and months.
with trials as (
    select
        segment, client_id, vendor,
        date_trunc('month', ordered_on) as order_month,
        unnest(['refunded', 'repeated']) as compared,
        unnest([refunds > 0, has_repeated]) as is_hit
    from selected
),

beside_others as (
    select
        segment, compared, vendor,
        count(*) as own_tries,
        count(*) filter (is_hit) as own_hits,
        sum(own_tries) over alike - own_tries as other_tries,
        sum(own_hits) over alike - own_hits as other_hits
    from trials
    where is_hit is not null
    group by segment, compared, client_id, order_month, vendor
    window alike as (partition by segment, compared, client_id, order_month)
),

partners as (
    select
        segment, compared, vendor,
        sum(own_tries)::bigint as tries,
        sum(own_hits)::bigint as hits,
        weighted_mean(other_hits / other_tries, own_tries) as other_rate,
        equally_sure_tries(own_tries, other_tries) as others
    from beside_others
    where other_tries > 0 and vendor not in ('No code', 'Unmapped')
    group by segment, compared, vendor
)

select
    segment,
    vendor,
    compared,
    tries as compared_orders,
    hits as such_orders,
    pct(hits, tries) as such_pct,
    100 * other_rate as others_such_pct,
    sqrt(2 * greatest(evidence_above(hits, tries, other_rate * others, others), 0))
    - sqrt(2 * greatest(evidence_above(other_rate * others, others, hits, tries), 0)) as z_score,
    count(*) over (partition by segment) as comparisons
from partners
