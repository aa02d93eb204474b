"""pluck's custom operators for onnxruntime. Experimental.

`python -m pluck.onnxruntime IN.onnx OUT.onnx` moves a model's nodes to them.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pluck import _native

if TYPE_CHECKING:
    from onnx import ModelProto

__all__ = ["library_path", "move_nodes"]


def library_path() -> str:
    """What to give SessionOptions.register_custom_ops_library."""
    path = Path(_native.__file__).with_name("libpluck_onnxruntime.so")
    if not path.exists():
        raise FileNotFoundError(
            f"there is no {path}: this pluck was built without onnxruntime's header"
        )
    return str(path)


def move_nodes(model: ModelProto) -> ModelProto:
    """A copy of the model, in which the nodes that pluck can run are in its domain."""
    from pluck import _move_nodes  # Only this needs the onnx package.

    return _move_nodes.move_nodes(model)


if __name__ == "__main__":
    from pluck._move_nodes import run_command

    run_command()
