#include <npp.h>

#include <cmath>
#include <limits>

#include "api/cuda_libraries/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

struct Site {
  int x;
  int y;
};

/// Looks at every site. A tie goes to the least x, and then to the greatest y.
Site nearest_of(const std::vector<Site>& sites, int x, int y) {
  Site best{-1, -1};
  long least = std::numeric_limits<long>::max();
  for (const Site& site : sites) {
    const long across = site.x - x;
    const long down = site.y - y;
    const long squared = across * across + down * down;
    if (squared < least ||
        (squared == least && (site.x < best.x || (site.x == best.x && site.y > best.y)))) {
      best = site;
      least = squared;
    }
  }
  return best;
}

std::size_t scratch_bytes(NppiSize size) {
  std::size_t bytes = 0;
  EXPECT_OK(nppiDistanceTransformPBAGetBufferSize(size, &bytes));
  return bytes;
}

/// An image on the host, with a margin after each row that a transform must leave alone.
template <class T>
struct Image {
  Image(NppiSize size, int channels, T fill = 99)
      : pitch(size.width * channels + 3),
        step(pitch * sizeof(T)),
        values(pitch * size.height, fill) {}

  int pitch;
  int step;
  std::vector<T> values;
};

class Npp : public CudaLibrary {
 protected:
  Npp() {
    EXPECT_OK(nppGetStreamContext(&context));
    context.hStream = stream;
  }

  std::vector<Site> random_sites(NppiSize size, int count) {
    std::vector<Site> sites(count);
    for (Site& site : sites) {
      site = {static_cast<int>(random() % size.width), static_cast<int>(random() % size.height)};
    }
    return sites;
  }

  /// Checks all four outputs. The sites have the values from 5 to 7, or from -1 to 1.
  template <class Source, class Offset, class Distance, class... Last>
  void check(NppStatus (*transform)(Source*, int, Source, Source, Npp16s*, int, Npp16s*, int,
                                    Offset*, int, Distance*, int, NppiSize, Npp8u*, Last...),
             NppiSize size, const std::vector<Site>& sites) {
    const Source least = std::is_signed_v<Source> ? -1 : 5;
    Image<Source> source(size, 1, least);
    Image<Npp16s> voronoi(size, 2);
    Image<Offset> offsets(size, 2);
    Image<Distance> distances(size, 1);
    const DeviceArray got_voronoi(voronoi.values);
    const DeviceArray got_indices(voronoi.values);
    const DeviceArray got_offsets(offsets.values);
    const DeviceArray got_distances(distances.values);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        source.values[y * source.pitch + x] = (x + y) % 2 == 0 ? least - 1 : least + 3;
        const Site site = nearest_of(sites, x, y);
        const int pair = y * voronoi.pitch + 2 * x;
        const long across = x - site.x;
        const long down = y - site.y;
        voronoi.values[pair] = site.x;
        voronoi.values[pair + 1] = site.y;
        offsets.values[pair] = std::is_signed_v<Offset> ? across : std::abs(across);
        offsets.values[pair + 1] = std::is_signed_v<Offset> ? down : std::abs(down);
        distances.values[y * distances.pitch + x] = std::sqrt(across * across + down * down);
      }
    }
    for (const auto [x, y] : sites) {
      source.values[y * source.pitch + x] = least + (x + y) % 3;
    }

    const DeviceArray given(source.values);
    const DeviceArray<Npp8u> scratch(scratch_bytes(size) + 1);
    const auto run = [&](auto... last) {
      return transform(given.get(), source.step, least, least + 2, got_voronoi.get(), voronoi.step,
                       got_indices.get(), voronoi.step, got_offsets.get(), offsets.step,
                       got_distances.get(), distances.step, size, scratch.get() + 1, last...);
    };
    if constexpr (sizeof...(Last) == 2) {
      ASSERT_OK(run(nullptr, context));
    } else {
      ASSERT_OK(run(context));
    }
    SCOPED_TRACE(testing::Message()
                 << size.width << " by " << size.height << ", " << sites.size() << " sites");
    EXPECT_EQ(got_voronoi.read(), voronoi.values);
    EXPECT_EQ(got_indices.read(), voronoi.values);
    EXPECT_EQ(got_offsets.read(), offsets.values);
    EXPECT_EQ(got_distances.read(), distances.values);
  }

  NppStreamContext context{};
};

