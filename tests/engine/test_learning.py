import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.logistic import fit_logistic
from storyjudge_engine.learning.network import Network
from storyjudge_engine.learning.weights import load_weights, save_weights
from training.networks import ensemble, fit_mlp, for_raw_inputs

RANDOM = np.random.default_rng(0)
TABLE = RANDOM.normal(0, 1, (200, 3))
ANSWERS = RANDOM.random(200) < expit(TABLE @ [2, -1, 0])


def test_a_linear_model_ignores_features_that_it_lacks():
    model = LinearModel.rounded(["bias", "early", "late"], [-1, 2, 5])
    assert model.log_odds({"early": 1.5, "new": 7}) == 2
    assert model.weighted_sum({"early": np.array([1, 2]), "new": np.array([7, 7])}).tolist() == [2, 4]


@pytest.mark.parametrize(("layers", "activation"), [((4,), "relu"), ((4,), "tanh"), ((5, 3), "relu")])
def test_an_ensemble_gives_the_mean_log_odds_of_scikit_learn(layers, activation):
    models = [MLPClassifier(layers, activation, solver="lbfgs", alpha=5, random_state=seed) for seed in (0, 1)]
    expected = [logit(fit_mlp(model, TABLE, ANSWERS).predict_proba(TABLE)[:, 1]) for model in models]
    means, scales = np.array([5, 0, -2]), np.array([3, 1, 0.5])
    network = for_raw_inputs(ensemble(models), means, scales)
    assert network.log_odds(TABLE * scales + means) == pytest.approx(np.mean(expected, axis=0), abs=1e-4)


def test_a_network_takes_features_by_name_and_clips_them():
    network = Network(
        [np.array([[1.0], [10.0]])], [np.zeros(1)], features=["a", "b"], limits=np.array([[0, 0], [2, 2]])
    )
    assert network.log_odds(network.table_of_rows([{"b": 1, "new": 9}, {"a": 5}])).tolist() == [10, 2]
    assert network.log_odds(network.table_of_columns({"b": [1, 0], "a": [-3, 1]})).tolist() == [10, 1]


def test_logistic_regression_from_no_prior_agrees_with_scikit_learn():
    expected = LogisticRegression(C=4, fit_intercept=False).fit(TABLE, ANSWERS).coef_[0]
    assert fit_logistic(TABLE, ANSWERS, np.zeros(3), np.full(3, 2.0)) == pytest.approx(expected, abs=0.02)


def test_logistic_regression_recovers_from_a_model_that_is_confidently_wrong():
    prior, offsets, weights = np.array([-8.0, 8, 0]), 10 * TABLE[:, 2], np.linspace(0.5, 2, 200)

    def loss(candidate):
        odds = offsets + TABLE @ candidate
        return weights @ np.logaddexp(0, np.where(ANSWERS, -odds, odds)) + np.sum((candidate - prior) ** 2) / 2

    found = fit_logistic(TABLE, ANSWERS, prior, np.ones(3), offsets=offsets, sample_weights=weights)
    assert found == pytest.approx(minimize(loss, prior).x, abs=0.02)


def test_weights_are_saved_whole(tmp_path):
    network = Network([TABLE.T, np.ones((200, 1), np.float32)], [np.zeros(200), np.ones(1)], "tanh", ["a", "b", "é"])
    save_weights(tmp_path / "model", {"network": network, "count": 3})
    saved = load_weights(tmp_path / "model")
    restored = Network(**saved["network"])
    assert (saved["count"], restored.features, restored.weights[1].dtype) == (3, ["a", "b", "é"], np.float32)
    assert restored.forward(TABLE) == pytest.approx(network.forward(TABLE))
