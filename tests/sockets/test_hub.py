"""The ways round Channels' traps, without a server."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.layers import get_channel_layer

from accounts.live.consumer import PageConsumer
from config.live.batches import Batch
from config.live.hub import Event, Hub, Room

pytestmark = pytest.mark.scaled


@dataclass(frozen=True)
class Started(Event):
    room = "test"
    round: int


class Ended(Started):
    pass


def run(work):
    """In debug mode, asyncio refuses a call from another thread that would not wake the loop."""
    return asyncio.run(asyncio.wait_for(work, 10), debug=True)


def test_a_socket_has_no_channel_for_the_layer_to_scan(settings):
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
    headers = [(b"host", b"localhost"), (b"origin", b"http://localhost")]
    scope = {"type": "websocket", "headers": headers, "query_string": b"", "client": ("127.0.0.1", 1)}

    async def connect():
        socket = ApplicationCommunicator(PageConsumer.as_asgi(), scope)
        await socket.send_input({"type": "websocket.connect"})
        return (await socket.receive_output())["type"], list(get_channel_layer().channels)

    assert run(connect()) == ("websocket.accept", [])


def test_events_from_a_plain_thread_wake_the_loop_and_none_is_dropped():
    async def listen():
        hub, heard = Hub(), asyncio.Queue()

        class Listener(Room):
            kind = "test"

            async def handle(self, event, attachment):
                heard.put_nowait(event.round)

        hub.start(asyncio.get_running_loop(), lambda room, event: None)
        hub.join(Listener, "", object())
        Thread(target=lambda: [hub.publish(Started(number), "", None) for number in range(500)]).start()
        return [await heard.get() for _ in range(500)]

    assert run(listen()) == list(range(500))


def test_a_batch_that_is_asked_many_times_while_it_runs_runs_once_more(monkeypatch):
    async def count_runs():
        hub, runs = Hub(), []
        hub.start(asyncio.get_running_loop(), lambda room, event: None)
        monkeypatch.setattr("config.live.batches.hub", hub)

        async def work():
            runs.append(1)
            for _ in range(5 if len(runs) == 1 else 0):
                batch.schedule()

        batch = Batch(work)
        batch.schedule()
        await asyncio.gather(*hub._tasks)
        return len(runs)

    assert run(count_runs()) == 2


def test_stopping_does_not_wait_for_a_task_that_ignores_it():
    started = asyncio.Event()

    async def stubborn():
        started.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        await asyncio.Future()

    async def stop():
        hub = Hub()
        hub.start(asyncio.get_running_loop(), lambda room, event: None)
        task = hub.spawn(stubborn())
        await started.wait()
        await hub.stop()
        return task.done()

    assert run(stop()) is False


def test_an_event_reaches_another_process_as_its_own_class(monkeypatch):
    async def listen():
        here, there, heard = Hub(), Hub(), asyncio.Queue()
        monkeypatch.setattr("config.live.hub.hub", here)

        class Listener(Room):
            kind, events = "test", [Started, Ended]

            async def handle(self, event, attachment):
                heard.put_nowait(event)

        here.start(asyncio.get_running_loop(), lambda room, fields: there.deliver(room, json.loads(json.dumps(fields))))
        there.start(asyncio.get_running_loop(), lambda room, fields: None)
        there.join(Listener, "", object())
        Ended(1).publish()
        Started(2).publish()
        return [await heard.get(), await heard.get()]

    assert run(listen()) == [Ended(1), Started(2)]
