-- warning: Some terms apply to nobody, as no order has their client id or earlier terms fit first
-- needs: set_terms
select coalesce('those for ' || client_id, 'entry ' || terms_no) as example
from set_terms
anti join int_client_terms using (terms_no)
where client_id is not null or terms_no > (
    select min(terms_no) from set_terms
    where client_id is null
)
