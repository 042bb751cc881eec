/* All the types of the runtime API and of the device language. */
#pragma once

#include "device_types.h"
#include "driver_types.h"
#include "vector_types.h"
