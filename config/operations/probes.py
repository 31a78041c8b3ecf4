"""`/healthz` and `/metrics`."""

from collections.abc import Iterator

from asgiref.sync import async_to_sync
from django import db
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily, SummaryMetricFamily
from prometheus_client.registry import Collector

from config.live.presence import presence
from config.live.relay import relay
from config.operations import status


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    parts = {"database": _database_health(), "channel_layer": "ok" if async_to_sync(relay.echo)() else "no answer"}
    return JsonResponse(parts, status=200 if set(parts.values()) == {"ok"} else 503)


def _database_health() -> str:
    try:
        # The heartbeat is written every second, so this also detects a locked database or a full disk.
        return "ok" if status.is_served() else "not being written"
    except db.Error:
        return "no answer"


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponse("Metrics are off. Set DUELO_METRICS_TOKEN.\n", "text/plain", status=404)
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(
            "Send the bearer token.\n", "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"}
        )
    return HttpResponse(generate_latest(_SiteCollector()), CONTENT_TYPE_PLAIN_0_0_4)


class _SiteCollector(Collector):
    """Collects the metrics of the whole site, so that it does not matter which process is asked."""

    def collect(self) -> Iterator[Metric]:
        for subject, counts in status.counts().items():
            gauge = GaugeMetricFamily(f"duelo_{subject}", f"The {subject}, as in `status`", labels=["kind"])
            for kind, count in counts.items():
                gauge.add_metric([kind], count)
            yield gauge
        yield GaugeMetricFamily("duelo_online", "Players online", presence.count())
        sockets = GaugeMetricFamily("duelo_sockets", "Open sockets", labels=["process"])
        messages = SummaryMetricFamily("duelo_message_seconds", "Time to handle a socket message", labels=["process"])
        for process, report in (presence.other_processes() | {relay.name: presence.report()}).items():
            sockets.add_metric([process], report.sockets)
            messages.add_metric([process], report.messages, report.seconds_handling)
        yield from (sockets, messages)
