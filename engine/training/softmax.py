"""Multinomial logistic regression for examples with several acceptable labels, which scikit-learn's cannot take."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from storyjudge_engine.learning.arrays import Bools, Floats, Sparse


def fit_softmax(
    terms: Sparse, dense: Floats, acceptable: Bools, weights: Floats, penalty: float, steps: int = 60
) -> tuple[Floats, Floats, Floats]:
    """The weights of the sparse and of the dense columns, and the biases.

    It maximises the chance of each example's acceptable labels together.
    """
    labels, cut = acceptable.shape[1], terms.shape[1]
    dense = np.column_stack([dense, np.ones(len(dense))]).astype(np.float32)
    weights = weights.astype(np.float32)

    def loss(flat: Floats) -> tuple[float, Floats]:
        model = flat.reshape(-1, labels).astype(np.float32)
        chances = softmax(terms @ model[:cut] + dense @ model[cut:], axis=1)
        won = (chances * acceptable).sum(axis=1, keepdims=True) + 1e-12
        errors = weights[:, None] * chances * (1 - acceptable / won)
        slope = np.vstack([terms.T @ errors, dense.T @ errors]) + penalty * model
        return float(penalty * flat @ flat / 2 - weights @ np.log(won[:, 0])), slope.ravel().astype(float)

    start = np.zeros((cut + dense.shape[1]) * labels)
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps, "maxcor": 5}).x
    model = fitted.reshape(-1, labels).astype(np.float32)
    return model[:cut], model[cut:-1], model[-1]
