// Times the OpenCL program API. ./fork bench runs this with the layer and
// without it. Each line of output is a name, a tab, and milliseconds.

#include "../offload/opencl/test/Inputs/Harness.h"

#include <algorithm>
#include <chrono>

using Sources = std::vector<std::string>;

template <typename WorkT> static double measure(WorkT Work) {
  auto Start = std::chrono::steady_clock::now();
  Work();
  auto Time = std::chrono::steady_clock::now() - Start;
  return std::chrono::duration<double, std::milli>(Time).count();
}

template <typename WorkT>
static void reportMedian(const std::string &Name, WorkT Work) {
  double Times[5];
  for (double &Time : Times)
    Time = measure(Work);
  std::sort(std::begin(Times), std::end(Times));
  std::printf("%s\t%.1f\n", Name.c_str(), Times[2]);
}

/// A kernel, and a chain of functions that each call the one in the next unit.
static Sources makeUnits(int Count) {
  Sources Units = {"float f1(float);\nkernel void k(global float *X) {\n"
                   "  float V = X[get_global_id(0)];\n"
                   "  for (int I = 0; I < 16; ++I)\n    V = f1(V);\n"
                   "  X[get_global_id(0)] = V;\n}\n"};
  for (int I = 1; I < Count; ++I) {
    std::string Next = I + 1 < Count ? "f" + show(I + 1) : "";
    std::string &Unit = Units.emplace_back();
    if (!Next.empty())
      Unit = "float " + Next + "(float);\n";
    Unit += "float f" + show(I) + "(float V) { return " + Next +
            "(V * 0.5f + " + show(I) + "); }\n";
  }
  return Units;
}

static Programs compileAll(const Sources &Units) {
  Programs Objects;
  for (const std::string &Unit : Units)
    Objects.push_back(object(Unit));
  return Objects;
}

static std::string joinAll(const Sources &Units) {
  std::string Text;
  for (const std::string &Unit : Units)
    Text += Unit;
  return Text;
}

/// The two take turns, so that a drift of the machine's speed meets both.
static void compareKernels(const Sources &Units) {
  cl_kernel Kernels[] = {
      clCreateKernel(built(source(joinAll(Units))), "k", nullptr),
      clCreateKernel(linked(compileAll(Units)), "k", nullptr)};
  std::vector<float> Values(1 << 17), Results[2] = {Values, Values};
  size_t Count = Values.size(), Bytes = Count * sizeof(float), Group = 256;
  cl_command_queue Queue =
      clCreateCommandQueueWithProperties(Context, Device, nullptr, nullptr);
  cl_mem Buffer = clCreateBuffer(Context, 0, Bytes, nullptr, nullptr);
  double Best[] = {1e9, 1e9};
  for (int Round = 0; Round < 200; ++Round) {
    int Which = Round % 2;
    clEnqueueWriteBuffer(Queue, Buffer, CL_TRUE, 0, Bytes, Values.data(), 0,
                         nullptr, nullptr);
    clSetKernelArg(Kernels[Which], 0, sizeof(cl_mem),
                   static_cast<void *>(&Buffer));
    Best[Which] =
        std::min(Best[Which], measure([&] {
                   clEnqueueNDRangeKernel(Queue, Kernels[Which], 1, nullptr,
                                          &Count, &Group, 0, nullptr, nullptr);
                   clFinish(Queue);
                 }));
    clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, 0, Bytes, Results[Which].data(),
                        0, nullptr, nullptr);
  }
  expect(Results[0] == Results[1] && Results[0] != Values);
  std::printf("Run, one file\t%.3f\nRun, ten units\t%.3f\n", Best[0], Best[1]);
}

int main() {
  setUp();
  Sources Ten = makeUnits(10);
  compareKernels(Ten);
  reportMedian("Build one file", [&] { built(source(joinAll(Ten))); });
  reportMedian("Compile and link two units",
               [&] { linked(compileAll(makeUnits(2))); });
  reportMedian("Compile and link ten units", [&] { linked(compileAll(Ten)); });
  // The driver alone would take minutes to compile these.
  if (!std::getenv("OPENCL_LAYERS"))
    return 0;
  for (int Count : {10, 100, 500, 1000}) {
    Programs Objects = compileAll(makeUnits(Count));
    reportMedian("Link " + show(Count) + " units", [&] { linked(Objects); });
  }
}
