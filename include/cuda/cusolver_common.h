/* The statuses and options of cuSOLVER. */
#ifndef CUSOLVER_COMMON_H_
#define CUSOLVER_COMMON_H_

#include <inttypes.h>

#include "library_types.h"

#ifndef CUSOLVERAPI
#define CUSOLVERAPI
#endif

#define CUSOLVER_VER_MAJOR 11
#define CUSOLVER_VER_MINOR 7
#define CUSOLVER_VER_PATCH 2
#define CUSOLVER_VER_BUILD 55
#define CUSOLVER_VERSION (CUSOLVER_VER_MAJOR * 1000 + CUSOLVER_VER_MINOR * 100 + CUSOLVER_VER_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

typedef int cusolver_int_t;

typedef enum {
#define __WEFT_STATUS(name, value) name = value,
#include "detail/cusolver_statuses.def"
#undef __WEFT_STATUS
} cusolverStatus_t;

/* The forms of a generalised eigenproblem. */
typedef enum {
  CUSOLVER_EIG_TYPE_1 = 1, /* A x = w B x */
  CUSOLVER_EIG_TYPE_2 = 2, /* A B x = w x */
  CUSOLVER_EIG_TYPE_3 = 3  /* B A x = w x */
} cusolverEigType_t;

typedef enum { CUSOLVER_EIG_MODE_NOVECTOR = 0, CUSOLVER_EIG_MODE_VECTOR = 1 } cusolverEigMode_t;

typedef enum {
  CUSOLVER_EIG_RANGE_ALL = 1001,
  CUSOLVER_EIG_RANGE_I = 1002, /* By index, from il to iu, counting from 1. */
  CUSOLVER_EIG_RANGE_V = 1003  /* By value, above vl and up to vu. */
} cusolverEigRange_t;

typedef enum { CUSOLVER_ALG_0 = 0, CUSOLVER_ALG_1 = 1, CUSOLVER_ALG_2 = 2 } cusolverAlgMode_t;

typedef enum {
  CUSOLVER_DETERMINISTIC_RESULTS = 1,
  CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS = 2
} cusolverDeterministicMode_t;

cusolverStatus_t cusolverGetProperty(libraryPropertyType property, int* value);
cusolverStatus_t cusolverGetVersion(int* version);

#ifdef __cplusplus
}
#endif

#endif
