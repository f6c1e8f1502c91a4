-- warning: Statuses fit no list, so only dates say how far their orders are. See Settings → Process
-- needs: stg_spellings
select distinct 'the status ' || spelling as example
from stg_statuses
where meaning is null
