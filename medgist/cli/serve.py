"""`medgist serve`."""

import click

from medgist.workers.gateway.settings import GatewaySettings
from medgist.workers.settings import QueueSettings

host_flag = click.option("--host", help="The address to listen on.  [default: MEDGIST_HOST, else 127.0.0.1]")
port_flag = click.option("--port", type=int, help="0 takes a free one.  [default: MEDGIST_PORT, else 8000]")


@click.command()
@host_flag
@port_flag
def serve(host: str | None, port: int | None) -> None:
    """The HTTP gateway and web page, for the Redis at MEDGIST_REDIS_URL.

    With MEDGIST_API_KEY set, /v1/ needs the header `Authorization: Bearer KEY`.
    """
    from medgist.workers.gateway import server

    server.serve(GatewaySettings.load(host=host, port=port), QueueSettings.load())
