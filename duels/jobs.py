from config.db import threads
from config.jobs import Job
from duels.ratings import leaderboard
from duels.reviews import solution
from duels.reviews.reviewer import reviewer
from duels.services import reminders, sweep, visitors

JOBS = [
    Job(solution.build_in_background, 24 * 3600),  # It does nothing if the solver's table is intact.
    Job(sweep.sweep, 1),
    Job(reminders.remind, 5, threads.slow_jobs, in_one_process=True),
    Job(reviewer.review_share, 3, threads.reviews),  # It waits 3 seconds because batches are cheaper.
    Job(leaderboard.update_bands, 5, threads.slow_jobs),
    Job(visitors.forget_old, 3600, threads.slow_jobs),
]
