import array
import itertools
import pickle
import re

import numpy as np
import pytest

import plain
import yoke


def usual_score(x, y):
    return 2 if x == y else -4


@pytest.mark.parametrize("metric", ["levenshtein", "lcs", "osa"])
def test_distances_match_a_plain_loop(on, random, metric):
    strings = [plain.text(random, length, "ACé𝄞") for length in (0, 1, 5, 33, 64, 65)]
    expected = [[plain.edits(a, b, metric) for b in strings] for a in strings]
    assert [[yoke.distance(a, b, metric=metric, **on).distance for b in strings] for a in strings] == expected
    found = yoke.distances(strings, strings, metric=metric, **on)
    assert found.distance.tolist() == expected
    assert found.report.device == on["device"]


def test_the_three_ways_to_pair_lists():
    a, b = ["kitten", "mitten", "fit"], ["sitting", "kit", ""]
    assert yoke.distances(a, b[:2]).distance.tolist() == [[plain.edits(x, y) for y in b[:2]] for x in a]
    assert yoke.distances(a, b, zipped=True).distance.tolist() == list(map(plain.edits, a, b))
    assert yoke.distances(a).distance.tolist() == [
        plain.edits(*pair) for pair in itertools.combinations(a, 2)
    ]
    assert yoke.distances([], b).distance.shape == (0, 3)
    assert yoke.distances(a, []).distance.shape == (3, 0)
    assert yoke.distances(["one"]).distance.shape == (0,)


FORMS = {
    "bytes": lambda text: text.encode(),
    "bytearray": lambda text: bytearray(text.encode()),
    "memoryview": lambda text: memoryview(text.encode()),
    "characters": list,
    "tuple": tuple,
    "numbers": lambda text: list(text.encode()),
    "array module": lambda text: array.array("h", list(text.encode())),
    "unicode array": lambda text: np.array(list(text)),
    "array of single bytes": lambda text: np.frombuffer(text.encode(), "S1"),
    "objects": lambda text: np.array(list(text), object),
    "reversed strides": lambda text: np.array(list(text.encode()[::-1]))[::-1],
    "gaps": lambda text: np.repeat(list(text.encode()), 3)[::3],
    "unaligned": lambda text: np.frombuffer(b"-" + text.encode("utf-32-le"), np.int32, offset=1),
} | {
    dtype: lambda text, dtype=dtype: np.array(list(text.encode()), dtype)
    for dtype in ("i1", "u1", "i2", ">u2", "i4", ">i4", "u4", "i8", "u8", "f2", "f4", "f8")
}


@pytest.mark.parametrize("form", FORMS)
def test_a_string_may_have_any_form(form):
    a, b = FORMS[form]("kitten"), FORMS[form]("sitting")
    assert yoke.distance(a, b).distance == yoke.distance(a, "sitting").distance == 3
    assert yoke.align("kitten", b).cigar == "1X3=1X1=1D"
    assert yoke.distances([a, b, ""], [b, "kitten"]).distance.tolist() == [[3, 0], [0, 3], [7, 6]]
    assert yoke.alignment_cost(a, b).cost == 5


def test_lists_may_have_any_form():
    words = ["abc", "abd", "xbd"]
    codes = np.array([list(word.encode()) for word in words])
    wider = np.pad(codes, 2)[2:-2, 2:-2]
    for form in (
        tuple(words),
        iter(words),
        np.array(words),
        np.array(words, "S"),
        codes,
        wider,
        np.asfortranarray(codes),
        codes * 1.0,
    ):
        assert yoke.distances(form).distance.tolist() == [1, 2, 1]


def test_anything_hashable_is_a_letter():
    assert yoke.distance(["the", "cat", "sat"], ["the", "dog", "sat", "down"]).distance == 2
    assert yoke.distance([(1, 2), None, 2**80, 0.5], [(1, 2), None, 2**80, 0.25]).distance == 1
    assert yoke.distance([1, "1"], ["1", "1"]).distance == 1
    assert yoke.distance([2**63, 1], [2**63 + 1, -1, 1]).distance == 2
    assert yoke.distances([["to", "be"], ["be"], []]).distance.tolist() == [1, 2, 1]
    assert (
        yoke.distance("a\ud800", "a\ud801").distance
        == yoke.distances(["a\ud800", "a\ud801"]).distance[0]
        == 1
    )


def test_negative_letters_compare_by_value():
    assert yoke.distance(np.int8([-1, -2]), np.int64([-1, -2])).distance == 0
    assert yoke.distance(np.int8([-1]), np.uint8([255])).distance == 1
    assert yoke.distances(np.int8([[-1]]), [np.uint8([255]), [-1]]).distance.tolist() == [[1, 0]]


def test_letters_that_look_alike_or_unlike():
    assert yoke.distance(np.uint64([2**64 - 1, 5]), [-1, 5]).distance == 1
    assert yoke.distances([np.uint64([2**64 - 1]), [-1], [2**64 - 1]]).distance.tolist() == [1, 0, 1]
    assert yoke.distance([10**400, 1], [10**400 + 1, 1.0]).distance == 1
    assert yoke.distance([np.array(1), np.array(2)], [1, "end"]).distance == 1


