"""Writes small sound files for the fuzzer to start from, into a folder for each parser in the working folder."""

import bz2
import gzip
import json
import struct
import zlib
from pathlib import Path
from typing import Any

VOXELS = bytes(range(96))  # 2 x 3 x 4 x 2 shorts


def nifti_1(order: str, magic: bytes) -> bytes:
    header = bytearray(352)
    struct.pack_into(order + "i", header, 0, 348)
    struct.pack_into(order + "8h", header, 40, 4, 2, 3, 4, 2, 1, 1, 1)
    struct.pack_into(order + "3h11f", header, 70, 4, 16, 0, *[1] * 8, 352 if b"+" in magic else 0, 2, 1)
    struct.pack_into(order + "2h18f", header, 252, 1, 1, *[0] * 6, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0)
    header[344:347] = magic
    return bytes(header) + VOXELS


def nifti_2() -> bytes:
    header = bytearray(544)
    struct.pack_into("<i8s2h8q", header, 0, 540, b"n+2\0\r\n\x1a\n", 16, 32, 3, 2, 3, 4, 1, 1, 1, 1)
    struct.pack_into("<8dq", header, 104, *[1] * 8, 544)
    return bytes(header) + VOXELS


def nrrd(grid: str, storage: str, data: bytes) -> bytes:
    return f"NRRD0004\n# note\ntype: short\n{grid}\nendian: big\nkey:=value\nencoding: {storage}\n\n".encode() + data


def metaimage(axes: int, storage: str, data: bytes, file: str = "LOCAL") -> bytes:
    matrix = " ".join("1" if k % (axes + 1) == 0 else "0" for k in range(axes * axes))
    return (
        f"NDims = {axes}\nDimSize = 2 3 4 2\nElementSpacing = 1 2 0.5 1\nOffset = 1 2 3 0\nTransformMatrix = {matrix}\n"
        f"ElementType = MET_SHORT\n{storage}\nElementDataFile = {file}\n"
    ).encode() + data


DIGITS = " ".join(map(str, range(48))).encode()
GRIDS = [
    'dimension: 3\nsizes: 2 3 8\nspacings: 1 2 3\naxis mins: 0 1 2\ncenters: cell cell node\nunits: "mm" "cm" "um"',
    "dimension: 4\nspace: RAS\nsizes: 2 2 3 4\nspace directions: none (1,0,0) (0,1,0) (0,0,2)\nspace origin: (1,2,3)\n"
    'kinds: list domain domain space\nspace units: "mm" "mm" "mm"',
    "dimension: 4\nspace dimension: 4\nsizes: 2 3 4 2\nspace directions: (1,0,0,0) (0,1,0,0) (0,0,1,0) (0,0,0,1)",
]
STORAGES = [
    ("raw\nbyte skip: -1", VOXELS),
    ("gzip\nline skip: 1", b"\n" + gzip.compress(VOXELS)),
    ("bzip2", bz2.compress(VOXELS)),
    ("ascii", DIGITS),
    ("raw\ndata file: input.img", b""),
]
PLACES: list[dict[str, Any]] = [{"position": [1, 2, z], "label": "a"} for z in range(4)]
NETWORK = {
    "format": "lumenfit-network", "version": 1, "space": "LPS", "model": "paper", "imaging": {"noise": 1},
    "points": [{"id": 4, "role": "inlet", **PLACES[0]}, {"id": 2, "role": "anchor", **PLACES[1]}, PLACES[2]],
    "connections": [[4, 2]], "edges": [[0, 1], [1, 2], [2, 0], [1, 3]],
    "vertices": [{"radius": 1, "point": 4, **PLACES[0]}, {"radius": 2, "anchor": True, **PLACES[1]},
                 {"radius": 1, "support": 0.2, **PLACES[2]}, PLACES[3]],
    "branches": [{"id": 1, "first_edge": 0, "edge_count": 2}], "gaps": [{"branch": 1, "length": 1, **PLACES[0]}],
}
MARKUPS = {"markups": [
    {"type": "ClosedCurve", "coordinateSystem": "RAS", "coordinateUnits": ["um"], "controlPoints": PLACES},
    {"type": "Fiducial", "controlPoints": [{"selected": False, **PLACES[0]}, {"positionStatus": "undefined"}]},
]}
TABLES = [
    "1,2,3,inlet\n4.5,-5e1,6\n",
    "left ICA: (1, 2, 3)\nM1 4\t5 6\n",
    "1 1 2 3\n2 4 5 6\n",
    "# x y z name\n1 2 3 two words\n",
    '\ufeffTitle\r\nName;X (cm);Y_lps;pos z;role\r\n;mm;mm;[um]\r\n"a;""é";1,5;\u22122;3;anchor\r\nTotal;1;2;3\r\n',
    "label\tl\tp\ts\tdefined\tselected\nF\t1\t2\t3\t1\t0\nG\t\t\t\t0\t1\n",
    "# space: voxel\ni|j|k|Gefäß\n1|1|1|a\n",
    "# Markups fiducial file version = 5.6\n# CoordinateSystem = 0\n# columns = id\n1,1,2,3,0,0,0,1,1,1,0,a,,,2,0\n",
    "# numPoints = 1\na,1,2,3,1,1\n",
]

SEEDS = {
    "nifti": [nifti_1("<", b"n+1"), nifti_1(">", b"ni1"), nifti_2(), gzip.compress(nifti_1(">", b"n+1"), 0),
              gzip.compress(nifti_2()[:99]) + gzip.compress(nifti_2()[99:])],
    "nrrd": [nrrd(grid, *storage) for grid in GRIDS for storage in STORAGES],
    "metaimage": [metaimage(4, "ElementByteOrderMSB = True\nHeaderSize = -1", VOXELS),
                  metaimage(3, "CompressedData = True\nCompressedDataSize = 9", zlib.compress(VOXELS)),
                  metaimage(3, "BinaryData = False\nElementNumberOfChannels = 1", DIGITS),
                  metaimage(3, "DistanceUnits = um\nHeaderSize = 2", b"", "input.img")],
    "slices": [b"".join(bytes([1, n, 0, 0, 0, 0, 3 * n, 16]) for n in range(5))],
    "tables": [text.encode() for text in TABLES] + [TABLES[0].encode("utf-16")],
    "json": [json.dumps(NETWORK).encode(), json.dumps(MARKUPS).encode()],
}

Path("input.img").write_bytes(VOXELS)
for parser, seeds in SEEDS.items():
    Path(parser).mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        Path(parser, f"seed-{number}").write_bytes(seed)
