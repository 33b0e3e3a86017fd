"""Stage outputs as bytes and back, without pickle: MessagePack, with numpy arrays as an extension."""

from functools import cache
from typing import Any

import msgspec
import numpy as np

_ARRAY = 1


def encode(value: object) -> bytes:
    return _encoder.encode(value)


def decode(data: bytes, kind: Any) -> Any:
    """A value of the type `kind`. Its arrays are read-only."""
    return _decoder(kind).decode(data)


def _pack(value: object) -> object:
    if isinstance(value, np.ndarray):
        return msgspec.msgpack.Ext(_ARRAY, msgspec.msgpack.encode((value.dtype.str, value.shape, value.tobytes())))
    if isinstance(value, np.generic):
        return value.item()
    raise NotImplementedError(f"cannot store a {type(value).__name__}")


def _unpack(_code: int, data: memoryview) -> np.ndarray:
    dtype, shape, content = msgspec.msgpack.decode(data)
    return np.frombuffer(content, dtype).reshape(shape)


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder:
    return msgspec.msgpack.Decoder(kind, ext_hook=_unpack, dec_hook=lambda _kind, value: value)


_encoder = msgspec.msgpack.Encoder(enc_hook=_pack)
