"""Runs the gateway until SIGTERM or Ctrl-C."""

import ipaddress
import logging
import signal
import socket

import uvicorn

from medgist.shared.settings import Limits, ModelSettings
from medgist.tasks.resources import Resources
from medgist.workers.gateway.address import address_of, listen
from medgist.workers.gateway.app import create_app
from medgist.workers.gateway.context import Services
from medgist.workers.gateway.corrections import Corrections
from medgist.workers.gateway.endings import Endings
from medgist.workers.gateway.settings import GatewaySettings
from medgist.workers.ledger import Ledger
from medgist.workers.logs import configure_logging
from medgist.workers.metrics.exporter import Metrics
from medgist.workers.settings import QueueSettings

_SHUTDOWN_SECONDS = 20
_log = logging.getLogger("medgist.gateway")


class _Server(uvicorn.Server):
    def __init__(self, services: Services) -> None:
        config = uvicorn.Config(
            create_app(services),
            lifespan="off",
            ws="none",
            log_config=None,
            log_level=logging.ERROR,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)
        self._endings = services.endings

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._endings.start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._endings.close()  # first, or each waiting request would hold the shutdown up and then be cut off
        await super().shutdown(sockets)


def serve(settings: GatewaySettings, queue: QueueSettings) -> None:
    configure_logging(queue, settings.api_key or "")
    resources = Resources(ModelSettings.load(), Limits.load())
    resources.open_all()
    ledger = Ledger(queue.redis_url, resources.limits)
    server = _Server(Services(settings, resources, ledger, Endings(ledger), Corrections(ledger), Metrics(ledger)))
    # Once it has stopped, uvicorn raises the signal again; a stop that was asked for is a success.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    with listen(settings.host, settings.port) as listener:
        host, port = listener.getsockname()[:2]
        _log.info("gateway at %s, with Redis at %s", address_of(host, port), ledger.address)
        if not settings.api_key and not ipaddress.ip_address(host).is_loopback:
            _log.warning("anyone who reaches this port can read and submit jobs; set MEDGIST_API_KEY")
        server.run([listener])
