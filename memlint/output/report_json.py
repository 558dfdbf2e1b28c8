"""The `json` format of `report`."""

from typing import Any

from memlint.output.machine import finding_record, store_record
from memlint.report.overview import Overview
from memlint.report.tally import Claims


def overview_fields(overview: Overview) -> dict[str, Any]:
    def with_claims(claims: Claims) -> dict[str, Any]:
        return {"claims": {"checked": claims.checked, **claims._asdict()}}

    fields = {
        "stores": [
            vars(store_record(health.store)) | health.report.figures | with_claims(health.claims)
            for health in overview.stores
        ],
        **with_claims(overview.claims),
        "do_first": [action._asdict() for action in overview.actions],
        "start_up": [one._asdict() | {"fullest": one.fullest and one.fullest._asdict()} for one in overview.start_ups],
        "remarks": [remark._asdict() for remark in overview.remarks],
        "not_checked": overview.gaps,
    }
    if since := overview.since:
        fields["new"], fields["mended"] = ([vars(finding_record(one)) for one in part] for part in since[1:])
    return fields
