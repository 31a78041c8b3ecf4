from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from config.web.refusals import Refusal


def together(*calls):
    """Runs the calls at the same moment on threads of their own. Returns each one's value or refusal."""
    # Without a timeout, the other threads would wait for ever for one that fails to connect to the database.
    barrier = Barrier(len(calls), timeout=30)

    def run(call):
        try:
            connection.ensure_connection()
            barrier.wait()
            return call()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
