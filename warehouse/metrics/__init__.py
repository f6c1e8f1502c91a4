"""What reports can be split by, and what they work out.

Each measure is declared once, with its SQL, in the fact view whose rows it is about. Another fact
view that has it too refers to that declaration.
"""

from warehouse.metrics import (
    cycle_time,
    fines,
    inbound,
    open_orders,
    own_amounts,
    process,
    returns,
    service,
    stock,
)
from warehouse.metrics.results import RESULTS

FACTS = [
    *(service.ORDERS, service.LINES, service.CODES),
    *(open_orders.WAITING, open_orders.PENDING, open_orders.TODAY),
    *(cycle_time.ORDER_TIMES, cycle_time.STAGE_TIMES, cycle_time.STATE_TIMES),
    *(process.EVENTS, process.STEPS, process.PATHS, process.REWORK, process.HISTORIES),
    *(inbound.SUPPLIERS, inbound.RECEIPTS),
    returns.RETURN_RATES,
    fines.FINES,
    own_amounts.AMOUNTS,
    *(stock.POSITIONS, stock.FORECAST_TRIALS),
]
# For labels, meanings and formats. The SQL is the fact view's to give.
MEASURES = {each.name: each for fact in FACTS for each in fact.measures} | {
    each.name: each for each in RESULTS
}
