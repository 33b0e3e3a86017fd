"""What an operator sets on the gateway."""

import re
from dataclasses import dataclass

from medgist.shared.errors import MedgistError
from medgist.shared.fields import described
from medgist.shared.settings import FromEnvironment


@dataclass(frozen=True, kw_only=True, repr=False)
class GatewaySettings(FromEnvironment):
    host: str = described("127.0.0.1", "The address that the gateway listens on.")
    port: int = described(8000, "The gateway's port; 0 takes a free one.", least=0, most=65535)
    api_key: str | None = described(None, "If set, `/v1/` needs `Authorization: Bearer KEY`.")
    max_backlog: int = described(100_000, "While this many articles wait, the gateway answers 429.", least=1)
    max_wait_seconds: float = described(300.0, "The longest that `?wait=` holds a request.", least=0)

    def __post_init__(self) -> None:
        if self.api_key is not None and not re.fullmatch(r"[!-~]+", self.api_key):
            raise MedgistError(
                "bad-request", "MEDGIST_API_KEY must fit in a header: printable ASCII, with no space or line end"
            )
