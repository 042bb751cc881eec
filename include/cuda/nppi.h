/* The part of NPP that works on images. */
#ifndef NV_NPPI_H
#define NV_NPPI_H

#include "nppi_filtering_functions.h"
#include "nppi_support_functions.h"

#endif
