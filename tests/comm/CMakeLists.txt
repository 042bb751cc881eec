include(harness/RankTests.cmake)
