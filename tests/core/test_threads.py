"""How many threads BLAS has during a fit."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import linlab as ll

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_fit_has_one_blas_thread_and_gives_the_others_back(rng):
    def counts_now():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    def kernel(A, B):
        during.append(min(counts_now()))
        raise KeyboardInterrupt

    X = rng.normal(size=(100, 20))
    with threadpool_limits(2, "blas"):
        before, during = counts_now(), []
        with pytest.raises(KeyboardInterrupt):
            ll.svc(X, X[:, 0] > 0, 1, kernel)
        assert during == [1] and counts_now() == before
