#include "devices/cpu/host_resources.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <thread>

#include "devices/cpu/cpu_device.hpp"
#include "support/scratch_folder.hpp"

namespace weft::cpu {
namespace {

class Cgroup : public testing::Test {
 protected:
  void write(const std::string& path, std::string_view text) const {
    std::filesystem::create_directories(std::filesystem::path(root / path).parent_path());
    replace_file(root / path, text);
  }

  void use_version_2(std::string_view group, std::string_view mounted = "/") const {
    write("proc/self/cgroup", fmt::format("0::{}\n", group));
    write("proc/self/mountinfo",
          fmt::format("22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                      "30 22 0:26 {} /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n",
                      mounted));
  }

  [[nodiscard]] CgroupLimits limits() const { return read_cgroup_limits(root.path()); }

  test::ScratchFolder root;
};

TEST_F(Cgroup, TheTightestAncestorSetsTheLimit) {
  use_version_2("/jobs/mine");
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/jobs/memory.max", "max\n");
  write("sys/fs/cgroup/jobs/mine/cpu.max", "800000 100000\n");
  write("sys/fs/cgroup/jobs/mine/memory.max", "1073741824\n");

  EXPECT_EQ(limits().cores, 3);
  EXPECT_EQ(limits().memory_bytes, 1 << 30);
}

TEST_F(Cgroup, AContainerSeesOnlyItsOwnPartOfTheTree) {
  use_version_2("/docker/abc/inner", "/docker/abc");
  write("sys/fs/cgroup/inner/cpu.max", "50000 100000\n");

  EXPECT_EQ(limits().cores, 1);
}

TEST_F(Cgroup, VersionOneHasATreeForEachController) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/job\n3:memory:/job\n");
  write("proc/self/mountinfo",
        "31 22 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "32 22 0:28 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
        "33 22 0:29 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "200000\n");
  write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "4096\n");

  EXPECT_EQ(limits().cores, 2);
  EXPECT_EQ(limits().memory_bytes, 4096);
}

TEST_F(Cgroup, MissingOrSenselessFilesSetNoLimit) {
  EXPECT_EQ(limits().cores, std::nullopt);

  use_version_2("/job");
  EXPECT_EQ(limits().cores, std::nullopt);

  for (const char* text : {"max 100000\n", "100000 0\n", "", "many"}) {
    write("sys/fs/cgroup/job/cpu.max", text);
    EXPECT_EQ(limits().cores, std::nullopt) << text;
  }
}

TEST(CpuDevice, HasOneComputeUnitUnderAMaskOfOneCore) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);

    EXPECT_EQ(make_cpu_devices({}).front()->limits().compute_units, 1);
  }).join();
}

}  // namespace
}  // namespace weft::cpu
