"""Meshes and MagicaVoxel files, read back by libraries that had no part in writing them; and histories as volumes."""

import gzip
from collections import Counter
from pathlib import Path

import meshio
import numpy as np
import pygltflib
import pytest
import trimesh

import lifeplus as lp
from lifeplus.render.palette import Palette
from tests.support.oracle import Game

MESHES = "stl", "obj", "glb"


def coloured_soup():
    return lp.Universe(lp.Pattern.random("6x5x4", seed=1, colours=4).shifted(10**12, -7, 3), "4555", colours=4).pattern


def cells_of(pattern):
    """From their least corner."""
    points = np.pad(pattern.cells() - pattern.bounds.min, ((0, 0), (0, 3 - pattern.dimensions)))
    return dict(zip(map(tuple, points.tolist()), pattern.states().tolist(), strict=True))


def read_glb(path):
    file = pygltflib.GLTF2().load_binary(path)
    ((primitive,),) = (mesh.primitives for mesh in file.meshes)

    def rows(number, width):
        accessor = file.accessors[number]
        kind = {pygltflib.FLOAT: "<f4", pygltflib.UNSIGNED_INT: "<u4", pygltflib.UNSIGNED_BYTE: "u1"}
        view = file.bufferViews[accessor.bufferView]
        data = file.binary_blob()[view.byteOffset : view.byteOffset + view.byteLength]
        return np.frombuffer(data, kind[accessor.componentType]).reshape(-1, width)

    triangles, linear = rows(primitive.indices, 3), rows(primitive.attributes.COLOR_0, 4)[:, :3] / 255
    colours = 255 * (1.055 * linear ** (1 / 2.4) - 0.055)
    return rows(primitive.attributes.POSITION, 3)[triangles].astype(float), colours[triangles]


def read_mesh(path):
    """Corners indexed [triangle, corner, axis], and their colours if it has any."""
    if str(path).endswith(".glb"):
        return read_glb(path)
    with np.errstate(over="ignore"):
        mesh = meshio.read(path)
    corners = mesh.points[mesh.cells_dict["triangle"]].astype(float)
    return corners[..., :3], 255 * corners[..., 3:] if corners.shape[2] > 3 else None


def volume(corners):
    return np.linalg.det(corners).sum() / 6


def edges(corners):
    return Counter((tuple(one[k - 1]), tuple(one[k])) for one in corners.tolist() for k in range(3))


