import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from helpers.models import out_of_fold


@pytest.mark.parametrize("columns", [8, 80])
def test_its_regression_is_scikit_learns_on_the_training_rows_alone(columns, monkeypatch):
    monkeypatch.setattr(out_of_fold, "_TOLERANCE", 1e-10)
    rng = np.random.default_rng(0)
    X, y, train = rng.random((40, columns)), rng.random((40, 3)), rng.random(40) < 0.8
    expected = Ridge().fit(X[train], y[train]).predict(X) - y[train].mean(axis=0)
    joined = out_of_fold._joined([sparse.csr_array(rows) for rows in np.split(X, [15, 30])])
    assert out_of_fold._ridge(joined, np.where(train[:, None], y, 99), train) == pytest.approx(expected)
