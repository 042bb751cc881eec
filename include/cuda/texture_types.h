/* The types of textures. */
#pragma once

#include "driver_types.h"
