"""What a solver's loops cost. These are counts of instructions, and the same on any machine."""

from fork import compilers, solver
from support import PROJECT, TemporaryFolder

# The most instructions for each element, and the fewest bytes an access.
LIMITS = {
    "triad": (12, 15),
    "scale_simd": (6, 15),
    "plain_sum": (8, 15),
    "scheduled_sum": (12, 7),
    "cg_update": (20, 15),
    "jacobi": (45, 7),
    "interior_sum": (25, 7),
    "row_sums": (20, 15),
    "two_level_sum": (12, 15),
}


class Solver(TemporaryFolder):
    def test_both_languages_get_tiles(self):
        c, fortran = (
            solver.count(PROJECT, compiler(PROJECT), self.folder)
            for compiler in (compilers.ours, compilers.flang)
        )
        for loop, (instructions, access_bytes) in LIMITS.items():
            with self.subTest(loop):
                self.assertLessEqual(c[loop].instructions, instructions)
                self.assertLessEqual(fortran[loop].instructions, instructions)
                self.assertGreaterEqual(c[loop].access_bytes, access_bytes)
                self.assertGreaterEqual(fortran[loop].access_bytes, access_bytes)

    def test_amd_kernels_fill_the_device_and_have_no_stack(self):
        for loop, code in solver.read_machine_code(PROJECT, "gfx90a", self.folder).items():
            with self.subTest(loop):
                self.assertLessEqual(code.registers, 64)
                self.assertEqual(code.stack, 0)
                self.assertEqual(code.bytes_in_flight > 0, LIMITS[loop][1] > 8)
