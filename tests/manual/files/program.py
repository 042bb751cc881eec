"""The manual's program.py, which opens the driver as PyCUDA does."""

import ctypes
import sys

sys.exit(ctypes.CDLL("libcuda.so.1").cuInit(0))
