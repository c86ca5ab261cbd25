"""The eval command, beside NumPy."""

import os
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def model(sources):
    """Makes a division of the inputs a and b, with the tensor that is given."""

    def make(data_type, shape="dimensionality: 0", output="out"):
        text = (sources / "armnn/quantized-division.json").read_text()
        text = text.replace("dimensions: [2, 2]", shape).replace("QuantisedAsymm8", data_type)
        Path("model.json").write_text(text.replace('"out"', f'"{output}"'))
        return "model.json"

    return make


def values(tensorvet, path, a, b):
    return tensorvet.json("eval", path, "-i", f"a={a}", "-i", f"b={b}")["outputs"][0]["values"]


def test_inline_values_give_the_exact_quotients(tensorvet, model):
    quantized = model("QuantisedAsymm8", "dimensions: [2, 2]")
    assert values(tensorvet, quantized, "0,5,24,21", "4,1,6,7") == [0, 5, 4, 3]
    floats = model("Float32", "dimensions: [2, 2, 1, 1]")
    assert values(tensorvet, floats, "100,40,226,9", "[5, 8, 1, 3]") == [20, 5, 226, 3]
    assert values(tensorvet, floats, "1,-1,0,inf", "0,0,0,2") == ["inf", "-inf", "nan", "inf"]


@pytest.mark.parametrize(
    ("data_type", "dtype"),
    [("Float32", "<f4"), ("Float32", ">f4"), ("Float16", "<f2"), ("Float16", ">f2")],
)
@pytest.mark.parametrize("order", ["C", "F"])
def test_arrays_are_read_as_numpy_writes_them(tensorvet, model, data_type, dtype, order):
    random = np.random.default_rng(1)
    a, b = (random.normal(size=shape).astype(dtype, order) for shape in [(3, 1, 5), (4, 5)])
    np.save("a.npy", a)
    np.save("b.npy", b)
    tensorvet("eval", model(data_type), "-i", "a=a.npy", "-i", "#1=b.npy", "-o", "out")
    np.testing.assert_array_equal(np.load("out/out.npy"), a / b, strict=True)


def test_a_zero_dimensional_array_is_a_scalar(tensorvet, model):
    np.save("a.npy", np.int32(-7))
    tensorvet("eval", model("Signed32", "dimensionality: 2"), "-i", "a=a.npy", "-ib=2", "-o", "out")
    np.testing.assert_array_equal(np.load("out/out.npy"), np.array(-3, np.int32), strict=True)


def test_undefined_elements_are_named_and_never_invented(tensorvet, model):
    arguments = ["eval", model("Signed32"), "-i", "a=6,1,-2147483648", "-i", "b=3,0,-1"]
    (output,) = tensorvet.json(*arguments)["outputs"]
    assert (output["values"], output["undefined"]) == ([2, None, None], [1, 2])
    tensorvet(*arguments, "-o", "out", status=1)
    assert np.load("out/out.undefined.npy").tolist() == [False, True, True]


def test_a_mask_from_an_earlier_run_does_not_stay_behind(tensorvet, model):
    tensorvet("eval", model("Signed32"), "-i", "a=6", "-i", "b=0", "-o", "out", status=1)
    tensorvet("eval", model("Signed32"), "-i", "a=6", "-i", "b=3", "-o", "out")
    assert os.listdir("out") == ["out.npy"]


def test_an_expectation_of_undefined_elements_alone_is_no_pass(tensorvet, model):
    arguments = ["eval", model("Signed32"), "-i", "a=6,6", "-e", "out=2,7"]
    assert "2 of 2 elements not compared" in tensorvet(*arguments, "-i", "b=0,0", status=2)
    assert "1 of 2 elements not compared" in tensorvet(*arguments, "-i", "b=3,0")


def test_an_expected_value_is_exact_unless_a_tolerance_is_given(tensorvet, model):
    arguments = ["eval", model("QAsymmU8"), "-i", "a=24", "-i", "b=6", "-e", "out=3"]
    assert "element 0 is 4, but 3 was expected" in tensorvet(*arguments, status=1)
    tensorvet(*arguments, "--tolerance", "1")


