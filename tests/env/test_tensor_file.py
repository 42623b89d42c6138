import numpy as np
import pytest
import safetensors.numpy

from holdem_env import HoldemError
from holdem_env.tensor_file import read_arrays, write_arrays

ARRAYS = {
    **{kind: np.arange(3).astype(kind) for kind in ("?", "u1", "i2", "f2", "i8", "f8", "u8")},
    "scalar": np.array(2.5, np.float32),
    "empty": np.zeros((0, 3), np.int32),
    "transposed": np.arange(6, dtype=np.float32).reshape(2, 3).T,
}


@pytest.fixture
def path(tmp_path):
    write_arrays(tmp_path / "a", "thing", 2, ARRAYS, {"note": "é"})
    return tmp_path / "a"


def test_we_and_the_library_read_back_what_was_written(path):
    arrays, about = read_arrays(path, "thing", 3)
    assert about == {"format": "holdem-thing", "version": 2, "note": "é"}
    for read in (arrays, safetensors.numpy.load_file(path)):
        assert read.keys() == ARRAYS.keys()
        for name, array in ARRAYS.items():
            np.testing.assert_array_equal(read[name], array, strict=True)


def test_the_same_arrays_in_any_order_give_the_same_bytes(path):
    before = path.read_bytes()
    write_arrays(path, "thing", 2, dict(reversed(ARRAYS.items())), {"note": "é"})
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "asked", "message"),
    [
        (lambda data: b"", ("thing", 2), "damaged or is no thing"),
        (lambda data: data[:-1], ("thing", 2), "damaged or is no thing"),
        (lambda data: data[:-1] + b"?", ("thing", 2), "checksum"),
        (lambda data: data.replace(b'"u1"', b'"u0"'), ("thing", 2), "checksum"),
        (lambda data: data.replace(b"u00e9", b"u00e8"), ("thing", 2), "checksum"),
        (lambda data: b"PK\x03\x04" + data, ("thing", 2), "pickle"),
        (bytes, ("agent", 2), "is no agent; its format is 'holdem-thing'"),
        (bytes, ("thing", 1), "version 2.*upgrade"),
        (bytes, ("thing", 2, 100), "limit of 100 bytes"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(damage, asked, message, path):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(HoldemError, match=message):
        read_arrays(path, *asked)


def test_a_type_that_the_format_lacks_leaves_the_old_file(path):
    with pytest.raises(HoldemError, match="no complex128, for z"):
        write_arrays(path, "thing", 2, {"z": np.ones(1, complex)}, {})
    assert read_arrays(path, "thing", 2)[0].keys() == ARRAYS.keys()
