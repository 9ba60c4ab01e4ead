"""Reports that the engine prepares, the desktop words, and the engine then writes."""

from desktop.reports.destruction_act import act_pages
from desktop.reports.privacy import access_page


def export(workspace, by, customer_id, path, seen=None):
    report = workspace.access.report(by, customer_id, seen)
    workspace.access.export(by, path, access_page(report), report)
    return report


def write_act(workspace, by, number, folder, **typed):
    return workspace.erasure.write_act(by, number, folder, *act_pages(workspace.erasure.act(by, number, **typed)))
