-- One row per rule: the codes and orders that it wins, or why it wins none.
with uses as (
    select
        code,
        count(*) as orders
    from int_order_codes
    group by code
)

select
    rule,
    channel,
    case
        when count(code) = 0 then 'Matches nothing'
        when not bool_or(is_winner) then 'Shadowed by another rule'
        else 'Matches'
    end as rule_state,
    count(*) filter (is_winner) as codes_won,
    coalesce(sum(orders) filter (is_winner), 0)::bigint as matched_orders,
    array_to_string(arg_max(code, (is_winner, orders), 3), ', ') as examples
from stg_rules
left join int_rule_matches using (rule_no)
left join uses using (code)
group by rule_no, rule, channel
order by rule_no
