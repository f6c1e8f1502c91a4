-- Positions that have been at zero for 180 days. They may be discontinued, so they are not bought.
select * from selected
where status = 'to_confirm'