@pytest.mark.parametrize(
    ("given", "sides"),
    [
        ("c=1,2", ['"c"', '"a" (#0), "b" (#1)']),
        ("a=1,2,3", ["[2] needs 2", "3 were given"]),
        ("a=1,256", ['"256"', "0 to 255"]),
        ("a=wide.npy", ["uint8", "float64", "element 1 is 0.5"]),
        ("a=1,2.5", ['"2.5"', "an integer"]),
        ("a=1,,2", ["a comma follows no value"]),
        ("a=[1,2", ["brackets"]),
        ("a=[[1],2]", ["brackets"]),
        ("a=[[1],[]]", ["rows differ"]),
        ("a=[[1],[2]]", ["shape [2]", "give [2,1]"]),
        ("a=long.npy", ["[2]", "[3]"]),
    ],
)
def test_a_wrong_input_gets_a_message_with_both_sides(tensorvet, model, given, sides):
    np.save("wide.npy", np.array([1, 0.5]))
    np.save("long.npy", np.ones(3, np.uint8))
    path = model("QAsymmU8", "dimensions: [2]")
    output = tensorvet("eval", path, "-i", given, "-i", "b=1,1", status=2)
    assert all(side in output for side in sides), output


@pytest.mark.parametrize("name", ["../escaped", "/tmp/escaped", "..", ""])
def test_a_layers_name_cannot_steer_an_output_out_of_its_folder(tensorvet, model, name):
    tensorvet("eval", model("Float32", output=name), "-i", "a=1", "-i", "b=2", "-o", "out")
    assert sorted(os.listdir()) == ["model.json", "out"]
    (saved,) = Path("out").iterdir()
    assert np.load(saved).tolist() == [0.5]


def test_an_output_does_not_replace_an_input(tensorvet, model):
    np.save("out.npy", np.ones(1, np.float32))
    arguments = ["eval", model("Float32"), "-i", "a=out.npy", "-i", "b=2", "-o", "."]
    assert "--overwrite" in tensorvet(*arguments, status=2)
    assert np.load("out.npy").tolist() == [1]


def test_tosa_divides_floats_in_two_steps(tensorvet, sources):
    quotients = values(tensorvet, sources / "tosa/float-division.json", "41,1", "41,4")
    assert quotients == [float(np.float32(41) * (np.float32(1) / np.float32(41))), 0.25]


@pytest.mark.parametrize(
    "typed",
    ["8 6 4 2", "[[8, 6], [4, 2]]", "[[8. 6.]\n [4. 2.]]", "(8.0, 6e0, +4, 2,)", "[8,6],[4,2]"],
)
def test_values_are_taken_as_people_type_them(tensorvet, model, typed):
    assert values(tensorvet, model("Signed32", "dimensions: [2, 2]"), typed, "2,2,2,2") == [
        4,
        3,
        2,
        1,
    ]


def test_brackets_settle_a_shape_that_the_model_leaves_open(tensorvet, model):
    assert values(tensorvet, model("Signed32"), "[[8],[4]]", "[2,4]") == [4, 2, 2, 1]


def test_numpys_default_types_are_taken_where_the_values_fit_exactly(tensorvet, model):
    np.save("a.npy", np.array([2**24, -6]))
    np.save("b.npy", np.array([2.0, 3.0]))
    np.save("odd.npy", np.array([2**24 + 1, 2**31]))
    for data_type, unfit in [("Signed32", "element 1"), ("Float32", "element 0")]:
        assert values(tensorvet, model(data_type), "a.npy", "b.npy") == [2**23, -2]
        assert unfit in tensorvet("eval", "model.json", "-i", "a=odd.npy", "-i", "b=1", status=2)


def test_a_dash_stands_for_standard_input_and_output(tensorvet, model):
    arguments = ["eval", model("Signed32"), "-i", "a=-", "-i", "b=2"]
    assert "= 4, 3" in tensorvet(*arguments, input="8\r\n6\r\n")
    np.save("a.npy", np.int32([8, 6]))
    with open("a.npy") as source, open("out.npy", "w") as sink:
        assert tensorvet.start(*arguments, "-o", "-", stdin=source, stdout=sink).wait() == 0
    assert np.load("out.npy").tolist() == [4, 3]
    assert "-: valid" in tensorvet("check", "-", input=Path("model.json").read_text())
