find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

weft_add_layer(weft_base
  SOURCES cache_folder.cpp demangle.cpp file.cpp hash.cpp launcher.cpp log.cpp output_file.cpp
          setting_values.cpp settings.cpp units.cpp version.cpp)
target_include_directories(weft_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