TEST_F(Npp, EveryTypeOfTransformFindsTheNearestSites) {
  const auto check_each = [&](auto... transforms) {
    (check(transforms, {67, 64}, random_sites({67, 64}, 9)), ...);
  };
#define BOTH(types) \
  nppiDistanceTransformPBA_##types##_C1R_Ctx, nppiDistanceTransformAbsPBA_##types##_C1R_Ctx
  check_each(BOTH(8u16u), BOTH(8s16u), BOTH(16u16u), BOTH(16s16u));
  check_each(BOTH(8u32f), BOTH(8s32f), BOTH(16u32f), BOTH(16s32f));
  check_each(BOTH(8u64f), BOTH(8s64f), BOTH(16u64f), BOTH(16s64f), BOTH(32f64f), BOTH(64f));
}

TEST_F(Npp, TheTransformIsExactAtAnySizeAndDensity) {
  for (const NppiSize size : {NppiSize{1, 1}, {1, 70}, {70, 1}, {2, 3}, {64, 64}}) {
    for (const int count : {1, 2, 30, 1000}) {
      check(nppiDistanceTransformPBA_8u32f_C1R_Ctx, size, random_sites(size, count));
    }
  }
  check(nppiDistanceTransformPBA_8u32f_C1R_Ctx, {515, 203}, random_sites({515, 203}, 40));
}

TEST_F(Npp, ATieGoesToTheLeastXAndThenToTheGreatestY) {
  std::vector<Site> lattice(64);
  for (int index = 0; index < 64; ++index) {
    lattice[index] = {index % 8 * 8, index / 8 * 6};
  }
  check(nppiDistanceTransformPBA_8u16u_C1R_Ctx, {64, 64}, lattice);
  check(nppiDistanceTransformPBA_8u16u_C1R_Ctx, {64, 64}, {{27, 32}, {29, 28}, {32, 27}, {35, 36}});
}

TEST_F(Npp, TheLongestSidesDoNotOverflow) {
  check(nppiDistanceTransformPBA_8u16u_C1R_Ctx, {32767, 2}, {{0, 0}, {2, 1}, {32766, 1}});
  check(nppiDistanceTransformPBA_8u32f_C1R_Ctx, {3, 32767}, {{0, 0}, {1, 32766}, {2, 0}});
}

TEST_F(Npp, AnImageWithNoSiteHasOneBeyondItsCorner) {
  check(nppiDistanceTransformPBA_8u32f_C1R_Ctx, {64, 65}, {});
}

TEST_F(Npp, NanIsNeverASite) {
  const double infinity = std::numeric_limits<double>::infinity();
  const DeviceArray<double> source(std::vector{std::nan(""), std::nan(""), infinity});
  const DeviceArray<Npp8u> scratch(scratch_bytes({3, 1}));
  ASSERT_OK(nppiDistanceTransformPBA_64f_C1R_Ctx(source.get(), 24, -infinity, infinity, nullptr, 0,
                                                 nullptr, 0, nullptr, 0, source.get(), 24, {3, 1},
                                                 scratch.get(), nullptr, context));
  EXPECT_THAT(source.read(), ElementsAre(2, 1, 0));
}

/// The arguments of a small transform, for a test to change.
class NppCall : public Npp {
 protected:
  NppStatus call() {
    return nppiDistanceTransformPBA_8u16u_C1R_Ctx(source, source_step, 0, 0, nullptr, 0, nullptr, 0,
                                                  nullptr, 0, result, result_step, size, scratch,
                                                  context);
  }

  NppiSize size{2, 2};
  const DeviceArray<Npp8u> pixels{std::vector<Npp8u>{0, 1, 1, 1}};
  const DeviceArray<Npp16u> distances{std::vector<Npp16u>(4, 9)};
  const DeviceArray<Npp8u> buffer{scratch_bytes(size)};
  Npp8u* source = pixels.get();
  Npp16u* result = distances.get();
  Npp8u* scratch = buffer.get();
  int source_step = 2;
  int result_step = 4;
};

TEST_F(NppCall, TheTransformWaitsForItsTurnInTheStream) {
  Gate gate(stream);
  ASSERT_OK(cudaMemsetAsync(source + 3, 0, 1, stream));
  ASSERT_OK(call());
  gate.open();
  EXPECT_THAT(distances.read(), ElementsAre(0, 1, 1, 0));
}

