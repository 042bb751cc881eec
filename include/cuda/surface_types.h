/* The types of surfaces. */
#pragma once

#include "driver_types.h"
