import numpy as np
import pytest


@pytest.fixture
def walk():
    def make(*shape):
        steps = np.random.default_rng(0).normal(0, 0.01, shape)
        return 100 * np.exp(np.cumsum(steps, axis=0))

    return make


@pytest.fixture
def spans():
    return lambda best: best.trades[["side", "entry_index", "exit_index"]].tolist()
