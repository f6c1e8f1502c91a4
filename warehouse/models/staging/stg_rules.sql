-- One row per rule, numbered as in its list.
-- model: global, stored
-- key: rule_no
-- needs: src_discount_rules
select
    row_number() over (order by arrival) as rule_no,
    upper(trim(code)) as rule,
    -- Email and email are one channel, spelled as its first rule does.
    first(channel) over (partition by lower(trim(channel)) order by arrival) as channel,
    vendor,
    subchannel,
    media_type,
    if(contains(code, '*'), 'wildcard', 'direct') as match_type
from src_discount_rules
order by rule_no
