"""
VMTK behind lumenfit's command line, so that both are timed on the same files:

    micromamba create -y -p DIR -c conda-forge vmtk
    build/perf/bench --vmtk DIR/bin/python

This is VMTK's fastest route from grey values (threshold, marching cubes, smoothing, Voronoi centrelines), without its
slower level sets. The time of each stage goes to standard error; `import` is Python's start-up, which `total` leaves out.
"""

from __future__ import annotations

import time

START = time.perf_counter()

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import vtk
from numpy.typing import NDArray
from vmtk import vmtkcenterlines
from vtk.util.numpy_support import vtk_to_numpy


def lap(name: str, last: list[float] = [START]) -> None:
    last.append(time.perf_counter())
    print(f"{name} {last[-1] - last[-2]:.3f}", file=sys.stderr)


def run(stage: vtk.vtkAlgorithm, data: vtk.vtkDataObject, **settings: object) -> vtk.vtkDataObject:
    stage.SetInputData(data)
    for name, value in settings.items():
        getattr(stage, f"Set{name}")(*(value if isinstance(value, tuple) else (value,)))
    stage.Update()
    return stage.GetOutput()


def read_clicks(path: Path) -> NDArray[np.float64]:
    """The inlet and the outlets, in RAS."""
    content = json.loads(path.read_text())
    if "markups" in content:
        return np.array([p["position"] for p in content["markups"][0]["controlPoints"]], float) * (-1.0, -1.0, 1.0)
    if content.get("points"):
        return np.array([p["position"] for p in content["points"] if p["role"] in ("inlet", "outlet")])
    degrees = np.bincount(np.ravel(content["edges"]))
    return np.array([v["position"] for v, degree in zip(content["vertices"], degrees) if degree == 1])


def lumen_surface(path: Path, clicks: NDArray[np.float64]) -> vtk.vtkPolyData:
    """The surface halfway between the clicked and the median intensity, in RAS relative to the inlet."""
    reader = vtk.vtkNIFTIImageReader()
    reader.SetFileName(str(path))
    reader.Update()
    lap("read")
    header = reader.GetNIFTIHeader()
    affine = np.array([header.GetSRowX(), header.GetSRowY(), header.GetSRowZ(), (0, 0, 0, 1)])
    image = run(vtk.vtkImageChangeInformation(), reader.GetOutput(), OutputSpacing=(1, 1, 1), OutputOrigin=(0, 0, 0))
    image = run(vtk.vtkImageCast(), image, OutputScalarType=vtk.VTK_FLOAT)
    image = run(vtk.vtkImageGaussianSmooth(), image, StandardDeviation=0.6, RadiusFactor=2.0)
    values = vtk_to_numpy(image.GetPointData().GetScalars()).reshape(image.GetDimensions()[::-1])
    voxels = (np.linalg.inv(affine) @ np.c_[clicks, np.ones(len(clicks))].T)[:3].round().astype(int)
    background = np.median(values[::4, ::4, ::4])
    level = (np.median(values[tuple(voxels[::-1])]) + background) / 2
    for axis in range(3):  # close the vessels that leave the volume
        np.moveaxis(values, axis, 0)[[0, -1]] = background
    surface = run(vtk.vtkFlyingEdges3D(), image, Value=(0, level), ComputeNormals=False)
    affine[:3, 3] -= clicks[0]  # VMTK's tolerances want coordinates near zero
    to_world = vtk.vtkTransform()
    to_world.SetMatrix(affine.ravel())
    surface = run(vtk.vtkTransformPolyDataFilter(), surface, Transform=to_world)
    surface = run(vtk.vtkPolyDataConnectivityFilter(), surface, ExtractionMode=vtk.VTK_EXTRACT_CLOSEST_POINT_REGION,
                  ClosestPoint=(0, 0, 0))
    if np.linalg.det(affine) < 0:
        surface = run(vtk.vtkReverseSense(), surface)
    surface = run(vtk.vtkCleanPolyData(), surface)
    surface = run(vtk.vtkWindowedSincPolyDataFilter(), surface, NumberOfIterations=30, PassBand=0.1, NormalizeCoordinates=True)
    lap("surface")
    return surface


def merge(lines: vtk.vtkPolyData, origin: NDArray[np.float64]) -> dict[str, object]:
    """VMTK repeats the shared stem in every inlet-to-outlet line: keep each line from where it leaves the others."""
    points = vtk_to_numpy(lines.GetPoints().GetData()) + origin
    radii = vtk_to_numpy(lines.GetPointData().GetArray("MaximumInscribedSphereRadius"))
    kept: list[int] = []
    edges = []
    for cell in range(lines.GetNumberOfCells()):
        ids = [lines.GetCell(cell).GetPointId(i) for i in range(lines.GetCell(cell).GetNumberOfPoints())]
        previous = None
        if kept and ids:
            gaps = np.linalg.norm(points[ids][:, None] - points[kept][None], axis=2)
            last = max(np.flatnonzero(gaps.min(1) < 0.1 * radii[ids]), default=0)
            previous, ids = int(gaps[last].argmin()), ids[last + 1 :]
        for i in ids:
            if previous is not None:
                edges.append((previous, len(kept)))
            previous = len(kept)
            kept.append(i)
    vertices = [{"position": points[i].tolist(), "radius": float(radii[i])} for i in kept]
    return {"format": "lumenfit-network", "version": 1, "space": "RAS", "vertices": vertices, "edges": edges}


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("command", "volume", "points", "-o"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    lap("import")
    began = time.perf_counter()
    clicks = read_clicks(arguments.points)
    tracer = vmtkcenterlines.vmtkCenterlines()
    tracer.Surface = lumen_surface(arguments.volume, clicks)
    tracer.SeedSelectorName, tracer.LogOn = "pointlist", 0
    tracer.SourcePoints, tracer.TargetPoints = [0, 0, 0], (clicks[1:] - clicks[0]).ravel().tolist()
    tracer.Resampling, tracer.ResamplingStepLength = 1, 0.5
    tracer.Execute()
    lap("centrelines")
    arguments.o.write_text(json.dumps(merge(tracer.Centerlines, clicks[0])))
    print(f"\ntotal {time.perf_counter() - began:.3f}", file=sys.stderr)


if __name__ == "__main__":
    main()
