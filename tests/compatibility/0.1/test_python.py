"""A program written against release 0.1.0, using every public Python name.

Later releases must pass it unedited: add to it, but change nothing.
"""

import numpy as np

import pluck

X = np.array([2, 0, 1])


def out():
    return np.empty(3, np.int64)


def test_gathers():
    for result in (
        pluck.gather(X, X, 0),
        pluck.gather(data=X, indices=X, axis=0, out=out(), batch_dims=0, mode="fill", fill=0),
        *(pluck.gather(X, X, mode=mode) for mode in ("error", "clip", "wrap")),
        pluck.gather_elements(X, X, 0),
        pluck.gather_elements(data=X, indices=X, axis=0, out=out()),
        pluck.gather_nd(X, X[:, None], 0),
        pluck.gather_nd(data=X, indices=X[:, None], batch_dims=0, out=out()),
        *(
            kind(axis=0).compute(data=X, indices=X)
            for kind in (pluck.GatherFloat, pluck.GatherDouble, pluck.GatherInt64)
        ),
    ):
        assert result.tolist() == [1, 2, 0]
    assert pluck.InferShapeGather(data_shape=[3, 4], indices_shape=[2], axis=1) == [3, 2]


def test_masks():
    common = {"dtype": np.int64, "out": out()}
    for result in (
        *(
            pluck.nonzero(x=X, layout=layout, **common)
            for layout in ("numpy", "onnx", "torch", "flat")
        ),
        pluck.argwhere(x=X, **common),
        pluck.flatnonzero(x=X, **common),
        pluck.nonzero_padded(x=X, capacity=2, fill=0, layout="flat", **common)[0],
        pluck.find_where(x=X, op=">", value=0, layout="flat", **common),
    ):
        assert np.ravel(result).tolist() == [0, 2]
    assert pluck.compress(data=X, condition=X, axis=0, out=out()).tolist() == [2, 1]
    assert pluck.compress_where(x=X, op=">", value=0, out=out()).tolist() == [2, 1]
    assert pluck.count_nonzero(x=X) == 2
    counts = [pluck.count_where(x=X, op=op, value=2) for op in ("==", "!=", "<", "<=", ">", ">=")]
    assert counts == [1, 2, 2, 3, 0, 1]


def test_settings():
    pluck.load_profile(path="tests/data/version_1.profile")
    pluck.set_target(name=pluck.targets()[0])
    pluck.set_num_threads(n=1)
    assert (pluck.get_target(), pluck.get_num_threads()) == (pluck.targets()[0], 1)
    assert pluck.__version__ >= "0.1.0"