def test_a_table_that_iterates_over_its_labels():
    class Frame:
        shape = (3, 2)

        def __array__(self, *_, **__):
            return np.array([["the", "cat"], ["the", "dog"], ["a", "cow"]], object)

        def __iter__(self):
            return iter(["first", "second"])

    assert yoke.distances(Frame()).distance.tolist() == [1, 2, 2]


def test_the_options_of_a_distance():
    text = "a long text with a nedle in it"
    found = yoke.distance("needle", text, search=True, cigar=True)
    assert (found.distance, text[found.b_part], found.cigar) == (1, "nedle", "1=1I4=")
    assert yoke.distance("abcde", "ace", metric="lcs").length == 3
    beyond = yoke.distance("abcdef", "uvwxyz", max_distance=2)
    assert (beyond.distance, beyond.is_beyond, beyond.cigar) == (3, True, None)

    many = yoke.distances(["needle", "zzzzzz"], [text], search=True, cigar=True, max_distance=2)
    assert many.is_beyond.tolist() == [[False], [True]]
    assert many.b_part[0, 0].tolist() == [found.b_part.start, found.b_part.stop]
    assert many.cigar.tolist() == [["1=1I4="], [""]]
    assert yoke.distances(["abcde"], ["ace"], metric="lcs").length.tolist() == [[3]]


@pytest.mark.parametrize("mode", ["global", "local"])
def test_alignments_match_a_plain_loop(on, random, mode):
    a, b = ([plain.text(random, length) for length in lengths] for lengths in ((0, 7, 40), (1, 35)))
    expected = [[plain.alignment(x, y, usual_score, 6, 2, mode == "local") for y in b] for x in a]
    many = yoke.alignments(a, b, mode=mode, **on)
    assert (
        many.score.tolist()
        == yoke.alignments(a, b, mode=mode, score_only=True, **on).score.tolist()
        == expected
    )
    one = yoke.align(a[2], b[1], mode=mode, **on)
    assert (one.score, one.cigar) == (expected[2][1], many.cigar[2, 1])
    assert [one.a_part.start, one.a_part.stop] == many.a_part[2, 1].tolist()
    assert sum(map(int, re.findall(r"(\d+)[=XD]", one.cigar))) == len(b[1][one.b_part])


def test_scores_and_matrices(tmp_path):
    a, b = "ACCAACCA", "ACAAAACCCA"
    assert yoke.align(a, b, match=3, mismatch=1, gap_open=2, gap_extend=1).score == plain.alignment(
        a, b, lambda x, y: 3 if x == y else -1, 3, 1
    )
    scores = {"AA": 9, "AC": -1, "CA": -7, "CC": 4}
    expected = plain.alignment(a, b, lambda x, y: scores[x + y], 12, 1)
    (tmp_path / "own").write_text("   A  C\nA  9 -1\nC -7  4\n")
    for matrix in (yoke.SubstitutionMatrix("AC", np.array([[9, -1], [-7, 4]])), tmp_path / "own"):
        assert yoke.align(a, b, matrix=matrix).score == expected
    assert (
        yoke.align("Z", "C", matrix=yoke.SubstitutionMatrix("AC", [[9, -1], [-7, 4]], wildcard="C")).score
        == 4
    )


def test_iterators_and_a_dicts_keys():
    matrix = yoke.SubstitutionMatrix(iter("AC"), [[9, -1], [-7, 4]])
    assert [yoke.align(list("A"), letter, matrix=matrix).score for letter in "AC"] == [9, -1]
    words = {"colour": 1, "color": 2}
    assert yoke.distances(words.keys(), ["cooler"]).distance.tolist() == [[3], [2]]
    assert yoke.distance(words.keys(), ["color"]).distance == 1


def test_the_types_of_fields():
    assert type(yoke.distances(["a", "b"]).distance[0]) is np.int64
    assert yoke.distance("a", "b").is_beyond is None
    assert yoke.distance("a", "b", max_distance=1).is_beyond is False


def test_top_keeps_the_best_of_each_row():
    found = yoke.alignments(["ACGT", "TTTT"], ["TTTA", "ACGA", "ACGT"], top=2)
    assert found.index.tolist() == [[2, 1], [0, 2]]
    assert found.cigar[0].tolist() == ["4=", "3=1X"]
    assert yoke.alignments(["A"], ["A", "C"], top=5).score.tolist() == [[2, -4]]


