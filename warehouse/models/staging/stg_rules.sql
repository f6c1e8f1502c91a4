-- One row per rule, numbered as in its list.
-- model: global, stored
-- key: rule_no
select
    row_number() over (order by arrival) as rule_no,
    upper(trim(code)) as rule,
    channel,
    vendor,
    subchannel,
    media_type,
    if(contains(code, '*'), 'wildcard', 'direct') as match_type
from src_discount_rules
order by rule_no
