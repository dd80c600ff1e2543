from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from shopforge.listing.packing import pack, pack_in_order


def test_a_sum_that_fits_is_not_enough():
    assert pack([11] * 5, bins=4, capacity=20) is None


def test_finds_what_first_fit_decreasing_misses():
    weights = [9, 8, 7, 6, 5, 5]
    assert sorted(sum(weights[at] for at in one) for one in pack(weights, 2, 20)) == [20, 20]


@given(st.lists(st.integers(1, 22), min_size=1, max_size=7))
def test_agrees_with_trying_every_arrangement(weights):
    possible = any(
        all(
            sum(w for w, at in zip(weights, places, strict=True) if at == one) <= 20
            for one in range(3)
        )
        for places in product(range(3), repeat=len(weights))
    )
    bins = pack(weights, 3, 20)
    assert (bins is not None) == possible
    if bins:
        assert sorted(at for one in bins for at in one) == list(range(len(weights)))
        assert all(sum(weights[at] for at in one) <= 20 for one in bins)


def test_packing_in_order_keeps_runs_unbroken():
    assert pack_in_order([12, 12, 8, 8], 3, 20) == [[0], [1, 2], [3]]
    assert pack_in_order([12, 12, 8, 8], 2, 20) is None
    assert pack_in_order([21], 2, 20) is None
