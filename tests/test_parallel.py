"""Work in threads gives what the same work would give in a loop."""

import threading
from itertools import count

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from composite_index import parallel
from composite_index.parallel import map_in_threads, one_blas_thread, sort_in_place, spans

WORKERS = 3
GIVE_UP_SECONDS = 60  # so that a fault fails the test instead of hanging it


@pytest.fixture(autouse=True)
def _several_threads_on_any_machine(monkeypatch):
    monkeypatch.setattr(parallel, "_WORKERS", WORKERS)


@pytest.mark.parametrize("items", [0, 1, 2, 100])
def test_every_item_is_mapped_in_order(items):
    assert list(map_in_threads(str, iter(range(items)))) == [str(item) for item in range(items)]


def test_results_keep_their_order_when_the_first_finishes_last():
    second_finished = threading.Event()

    def work(item):
        if item == "first":
            assert second_finished.wait(GIVE_UP_SECONDS)
        second_finished.set()
        return item

    assert list(map_in_threads(work, ["first", "second"])) == ["first", "second"]


@pytest.mark.parametrize(("items", "cells", "in_caller"), [(1, 10**9, True), (5, 100, True), (5, 10**9, False)])
def test_only_a_large_job_of_several_items_starts_threads(items, cells, in_caller):
    threads = map_in_threads(lambda _: threading.current_thread(), range(items), cells)
    assert {thread is threading.current_thread() for thread in threads} == {in_caller}


def test_only_a_few_items_are_taken_ahead_and_stopping_early_ends_the_threads():
    threads_before = set(threading.enumerate())
    endless = count()
    results = map_in_threads(str, endless)
    assert next(results) == "0"
    results.close()
    assert next(endless) <= 20
    assert set(threading.enumerate()) <= threads_before


def test_the_error_of_the_earliest_item_reaches_the_caller():
    results = map_in_threads(int, ["1", "two", "three"])
    assert next(results) == 1
    with pytest.raises(ValueError, match="two"):
        next(results)


def test_spans_cover_the_range_once():
    assert spans(0, 3) == []
    assert spans(2, 3) == [slice(0, 2)]
    assert spans(6, 3) == [slice(0, 3), slice(3, 6)]
    assert spans(7, 3) == [slice(0, 3), slice(3, 6), slice(6, 7)]


@pytest.mark.parametrize("dtype", [np.int64, np.float64])
@pytest.mark.parametrize("length", [0, 1, 1000, 50_001, 200_003])
def test_sorting_in_pieces_is_sorting(length, dtype):
    values = np.random.default_rng(0).integers(-5000, 5000, length).astype(dtype)
    expected = np.sort(values)
    assert sort_in_place(values) is values
    np.testing.assert_array_equal(values, expected)


def test_blas_has_one_thread_only_inside_the_block():
    def numpy_blas_threads():
        pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
        return [pool["num_threads"] for pool in pools if "scipy.libs" not in pool["filepath"]]

    before = numpy_blas_threads()
    with one_blas_thread():
        assert set(numpy_blas_threads()) <= {1}
    assert numpy_blas_threads() == before
