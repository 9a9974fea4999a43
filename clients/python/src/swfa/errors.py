"""What can go wrong."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .model import Model


class SwfaError(Exception):
    """The base of this package's errors."""


class Unreachable(SwfaError):
    """The service did not answer in time, or could not be started."""


class Refused(SwfaError):
    """The service refused a request. `code` is stable, and the message names the cause."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail)
        self.status, self.code = status, code


class Halted(SwfaError):
    """Learning stopped without an accepted model. `model` is the best one so far, if any."""

    def __init__(self, code: str, detail: str, session: str, model: "Model | None") -> None:
        super().__init__(detail)
        self.code, self.session, self.model = code, session, model
