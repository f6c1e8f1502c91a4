from playwright.sync_api import expect

from tests.browser.steps import card, reconcile, sign_in


def test_a_step_on_the_map_leads_to_its_orders_and_the_clock_goes_along(workspace, serve):
    workspace.set(working_hours="08:00-17:00")
    workspace.add('''
        case,timestamp,activity
        1,2026-03-06 16:00,Ask
        1,2026-03-09 09:00,"R&D <b> ""\\N"""
        2,2026-03-06 16:00,Ask
        2,2026-03-09 09:00,Answer''')
    workspace.refresh()
    workspace.user("viewer")
    page = serve(workspace)("/cycle-time?tab=flow")
    sign_in(page, "viewer")
    page.get_by_text("Count working hours only").click()
    expect(card(page, "Median")).to_have_text("2.0 h")
    reconcile(page)
    page.get_by_test_id("stGraphVizChart").get_by_text("R&D <b>").click()
    expect(page.get_by_text('Orders that pass through R&D <b> "\\N"')).to_be_visible()
    expect(page.get_by_text("1 row.")).to_be_visible()
    expect(card(page, "Median")).to_have_text("2.0 h")
    page.go_back()
    expect(page.get_by_text("Click a step for its orders")).to_be_visible()
