// Prints what launching a tiny kernel costs, in microseconds. WITH_DRIVER adds cuLaunchKernel's.

#include <chrono>
#include <string>

#ifdef WITH_DRIVER
#include <cuda.h>
#endif

#include "measure.cuh"

namespace {

/// Short enough that the driver's queue never fills and makes the host wait.
constexpr int chain = 500;
constexpr int samples = 41;

__global__ void count(unsigned* total) { ++*total; }

double microseconds_for(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

class Launches {
 public:
  Launches() {
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMalloc(&total, sizeof *total));
  }

  void wait() const { CHECK(cudaStreamSynchronize(stream)); }

  /// `sample` runs the kernel `chain` times, and returns the time that counts.
  void measure(const std::string& name, auto sample) const {
    CHECK(cudaMemset(total, 0, sizeof *total));
    const double time = median_of(samples, sample) / chain;
    unsigned counted = 0;
    CHECK(cudaMemcpy(&counted, total, sizeof counted, cudaMemcpyDeviceToHost));
    report(name.c_str(), time, counted == (samples + 1) * chain);
  }

  void measure_calls(const std::string& prefix, auto launch, auto synchronise) const {
    const auto launch_chain = [&] {
      for (int each = 0; each < chain; ++each) launch();
    };
    measure(prefix + "enqueue", [&] {
      const double time = microseconds_for(launch_chain);
      synchronise();
      return time;
    });
    measure(prefix + "in a chain", [&] {
      return microseconds_for([&] {
        launch_chain();
        synchronise();
      });
    });
    measure(prefix + "launch and wait", [&] {
      return microseconds_for([&] {
        for (int each = 0; each < chain; ++each) {
          launch();
          synchronise();
        }
      });
    });
  }

  void measure_graph(const std::string& name, int nodes) const {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int node = 0; node < nodes; ++node) count<<<1, 1, 0, stream>>>(total);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    measure(name, [&] {
      return microseconds_for([&] {
        for (int done = 0; done < chain; done += nodes) {
          CHECK(cudaGraphLaunch(executable, stream));
          wait();
        }
      });
    });
  }

  cudaStream_t stream = nullptr;
  unsigned* total = nullptr;
};

}  // namespace

int main() {
  Launches launches;
  launches.measure_calls(
      "", [&] { count<<<1, 1, 0, launches.stream>>>(launches.total); }, [&] { launches.wait(); });
  launches.measure_graph("graph of 1", 1);
  launches.measure_graph("node of 500", chain);

#ifdef WITH_DRIVER
  cudaFunction_t function = nullptr;
  CHECK(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(count)));
  void* arguments[] = {&launches.total};
  launches.measure_calls(
      "driver ",
      [&] { cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, launches.stream, arguments, nullptr); },
      [&] { cuStreamSynchronize(launches.stream); });
#endif
}
