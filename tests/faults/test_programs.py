"""Programs on two processes, while PostgreSQL and Redis fail."""

from types import SimpleNamespace

from tests.support import web
from tests.support.programs import connect, stream_of
from tests.support.server import in_a_shell
from tests.support.services import wait_for

MAKE_TWO = """
import json
from accounts.programs.services import create
owner = User.objects.create(username="Owner")
print(json.dumps([create(owner, name)[1] for name in ("One", "Other")]))
"""


def test_programs_meet_across_processes_and_carry_on_after_outages(open_site):
    site = open_site(scaled=True)
    (here, there), (one, other) = site.servers, (SimpleNamespace(token=each) for each in in_a_shell(MAKE_TWO, site.env))
    with connect(here, one) as client, stream_of(there, other) as stream:
        stream.waiting()
        wait_for(lambda: 'data-program="Other"' in web.get(here.url).text)
        first = client.post("/challenges/", json={"opponent": "Other"}).json()
        assert (stream.next()["challenge"]["id"], first["terms"]["clock"]) == (first["id"], 900)

        site.redis.stop()
        client.post(f"/challenges/{first['id']}/decline/").raise_for_status()
        assert stream.next()["type"] == "challenge_ended"

        site.postgresql.stop("immediate")
        refused = client.post("/challenges/", json={"opponent": "Other"})
        assert (refused.status_code, refused.headers["Retry-After"], "again" in refused.json()["error"]) == (
            503,
            "5",
            True,
        )
        site.postgresql.start()
        second = client.post("/challenges/", json={"opponent": "Other"}).raise_for_status().json()

    with connect(there, other) as client:
        wait_for(lambda: client.get("/program/").status_code == 200)  # The first request may find the dead connection.
    with stream_of(there, other) as stream:
        assert [event["challenge"]["id"] for event in stream.waiting()] == [second["id"]]
