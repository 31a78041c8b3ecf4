from config.jobs import Job
from lobby.groups.services import announcing

JOBS = [Job(announcing.announce_champions, 5)]
