from config.db import threads
from config.jobs import Job
from lobby.tournaments.services import clock

JOBS = [Job(clock.advance_tournaments, 1, threads.slow_jobs)]
