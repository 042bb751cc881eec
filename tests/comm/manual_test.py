"""Checks that the code in the manual compiles, and builds its first program.

Usage: manual_test.py WEFTCC MANUAL PROGRAM
"""

import re
import subprocess
import sys
from pathlib import Path

# What the fragments take for granted.
PRELUDE = """
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <atomic>
#include <weft/comm.hpp>
using namespace weft::comm;
extern Communicator world;
extern cudaStream_t stream;
extern cl_command_queue queue;
extern cl_mem buffer;
extern std::vector<float> values, edge, halo;
extern int count, peer, left, right;
extern std::atomic<bool> has_landed;
"""

weftcc, manual, program = sys.argv[1:]
first, *fragments = re.findall(r"```cpp\n(.*?)```", Path(manual).read_text(), re.DOTALL)
functions = [f"void fragment_{number}() {{\n{code}}}\n" for number, code in enumerate(fragments)]
Path(f"{program}.cu").write_text(first)
Path(f"{program}-fragments.cu").write_text(PRELUDE + "".join(functions))
for arguments in (
    [f"{program}.cu", "-lweft-comm", "-o", program],
    ["-c", f"{program}-fragments.cu", "-o", f"{program}-fragments.o"],
):
    subprocess.run([weftcc, "-std=c++20", *arguments], check=True)
