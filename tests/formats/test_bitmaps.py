"""Pictures as patterns."""

import io

import numpy as np
import pytest
from PIL import Image

import lifeplus as lp

SOUP = lp.Pattern.random((70, 40), seed=1).cropped(((-30, 0), (99, 39))).to_array()


def saved(pixels, format="PNG", mode=None, **options):
    Image.fromarray(pixels.astype(np.uint8)).convert(mode).save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


@pytest.mark.parametrize("format", ["PNG", "GIF", "BMP", "TIFF", "PPM", "WEBP"])
@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
def test_dark_pixels_are_cells(format, mode, tmp_path, caplog):
    (tmp_path / "a").write_bytes(saved(255 - 255 * SOUP, format, mode, lossless=True))
    assert (lp.load(tmp_path / "a").to_array() == SOUP).all()
    assert not caplog.text


def test_clear_pixels_are_dead_and_shades_get_a_note(caplog):
    assert lp.parse(saved(np.array([[[0, 0, 0, 0], [9, 9, 9, 255], [254, 255, 255, 255]]]))) == lp.parse("b2o!")
    assert "not pure white" in caplog.text


def test_refusals():
    with pytest.raises(lp.FormatError, match="damaged"):
        lp.parse(saved(255 * SOUP)[:99])
    with pytest.raises(lp.FormatError, match="over the limit"):
        lp.parse(b"P4 9000 9000 ")


@pytest.mark.parametrize("format", ["PNG", "TIFF", "PPM"])
@pytest.mark.parametrize("grey", [5000, 65534])
def test_sixteen_bits_of_grey_are_not_white(format, grey):
    Image.fromarray(np.where(SOUP, grey, 65535).astype(np.uint16)).save(stream := io.BytesIO(), format)
    assert (lp.parse(stream.getvalue()).to_array() == SOUP).all()
