"""Batches in memory: shapes, types and containers."""

import pickle

import numpy as np
import pytest

import eddyflow as ef

pa = pytest.importorskip("pyarrow")

from eddyflow.scoring import RowError, Scorer, columns  # noqa: E402


@pytest.mark.parametrize(
    ("dtype", "shape", "cells", "expected"),
    [
        (ef.float32, [None, 1], [1, 2], [1, 2]),
        (ef.float32, [None], [[1], [2]], [1, 2]),
        (ef.float32, [None, 2, 2], [[1, 2, 3, 4]], [[[1, 2], [3, 4]]]),
        (ef.float32, [None, 2, 2, 1], [[[1, 2], [3, 4]]], [[[[1], [2]], [[3], [4]]]]),
        (ef.int32, [None, None], [[1], [2, 3], [], [4, 5]], None),
        (ef.int32, None, [[1, 2], [3, 4]], None),
        (ef.int32, [], [1, 2, 3], None),
        (ef.int32, [1, 2], [[1, 2], [3, 4]], None),
        (ef.int32, [4], [1, 2, 3, 4, 5], None),
        (ef.bool, [None], ["TRUE", "false", "1"], [True, False, True]),
        (ef.bfloat16, [None], [1.5], None),
        (ef.float16, [None], [1.5], None),
        (ef.string, [None], ["é", ""], None),
        (ef.string, [None, 2], [["a", "b"]], None),
        (ef.string, [None], [7], ["7"]),
    ],
)
def test_cells_take_the_shape_and_type_of_the_input(echo, dtype, shape, cells, expected):
    assert Scorer(echo(dtype, shape))(pa.table({"x": cells}))["y"].to_pylist() == (expected or cells)


@pytest.mark.parametrize(
    ("dtype", "shape", "cells", "message"),
    [
        (ef.float32, [None, 2], [[1, 2], [1, 2, 3], [1]], r"shape \[3\], but the model takes \[2\]"),
        (ef.float32, [None, 2], [[1, 2], [1, None]], "missing"),
        (ef.float32, [None, 2], [[1, 2], None], "missing"),
        (ef.float32, [None, 2, 3], [[[1, 2, 3]] * 2, [[1, 2]] * 3], r"shape \[3, 2\]"),
        (ef.int32, [None], [1, 2**40], "int32 cannot hold 1099511627776"),
        (ef.int32, [None], [1, 1.5], "int32 cannot hold 1.5"),
        (ef.bool, [None], [1, 2], "bool cannot hold 2"),
        (ef.string, [None], [b"a", b"\xff"], "--bytes"),
    ],
)
def test_a_cell_that_does_not_fit_is_found(echo, dtype, shape, cells, message):
    with pytest.raises(RowError, match=message) as caught:
        Scorer(echo(dtype, shape))(pa.table({"x": cells}))
    assert pickle.loads(pickle.dumps(caught.value)).row == 1


def test_a_row_that_the_model_refuses_is_found(export):
    model = export(lambda ops, x: {"y": ops.gather(ops.constant([5, 6]), x, 0)}, x=(ef.int32, [None]))
    with pytest.raises(RowError) as caught:
        Scorer(model, batch_size=64)(pa.table({"x": [0] * 100 + [9, 1, 9]}))
    assert caught.value.row == 100 and caught.value.node


def test_an_output_of_the_whole_batch_is_refused(export):
    model = export(lambda ops, x: {"y": x + 1.0, "mean": ops.math.mean(x, [0])}, x=(ef.float32, [None]))
    with pytest.raises(ef.errors.FailedPreconditionError, match="'mean' does not have an entry for each row"):
        Scorer(model)(pa.table({"x": [1, 2]}))
    assert Scorer(model, outputs="y")(pa.table({"x": [1, 2]})).to_pydict() == {"y": [2, 3]}


@pytest.mark.parametrize("kind", ["float32", "int64"])
def test_several_columns_make_a_vector(echo, kind):
    scorer = Scorer(echo(ef.float32, [None, 2]), columns={"x": ["b", "a"]}, batch_size=2)
    table = pa.table({"a": pa.array([1, 2, 3, None], kind), "b": pa.array([4, 5, 6, 7], kind)})
    assert scorer(table[:3])["y"].to_pylist() == [[4, 1], [5, 2], [6, 3]]
    with pytest.raises(RowError, match=r"row 4 .*'a': a value is missing"):
        scorer(table)


def test_numbers_are_not_copied():
    x = np.arange(12, dtype=np.float32).reshape(6, 2)
    back = columns.to_tensor(columns.to_column(x, (2,), True)[2:], ef.float32, (2,), ".")
    assert np.shares_memory(back, x) and back.tolist() == x[2:].tolist()


def test_ragged_values():
    cells = [[[1], []], [], [[2, 3]]]
    value = columns.to_ragged(pa.array([[[9]], *cells])[1:], ef.int64, 2, ".")
    assert value.to_list() == columns.to_column(value, None, True).to_pylist() == cells


def test_a_pickled_scorer_has_the_changed_variables(doubler):
    model = ef.load(doubler)
    model.variables["two"] = 5
    scorer = Scorer(model)
    scorer(pa.table({"x": [1]}))
    assert pickle.loads(pickle.dumps(scorer))(pa.record_batch({"x": [2]})).to_pydict() == {"y": [10]}


def test_dicts_and_frames(echo):
    scorer, other = Scorer(echo(ef.float32, [None, 2])), np.array([object(), 1])
    result = scorer({"other": other, "x": np.array([[1, 2], [3, 4]])})
    assert result["other"] is other and result["y"].tolist() == [[1, 2], [3, 4]] and len(result) == 2
    frame = scorer(pytest.importorskip("pandas").DataFrame({"x": [[1, 2], [3, 4]], "other": other}, index=[7, 3]))
    assert list(frame) == ["other", "y"] and frame.loc[3, "y"].tolist() == [3, 4]
