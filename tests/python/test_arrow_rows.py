"""Arrow's columns whose items are rows or tensors. tests/checks/libraries runs these."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from columns import OtherLibrary, StrictLibrary

import pluck

ROWS = np.arange(24, dtype="f4").reshape(4, 6)

pytestmark = pytest.mark.filterwarnings("error")

FORMS = {
    "array": lambda x: x,
    "sliced": lambda x: pa.concat_arrays([x, x, x])[len(x) : 2 * len(x)],
    "in a table": lambda x: pa.table({"x": x})["x"],
    "chunked": lambda x: pa.chunked_array([x[:1], x[:0], x[1:]]),
    "pandas": lambda x: pd.Series(pd.arrays.ArrowExtensionArray(x)),
    "other": lambda x: OtherLibrary(pa.chunked_array([x])),
    "other strict": StrictLibrary,
}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def lists(rows):
    elements = pa.array(rows.ravel())
    for size in reversed(rows.shape[1:]):
        elements = pa.FixedSizeListArray.from_arrays(elements, size)
    return elements


@each_form
@pytest.mark.parametrize("make", [lists, pa.FixedShapeTensorArray.from_numpy_ndarray])
@pytest.mark.parametrize("rows", [ROWS, ROWS.reshape(4, 2, 3).astype("i8")])
def test_each_item_is_a_row(form, make, rows):
    x = form(make(rows))
    np.testing.assert_array_equal(pluck.gather(x, [3, 0]), rows[[3, 0]], strict=True)
    np.testing.assert_array_equal(pluck.gather_reduce(x, [1, 2]), rows[1] + rows[2])
    assert pluck.count_where(x, ">", 20) == 3


@pytest.mark.parametrize("make", [lists, pa.FixedShapeTensorArray.from_numpy_ndarray])
def test_a_column_of_no_rows_keeps_its_width(make):
    for x in (make(ROWS)[:0], pa.chunked_array([], make(ROWS).type)):
        np.testing.assert_array_equal(pluck.gather(x, []), ROWS[:0], strict=True)


@each_form
def test_every_element_of_a_null_list_is_null(form):
    elements, is_null = pa.array([1, None, 5, 5, 0, 4]), pa.array([False, True, False])
    x = form(pa.FixedSizeListArray.from_arrays(elements, 2, mask=is_null))
    scan = pluck.scan_nonzero(x)
    assert (pluck.flatnonzero(scan).tolist(), pluck.flatnonzero(~scan).tolist()) == ([0, 5], [4])
    with pytest.warns(UserWarning, match="3 nulls"):
        np.testing.assert_array_equal(pluck.gather(x, [0, 1]), [[1, np.nan], [np.nan] * 2])


@each_form
def test_tensors_with_nulls_are_refused(form):
    kind = pa.fixed_shape_tensor(pa.int64(), [2])
    x = pa.ExtensionArray.from_storage(kind, pa.array([[1, 2], None], kind.storage_type))
    with pytest.raises(TypeError, match="cannot have nulls"):
        pluck.gather(form(x), [0])


def test_a_tensor_is_seen_with_its_permutation():
    kind = pa.fixed_shape_tensor(pa.int64(), [2, 3, 4], permutation=[2, 0, 1])
    x = pa.ExtensionArray.from_storage(kind, lists(np.arange(48).reshape(2, 24)))
    expected = np.arange(24, 48).reshape(2, 3, 4).transpose(2, 0, 1)
    np.testing.assert_array_equal(pluck.gather(x, 1), expected, strict=True)
