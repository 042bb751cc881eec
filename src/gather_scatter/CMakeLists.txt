weft_add_layer(weft_gather_scatter
  SOURCES instance.cpp
          exchange/exchange.cpp exchange/heading.cpp exchange/method.cpp exchange/route.cpp
          local/device_folds.cpp local/host_folds.cpp local/table.cpp local/threads.cpp
          planning/parley.cpp planning/plan.cpp planning/sharers.cpp planning/sorted_ids.cpp
          planning/tour.cpp
  USES weft_comm)
target_precompile_headers(weft_gather_scatter PRIVATE ${PROJECT_SOURCE_DIR}/src/comm/request.hpp)
set_target_properties(weft_gather_scatter PROPERTIES CXX_VISIBILITY_PRESET hidden)
