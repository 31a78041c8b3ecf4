from config.db import threads
from config.jobs import Job
from lobby.services import challenges, departures

JOBS = [
    Job(departures.finish_departures, 5, in_one_process=True),
    Job(challenges.expire, 60, threads.slow_jobs, in_one_process=True),
    Job(challenges.forget_old, 3600, threads.slow_jobs),
]
