"""Times NPP's distance transform against SciPy's: python3 distance.py WEFT_PREFIX"""

import ctypes
import importlib
import sys
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# By name, since the linters' Python does not have them.
numpy = importlib.import_module("numpy")
ndimage = importlib.import_module("scipy.ndimage")


class Size(ctypes.Structure):
    _fields_ = (("width", ctypes.c_int), ("height", ctypes.c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (("stream", ctypes.c_void_p), ("device_properties", ctypes.c_uint64 * 5))


def check(status: int, what: str) -> None:
    if status != 0:
        sys.exit(f"{what} failed with status {status}")


class Weft:
    def __init__(self, prefix: Path) -> None:
        self.cuda = ctypes.CDLL(str(prefix / "lib/libweft-cuda.so"))
        self.npp = ctypes.CDLL(str(prefix / "lib/libweft-npp.so"))
        self.context = StreamContext()
        check(self.npp.nppGetStreamContext(ctypes.byref(self.context)), "nppGetStreamContext")

    def prepare(self, image: Any, distances: Any) -> Callable[[], None]:
        """The CPU device works on NumPy's arrays where they are. Sites are zeros."""
        size = Size(image.shape[1], image.shape[0])
        needed = ctypes.c_size_t()
        status = self.npp.nppiDistanceTransformPBAGetBufferSize(size, ctypes.byref(needed))
        check(status, "nppiDistanceTransformPBAGetBufferSize")
        scratch = ctypes.create_string_buffer(needed.value)
        source = (ctypes.c_void_p(image.ctypes.data), image.strides[0], 0, 0)
        outputs = (*(None, 0) * 3, ctypes.c_void_p(distances.ctypes.data), distances.strides[0])
        transform = self.npp.nppiDistanceTransformPBA_8u64f_C1R_Ctx

        def run() -> None:
            check(transform(*source, *outputs, size, scratch, None, self.context), "the transform")
            check(self.cuda.cudaDeviceSynchronize(), "cudaDeviceSynchronize")

        return run


def images() -> Iterator[tuple[str, Any]]:
    random = numpy.random.default_rng(1)
    for side, density in ((256, 0.01), (2048, 0.0001), (2048, 0.01), (2048, 0.5)):
        yield f"{side}x{side}, {density:.2%} sites", random.random((side, side)) >= density
    y, x = numpy.ogrid[-1024:1024, -1024:1024]
    yield "2048x2048, a disc", x * x + y * y < 900**2


def compare(weft: Weft, name: str, image: Any) -> None:
    distances = numpy.empty(image.shape)
    sides = (weft.prepare(image, distances), lambda: ndimage.distance_transform_edt(image))
    sides[0]()
    check(0 if numpy.array_equal(distances, sides[1]()) else 1, "the comparison of the answers")
    # By turns, so that both meet the same noise.
    rounds = [[timeit.timeit(side, number=1) for side in sides] for _ in range(5)]
    ours, theirs = (min(times) for times in zip(*rounds, strict=True))
    print(f"| {name} | {ours * 1e3:.3f} | {theirs * 1e3:.3f} | {theirs / ours:.2f} |", flush=True)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    weft = Weft(Path(sys.argv[1]))
    print("\n| Case | Weft (ms) | SciPy (ms) | Speed-up |\n|---|--:|--:|--:|")
    for name, image in images():
        compare(weft, name, image)


if __name__ == "__main__":
    main()
