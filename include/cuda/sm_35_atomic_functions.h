/* Programs include this by name, for a part of device_functions.h. */
#include "device_functions.h"
