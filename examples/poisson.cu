// Solves -(u_xx + u_yy) = f on the unit square, with u = 0 on its edge, by spectral elements that
// are dealt to the ranks. An iteration of conjugate gradients is five kernels, a gather-scatter and
// two all-reduces, all in one CUDA graph. The answer is known, so each order shows its error.
//
//   weftcc -std=c++20 -O2 poisson.cu -lweft-comm -lstb -o poisson && mpirun -n 2 ./poisson

#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <weft/gather_scatter.hpp>

namespace comm = weft::comm;
using std::numbers::pi;

constexpr int side = 6;         // Elements along the square.
constexpr int most_nodes = 13;  // Along an element.

double exact(double x, double y) { return std::exp(2 * x) * sinpi(4 * x) * sinpi(3 * y); }
double force(double x, double y) {
  return (((25 * pi * pi) - 4) * exact(x, y)) -
         (16 * pi * std::exp(2 * x) * cospi(4 * x) * sinpi(3 * y));
}

/// The Gauss-Lobatto-Legendre nodes on [-1, 1].
struct Basis {
  explicit Basis(int order) : n(order + 1) {
    double legendre[most_nodes];
    for (int i = 0; i < n; ++i) {
      node[i] = -cospi(double(i) / order);
      for (int step = 0; step < 50; ++step) {  // Newton's method.
        legendre[i] = std::legendre(order, node[i]);
        node[i] -= (node[i] - (std::legendre(order - 1, node[i]) / legendre[i])) / n;
        node[i] = std::clamp(node[i], -1.0, 1.0);
      }
      weight[i] = 2 / (order * n * legendre[i] * legendre[i]);
    }
    const auto slope = [&](int of, int at) {
      return of != at ? legendre[at] / legendre[of] / (node[at] - node[of])
                      : ((at == order) - (at == 0)) * order * n / 4.0;
    };
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        for (int k = 0; k < n; ++k) stiffness[i][j] += weight[k] * slope(i, k) * slope(j, k);
      }
    }
  }

  /// The polynomial that is 1 at node `i` and 0 at the others.
  double shape(int i, double x) const {
    double value = 1;
    for (int j = 0; j < n; ++j) value *= j == i ? 1 : (x - node[j]) / (node[i] - node[j]);
    return value;
  }

  int n;
  double node[most_nodes]{};
  double weight[most_nodes]{};
  double stiffness[most_nodes][most_nodes]{};
};

struct Dot {
  double now = 1;
  double before = 1;
};

/// A block for each element, and a thread for each of its nodes.
__device__ int point() {
  return (((blockIdx.x * blockDim.y) + threadIdx.y) * blockDim.x) + threadIdx.x;
}

__global__ void laplace(Basis basis, const double* share, const double* p, double* w) {
  const int i = threadIdx.x, j = threadIdx.y, n = basis.n;
  const double* const element = p + (blockIdx.x * n * n);
  double sum = 0;
  for (int k = 0; k < n; ++k) {
    sum += basis.weight[j] * basis.stiffness[i][k] * element[(j * n) + k];
    sum += basis.weight[i] * basis.stiffness[j][k] * element[(k * n) + i];
  }
  w[point()] = share[point()] > 0 ? sum : 0;
}

__global__ void dot(int points, const double* share, const double* a, const double* b,
                    Dot* result) {
  double sum = 0;
  for (int at = threadIdx.x; at < points; at += warpSize) sum += share[at] * a[at] * b[at];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(0xffffffff, sum, distance);
  }
  if (threadIdx.x == 0) *result = {sum, result->now};
}

__global__ void turn(const Dot* rr, const double* r, double* p) {
  p[point()] = r[point()] + (rr->now / rr->before * p[point()]);
}

