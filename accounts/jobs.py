from accounts.notices import inbox, outbox
from accounts.notices.mail.channel import MAIL
from accounts.notices.push import devices, keys
from accounts.notices.push.channel import PUSH
from accounts.players import sanctions
from accounts.sessions import tidying
from accounts.sessions.store import SessionStore
from config.db import threads
from config.jobs import Job

JOBS = [
    # Mail and pushes have a thread each, so that a server which hangs holds up nothing else.
    Job(MAIL.send_due, 3, threads.DatabaseThread("mail")),
    Job(PUSH.send_due, 1, threads.DatabaseThread("push")),
    Job(sanctions.end_served_suspensions, 5, in_one_process=True),
    Job(inbox.forget_old, 3600, threads.slow_jobs),
    Job(outbox.forget_old_deliveries, 3600, threads.slow_jobs),
    Job(devices.forget_dead_endpoints, 3600, threads.slow_jobs),
    Job(keys.forget_expired_tokens, 3600, threads.slow_jobs),
    Job(SessionStore.clear_expired, 3600, threads.slow_jobs),
    Job(tidying.tidy_sessions, 600, threads.slow_jobs, in_one_process=True),
]
