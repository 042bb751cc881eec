/* The part of NPP that works on signals. */
#ifndef NV_NPPS_H
#define NV_NPPS_H

#include "npps_support_functions.h"

#endif
