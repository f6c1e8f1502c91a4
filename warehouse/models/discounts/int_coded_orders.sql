-- One row per order and code, with the rule that wins the code, if any.
-- model: per order, stored
-- key: order_key, code
-- needs: int_order_codes
with winners as (
    select
        code,
        stg_rules.* exclude (rule_no)
    from int_rule_matches
    inner join stg_rules using (rule_no)
    where is_winner
)

select *
from int_order_codes
left join winners using (code)
