"""BERT's forward pass in NumPy, so that no deep-learning runtime is needed. This is all that a worker process needs.

Devlin et al. 2019, with the mean pooling of Reimers and Gurevych 2019. Tensors have the names that Transformers gives.
"""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from storyjudge_engine.learning.arrays import Floats, Ints

_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._path = folder / "model.safetensors"
        with safe_open(self._path, "numpy") as file:
            names = file.keys()
            self._tensors: dict[str, Floats] = {name: file.get_tensor(name) for name in names if name != _WORDS}

    def sentence_vectors(self, tokens: Ints) -> Floats:
        """A row for each row of tokens. The texts are equally long, so nothing is padded or masked."""
        texts, length = tokens.shape
        states = self._word_vectors(tokens)
        states += self._tensors["embeddings.position_embeddings.weight"][:length]
        states += self._tensors["embeddings.token_type_embeddings.weight"][0]
        states = self._layer_norm("embeddings", states.reshape(texts * length, -1))
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attention(f"{layer}.attention.self", states, texts)
            states = self._residual(f"{layer}.attention.output", attended, states)
            hidden = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._residual(f"{layer}.output", hidden, states)
        return np.asarray(states.reshape(texts, length, -1).mean(axis=1))

    def _word_vectors(self, tokens: Ints) -> Floats:
        """The table is four fifths of the file, so only the rows in use are read."""
        used, places = np.unique(tokens, return_inverse=True)
        with safe_open(self._path, "numpy") as file:
            table = file.get_slice(_WORDS)
            return np.concatenate([table[token : token + 1] for token in used.tolist()])[places.reshape(tokens.shape)]

    def _attention(self, name: str, states: Floats, texts: int) -> Floats:
        shape = (texts, len(states) // texts, self._config["num_attention_heads"], -1)
        queries, keys, values = (
            self._linear(f"{name}.{part}", states).reshape(shape).swapaxes(1, 2) for part in ("query", "key", "value")
        )
        scores = queries @ keys.swapaxes(2, 3) / queries.shape[-1] ** 0.5
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        weights /= weights.sum(axis=-1, keepdims=True)
        return np.asarray((weights @ values).swapaxes(1, 2).reshape(states.shape))

    def _residual(self, name: str, update: Floats, states: Floats) -> Floats:
        return self._layer_norm(name, states + self._linear(f"{name}.dense", update))

    def _linear(self, name: str, inputs: Floats) -> Floats:
        outputs = inputs @ self._tensors[f"{name}.weight"].T
        outputs += self._tensors[f"{name}.bias"]
        return outputs

    def _layer_norm(self, name: str, states: Floats) -> Floats:
        """In place."""
        states -= states.mean(axis=1, keepdims=True)
        variances = np.einsum("ij,ij->i", states, states)[:, None] / states.shape[1]
        states /= np.sqrt(variances + self._config["layer_norm_eps"])
        states *= self._tensors[f"{name}.LayerNorm.weight"]
        states += self._tensors[f"{name}.LayerNorm.bias"]
        return states


@lru_cache(maxsize=1)
def load_bert(folder: Path) -> Bert:
    return Bert(folder)


def _gelu(values: Floats) -> Floats:
    """The usual approximation by tanh, in place where it can be. The exact one would double the time."""
    gates = values * values
    gates *= 0.0356774
    gates += 0.7978846
    gates *= values
    np.tanh(gates, out=gates)
    gates += 1
    gates *= values
    gates *= 0.5
    return gates