__global__ void advance(const Dot* rr, const Dot* pw, const double* p, const double* w, double* u,
                        double* r) {
  u[point()] += rr->now / pw->now * p[point()];
  r[point()] -= rr->now / pw->now * w[point()];
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Memory that both the host and kernels use.
template <class T>
struct Managed : std::span<T> {
  explicit Managed(std::size_t count) {
    T* start = nullptr;
    check(cudaMallocManaged(&start, (count + 1) * sizeof(T)));
    std::uninitialized_value_construct_n(start, count);
    std::span<T>::operator=({start, count});
  }
  Managed(const Managed&) = delete;
  ~Managed() { cudaFree(this->data()); }
  operator T*() const { return this->data(); }
};

/// This rank's elements, and the answer on them.
class Solver {
 public:
  Solver(comm::Communicator& world, int order)
      : world_(world),
        basis_(order),
        first_(side * side * world.rank() / world.size()),
        elements_((side * side * (world.rank() + 1) / world.size()) - first_) {}

  /// Returns the number of iterations.
  int solve() {
    // Nodes in the same place have the same id. Those on the edge have none, and stay at 0.
    std::vector<std::int64_t> ids(points_);
    Managed<double> share(points_), r(points_), p(points_), w(points_);
    Managed<Dot> rr(1), pw(1);
    for (int at = 0; at < points_; ++at) {
      const Node node = node_at(at);
      const int last = side * (n_ - 1);
      ids[at] =
          node.column % last == 0 || node.row % last == 0 ? 0 : (node.row * last) + node.column;
      r[at] = ids[at] != 0 ? node.area * force(node.x, node.y) : 0;
    }
    comm::GatherScatter assembly(world_, ids);
    assembly.apply(r, comm::Reduction::sum);
    const std::vector<int> copies = assembly.multiplicity();
    for (int at = 0; at < points_; ++at) share[at] = ids[at] != 0 ? 1.0 / copies[at] : 0;

    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t iteration = nullptr;
    const dim3 nodes(n_, n_);
    const auto add_up = [&](double* a, double* b, Dot* result) {
      dot<<<1, 32, 0, stream>>>(points_, share, a, b, result);
      world_.all_reduce(comm::one(result->now), comm::one(result->now), comm::Reduction::sum,
                        stream);
    };
    check(cudaStreamCreate(&stream));
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add_up(r, r, rr);
    turn<<<elements_, nodes, 0, stream>>>(rr, r, p);
    laplace<<<elements_, nodes, 0, stream>>>(basis_, share, p, w);
    assembly.apply(w, comm::Reduction::sum, stream);
    add_up(p, w, pw);
    advance<<<elements_, nodes, 0, stream>>>(rr, pw, p, w, u_, r);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&iteration, graph));

    int count = 0;
    for (; rr[0].now > 1e-27 && count < 10'000; count += 10) {
      for (int ahead = 0; ahead < 10; ++ahead) check(cudaGraphLaunch(iteration, stream));
      check(cudaStreamSynchronize(stream));
    }
    check(cudaGraphExecDestroy(iteration));
    check(cudaGraphDestroy(graph));
    check(cudaStreamDestroy(stream));
    return count;
  }

  /// The largest error at a node, and the L2 norm of the answer.
  std::pair<double, double> measure() const {
    double error = 0, square = 0;
    for (int at = 0; at < points_; ++at) {
      const Node node = node_at(at);
      error = std::max(error, std::abs(u_[at] - exact(node.x, node.y)));
      square += node.area * u_[at] * u_[at];
    }
    world_.all_reduce(comm::one(error), comm::one(error), comm::Reduction::max).wait();
    world_.all_reduce(comm::one(square), comm::one(square), comm::Reduction::sum).wait();
    return {error, std::sqrt(square)};
  }

  /// Red where the answer is positive, and blue where it is negative.
  void draw(const char* path) const {
    constexpr int cell = 64, width = side * cell;
    std::vector<std::uint32_t> pixels(width * width);
    std::vector<double> shapes;
    for (int at = 0; at < cell * n_; ++at) {
      shapes.push_back(basis_.shape(at % n_, (((2 * (at / n_)) + 1.0) / cell) - 1));
    }
    for (int at = 0; at < elements_ * cell * cell; ++at) {
      const int element = at / cell / cell, y = at / cell % cell, x = at % cell;
      double value = 0;
      for (int k = 0; k < n_ * n_; ++k) {
        value +=
            u_[(element * n_ * n_) + k] * shapes[(x * n_) + (k % n_)] * shapes[(y * n_) + (k / n_)];
      }
      const auto pale = std::uint32_t(255 * (1 - std::tanh(std::abs(value) / 3)));
      const int row = ((first_ + element) / side * cell) + y,
                column = ((first_ + element) % side * cell) + x;
      pixels[(row * width) + column] =
          value > 0 ? 0xff0000ff + (pale * 0x10100) : 0xffff0000 + (pale * 0x101);
    }
    world_.all_reduce(pixels, pixels, comm::Reduction::bit_or).wait();
    if (world_.rank() == 0 && stbi_write_png(path, width, width, 4, pixels.data(), 0) == 0) {
      throw std::runtime_error(std::string("cannot write ") + path);
    }
  }

 private:
  struct Node {
    int column, row;
    double x, y, area;
  };

  Node node_at(int at) const {
    const int element = first_ + (at / n_ / n_), i = at % n_, j = at / n_ % n_;
    const int across = element % side, down = element / side;
    return {(across * (n_ - 1)) + i, (down * (n_ - 1)) + j,
            (across + ((basis_.node[i] + 1) / 2)) / side,
            (down + ((basis_.node[j] + 1) / 2)) / side,
            basis_.weight[i] * basis_.weight[j] / (4 * side * side)};
  }

  comm::Communicator& world_;
  Basis basis_;
  int first_, elements_, n_ = basis_.n, points_ = elements_ * n_ * n_;
  Managed<double> u_{std::size_t(points_)};
};

int main(int argc, char** argv) try {
  const char* const picture = argc > 1 ? argv[1] : "poisson.png";
  auto world = comm::Communicator::world();
  if (world.size() > side * side) throw std::runtime_error("there are more ranks than elements");
  const bool speaks = world.rank() == 0;
  if (speaks) std::printf("order  iterations     error  norm of the answer\n");

  bool is_spectral = true;
  double last_error = INFINITY;
  for (int order = 2; order <= 10; order += 2) {
    Solver solver(world, order);
    const int iterations = solver.solve();
    const auto [error, norm] = solver.measure();
    if (speaks) std::printf("%5d  %10d  %8.1e  %.13f\n", order, iterations, error, norm);
    std::fflush(stdout);
    is_spectral &= error < std::exchange(last_error, error) / 30 && std::isfinite(norm);
    if (order == 10) solver.draw(picture);
  }
  if (speaks) {
    std::printf("The error %s with the order. Saved %s\n",
                is_spectral ? "falls exponentially" : "DOES NOT FALL exponentially", picture);
  }
  return is_spectral ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "poisson: %s\n", error.what());
  return EXIT_FAILURE;
}
