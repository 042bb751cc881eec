weft_add_layer(weft_image
  SOURCES cpu_target.cpp encoding.cpp gpu_names.cpp print.cpp spirv.cpp wire.cpp USES weft_base)
