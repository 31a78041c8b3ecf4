from config.jobs import Job
from lobby.services import departures

JOBS = [Job(departures.finish_departures, 5, in_one_process=True)]
