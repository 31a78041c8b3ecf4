from django.conf import settings

from config.jobs import Job


def leave_a_mark():
    with (settings.DATA_DIR / "marks").open("a") as marks:
        marks.write("x")


JOBS = [Job(leave_a_mark, 3600)]
