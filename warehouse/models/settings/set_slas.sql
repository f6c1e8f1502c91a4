-- One row per SLA, numbered in the order of the settings.
-- model: global, stored
-- key: sla_no
select
    sla_no,
    sla ->> 'client_id' as client_id,
    sla ->> 'site_id' as site_id,
    sla ->> 'service_level' as service_level,
    (sla ->> 'ship_within_days')::integer as ship_within_days,
    ((sla ->> 'cut_off') || ':00')::time as cut_off
from settings
cross join unnest((document -> 'sla')::json[]) with ordinality as listed (sla, sla_no)
