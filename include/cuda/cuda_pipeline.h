// Programs include this by name, for the primitives.
#include "cuda_pipeline_primitives.h"
