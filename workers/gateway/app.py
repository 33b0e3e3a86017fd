"""Puts the gateway together."""

from fastapi import FastAPI
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from medgist.shared.version import __version__
from medgist.workers.gateway import openapi
from medgist.workers.gateway.context import Services
from medgist.workers.gateway.guards import Guards
from medgist.workers.gateway.refusals import answer_errors
from medgist.workers.gateway.routes import jobs, page, review, system
from medgist.workers.metrics.exporter import Metrics


def create_app(services: Services) -> ASGIApp:
    app = FastAPI(
        title="medgist",
        version=__version__,
        description="Extractive summaries and MeSH headings for biomedical articles, through a durable queue.",
        openapi_url=None,  # also turns off FastAPI's own pages, which load their scripts from elsewhere
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    for router in (jobs.router, review.router, system.router, system.probes, page.router):
        app.include_router(router)
    answer_errors(app)
    app.state.services = services
    app.state.openapi = openapi.document(app, has_api_key=bool(services.settings.api_key))
    guarded = Guards(app, services.settings.api_key, services.resources.limits.max_message_bytes)
    return _counted(guarded, services.metrics)


def _counted(app: ASGIApp, metrics: Metrics) -> ASGIApp:
    async def count_answers(scope: Scope, receive: Receive, send: Send) -> None:
        async def count_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                metrics.count_answer(getattr(scope.get("route"), "name", "none"), message["status"])
            await send(message)

        await app(scope, receive, count_and_send)

    return count_answers