@pytest.mark.parametrize("extension", MESHES)
def test_a_mesh_is_the_outside_of_the_cells_in_their_colours(extension, tmp_path):
    pattern = coloured_soup()
    pattern.save(path := tmp_path / f"soup.{extension}")
    (corners, colours), cells = read_mesh(path), cells_of(pattern)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    behind, before = ([*map(tuple, (corners.mean(axis=1) + way * normals) // 1)] for way in (-0.5, 0.5))
    steps = np.vstack([np.eye(3), -np.eye(3)])
    faces = [(cell, other) for cell in cells for step in steps if (other := tuple(cell + step)) not in cells]
    assert Counter(zip(behind, before, strict=True)) == dict.fromkeys(faces, 2)
    assert volume(corners) == pytest.approx(pattern.population)
    if extension != "stl":
        wanted = Palette.of(pattern).states[[cells[cell] for cell in behind]]
        assert abs(colours - wanted[:, np.newaxis]).max() < (4 if extension == "glb" else 0.5)


@pytest.mark.parametrize("extension", MESHES)
def test_overlapping_cubes_are_one_closed_solid(extension, command):
    lp.Pattern.from_cells([(0, 0, 0), (1, 1, 0), (2, 2, 1)]).save("three.rle3")
    assert command("convert", "three.rle3", f"a.{extension}", "-r", "4555", "--overlap", 0.125).status == 0
    corners, _ = read_mesh(f"a.{extension}")
    found = edges(corners)
    assert all(count == found[end, start] == 1 for (start, end), count in found.items())
    assert len({start for start, _ in found}) - len(found) // 2 + len(corners) == 2  # Euler's, for one piece
    assert volume(corners) == pytest.approx(3 * 1.25**3 - 1.25 * 0.25**2 - 0.25**3)


def read_vox(path):
    from midvoxio.parser import Parser  # not earlier, since it would set up logging

    file = Parser(path).parse()
    whole = file.full_vox[-1]
    return {tuple(cell): int(whole[tuple(cell)]) for cell in np.argwhere(whole).tolist()}, file


@pytest.mark.parametrize("source", [None, "wireworld-clock", "glider", "x = 3, y = 2, rule = 345/2/6\n.AB$CDE!"])
def test_magicavoxel_holds_cells_states_and_the_colours_of_pictures(source, tmp_path):
    pattern = (lp.parse if "!" in source else lp.load)(source) if source else coloured_soup()
    pattern.save(tmp_path / "a.vox")
    cells, file = read_vox(tmp_path / "a.vox")
    assert cells == cells_of(pattern)
    for state in pattern.populations:
        assert file.palettes[0][state - 1] == (*Palette.of(pattern).states[state], 255)


def test_a_long_pattern_is_several_models_in_their_places(tmp_path):
    pattern = lp.Pattern.random("600x3x300", 0.002, seed=2)
    pattern.save(tmp_path / "a.vox")
    cells, file = read_vox(tmp_path / "a.vox")
    assert (cells, len(file.voxels)) == (cells_of(pattern), 6)


@pytest.mark.parametrize(
    ("size", "floor"), [((2000, 1999, 3), 0), ((1, 1, 1000), 0), ((3, 300, 1500), -500), ((1, 1, 2000), -1000)]
)
def test_every_model_lies_within_magicavoxels_world(size, floor, tmp_path):
    from midvoxio.parser import Parser

    lp.Pattern.from_cells([(0, 0, 0), last := np.subtract(size, 1).tolist()]).save(tmp_path / "a.vox")
    file = Parser(tmp_path / "a.vox").parse()
    centres = np.array([node.frames[0]["_t"].split() for node in file.ntrns[1:]], int)
    sides = np.array(file.sizes[:2])  # the reader adds the whole scene as a third model
    least = centres - sides // 2
    assert (least.min() >= -1000, (least + sides).max() <= 1000, least[0, 2]) == (True, True, floor)
    one, other = (corner + model[0][:3] for corner, model in zip(least, file.voxels[:2], strict=True))
    assert (other - one).tolist() == last


def test_a_gltf_is_matt_and_upright_as_pictures_are(tmp_path):
    lp.parse("3o$o!").save(path := tmp_path / "a.glb")
    file = pygltflib.GLTF2().load_binary(path)
    material = file.materials[file.meshes[0].primitives[0].material].pbrMetallicRoughness
    assert (material.metallicFactor, material.baseColorFactor) == (0, [1, 1, 1, 1])
    shown = trimesh.load_mesh(path)  # this applies the nodes' transforms, as viewers do
    assert (shown.bounds.tolist(), shown.volume) == ([[0, 0, 0], [3, 2, 1]], pytest.approx(4))
    assert shown.center_mass == pytest.approx([1.25, 1.25, 0.5])  # y runs up, and the long row is on top


@pytest.mark.parametrize(
    ("options", "game"),
    [
        ([], Game()),
        (["--colours", 2, "--size", "6x6"], Game(size=(6, 6), edge="wrap", colours=2)),
        (["-r", "23/3/4"], Game(states=4)),
    ],
)
def test_a_history_has_a_sheet_for_each_generation(options, game, command):
    assert command("convert", "r-pentomino", "start.rle", *options).status == 0
    assert command("convert", "start.rle", "a.rle3", "-g", 2, "--history", 9).status == 0
    start, saved = lp.load("start.rle"), lp.load("a.rle3")
    cells = dict(zip(map(tuple, start.cells().tolist()), start.states().tolist(), strict=True))
    wanted = {(*cell, z): state for z in range(9) for cell, state in game.after(cells, 2 + z).items()}
    assert saved == lp.Pattern.from_cells(wanted, list(wanted.values())) == lp.spacetime(start.advanced(2), 9)


def test_a_history_stays_as_it_is_and_makes_a_model(command):
    history = lp.spacetime(lp.load("glider"), 20)
    assert history.advanced(3) == history
    assert command("convert", "glider", "a.stl.gz", "--history", 20).status == 0
    Path("a.stl").write_bytes(gzip.decompress(Path("a.stl.gz").read_bytes()))
    assert volume(read_mesh("a.stl")[0]) == pytest.approx(100)


def test_stl_says_that_it_loses_colours(command, caplog):
    assert command("run", "duo-chains", "-g", 1, "-o", "a.stl").status == 0
    assert "cannot hold the pattern's colours" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["diehard", "a.stl", "-g", 200], "no cells"),
        (["o2000$o!", "a.vox"], "at most 2,000 cells long, not 1x2001"),
        (["o100000$o!", "a.glb"], "at most 100,000 cells long"),
        (["glider", "a.vox", "--overlap", 0.1], "not in MagicaVoxel"),
        (["glider", "a.rle", "--overlap", 0.1], "not in RLE"),
        (["glider", "-", "--overlap", 0.1], "goes with a FILE"),
        (["glider", "a.stl", "--overlap", 0.5], "from 0.01 to 0.45"),
        (["glider", "a.stl", "--overlap", "nan"], "from 0.01 to 0.45"),
        (["glider", "a.rle", "--history", 5], "cannot hold a 3D pattern"),
        (["glider", "a.stl", "--history", 0], "1 or more"),
        (["glider", "a.stl", "--history", "10^9"], "at most 100,000"),
        (["bays-4555-glider", "a.stl", "--history", 5], "a volume already"),
        (["soup", "a.obj", "--memory", "1MB"], "triangles needs"),
    ],
)
def test_mistakes_leave_no_file(arguments, said, command):
    result = command("convert", *arguments)
    assert (result.status, said in result.err, list(Path().iterdir())) == (2, True, []), result.err
