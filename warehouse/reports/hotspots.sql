-- Where the misses are: the values, and pairs of values, whose orders miss more often than chance
-- allows. The misses are those of OTIF, or of on time where OTIF is not known.
-- The linter takes the fields of structs for columns of tables.
-- noqa: disable=RF01
with candidates as materialized (
    select
        segments.*,
        names,
        judged_orders,
        list_filter(
            [place || '=' || value, second_place || '=' || second_value],
            lambda half: half is not null
        ) as halves,
        row_number() over (
            order by
                round(excess_missed, 6) desc, second_place asc nulls first, place asc,
                value asc, second_value asc
        ) as rank_no
    from segments
    cross join search
    -- The more segments were tried, the higher the bar.
    where evidence >= ln(tried / 0.05)
    qualify rank_no <= 50
),

memberships as materialized (
    select
        [
            each_one.rank_no for each_one in listed
            if own_values[each_one.place + 1] = each_one.value
            and coalesce(own_values[each_one.second_place + 1] = each_one.second_value, true)
            or list_contains(products, each_one.halves[1])
        ] as rank_nos,
        count(*) as orders,
        sum(is_missed::int) as missed
    from members
    cross join (select list(candidates) as listed from candidates) as all_candidates
    group by rank_nos
),

shared as materialized (
    select
        rank_no,
        other_no,
        sum(orders) as orders,
        sum(missed) as missed
    from (select unnest(rank_nos) as rank_no, * from memberships) as one_each
    cross join unnest(rank_nos) as others (other_no)
    group by rank_no, other_no
),

sizes as (
    select
        rank_no,
        shared.orders,
        shared.missed,
        own_evidence,
        halves
    from shared
    inner join candidates using (rank_no)
    where rank_no = other_no
),

overlapping as materialized (
    select own, other, shared.orders as in_both
    from shared
    inner join sizes as own on shared.rank_no = own.rank_no
    inner join sizes as other on shared.other_no = other.rank_no
    where shared.rank_no <> shared.other_no
),

-- Nearly the same orders as a simpler or larger row: four in five of those in either are in both.
repeats as (
    select own.rank_no from overlapping
    where
        (len(other.halves), other.rank_no) < (len(own.halves), own.rank_no)
        and in_both >= 0.8 * (own.orders + other.orders - in_both)
),

-- It only looks bad for sharing orders with a clearer row: allow for that one, and most of its
-- extra misses are gone. A pair has been compared with its halves already, and a half stays
-- unless its pair holds nearly all of its extra misses.
echoes as (
    select own.rank_no
    from overlapping
    cross join (select sum(orders) as orders, sum(missed) as missed from memberships) as total
    where
        other.own_evidence > own.own_evidence
        and other.rank_no not in (select repeats.rank_no from repeats)
        and not list_has_all(own.halves, other.halves)
        and own.missed - in_both * other.missed / other.orders
        - (own.orders - in_both) * (total.missed - other.missed) / (total.orders - other.orders)
        < if(list_has_all(other.halves, own.halves), 0.25, 0.5)
        * (own.missed - own.orders * total.missed / total.orders)
)

select
    names[place + 1] as dimension,
    value,
    names[second_place + 1] as second_dimension,
    second_value,
    orders,
    missed,
    pct(missed, orders) as missed_pct,
    others_missed_pct,
    excess_missed,
    pct(excess_missed, judged_orders) as gain_pts
from candidates
anti join repeats using (rank_no)
anti join echoes using (rank_no)
