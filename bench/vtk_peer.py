"""Peer: VTK's ray caster for unstructured grids against yoke's, on one core.

    python3 bench/vtk_peer.py build/yoke [CUBES [PIXELS]]

It needs the vtk package, and EGL or OSMesa. The mesh is VTK's wavelet on CUBES cubed cubes of five cells
each, 59 by default, and the image has 1024 PIXELS a side. Neither time counts preparing the mesh.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy
import vtk
from vtk.util.numpy_support import vtk_to_numpy

from peer import run_yoke

AZIMUTHS = (20, 65, 110)
ELEVATION = 25
MOST_MEAN_ERROR = 0.01  # of white


def wavelet(cubes: int) -> Any:
    source = vtk.vtkRTAnalyticSource()
    source.SetWholeExtent(*(-(cubes // 2), cubes - cubes // 2) * 3)
    splitter = vtk.vtkDataSetTriangleFilter()
    splitter.SetInputConnection(source.GetOutputPort())
    splitter.Update()
    return splitter.GetOutput()


def volume_of(mesh: Any, transfer: list[tuple[float, ...]]) -> Any:
    mapper = vtk.vtkUnstructuredGridVolumeRayCastMapper()
    mapper.SetInputData(mesh)
    mapper.SetNumberOfThreads(1)
    mapper.AutoAdjustSampleDistancesOff()
    colours, extinctions = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
    for value, red, green, blue, extinction in transfer:
        colours.AddRGBPoint(value, red, green, blue)
        extinctions.AddPoint(value, extinction)
    volume = vtk.vtkVolume()
    volume.SetMapper(mapper)
    volume.GetProperty().SetColor(colours)
    volume.GetProperty().SetScalarOpacity(extinctions)
    return volume


def with_vtk(window: Any, mesh: Any, azimuth: float) -> tuple[float, Any]:
    """A frame's seconds, and its pixels."""
    renderer = window.GetRenderers().GetFirstRenderer()
    turn, rise = numpy.radians([azimuth, ELEVATION])
    to_eye = numpy.array(
        [numpy.cos(rise) * numpy.cos(turn), numpy.cos(rise) * numpy.sin(turn), numpy.sin(rise)]
    )
    camera = renderer.GetActiveCamera()
    camera.ParallelProjectionOn()
    camera.SetParallelScale(mesh.GetLength() / 2)
    camera.SetFocalPoint(mesh.GetCenter())
    camera.SetPosition(mesh.GetCenter() + 2 * mesh.GetLength() * to_eye)
    camera.SetViewUp(0, 0, 1)
    renderer.ResetCameraClippingRange()
    start = time.perf_counter()
    window.Render()
    seconds = time.perf_counter() - start
    width, height = window.GetSize()
    pixels = vtk.vtkUnsignedCharArray()
    window.GetPixelData(0, 0, width - 1, height - 1, 1, pixels, 0)
    return seconds, vtk_to_numpy(pixels).reshape(height, width, 3)[::-1] / 255


def main() -> None:
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    cubes = int(sys.argv[2]) if len(sys.argv) > 2 else 59
    side = int(sys.argv[3]) if len(sys.argv) > 3 else 1024
    mesh = wavelet(cubes)
    low, high = mesh.GetScalarRange()
    transfer: list[tuple[float, ...]] = [(low, 0, 0.3, 1, 0.5 / cubes), (high, 1, 0.6, 0, 3 / cubes)]
    renderer, window = vtk.vtkRenderer(), vtk.vtkRenderWindow()
    renderer.AddVolume(volume_of(mesh, transfer))
    window.AddRenderer(renderer)
    window.SetOffScreenRendering(True)
    window.SetSize(side, side)
    with_vtk(window, mesh, 0)  # finds the cells' neighbours

    times: dict[str, list[float]] = {"yoke": [], "VTK": []}
    with tempfile.TemporaryDirectory() as folder:
        path, table, image = (Path(folder, name) for name in ("mesh.vtk", "transfer.txt", "image.npy"))
        numpy.savetxt(table, transfer)
        writer = vtk.vtkUnstructuredGridWriter()
        writer.SetInputData(mesh)
        writer.SetFileName(str(path))
        writer.SetFileTypeToBinary()
        writer.Write()
        for azimuth in AZIMUTHS:
            view = f"--size={side}", f"--azimuth={azimuth}", f"--elevation={ELEVATION}"
            times["yoke"].append(run_yoke(sys.argv[1], "raycast", path, image, "--transfer", table, *view)[0])
            seconds, expected = with_vtk(window, mesh, azimuth)
            times["VTK"].append(seconds)
            error = abs(numpy.load(image) - expected).mean()
            print(f"From {azimuth} degrees, the pictures differ by {error:.4f} on average", flush=True)
            if error > MOST_MEAN_ERROR:
                sys.exit("yoke and VTK disagree")
    print(f"{mesh.GetNumberOfCells()} cells, {side} x {side}")
    for who, each in times.items():
        print(f"  {who:<8}{statistics.median(each):8.3f} s ({min(each):.3f} to {max(each):.3f})")
    print(f"  ratio {statistics.median(times['VTK']) / statistics.median(times['yoke']):.1f}")


if __name__ == "__main__":
    main()
