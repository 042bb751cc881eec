// Two chemicals spread and react on a torus, and grow into a coral: the Gray-Scott model. Two steps
// are recorded as a graph, which then runs many times. The host checks the last step.
//
//   weftcc -fsycl -O2 coral.cpp -o coral && ./coral

#include <chrono>
#include <sycl/sycl.hpp>

namespace {

constexpr int width = 128;  // Both are powers of two.
constexpr int height = 64;
constexpr int steps = 6000;
constexpr float feeding = 0.0545F;
constexpr float dying = 0.062F;

struct Dish {
  float food[height][width];
  float coral[height][width];
};

struct Cell {
  float food, coral;
};

float spreading(const float (&field)[height][width], int y, int x) {
  return field[(y - 1) & (height - 1)][x] + field[(y + 1) & (height - 1)][x] +
         field[y][(x - 1) & (width - 1)] + field[y][(x + 1) & (width - 1)] - (4 * field[y][x]);
}

/// Kernels and the host both call it.
Cell next(const Dish& dish, int y, int x) {
  const float food = dish.food[y][x];
  const float coral = dish.coral[y][x];
  const float growth = food * coral * coral;
  return {food + (0.2F * spreading(dish.food, y, x)) - growth + (feeding * (1 - food)),
          coral + (0.1F * spreading(dish.coral, y, x)) + growth - ((feeding + dying) * coral)};
}

void seed(sycl::queue& queue, Dish* dish) {
  queue.parallel_for(sycl::range(height, width), [=](sycl::id<2> at) {
    const sycl::float2 place(at[1], at[0]);
    const bool is_seed = sycl::distance(place, sycl::float2(44, 28)) < 5 ||
                         sycl::distance(place, sycl::float2(80, 37)) < 6;
    dish->food[at[0]][at[1]] = is_seed ? 0.5F : 1;
    dish->coral[at[0]][at[1]] = is_seed ? 0.25F : 0;
  });
}

void grow(sycl::queue& queue, const Dish* before, Dish* after) {
  queue.parallel_for(sycl::range(height, width), [=](sycl::id<2> at) {
    const auto [food, coral] = next(*before, static_cast<int>(at[0]), static_cast<int>(at[1]));
    after->food[at[0]][at[1]] = food;
    after->coral[at[0]][at[1]] = coral;
  });
}

/// A character shows four cells, from every other row.
void draw(const Dish& dish) {
  constexpr const char* quadrants[] = {" ", "▘", "▝", "▀", "▖", "▌", "▞", "▛",
                                       "▗", "▚", "▐", "▜", "▄", "▙", "▟", "█"};
  const auto is_alive = [&](int y, int x) { return dish.coral[y][x] > 0.22F ? 1 : 0; };
  for (int y = 0; y < height; y += 4) {
    for (int x = 0; x < width; x += 2) {
      std::cout << quadrants[is_alive(y, x) + (2 * is_alive(y, x + 1)) + (4 * is_alive(y + 2, x)) +
                             (8 * is_alive(y + 2, x + 1))];
    }
    std::cout << '\n';
  }
}

bool follows(const Dish& after, const Dish& before) {
  float total = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!(std::abs(after.coral[y][x] - next(before, y, x).coral) < 1e-6F)) return false;
      total += after.coral[y][x];
    }
  }
  return total > 0.05F * width * height;  // The seeds alone are far less.
}

}  // namespace

int main() try {
  sycl::queue queue{sycl::property::queue::in_order()};
  Dish* const dishes = sycl::malloc_shared<Dish>(2, queue);

  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  grow(queue, dishes, dishes + 1);
  grow(queue, dishes + 1, dishes);
  graph.end_recording();
  const auto two_steps = graph.finalize();

  seed(queue, dishes);
  const auto began = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; step += 2) queue.ext_oneapi_graph(two_steps);
  queue.wait_and_throw();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - began;

  draw(dishes[0]);
  const bool is_right = follows(dishes[0], dishes[1]);
  std::printf("%d steps on %d x %d cells took %.1f ms on %s.\nThe last step is %s.\n", steps, width,
              height, time.count(), queue.get_device().get_info<sycl::info::device::name>().c_str(),
              is_right ? "right" : "WRONG");
  sycl::free(dishes, queue);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const sycl::exception& error) {
  std::fprintf(stderr, "coral: %s\n", error.what());
  return EXIT_FAILURE;
}
