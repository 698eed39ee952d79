"""Several classes, and scales."""

import pandas as pd
import pytest

from helpers.data.reading import AmbiguousFileError


@pytest.mark.parametrize("scale", [range(1, 6), "1..5", "1, 2,3,4,5", [1.0, 2, "3", 4, 5]])
def test_a_scale_keeps_whole_numbers_and_unused_steps(read_labels, scale):
    labels, account = read_labels(["5", " 2.0", "None", "", "5"], scale=scale)
    expected = pd.Categorical([5, 2, 5], categories=[1, 2, 3, 4, 5], ordered=True)
    pd.testing.assert_extension_array_equal(labels.array, expected)
    assert (account.missing["blank"], account.ordered, account.positive) == (2, True, {})
    assert "Scale: '1' (0), '2' (1), '3' (0), '4' (0), '5' (2)." in account.describe()


@pytest.mark.parametrize(
    ("cells", "options", "classes", "expected"),
    [
        (["−4", "+4", "0"], {"scale": "-4..4"}, list(range(-4, 5)), [-4, 4, 0]),
        (["HIGH", "low"], {"scale": "Low,mid,high"}, ["Low", "mid", "high"], ["high", "Low"]),
        (["0.5", "1"], {"scale": "0,0.5,1"}, [0, 0.5, 1], [0.5, 1]),
        (["no", "Unsure", "skip"], {"classes": "yes,no,unsure"}, ["yes", "no", "unsure"], ["no", "unsure"]),
        (["a", "NA", "unsure"], {"classes": ["a", "b", "NA"]}, ["a", "b", "NA"], ["a", "NA"]),
        (
            ["Yes", "No", "Unsure", "n/a"],
            {"classes": "all"},
            ["No", "Unsure", "Yes"],
            ["Yes", "No", "Unsure"],
        ),
        (["1", "0", "unknown", "skip"], {"classes": "all"}, ["0", "1", "unknown"], ["1", "0", "unknown"]),
        (
            ["CAT", "cat", "cat", "dog", "owl"],
            {"classes": "all"},
            ["cat", "dog", "owl"],
            [*["cat"] * 3, "dog", "owl"],
        ),
        (["10", "9", "0"], {"classes": "all"}, [0, 9, 10], [10, 9, 0]),
        (['"so, so"'], {"classes": 'good,"so, so",bad'}, ["good", "so, so", "bad"], ["so, so"]),
    ],
)
def test_classes_keep_the_users_values(read_labels, cells, options, classes, expected):
    labels = read_labels(cells, **options)[0]
    assert (labels.cat.categories.tolist(), labels.tolist()) == (classes, expected)
    assert labels.cat.ordered == ("scale" in options)


@pytest.mark.parametrize(
    ("cells", "options", "guesses"),
    [
        (["yes", "no"], {"classes": "yes,no"}, 0),
        (["yes", "no"], {"classes": "all"}, 0),
        (["no", "yes"], {"scale": "yes,no"}, 0),
        (["spam", "ham"], {"classes": "ham,spam"}, 1),
    ],
)
def test_two_classes_are_always_one_and_zero(read_labels, cells, options, guesses):
    labels, account = read_labels(cells, **options)
    assert (labels.tolist(), labels.dtype, len(account.guesses)) == ([1, 0], "int64", guesses)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["1", "5", "6"], {"scale": "1..5"}, "row 4: '6' .* off the scale"),
        (["1", "2.5"], {"scale": "1..5"}, "row 3: '2.5' .* off the scale"),
        (["a", "none"], {"classes": "a,b,c"}, "row 3: 'none' .* not among the classes"),
        (["cat", "cat", "dog", "dog", "cta"], {"classes": "all"}, "row 6: 'cta' .* misspelling of 'cat'"),
        (["yes", "yes", "yes", "no", "Y", "Y"], {"classes": "all"}, "row 6: 'Y' .* same as 'yes'"),
        (range(102), {"classes": "all"}, "limit is 101 classes"),
        (["1"], {"scale": "0..101"}, "from 2 to 101"),
        (["1"], {"scale": range(10**12)}, "from 2 to 101"),
        (["1"], {"scale": "5..1"}, "lowest first"),
        (["1"], {"scale": 5}, "as in 1..5"),
        (["1"], {"scale": [3, 2, 1]}, "lowest number first"),
        (["a"], {"classes": "a,b,A"}, "twice"),
        (["1"], {"scale": "1..5", "classes": "all"}, "do not go together"),
        (["1"], {"scale": "1..5", "positive": 0}, "do not go together"),
    ],
)
def test_faulty_classes(read_labels, cells, options, message):
    with pytest.raises(ValueError, match=message):
        read_labels(cells, **options)


@pytest.mark.parametrize(
    ("cells", "choices"),
    [
        (["-2", "0", "2"], [{"scale": "-2..2"}, {"classes": "all"}, {"positive": ["2"]}]),
        (["yes", "no", "maybe"] * 2, [{"classes": "all"}, {"positive": ["yes"]}]),
    ],
)
def test_three_labels_and_no_option_stop_with_the_options_that_read_them(read_labels, cells, choices):
    with pytest.raises(AmbiguousFileError) as error:
        read_labels(cells)
    assert [reading.options for reading in error.value.readings] == choices
    assert ("--scale=-2..2" in str(error.value)) == ("-2" in cells)
