from config.db import threads
from config.jobs import Job
from duels.coach.services import starting_strength, studies

JOBS = [
    Job(starting_strength.enter_due_cards, 1, threads.slow_jobs),
    Job(studies.study_backlog, 1, threads.reviews),
]
