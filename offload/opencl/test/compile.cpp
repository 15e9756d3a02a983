// Headers, options, macros, logs and callbacks.
// RUN: %build && mkdir "my headers" && %t && test ! -e %t.escaped.h
// RUN: test "$(ls)" = "my headers"

#include "Inputs/Harness.h"

static void testHeaders(const std::string &Self) {
  writeFile("my headers/a.h", "#error the embedded header comes first\n");
  writeFile("my headers/disk.h", "#define DISK 10000\n");
  std::string Absolute = Self + ".escaped.h";
  std::string Climbing = "../../../../../../../.." + Self + ".climbed.h";
  cl_program P = source("#include <a.h>\n#include \"sub dir/b.h\"\n"
                        "#include \"disk.h\"\n#include \"" +
                        Absolute + "\"\n#include \"" + Climbing + "\"\n" +
                        storing("A + B + C + DISK + ABSOLUTE + CLIMBING"));
  cl_int Code = tryCompile(
      P, "-I \"my headers\"",
      {source("\xEF\xBB\xBF#define A 1\r\n"), source("#error the second a.h"),
       source("#include \"c;$(touch x)'.h\"\n#define B 20"),
       source("#define C 300"), source("#define ABSOLUTE 4000"),
       source("#define CLIMBING 500000"), source("")},
      {"a.h", "./a.h", "sub dir/b.h", "sub dir/c;$(touch x)'.h",
       Absolute.c_str(), Climbing.c_str(), "empty.h"});
  expectEqual(run(linked({succeeded(P, Code, __LINE__)})), 514321);
  expect(!std::fopen((Self + ".climbed.h").c_str(), "r"));

  P = source("\n#include \"bad.h\"\n");
  expectEqual(tryCompile(P, "", {source("\n\nint int x;")}, {"bad.h"}),
              CL_COMPILE_PROGRAM_FAILURE);
  expectIn(logOf(P), "from <source>:2:\nbad.h:3:5: error:");
  expectEqual(tryCompile(P, "", {nullptr}, {"bad.h"}), CL_INVALID_PROGRAM);
  expectEqual(tryCompile(P, "", {P}, {nullptr}), CL_INVALID_VALUE);
  expectEqual(tryCompile(P, "", {P}, {}), CL_INVALID_VALUE);
}

static void testOptions() {
  const char *Options = "\t-D ONE -DSUM=\"20 + 300\"\r\n-D CHAR='a' -DGONE "
                        "-UGONE -DTEXT=\\\"$(x);`y`|\\\" -cl-std=cl3.0 "
                        "-cl-fast-relaxed-math -cl-single-precision-constant";
  cl_program P =
      source("#if defined(GONE) || !__FAST_RELAXED_MATH__ || "
             "__OPENCL_C_VERSION__ != 300\n#error\n#endif\n" +
             storing("ONE + SUM + (CHAR == 97) * 4000 + sizeof(TEXT) * 10000 + "
                     "sizeof(1.0) * 1000000"));
  expectEqual(run(built(P, Options)), 4104321);
  expectEqual(text(clGetProgramBuildInfo, P, Device, CL_PROGRAM_BUILD_OPTIONS),
              Options);

  for (const char *Bad : {"-load x.so", "-o x", "@x", "-D", "-DX=\"open",
                          "-cl-std=CL0.5", "-cl-nonsense", "; touch x"}) {
    expectEqual(tryCompile(P, Bad), CL_INVALID_COMPILER_OPTIONS);
    expectIn(logOf(P), "error: ");
    expectEqual(tryBuild(P, Bad), CL_INVALID_BUILD_OPTIONS);
  }
  expectIn(logOf(P), "unknown option ';'");

  P = source("#warning careful\n" + storing("1"));
  expectIn(logOf(built(P)), "<source>:1:2: warning: careful");
  expectEqual(logOf(built(P, "-w")), "");
  expectEqual(tryBuild(P, "-Werror"), CL_BUILD_PROGRAM_FAILURE);
  expectEqual(statusOf(P), CL_BUILD_ERROR);
  expectEqual(typeOf(P), CL_PROGRAM_BINARY_TYPE_NONE);
  expectEqual(run(built(P, "-g -cl-opt-disable -cl-denorms-are-zero "
                           "-cl-mad-enable -cl-no-subgroup-ifp")),
              1);
}

/// A macro is defined exactly if the device lists its extension or feature.
static void testMacros() {
  std::string Listed = text(clGetDeviceInfo, Device, CL_DEVICE_EXTENSIONS);
  std::vector<cl_name_version> Features(200);
  clGetDeviceInfo(Device, CL_DEVICE_OPENCL_C_FEATURES,
                  Features.size() * sizeof(Features[0]), Features.data(),
                  nullptr);
  for (const cl_name_version &Feature : Features)
    Listed += std::string(" ") + Feature.name + " ";
  std::string Text = "#if __OPENCL_VERSION__ != 300 || !__IMAGE_SUPPORT__ || "
                     "!CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE\n#error\n#endif\n";
  for (std::string Name :
       {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_subgroup_ballot",
        "cl_khr_subgroup_rotate", "cl_khr_kernel_clock", "cl_amd_media_ops",
        "__opencl_c_pipes", "__opencl_c_generic_address_space",
        "__opencl_c_atomic_scope_device", "__opencl_c_device_enqueue"}) {
    bool Has = Listed.find(Name + " ") != std::string::npos;
    Text.append(Has ? "#ifndef " : "#ifdef ").append(Name);
    Text.append("\n#error ").append(Name).append("\n#endif\n");
  }
  object(Text, "-cl-std=CL3.0");
}

static void testSourceInParts() {
  const char *Parts[] = {"\xEF\xBB\xBF#define X \\\r\n 7\r\n",
                         "\xEF\xBB\xBFkernel void k(global int *p)IGNORED",
                         "{ *p = X; }"};
  size_t Lengths[] = {0, 31, 12};
  cl_program P = clCreateProgramWithSource(Context, 3, Parts, Lengths, &Status);
  expectEqual(run(built(P)), 7);
  expectEqual(logOf(P), "");
}

static void testCallbacks() {
  auto Note = [](cl_program P, void *Seen) {
    *static_cast<std::string *>(Seen) += show(statusOf(P)) + " ";
  };
  std::string Seen;
  cl_program P = source("int f();" + storing("VALUE"));
  clCompileProgram(P, 0, nullptr, "", 0, nullptr, nullptr, Note, &Seen);
  clBuildProgram(P, 0, nullptr, "-DVALUE=1", Note, &Seen);
  clCompileProgram(P, 0, nullptr, "-DVALUE=f()", 0, nullptr, nullptr, Note,
                   &Seen);
  clLinkProgram(Context, 0, nullptr, "", 1, &P, Note, &Seen, nullptr);
  clLinkProgram(Context, 0, nullptr, "-create-library", 1, &P, Note, &Seen,
                nullptr);
  expectEqual(Seen, "-2 0 0 -2 0 ");
  expectEqual(clBuildProgram(P, 0, nullptr, "", nullptr, &Seen),
              CL_INVALID_VALUE);
}

int main(int, char **Argv) {
  setUp();
  testHeaders(Argv[0]);
  testOptions();
  testMacros();
  testSourceInParts();
  testCallbacks();
}
