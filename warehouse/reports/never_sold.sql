-- Stock with no sale on record. It may be new, so it is not called aged.
select * from selected
where current_stock > 0 and days_since_sale is null and status <> 'hub'
