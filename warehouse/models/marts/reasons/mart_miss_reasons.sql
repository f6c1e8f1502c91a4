-- One row per order that missed: its reason, which is the one given by hand, else its file's, else
-- a rule's. One that the settings do not list has no party and excuses nothing.
-- model: per order, view
-- key: order_key
with by_hand as (
    select
        misses.order_key,
        nullif(arg_max(noted.noted_value, noted.change_no), '') as hand_reason
    from int_misses as misses
    inner join noted_reasons as noted
        on misses.order_id = noted.order_id and is_noted_on(noted, misses)
    group by misses.order_key
),

listed as (
    select distinct on (lower(miss_reason)) miss_reason, party, is_excused from set_reasons
    order by reason_no
),

given as (
    select
        order_key,
        client_id,
        coalesce(hand_reason, file_reason, rule_reason) as given_reason,
        case
            when hand_reason is not null then 'by_hand'
            when file_reason is not null then 'by_file'
            when rule_reason is not null then 'by_rule'
        end as reason_source
    from int_misses
    left join by_hand using (order_key)
)

select
    order_key,
    given.client_id,
    coalesce(listed.miss_reason, spellings.spelling, given_reason) as miss_reason,
    listed.party,
    coalesce(listed.is_excused, false) as is_excused,
    reason_source
from given
left join listed on lower(given_reason) = lower(listed.miss_reason)
left join int_reason_spellings as spellings
    on given.client_id = spellings.client_id and lower(given_reason) = spellings.reason_word
