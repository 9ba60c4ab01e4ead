from desktop.reports.audit import report_page, wording


def export_bundle(workspace, by, folder, **scope):
    begun = workspace.bundles.begin(by, folder, wording(), **scope)
    return workspace.bundles.seal(by, begun.last.seq, report_page(begun))
