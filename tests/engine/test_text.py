import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from scipy import sparse

from storyjudge_engine.learning.arrays import distinct_integers, distinct_pairs, rank_within, rows_of_cells, values_at
from storyjudge_engine.learning.neighbours import nearest, nearest_within, pair_similarities
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.tokens import TOKEN, WORD, compound_pattern, sentence_spans
from storyjudge_engine.text.words import cased_words, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two hurt in A1 crash_site!", "two hurt in a1 crash site"),
        ("L’été à Genève", "l été à genève"),
        ("Gene\u0300ve", "genève"),
        ("İstanbul", "istanbul"),
        ("हिन्दी समाचार", "हिन्दी समाचार"),
        ("زِلْزَال قوي", "زلزال قوي"),
        ("Bundes\u00adtag", "bundestag"),
        ("東京で地震 M7", "東京 京で で地 地震 m7"),
        ("ＧＤＰ增长", "gdp 增长"),
        ("… 🌊", ""),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(text) == expected.split()


def test_cased_words_keep_capitals():
    assert cased_words("Rain in São Paulo") == ["Rain", "in", "São", "Paulo"]


def test_light_modules_leave_numpy_unloaded():
    modules = "storyjudge_engine.text.words, storyjudge_engine.registry, storyjudge_engine.detectors.stories.coverage"
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'numpy' not in sys.modules"], check=True)


def test_tfidf_matches_scikit_learn():
    from sklearn.feature_extraction.text import TfidfVectorizer

    documents = [["rain", "rain", "leeds"], ["rain", "genoa"], []]
    counts = count_terms(documents)
    expected = TfidfVectorizer(analyzer=list, sublinear_tf=True, vocabulary=counts.terms).fit_transform(documents)
    assert tfidf(counts.matrix).toarray() == pytest.approx(expected.toarray())


def test_embeddings_relate_texts_without_shared_words():
    vectors = embed(["gunman kills two", "deadly shooting", "wheat harvest begins", "opera season opens", ""])
    assert (vectors[1:] @ vectors[0]).argmax() == 0
    assert not vectors[-1].any()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_neighbours_match_brute_force(form):
    vectors = np.random.default_rng(0).random((600, 8), np.float32) ** 4
    products = vectors @ vectors.T
    np.fill_diagonal(products, 0)
    rows, columns, similarities = nearest(form(vectors), 3)
    assert similarities == pytest.approx(np.sort(products)[:, :-4:-1].ravel(), rel=1e-4)
    assert pair_similarities(form(vectors), rows, columns) == pytest.approx(similarities, rel=1e-4)


def test_neighbours_stay_in_their_window():
    found = nearest_within(np.ones((5, 2), np.float32), [(np.array([0, 3]), np.array([3, 4]))], 5)
    assert list(zip(found.rows, found.columns, strict=True)) == [(0, 3), (0, 4), (3, 4)]


def test_ranking_handles_negative_values():
    order, ranks = rank_within(np.array([1, 0, 1, 1, 0]), np.array([-2, 0.5, 3, -1, 0.7]))
    assert order.tolist() == [4, 1, 2, 3, 0]
    assert ranks.tolist() == [0, 1, 0, 1, 2]


def test_pairs_count_once_in_either_order():
    first, second, positions = distinct_pairs(np.array([2, 1, 0]), np.array([1, 2, 3]))
    assert (first.tolist(), second.tolist(), positions.tolist()) == ([0, 1], [3, 2], [2, 0])


def test_cells_are_found_in_a_matrix_with_unsorted_columns():
    matrix = sparse.csr_matrix(([5, 7, 9], [2, 0, 1], [0, 2, 2, 3]), (3, 3))
    assert rows_of_cells(matrix.indptr).tolist() == [0, 0, 2]
    assert values_at(matrix, np.array([0, 1, 2]), np.array([2, 1, 1])).tolist() == [5, 0, 9]
    assert matrix.indices.tolist() == [2, 0, 1]


@pytest.mark.parametrize(("most", "expected"), [(0, ""), (2, "ad"), (3, "ace"), (9, "abcdef")])
def test_an_even_sample(most, expected):
    assert evenly_spaced("abcdef", most) == list(expected)


def test_a_text_is_cut_at_three_grains():
    text = "Dr. Lee's 1,200-ton ship"
    assert WORD.findall(text) == ["Dr", "Lee", "s", "1", "200", "ton", "ship"]
    assert TOKEN.findall(text) == ["Dr", ".", "Lee", "'", "s", "1,200", "ton", "ship"]
    assert compound_pattern(text).findall(text) == ["Dr.", "Lee's", "1,200-ton", "ship"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kids' Choice in the U.S. on 9/11, at 10:30", "Kids'|Choice|in|the|U.S.|on|9/11|,|at|10:30"),
        ("'Two Towers' wins", "'|Two|Towers|'|wins"),
        ("See #Flood2026 at example.org.Then", "See|#Flood2026|at|example.org|.|Then"),
        ("हिन्दी समाचार", "हिन्दी|समाचार"),
    ],
)
def test_compounds(text, expected):
    assert compound_pattern(text).findall(text) == expected.split("|")


@pytest.mark.parametrize(
    "expected",
    [
        [],
        ["Sen. Ann B. Lee left the\nport. ", '"Why?" she asked.\n', "Next"],
        ["He was ill. ", "It cost 1.5 million.", "Nobody paid!"],
        ["東京で地震。", "けが人なし。"],
    ],
)
def test_sentences_cover_their_text(expected):
    text = "".join(expected)
    assert [text[start:end] for start, end in sentence_spans(text)] == expected


def test_a_language_brings_its_own_abbreviations():
    text = "Parla il Dott. Rossi"
    assert len(list(sentence_spans(text))) == 2
    assert len(list(sentence_spans(text, {"dott"}, str.lower))) == 1


def test_the_quick_way_to_words_finds_those_of_the_pattern():
    for code in (*range(0x500), *range(0x2000, 0x2070), 0x20AC):
        text = f"a{chr(code)}b {chr(code)}’1_{chr(code)}"
        if unicodedata.category(chr(code)) != "Cf" or code == 0x200B:  # Other invisible marks are taken out first.
            assert cased_words(text) == WORD.findall(unicodedata.normalize("NFKC", text)), hex(code)


@pytest.mark.parametrize("density", [0.002, 0.3])
def test_short_and_long_sparse_rows_give_the_same_products_as_dense_ones(density):
    random = np.random.default_rng(0)
    dense = (random.random((40, 2000)) * (random.random((40, 2000)) < density)).astype(np.float32)
    dense[7] = 0
    first, second = random.integers(40, size=(2, 1500))
    matrix = sparse.csr_matrix(dense)
    assert pair_similarities(matrix, first, second) == pytest.approx((dense @ dense.T)[first, second], rel=1e-4)
    assert (matrix.toarray() == dense).all()


@pytest.mark.parametrize("values", [[], [5, 0, 5, 2**40, 0], [2**62, 1, 2**62]])
def test_distinct_integers_are_those_of_numpy(values):
    values = np.array(values, np.int64)
    found, expected = distinct_integers(values), np.unique(values, return_inverse=True)
    assert [part.tolist() for part in found] == [part.tolist() for part in expected]
