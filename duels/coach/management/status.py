from config.operations.status import Counts
from duels.coach.services import starting_strength, studies


def counts() -> Counts:
    return {
        "backlog": {"studies": studies.backlog().count(), "starting_strengths": starting_strength.backlog().count()}
    }