TEST_F(NppCall, ACapturedTransformRunsAtEachLaunch) {
  const auto launch = capture([&] { EXPECT_OK(call()); });
  EXPECT_THAT(distances.read(), ElementsAre(9, 9, 9, 9));
  launch();
  EXPECT_THAT(distances.read(), ElementsAre(0, 1, 1, 1));
  pixels.write({1, 0, 0, 1});
  launch();
  EXPECT_THAT(distances.read(), ElementsAre(1, 0, 0, 1));
}

TEST_F(NppCall, NullPointersAreRefused) {
  result = nullptr;
  EXPECT_REFUSED(call(), NPP_NULL_POINTER_ERROR, "all four outputs are null");
  scratch = nullptr;
  EXPECT_REFUSED(call(), NPP_NULL_POINTER_ERROR, "the scratch buffer is null");
  source = nullptr;
  EXPECT_REFUSED(call(), NPP_NULL_POINTER_ERROR, "the source is null");
  EXPECT_REFUSED(nppiDistanceTransformPBAGetBufferSize(size, nullptr), NPP_NULL_POINTER_ERROR,
                 "null");
  EXPECT_REFUSED(nppGetStreamContext(nullptr), NPP_NULL_POINTER_ERROR, "null");
}

TEST_F(NppCall, BadSizesAreRefused) {
  std::size_t bytes = 0;
  EXPECT_REFUSED(nppiDistanceTransformPBAGetBufferSize({64, 32768}, &bytes), NPP_SIZE_ERROR,
                 "64 by 32768 pixels, and each side must be from 1 to 32767");
  size = {0, 2};
  EXPECT_REFUSED(call(), NPP_SIZE_ERROR, "0 by 2 pixels");
  size = {2, 3};
  EXPECT_REFUSED(call(), NPP_BAD_ARGUMENT_ERROR, "the scratch buffer needs 13 bytes");
}

TEST_F(NppCall, BadStepsAreRefused) {
  result_step = 6;
  EXPECT_REFUSED(call(), NPP_BAD_ARGUMENT_ERROR, "the transform needs 10 bytes");
  result_step = 5;
  EXPECT_REFUSED(call(), NPP_NOT_EVEN_STEP_ERROR, "5, which is not a multiple of 2");
  result_step = 2;
  EXPECT_REFUSED(call(), NPP_STEP_ERROR, "the step of the transform is 2, and a row takes 4 bytes");
  source_step = -2;
  EXPECT_REFUSED(call(), NPP_STEP_ERROR, "the step of the source is -2");
}

TEST_F(NppCall, AntialiasingIsRefusedByName) {
  const DeviceArray<double> smooth(4);
  EXPECT_REFUSED(
      nppiDistanceTransformPBA_8u64f_C1R_Ctx(source, 2, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0,
                                             smooth.get(), 16, size, scratch, scratch, context),
      NPP_NOT_SUPPORTED_MODE_ERROR, "no antialiased distance transform");
}

TEST_F(Npp, TheContextDescribesTheChosenStreamAndTheDevice) {
  cudaDeviceProp device{};
  ASSERT_OK(cudaGetDeviceProperties(&device, 0));
  ASSERT_OK(nppSetStream(stream));
  context = {};
  EXPECT_OK(nppGetStreamContext(&context));
  EXPECT_EQ(nppGetStream(), stream);
  EXPECT_OK(nppSetStream(nullptr));

  EXPECT_EQ(context.hStream, stream);
  EXPECT_EQ(context.nMultiProcessorCount, device.multiProcessorCount);
  EXPECT_EQ(context.nSharedMemPerBlock, device.sharedMemPerBlock);
  EXPECT_EQ(context.nCudaDevAttrComputeCapabilityMajor, device.major);
  EXPECT_EQ(nppGetLibVersion()->major, NPP_VER_MAJOR);
}

TEST_F(Npp, AllocatorsGiveRoomForEveryElement) {
  int step = 0;
  Npp32f* const image = nppiMalloc_32f_C3(100, 7, &step);
  EXPECT_GE(step, 1200);
  EXPECT_OK(cudaMemset2D(image, step, 0, 1200, 7));
  nppiFree(image);
  Npp64fc* const signal = nppsMalloc_64fc(100);
  EXPECT_OK(cudaMemset(signal, 0, 1600));
  nppsFree(signal);

  EXPECT_REFUSED(nppiMalloc_8u_C1(-1, 7, &step), nullptr, "an image cannot be -1 by 7 pixels");
  EXPECT_REFUSED(nppsMalloc_32f(SIZE_MAX), nullptr, "a signal cannot have");
}

}  // namespace
}  // namespace weft::test
