"""Observations as size-limited JSON. They leave the sandbox this way, so decoding trusts nothing."""

import base64
import json
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import torch

MAX_BYTES = 4_000_000
MAX_DEPTH = 8
_ITEM_BYTES = 40
_MAX_TEXT = 2000
_DTYPES = {"bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"}
_NUMPY_NAMES = {np.dtype(name): name for name in _DTYPES}  # NumPy works `dtype.name` out anew each time.
_TORCH_DTYPES = {getattr(torch, name) for name in _DTYPES}


class Garbled(Exception):
    """The text is not something that `encode` writes."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, or is too large. It equals no number."""

    kind: str  # A noun, in which "{detail}" stands for the detail.
    detail: str = ""

    @property
    def description(self) -> str:
        return self.kind.replace("{detail}", self.detail)


def encode(value: Any) -> str:
    room = MAX_BYTES

    def array(kind: str, values: np.ndarray) -> Any:
        nonlocal room
        if (dtype := _NUMPY_NAMES.get(values.dtype) or values.dtype.name) not in _DTYPES:
            return _opaque("an array of {detail}", dtype)
        if values.nbytes > room:
            return _opaque("a very large array, of shape {detail}", values.shape)
        room -= values.nbytes
        return {kind: [dtype, values.shape, base64.b64encode(values.tobytes()).decode()]}

    def plain(item: Any, depth: int) -> Any:
        nonlocal room
        room -= _ITEM_BYTES
        if isinstance(item, np.generic):
            item = item.item()
        if item is None or isinstance(item, bool | float):
            return item
        if isinstance(item, int):
            return item if item.bit_length() < 64 else _opaque("a huge integer")
        if isinstance(item, str):
            return item[:_MAX_TEXT]
        if isinstance(item, torch.Tensor):
            if item.dtype not in _TORCH_DTYPES:
                return _opaque("a tensor of {detail}", item.dtype)
            try:
                return array("tensor", item.to_dense().numpy(force=True))
            except (RuntimeError, ValueError, TypeError):  # Nested, uninitialised, or on the meta device.
                return _opaque("a tensor whose numbers cannot be read")
        if isinstance(item, np.ndarray):
            return array("array", item)
        if isinstance(item, Opaque):
            return _opaque(item.kind, item.detail)
        if isinstance(item, list | tuple | dict) and depth < MAX_DEPTH and len(item) * _ITEM_BYTES < room:
            if isinstance(item, dict):
                return {"dict": {str(key): plain(part, depth + 1) for key, part in item.items()}}
            return [plain(part, depth + 1) for part in item]
        if isinstance(item, Real | Decimal):
            with suppress(OverflowError, ValueError):
                return float(item)
        return _opaque("an object of type {detail}", type(item).__name__)

    return json.dumps(plain(value, 0))


def _opaque(kind: str, detail: object = "") -> Any:
    return {"opaque": [kind, str(detail)]}


def decode(text: str) -> Any:
    try:
        return _rebuild(json.loads(text))
    except (ValueError, TypeError, RecursionError, AttributeError, OverflowError) as error:
        raise Garbled(str(error)) from error


def _rebuild(item: Any) -> Any:
    if isinstance(item, list):
        return [_rebuild(part) for part in item]
    if not isinstance(item, dict):
        return item
    ((kind, content),) = item.items()
    if kind == "dict":
        return {key: _rebuild(part) for key, part in content.items()}
    if kind == "opaque":
        return Opaque(*(str(part)[:_MAX_TEXT] for part in content))
    dtype, shape, data = content
    if dtype not in _DTYPES:
        raise ValueError(f"unknown dtype {dtype!r}")
    values = np.frombuffer(base64.b64decode(data), dtype).reshape(shape).copy()
    return torch.from_numpy(values) if kind == "tensor" else values
