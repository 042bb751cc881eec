// Checks each kernel in CUDA, and prints its time in milliseconds.

#include "cases.cuh"
#include "measure.cuh"

namespace {

/// The buffers of one launch.
class Arguments {
 public:
  Arguments() = default;
  Arguments(const Arguments&) = delete;
  ~Arguments() { std::for_each(blocks_.begin(), blocks_.end(), cudaFree); }

  template <class Parameter, class T>
  Parameter pass(const T& value) {
    return value;
  }

  template <class Parameter, class T>
  Parameter pass(const std::vector<T>& values) {
    void*& block = blocks_.emplace_back();
    CHECK(cudaMalloc(&block, values.size() * sizeof(T)));
    CHECK(cudaMemcpy(block, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return static_cast<Parameter>(block);
  }

  template <class Parameter, class T>
  Parameter pass(const Result<T>& result) {
    const Parameter block = pass<Parameter>(std::vector<T>(result.count));
    is_right = [block, &result] {
      std::vector<T> found(result.count);
      CHECK(cudaMemcpy(found.data(), block, found.size() * sizeof(T), cudaMemcpyDeviceToHost));
      return result.is_right(found);
    };
    return block;
  }

  std::function<bool()> is_right;

 private:
  std::vector<void*> blocks_;
};

struct InCuda {
  template <class... Parameters, class... Values>
  void operator()(const char* name, void (*kernel)(Parameters...), Shape shape,
                  const Values&... values) const {
    Arguments arguments;
    measure(name, kernel, shape, arguments, arguments.pass<Parameters>(values)...);
  }

  template <class... Parameters>
  static void measure(const char* name, void (*kernel)(Parameters...), Shape shape,
                      const Arguments& arguments, Parameters... passed) {
    void* addresses[] = {&passed...};
    const auto launch = [&] {
      CHECK(cudaLaunchKernel(kernel, shape.grid, shape.block, addresses, shape.shared_bytes));
    };
    launch();
    const bool is_right = arguments.is_right();
    report(name, milliseconds_by_events(launch), is_right);
  }
};

}  // namespace

int main(int argc, char** argv) { run_every_case(InCuda(), wants_small(argc, argv)); }
