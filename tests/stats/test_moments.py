"""The path that large tables take, in several blocks and in threads, against plain numpy formulas."""

import threading

import numpy as np
import pytest
from support import close

from composite_index import parallel
from composite_index.stats import moments as moments_module
from composite_index.stats.diagnostics import mahalanobis
from composite_index.stats.eigen import eigenanalysis
from composite_index.stats.moments import blocks, combination, moments_of, projections

VARIABLES = 12
ROWS = 170_003  # four whole blocks and a short one
NAMES = [f"v{variable}" for variable in range(VARIABLES)]
OFFSET = 1e9  # its square is 1e18, so raw sums of squares would keep no digit of a variance near 1


@pytest.fixture(scope="module")
def data():
    """Correlated columns that drift, so that every block differs. They take the offset without rounding."""
    random = np.random.default_rng(0)
    mixing = np.eye(VARIABLES) + 0.2 * random.normal(size=(VARIABLES, VARIABLES))
    values = mixing @ random.normal(size=(VARIABLES, ROWS)) + np.linspace(0, 3, ROWS)
    values = (values + OFFSET) - OFFSET
    values.flags.writeable = False
    return values


@pytest.fixture(params=[list, np.asarray], ids=["list", "matrix"])
def as_columns(request):
    return request.param


@pytest.fixture(autouse=True)
def _several_threads_on_any_machine(monkeypatch):
    monkeypatch.setattr(parallel, "_WORKERS", 3)


def all_rows():
    return np.ones(ROWS, bool)


def some_rows():
    """Uses all of the first block, none of the second, and most of the others."""
    used = np.random.default_rng(1).random(ROWS) < 0.8
    first, second, *_ = blocks(np.empty((VARIABLES, ROWS)))
    used[first] = True
    used[second] = False
    return used


@pytest.mark.parametrize("function", ["moments_of", "combination", "projections", "mahalanobis"])
def test_this_table_is_worked_on_in_blocks_and_off_the_main_thread(function, data):
    threads = []

    class WatchedColumn:
        shape = (ROWS,)

        def __len__(self):
            return ROWS

        def __getitem__(self, rows):
            rows = rows[-1] if isinstance(rows, tuple) else rows
            if isinstance(rows, slice):
                threads.append(threading.current_thread())
            return data[0, rows]

    columns = [WatchedColumn(), *data[1:]]
    moments = moments_of(data, all_rows())
    calls = {
        "moments_of": lambda: moments_of(columns, all_rows()),
        "combination": lambda: combination(columns, moments.means, np.ones(VARIABLES)),
        "projections": lambda: projections(columns, moments.means, np.eye(VARIABLES)),
        "mahalanobis": lambda: mahalanobis(columns, moments, eigenanalysis(moments.correlation, NAMES)),
    }
    calls[function]()
    assert len(threads) >= 4
    assert threading.current_thread() not in threads


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("offset", [0.0, OFFSET])
def test_moments(data, as_columns, offset, ddof):
    moments = moments_of(as_columns(data + offset), all_rows(), ddof=ddof)
    assert moments.rows == ROWS
    np.testing.assert_allclose(moments.means, data.mean(axis=1) + offset, rtol=1e-15, atol=1e-12)
    close(moments.covariance, np.cov(data, ddof=ddof), 1e-11)
    close(moments.sds, data.std(axis=1, ddof=ddof), 1e-11)
    close(moments.correlation, np.corrcoef(data), 1e-11)


def test_unused_rows_count_for_nothing_whatever_they_hold(data, as_columns):
    used = some_rows()
    spoiled = data.copy()
    spoiled[:, ~used] = np.resize([np.nan, np.inf, -1e300], np.count_nonzero(~used))
    moments = moments_of(as_columns(spoiled), used)
    assert moments.rows == used.sum()
    close(moments.means, data[:, used].mean(axis=1), 1e-11)
    close(moments.covariance, np.cov(data[:, used]), 1e-11)


@pytest.mark.parametrize("weight_unit", [1.0, 1e305])
@pytest.mark.parametrize("offset", [0.0, OFFSET])
def test_weighted_moments(data, as_columns, offset, weight_unit):
    used = some_rows()
    weights = np.random.default_rng(2).lognormal(size=ROWS)
    moments = moments_of(as_columns(data + offset), used, np.where(used, weights * weight_unit, np.nan))
    count = used.sum()
    means = np.average(data[:, used], axis=1, weights=weights[used])
    covariance = np.cov(data[:, used], aweights=weights[used], ddof=0) * count / (count - 1)
    np.testing.assert_allclose(moments.means, means + offset, rtol=1e-15, atol=1e-12)
    close(moments.covariance, covariance, 1e-11)


def test_equal_weights_are_no_weights(data):
    weighted = moments_of(data, all_rows(), np.full(ROWS, 7.0))
    np.testing.assert_array_equal(weighted.covariance, moments_of(data, all_rows()).covariance)


def test_a_constant_column_has_no_variance_at_all(data):
    moments = moments_of([*data, np.full(ROWS, 0.1)], all_rows())
    assert moments.means[-1] == 0.1
    assert not moments.covariance[-1].any()
    assert np.flatnonzero(moments.constant).tolist() == [VARIABLES]


def test_threads_do_not_change_a_bit_of_the_moments(data, monkeypatch):
    threaded = moments_of(data, some_rows())
    monkeypatch.setattr(moments_module, "map_in_threads", map)
    serial = moments_of(data, some_rows())
    np.testing.assert_array_equal(threaded.means, serial.means)
    np.testing.assert_array_equal(threaded.covariance, serial.covariance)


@pytest.mark.parametrize("offset", [0.0, OFFSET])
def test_combination(data, as_columns, offset):
    centres = np.arange(VARIABLES) / 4
    coefficients = np.random.default_rng(3).normal(size=VARIABLES)
    total = combination(as_columns(data + offset), centres + offset, coefficients)
    close(total, coefficients @ (data - centres[:, None]), 1e-12)


def test_combination_gives_equal_rows_equal_sums_and_gaps_no_sum(data, as_columns):
    values = data.copy()
    copies = [0, 1, 49_999, 50_000, 123_457, ROWS - 1]
    values[:, copies] = data[:, [0]]
    values[5, 100_000] = np.nan
    total = combination(as_columns(values), data.mean(axis=1), np.random.default_rng(3).normal(size=VARIABLES))
    assert len(set(total[copies])) == 1
    assert np.flatnonzero(np.isnan(total)).tolist() == [100_000]


@pytest.mark.parametrize("offset", [0.0, OFFSET])
def test_projections(data, as_columns, offset):
    centres = np.arange(VARIABLES) / 4
    coefficients = np.random.default_rng(4).normal(size=(VARIABLES, 3))
    projected = projections(as_columns(data + offset), centres + offset, coefficients)
    close(projected, coefficients.T @ (data - centres[:, None]), 1e-12)


# Under the offset, the means can only be held to about 1e-7.
@pytest.mark.parametrize(("offset", "tolerance"), [(0.0, 1e-9), (OFFSET, 1e-6)])
def test_mahalanobis(data, as_columns, offset, tolerance):
    used = some_rows()
    columns = as_columns(data + offset)
    moments = moments_of(columns, used)
    deviations = data - data[:, used].mean(axis=1, keepdims=True)
    squares = (deviations * np.linalg.solve(np.cov(data[:, used]), deviations)).sum(axis=0)
    close(mahalanobis(columns, moments, eigenanalysis(moments.correlation, NAMES)), np.sqrt(squares), tolerance)
