"""A stream of bytes that can be looked into before it is read."""

from collections.abc import Callable, Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.refusals import too_big

CHUNK = 1 << 16


class Feed:
    """Reads forward only. A fault met while peeking is raised when reading gets there, so no good byte is lost."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._ahead = b""
        self._ended = False
        self._fault: MedgistError | None = None

    def peek(self, size: int) -> bytes:
        parts, held = [self._ahead], len(self._ahead)
        while held < size and not self._ended:
            try:
                parts.append(self._read(CHUNK))
                held += len(parts[-1])
                self._ended = not parts[-1]
            except MedgistError as fault:
                self._fault, self._ended = fault, True
        self._ahead = b"".join(parts)
        return self._ahead[:size]

    def read(self, size: int = CHUNK) -> bytes:
        """`size` bytes; fewer only at the end."""
        data = self.peek(size)
        self._ahead = self._ahead[size:]
        if size and not data:
            self.raise_fault()
        return data

    def raise_fault(self) -> None:
        if self._fault:
            raise self._fault

    def whole(self, limits: Limits) -> bytes:
        """All that is left, as one article."""
        data = bytearray()
        while chunk := self.read():
            data += chunk
            if len(data) > limits.max_article_bytes:
                raise too_big(limits)
        return bytes(data)

    def lines(self, limits: Limits) -> Iterator[bytes | MedgistError]:
        """Lines without their ends, be those LF, CRLF or CR. An error stands for a line that no article can hold."""
        begun = bytearray()
        skipping = False
        while chunk := self.read():
            if chunk.endswith(b"\r") and self.peek(1) == b"\n":
                chunk += self.read(1)
            lines = chunk.splitlines()
            rest = b"" if chunk.endswith((b"\n", b"\r")) else lines.pop()
            if lines:
                if not skipping:
                    yield bytes(begun) + lines[0]
                yield from lines[1:]
                begun, skipping = bytearray(), False
            if not skipping:
                begun += rest
            if len(begun) > limits.max_article_bytes:
                begun, skipping = bytearray(), True
                yield too_big(limits)
        if begun:
            yield bytes(begun)
