"""Students' requests for a regrade, with the replies. A request withholds no grade."""

from dataclasses import dataclass

from grader.record.assignment import AssignmentRecord
from grader.record.facts import RegradeRequest, Reply

MAX_REQUEST_CHARS = 2_000
MAX_REQUESTS = 3  # On one question.


@dataclass(frozen=True)
class Regrade:
    request: RegradeRequest
    reply: Reply | None


def regrades_of(record: AssignmentRecord, student: str | None = None) -> list[Regrade]:
    """Those of a student and their group, or of everyone; the oldest first."""
    ledger, team = record.record.ledger, record.teams.pooled(student) if student else None
    replies = {reply.request: reply for reply in ledger.ever(Reply, record.assignment)}
    return [
        Regrade(request, replies.get(request.id))
        for request in ledger.ever(RegradeRequest, record.assignment)
        if team is None or request.student in team
    ]
