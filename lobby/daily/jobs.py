from config.db import threads
from config.jobs import Job
from lobby.daily import ranking

JOBS = [Job(ranking.rank_backlog, 1, threads.slow_jobs)]
