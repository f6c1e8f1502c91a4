-- One row per rule, numbered as in its list.
-- model: global, stored
-- key: rule_no
-- needs: src_discount_rules
select
    row_number() over (order by arrival) as rule_no,
    upper(trim(code)) as rule,
    -- Email and email are one channel, spelled as its first rule does. Vendors go the same way.
    first(channel) over (partition by lower(trim(channel)) order by arrival) as channel,
    first(vendor) over (partition by lower(trim(vendor)) order by arrival) as vendor,
    first(coalesce(vendor, channel))
        over (partition by lower(trim(coalesce(vendor, channel))) order by arrival) as partner,
    subchannel,
    media_type,
    commission_pct::decimal(9, 6) as commission_pct,
    if(contains(code, '*'), 'wildcard', 'direct') as match_type
from src_discount_rules
order by rule_no
