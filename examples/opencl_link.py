"""Compile two OpenCL units, link them through a library, and reload the result.

Nothing here knows of the layer. See docs/opencl.md for how to run it with and without.
"""

import numpy as np
import pyopencl as cl

HEADER = "typedef struct { float slope, offset; } Line;\nfloat apply(Line line, float x);"
LIBRARY = """#include "line.h"
float apply(Line line, float x) { return line.slope * x + line.offset; }
"""
KERNEL = """#include "line.h"
kernel void transform(global float *values, float slope) {
  size_t i = get_global_id(0);
  values[i] = apply((Line){slope, 1}, values[i]);
}
"""


def main() -> None:
    context = cl.create_some_context(interactive=False)
    headers = [("line.h", cl.Program(context, HEADER))]
    helper, kernel = (
        cl.Program(context, text).compile(["-cl-kernel-arg-info"], headers=headers)
        for text in (LIBRARY, KERNEL)
    )
    library = cl.link_program(context, [helper], ["-create-library"])
    binaries = cl.link_program(context, [kernel, library]).binaries
    print(f"the executable has {len(binaries[0])} bytes, and starts with {binaries[0][:8]!r}")

    transform = cl.Program(context, context.devices, binaries).build().transform
    names = [transform.get_arg_info(i, cl.kernel_arg_info.NAME) for i in range(transform.num_args)]
    print(f"{transform.function_name}({', '.join(names)})")

    queue = cl.CommandQueue(context)
    values = np.arange(1000, dtype=np.float32)
    expected = 2 * values + 1
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    transform(queue, values.shape, None, buffer, np.float32(2))
    cl.enqueue_copy(queue, values, buffer)
    print("PASS" if np.array_equal(values, expected) else "FAIL")


if __name__ == "__main__":
    main()
