"""The OpenAPI document. FastAPI lists the routes; the schemas come from the very types that are sent."""

from typing import Any

import msgspec
from fastapi import FastAPI

from medgist.shared.fields import FieldSpec, specs_of
from medgist.shared.options import Options
from medgist.shared.result import Result
from medgist.tasks.pipeline import STAGES
from medgist.workers.gateway import shapes
from medgist.workers.gateway.corrections import Correction, TrainingRecord
from medgist.workers.gateway.examples import EXAMPLES
from medgist.workers.ledger.records import JobStatus, Receipt

Description = dict[str, Any]

_REFERENCE = "#/components/schemas/{name}"
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", tuple: "array"}
_BODIES = (
    *(Result, Receipt, JobStatus, Correction, TrainingRecord),
    *(shapes.Error, shapes.BatchResult, shapes.Health, shapes.Overview, shapes.History),
    *(shapes.DeadJobs, shapes.Retried, shapes.Descriptors, shapes.Verdicts),
)
_REFUSALS = {
    401: "The gateway has an API key, and the request lacks it.",
    403: "A page of another site tried to change something.",
    404: "There is no such thing, or it has expired.",
    409: "The job or correction is not in a state for this.",
    413: "The body is over MEDGIST_MAX_MESSAGE_BYTES.",
    422: "A parameter or the body is wrong; at a result, also a job that failed or was cancelled.",
    429: "The backlog is at MEDGIST_MAX_BACKLOG, or Redis is nearly full. Nothing was stored.",
    503: "Redis is away.",
}


def body(description: str, *kinds: type) -> Description:
    """A JSON body of one of these types, with their examples."""
    references = [{"$ref": _REFERENCE.format(name=kind.__name__)} for kind in kinds]
    examples = {kind.__name__: {"value": msgspec.to_builtins(EXAMPLES[kind])} for kind in kinds if kind in EXAMPLES}
    schema = references[0] if len(kinds) == 1 else {"anyOf": references}
    return {"description": description, "content": {"application/json": {"schema": schema, "examples": examples}}}


def text_body(description: str, media_type: str) -> Description:
    return {"description": description, "content": {media_type: {"schema": {"type": "string"}}}}


def with_header(response: Description, name: str, kind: type, description: str) -> Description:
    header = {"description": description, "required": True, "schema": {"type": _TYPES[kind]}}
    return response | {"headers": {name: header}}


def refusals(*statuses: int) -> dict[int | str, Description]:
    responses: dict[int | str, Description] = {status: body(_REFUSALS[status], shapes.Error) for status in statuses}
    for status in responses.keys() & {429, 503}:
        responses[status] = with_header(responses[status], "Retry-After", int, "Seconds until the next try.")
    return responses


def option_parameters() -> list[Description]:
    return [
        {"name": name, "in": "query", "description": spec.help, "schema": _schema_of(spec)}
        for name, spec in specs_of(Options).items()
    ]


def _schema_of(spec: FieldSpec) -> Description:
    facts = {
        "type": _TYPES[spec.kind],
        "items": {"type": "string"} if spec.kind is tuple else None,
        "enum": spec.choices or None,
        "default": spec.default,
        "minimum": spec.least,
        "maximum": spec.most,
    }
    return {name: value for name, value in facts.items() if value is not None}


def document(app: FastAPI, *, has_api_key: bool) -> Description:
    described = app.openapi()
    _, schemas = msgspec.json.schema_components(_BODIES, ref_template=_REFERENCE)
    schemas["Stage"] = {"description": "An article's stages, in order.", "enum": [stage.name for stage in STAGES]}
    bearer = {"type": "http", "scheme": "bearer", "description": "The gateway's MEDGIST_API_KEY, if it has one."}
    described["components"] = {"schemas": schemas, "securitySchemes": {"apiKey": bearer}}
    for path, operations in described["paths"].items():
        for operation in operations.values() if path.startswith("/v1/") else ():
            operation["security"] = [{"apiKey": []}] if has_api_key else [{"apiKey": []}, {}]
    return described
