import pytest

ORDERS = """
    order_id,client_id,carrier,promised_date,ship_date,order_value,route
    a1,A,DHL,2026-03-02,2026-03-02,10.50,hill
    a2,A,=UPS,2026-03-02,2026-03-04,20.00,coast
    a3,A,DHL,2026-02-10,2026-02-10,5.00,hill
    b1,B,DHL,2026-03-03,2026-03-03,1000.00,hill"""


def fill(workspace):
    workspace.add(ORDERS, kept={"route": ""})
    workspace.add(
        "order_id,client_id,supplier_id,promised_delivery_date,delivered_date\n"
        "p1,B,Oakline,2026-03-01,2026-03-02",
        "inbound",
    )
    workspace.refresh()
    workspace.user("admin", "admin")
    workspace.user("client", "viewer", "A")


@pytest.fixture
def two_clients(copy_of):
    """Four orders, of which A's second is late, and one late inbound order."""
    return copy_of("two_clients", fill)