@pytest.mark.parametrize("method", ["strips", "row_scan", "diagonal"])
def test_alignment_cost(on, random, method):
    a, b = plain.text(random, 50), plain.text(random, 41)
    assert yoke.alignment_cost(a, b, method=method, **on).cost == -plain.alignment(
        a, b, lambda x, y: -(x != y), 3, 1
    )


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: yoke.distance("a", None), TypeError, "b must be a sequence, not NoneType"),
        (lambda: yoke.distance({"a"}, "a"), TypeError, "a must be a sequence, not set"),
        (lambda: yoke.distance(["a", ["b"]], "a"), TypeError, "unhashable"),
        (lambda: yoke.distance(np.ones((2, 2), int), "a"), ValueError, r"shape \(2, 2\)"),
        (lambda: yoke.distance(np.ones(2, complex), "a"), TypeError, "complex"),
        (
            lambda: yoke.distance("a", "b", metric="hamming"),
            yoke.InputError,
            "'levenshtein', 'lcs', 'osa', not 'hamming'",
        ),
        (lambda: yoke.distance("a", "b", device="cuda"), yoke.InputError, "'auto', 'cpu', 'gpu', 'hybrid'"),
        (lambda: yoke.distance("a", "b", context="cpu"), TypeError, "yoke.Context"),
        (
            lambda: yoke.distance("a", "b", max_distance=1.5),
            TypeError,
            "max_distance must be a whole number, not float",
        ),
        (lambda: yoke.distance("a", "b", max_distance=-1), yoke.InputError, "cannot be negative"),
        (lambda: yoke.distance("a", "b", max_distance=2**70), yoke.InputError, "does not fit"),
        (lambda: yoke.distance("a", "b") == 1, TypeError, r"\.distance"),
        (lambda: yoke.distance("a", "b") == np.int64(1), TypeError, r"\.distance"),
        (lambda: yoke.distance("a", "b") == yoke.distance("b", "a"), TypeError, r"\.distance"),
        (lambda: yoke.align(["Ala"], ["Gly"], matrix="BLOSUM62"), yoke.InputError, "not 'Ala'"),
        (lambda: yoke.alignments(["A"], [["Gly"]], matrix="BLOSUM62"), yoke.InputError, "not 'Gly'"),
        (lambda: yoke.SubstitutionMatrix(["Ala"], [[1]]), yoke.InputError, "not 'Ala'"),
        (lambda: yoke.align("a", "b", mismatch=-1), yoke.InputError, "subtracted"),
        (lambda: not yoke.align("a", "b"), TypeError, r"\.score"),
        (lambda: yoke.align("a", "b", matrix="some/file"), yoke.InputError, "pathlib.Path"),
        (lambda: yoke.distances("ab", ["b"]), TypeError, r"write \[a\]"),
        (lambda: yoke.distances(["a", None]), TypeError, r"a\[1\] must be a sequence"),
        (lambda: yoke.distances(["a"], ["a", "b"], zipped=True), yoke.InputError, "1 and 2"),
        (lambda: yoke.distances(["a"], zipped=True), yoke.InputError, "two lists"),
        (lambda: yoke.alignments(["a", "b"], top=1), yoke.InputError, "top needs two lists"),
        (lambda: yoke.alignments(["a"], ["b"], top=0), yoke.InputError, "at least 1"),
        (lambda: yoke.align("a", "b", match=2**40), yoke.InputError, "32 bits"),
        (lambda: yoke.align("a", "b", matrix="BLOSUM62", match=1), yoke.InputError, "takes the place"),
        (lambda: yoke.align("a", "b", matrix="nothing"), yoke.InputError, "BLOSUM62"),
        (
            lambda: yoke.align("a", "b", matrix=yoke.SubstitutionMatrix("ab", [[1, 2, 3, 4]])),
            yoke.InputError,
            "as many",
        ),
        (lambda: yoke.align("a", "z", matrix=yoke.SubstitutionMatrix("a", [[1]])), yoke.InputError, "z"),
        (lambda: yoke.alignment_cost("€", "a"), yoke.InputError, "0 to 255"),
        (lambda: yoke.Context(threads=-1), yoke.InputError, "threads"),
    ],
)
def test_bad_input_is_explained(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_hybrid_report_shows_both_devices(on, random):
    strings = [plain.text(random, 100) for _ in range(60)]
    report = pickle.loads(pickle.dumps(yoke.distances(strings, strings, **on))).report
    other = "gpu" if on["context"] is None else "test"
    kinds = {"cpu": {"cpu"}, "gpu": {other}, "hybrid": {"cpu", other}}[on["device"]]
    assert {part.kind for part in report.devices if part.work > 0} == kinds
    assert sum(map(report.work_fraction, report.devices)) == pytest.approx(1)
    assert sum(map(report.work_on, kinds)) == 60 * 60 * 4 * 100
    assert str(report).startswith(on["device"])


def test_a_forced_gpu_never_falls_back(script):
    source = """
        import yoke
        for call in (yoke.distance, yoke.recurrence(lambda at, x, y: at.west + x)):
            try:
                call("a", "b", device="gpu")
            except yoke.DeviceError as error:
                print(str(error).split(":")[0])
    """
    assert script(source, CUDA_VISIBLE_DEVICES="") == "no usable GPU\nno usable GPU"
