"""The OpenCL layer under programs that were written without it."""

import os
import re
import subprocess

from fork import opencl
from support import PROJECT, ROOT, TemporaryFolder

# The bare driver fails these, in calls that the layer answers.
MENDED = {"cl-api-create-program-with-binary", "cl-api-get-kernel-info"}


class Clients(TemporaryFolder):
    def setUp(self):
        super().setUp()
        self.bare = opencl.install_driver(PROJECT) | {"XDG_CACHE_HOME": str(self.folder)}
        self.layered = self.bare | opencl.with_layer(PROJECT)

    def output(self, env, *command):
        done = subprocess.run(
            command, env=os.environ | env, cwd=self.folder, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    def test_piglit(self):
        piglit = opencl.piglit(PROJECT)
        libraries = {"LD_LIBRARY_PATH": f"{piglit}/lib:{piglit.parent}"}

        def result(env, test):
            found = re.findall(r'PIGLIT: {"result": "(\w+)"', self.output(env | libraries, test))
            return found[-1] if found else "crash"

        tests = [t for t in piglit.glob("bin/cl-api-*") if re.search("prog|kernel|compil", t.name)]
        self.assertEqual(len(tests), 16)
        self.assertEqual([t.name for t in tests if result(self.layered, t) != "pass"], [])
        for name in MENDED:
            self.assertEqual(result(self.bare, piglit / "bin" / name), "fail")

    def test_clinfo(self):
        def kernel_lines(env):
            lines = self.output(env, "clinfo", "--raw").splitlines()
            return [line for line in lines if "CL_KERNEL_" in line or "error" in line]

        self.assertRegex(kernel_lines(self.layered)[0], r"WORK_GROUP_SIZE_MULTIPLE +\d+$")
        self.assertEqual(kernel_lines(self.layered), kernel_lines(self.bare))

    def test_pyopencl_example(self):
        output = self.output(self.layered, opencl.python(PROJECT), ROOT / "examples/opencl_link.py")
        self.assertIn("OCLLINK", output)
        self.assertIn("transform(values, slope)\nPASS\n", output)
