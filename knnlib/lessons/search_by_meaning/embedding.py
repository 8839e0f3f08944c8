"""Sentences as vectors. Run this module to make vectors.npy again after a change to messages.csv.

The model is all-MiniLM-L6-v2 by the Sentence Transformers project, in Xenova's ONNX build (both Apache 2.0).
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from knnlib.datasets import MESSAGES, VECTORS

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_PIECES = 256  # of words in one text; the model's makers cut off there too
DIMENSIONS = 384


def _file(name: str) -> str:
    """One of the model's files. The hub is asked only if this computer has no copy yet."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(copy := try_to_load_from_cache(MODEL, name), str):
        return copy
    try:
        return hf_hub_download(MODEL, name)
    except OSError as error:
        raise OSError(f"Could not download {MODEL} (90 MB). Its first use needs the internet.") from error


@cache
def _model() -> tuple[Any, Any]:
    try:
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(_file("tokenizer.json")).compile()
    except ImportError as error:
        advice = 'install the course with its optional extra: pip install -e ".[embed]"'
        raise ImportError(f"To embed new sentences, {advice}") from error
    return tokenizer, InferenceSession(_file("onnx/model.onnx"), providers=["CPUExecutionProvider"])


def _vector(text: str) -> np.ndarray:
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"Cannot embed {text!r}; each item must be a text that is not empty.")
    tokenizer, network = _model()
    ids = np.array([tokenizer.encode(text, padding=None, truncation=None).ids], dtype=np.int64)
    if ids.size > MOST_PIECES:
        raise ValueError(
            f"The text {text[:30]!r}... has {ids.size} word pieces, and the model reads {MOST_PIECES}. "
            "Split it into shorter texts."
        )
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    mean = network.run(None, inputs)[0][0].mean(axis=0)  # the network gives one vector for each piece
    return mean / np.linalg.norm(mean)


def embed(texts: str | Iterable[str]) -> pd.DataFrame:
    """A row of 384 numbers for each English text of up to about 200 words, named by the text itself.

    Needs the optional extra `embed`. The first use downloads all-MiniLM-L6-v2 (90 MB) from Hugging Face.
    The texts stay on this computer.
    """
    texts = [texts] if isinstance(texts, str) else list(texts)
    vectors = np.array([_vector(text) for text in texts], dtype=float)
    return pd.DataFrame(vectors.reshape(len(texts), DIMENSIONS), index=texts)


if __name__ == "__main__":
    np.save(VECTORS, embed(pd.read_csv(MESSAGES)["text"]).to_numpy(np.float32))
