"""`python -m pluck.onnxruntime IN.onnx OUT.onnx`, for a checkout in which pluck is not built."""

import runpy
from pathlib import Path

_MOVER = Path(__file__).resolve().parents[2] / "python/pluck/_move_nodes.py"
globals().update(runpy.run_path(str(_MOVER), run_name=__name__))
