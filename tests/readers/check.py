"""
Opens lumenfit's outputs with VTK, VMTK and nibabel, and checks that each lies on the scan:

    micromamba create -y -p vmtk -c conda-forge vmtk nibabel
    vmtk/bin/python tests/readers/check.py build/lumenfit

The scans are phantoms, turned obliquely, mirrored and moved far from the origin, so that no mistake of frame can pass.
"""

from __future__ import annotations

import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import nibabel
import numpy as np
import vtk
from numpy.typing import NDArray
from vmtk import vmtkbranchextractor, vmtkcenterlinegeometry
from vtk.util.numpy_support import vtk_to_numpy

Array = NDArray[np.float64]
LABEL = '=1+2, <é> & "x"'
MESH_READERS = {".stl": vtk.vtkSTLReader, ".ply": vtk.vtkPLYReader, ".obj": vtk.vtkOBJReader}


class Case:
    """An oblique phantom, its true centreline, and the network extracted from it."""

    def __init__(self, command: str, kind: str, folder: Path) -> None:
        self.command, self.kind, self.folder = command, kind, folder
        self.run("phantom", kind, "-o", ".")
        pose = np.eye(4)
        pose[:3, :3] = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
        pose[:3, :3] *= -np.sign(np.linalg.det(pose))
        pose[:3, 3] = (120, -85, 310)
        straight: Any = nibabel.load(folder / "volume.nii.gz")
        self.scan: Any = nibabel.Nifti1Image(np.asarray(straight.dataobj), pose @ straight.affine)
        self.scan.set_qform(self.scan.affine, 1)
        nibabel.save(self.scan, folder / "scan.nii")
        points, truth = (json.loads((folder / name).read_text()) for name in ("points.json", "truth.json"))
        for item in points["points"] + truth["vertices"]:
            item["position"] = nibabel.affines.apply_affine(pose, item["position"]).tolist()
        points["points"][0]["label"] = LABEL
        (folder / "points.json").write_text(json.dumps(points))
        self.axis = np.array([vertex["position"] for vertex in truth["vertices"]])
        self.radii = np.array([vertex["radius"] for vertex in truth["vertices"]])
        self.run("extract", "scan.nii", "points.json", "-o", "network.json")
        self.network = json.loads((folder / "network.json").read_text())

    def run(self, *arguments: str) -> None:
        done = subprocess.run([self.command, *arguments], cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def export(self, ending: str) -> Path:
        self.run("export", "network.json", "--volume", "scan.nii", "-o", "out" + ending)
        return self.folder / ("out" + ending)

    def distances(self, ras: Array) -> Array:
        """From each point to each true vertex."""
        result: Array = np.linalg.norm(ras[:, None] - self.axis, axis=2)
        return result

    def expect_centreline(self, ras: Array, radii: Array) -> None:
        """It covers the true one, with its radii, and the scan is bright there as nibabel places it."""
        distances = self.distances(ras)
        assert distances.min(axis=1).mean() < 0.15
        assert (distances.min(axis=0) < 2 * self.radii).all()
        assert np.median(abs(radii - self.radii[distances.argmin(axis=1)])) < 0.05
        voxels = np.rint(nibabel.affines.apply_affine(np.linalg.inv(self.scan.affine), ras)).astype(int)
        imaging = self.network["imaging"]
        bright = self.scan.get_fdata()[tuple(voxels.T)] > (imaging["lumen"] + imaging["background"]) / 2
        assert bright.mean() > 0.95


def read_vtp(path: Path) -> Any:
    ElementTree.parse(path)
    reader = vtk.vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    assert reader.GetOutput().GetFieldData().GetAbstractArray("SPACE").GetValue(0) == "RAS"
    return reader.GetOutput()


def points_of(data: Any) -> Array:
    return np.array(vtk_to_numpy(data.GetPoints().GetData()), dtype=float)


def values_of(arrays: Any, name: str) -> Array:
    return np.array(vtk_to_numpy(arrays.GetArray(name)), dtype=float)


def run_vmtk(script: Any, centrelines: Any) -> Any:
    script.Centerlines = centrelines
    script.LogOn = 0
    script.Execute()
    return script.Centerlines


def paths(case: Case) -> None:
    data = read_vtp(case.export(".vtp"))
    case.expect_centreline(points_of(data), values_of(data.GetPointData(), "MaximumInscribedSphereRadius"))
    assert data.GetCellData().GetAbstractArray("Inlet").GetValue(0) == LABEL
    split = run_vmtk(vmtkbranchextractor.vmtkBranchExtractor(), data)
    groups, blanked = (values_of(split.GetCellData(), name) for name in ("GroupIds", "Blanking"))
    assert len(set(groups[blanked == 0])) == {"small-tree": 7, "loop": 3, "curve": 1}[case.kind]
    # VMTK may give each arm of a wide fork a blanked group of its own, even on the true centreline.
    lines = values_of(split.GetCellData(), "CenterlineIds")
    steps = {step for line in set(lines) for step in pairwise(groups[(lines == line) & (blanked == 0)])}
    assert case.kind != "small-tree" or list(Counter(parent for parent, _ in steps).values()) == [2, 2, 2]
    measured = run_vmtk(vmtkcenterlinegeometry.vmtkCenterlineGeometry(), data)
    lengths = {branch["id"]: branch["length"] for branch in case.network["branches"]}
    ids = np.split(values_of(data.GetPointData(), "BranchId"), vtk_to_numpy(data.GetLines().GetOffsetsArray())[1:-1])
    expected = [sum(lengths[int(branch)] for branch in set(line)) for line in ids]
    assert np.allclose(values_of(measured.GetCellData(), "Length"), expected, rtol=0.01)
    assert np.isfinite(values_of(measured.GetPointData(), "Curvature")).all()


def graph(case: Case) -> None:
    data = read_vtp(case.export(".graph.vtp"))
    case.expect_centreline(points_of(data), values_of(data.GetPointData(), "Radius"))
    assert data.GetNumberOfLines() == len(case.network["branches"])
    assert data.GetPointData().GetAbstractArray("Label").GetValue(0) == LABEL
    pieces = vtk.vtkConnectivityFilter()
    pieces.SetInputData(data)
    pieces.SetExtractionModeToAllRegions()
    pieces.Update()
    assert pieces.GetNumberOfExtractedRegions() == 1


def curves(case: Case) -> None:
    markups = json.loads(case.export(".mrk.json").read_text())["markups"]
    assert {curve["coordinateSystem"] for curve in markups} == {"LPS"}
    lps = np.array([point["position"] for curve in markups for point in curve["controlPoints"]])
    radii = np.concatenate([curve["measurements"][0]["controlPointValues"] for curve in markups])
    case.expect_centreline(lps * np.array([-1.0, -1, 1]), radii)
    assert markups[0]["controlPoints"][0]["label"] == LABEL


def table(case: Case) -> None:
    rows = list(csv.DictReader(case.export(".csv").read_text().splitlines()))
    numbers = np.array([[float(row[key]) for key in ("r", "a", "s", "radius_mm")] for row in rows])
    case.expect_centreline(numbers[:, :3], numbers[:, 3])
    assert rows[0]["label"] == "'" + LABEL


def swc(case: Case) -> None:
    rows = np.loadtxt(case.export(".swc"))
    case.expect_centreline(rows[:, 2:5], rows[:, 5])
    assert (rows[:, 6] < rows[:, 0]).all() and len(rows) == len(case.network["edges"]) + 1


def surfaces(case: Case) -> None:
    meshes = [read_vtp(case.export(".surface.vtp"))]
    for ending, make_reader in MESH_READERS.items():
        path, reader = case.export(ending), make_reader()
        assert b"SPACE=RAS" in path.read_bytes()[:200]
        reader.SetFileName(str(path))
        reader.Update()
        meshes.append(reader.GetOutput())
    solids = vtk.vtkSTLReader()
    solids.SetFileName(str(case.export(".ascii.stl")))
    solids.Update()
    assert solids.GetHeader().startswith("wall\n") and "SPACE=RAS" in solids.GetHeader()
    for mesh in [*meshes, solids.GetOutput()]:
        faults = vtk.vtkFeatureEdges()
        faults.SetInputData(mesh)
        faults.FeatureEdgesOff()
        faults.Update()
        assert mesh.GetNumberOfPolys() > 0 and faults.GetOutput().GetNumberOfLines() == 0
        assert np.median(abs((case.distances(points_of(mesh)[::5]) - case.radii).min(axis=1))) < 0.1


def expect_mask(case: Case, path: Path) -> None:
    mask: Any = nibabel.load(path)
    assert mask.shape == case.scan.shape and np.allclose(mask.affine, case.scan.affine, atol=1e-3)
    ras = nibabel.affines.apply_affine(mask.affine, np.argwhere(mask.get_fdata() >= 0.5))
    assert ((case.distances(ras) - case.radii).min(axis=1) < 0.2).mean() > 0.98
    assert (case.distances(ras).min(axis=0) < case.radii).all()


def masks(case: Case) -> None:
    for ending in (".nii.gz", ".binary.nii.gz", ".labels.nii"):
        expect_mask(case, case.export(ending))


def slicer(case: Case) -> None:
    """Slicer hands a module its scan as NRRD, in LPS."""
    module = Path(case.command).parent / "slicer/Lumenfit"
    assert ElementTree.fromstring(subprocess.check_output([module, "--xml"])).tag == "executable"
    lps = (np.diag([-1, -1, 1, 1]) @ case.scan.affine)[:3].T
    vectors = ["({},{},{})".format(*vector) for vector in lps]
    header = (
        f"NRRD0004\ntype: float\ndimension: 3\nsizes: {' '.join(map(str, case.scan.shape))}\n"
        "space: left-posterior-superior\n"
        f"space directions: {' '.join(vectors[:3])}\nspace origin: {vectors[3]}\nendian: little\nencoding: raw\n\n"
    )
    (case.folder / "scan.nrrd").write_bytes(header.encode() + case.scan.get_fdata().astype("<f4").tobytes("F"))
    arguments = ["--centrelines", "model.vtp", "--labelmap", "map.nii", "scan.nrrd", "points.json"]
    subprocess.run([str(module), *arguments], cwd=case.folder, check=True, stdout=subprocess.DEVNULL)
    data = read_vtp(case.folder / "model.vtp")
    case.expect_centreline(points_of(data), values_of(data.GetPointData(), "Radius"))
    expect_mask(case, case.folder / "map.nii")


def main() -> None:
    checks: list[Callable[[Case], None]] = [paths, graph, curves, table, swc, surfaces, masks, slicer]
    for kind in ("small-tree", "loop", "curve"):
        with tempfile.TemporaryDirectory() as folder:
            case = Case(str(Path(sys.argv[1]).resolve()), kind, Path(folder))
            for check in checks:
                check(case)
                print(f"{kind}: {check.__name__} ok")


if __name__ == "__main__":
    main()
