/* The gather-scatter part of gslib's interface, served by Weft. The names, layouts and numbers are
   those of gslib 1.0.9 as it is built by default. Build with `pkg-config weft-gslib`. */
#ifndef WEFT_GSLIB_H
#define WEFT_GSLIB_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h> /* It may have a uint and a ulong of its own, so it must come first. */

/* NOLINTBEGIN: this is C, and the names are gslib's. */
#define GSLIB_RELEASE_VERSION 10009
#define GSLIB_USE_MPI
#define GSLIB_USE_GLOBAL_LONG_LONG

#define sint int
#define uint unsigned int
#define slong long long
#define ulong unsigned long long

#define gs gslib_gs
#define gs_vec gslib_gs_vec
#define gs_many gslib_gs_many
#define igs gslib_igs
#define igs_vec gslib_igs_vec
#define igs_many gslib_igs_many
#define gs_wait gslib_gs_wait
#define gs_setup gslib_gs_setup
#define gs_free gslib_gs_free
#define gs_unique gslib_gs_unique
#define gs_hf2c gslib_gs_hf2c
#define pw_data_nmsg gslib_pw_data_nmsg
#define pw_data_size gslib_pw_data_size

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { gs_double, gs_float, gs_int, gs_long, gs_long_long, gs_dom_n } gs_dom;
#define gs_sint gs_int
#define gs_slong gs_long_long

/* gs_bpr keeps the leading binary digits that integers have in common. */
typedef enum { gs_add, gs_mul, gs_min, gs_max, gs_bpr, gs_op_n } gs_op;

/* Weft takes gs_all_reduce as gs_auto. */
typedef enum { gs_auto, gs_pairwise, gs_crystal_router, gs_all_reduce } gs_method;

typedef MPI_Comm comm_ext;
struct comm {
  uint id, np;
  comm_ext c;
};

static inline void comm_init(struct comm* ranks, comm_ext original) {
  int rank = 0, size = 0;
  MPI_Comm_rank(original, &rank);
  MPI_Comm_size(original, &size);
  ranks->id = (uint)rank;
  ranks->np = (uint)size;
  MPI_Comm_dup(original, &ranks->c);
}
static inline void comm_dup(struct comm* copy, const struct comm* ranks) {
  comm_init(copy, ranks->c);
}
static inline void comm_free(struct comm* ranks) { MPI_Comm_free(&ranks->c); }
static inline void comm_barrier(const struct comm* ranks) { MPI_Barrier(ranks->c); }
static inline double comm_time(void) { return MPI_Wtime(); }

/* Weft needs no work space from its caller, and leaves a buffer as it is. */
typedef struct array {
  void* ptr;
  size_t n, max;
} buffer;
#define null_buffer {NULL, 0, 0}
static inline void buffer_init(buffer* work, size_t bytes) {
  work->ptr = malloc(bytes);
  work->n = 0;
  work->max = work->ptr != NULL ? bytes : 0;
}
static inline void buffer_free(buffer* work) { free(work->ptr); }

struct gs_data;

#pragma GCC visibility push(default)

/* Ids are as in <weft/gather_scatter.hpp>. With `unique`, they count as after gs_unique. */
struct gs_data* gs_setup(const slong* ids, uint count, const struct comm* ranks, int unique,
                         gs_method method, int verbose);
void gs_free(struct gs_data* handle);
/* Flags all but one of the unflagged points with each id. */
void gs_unique(slong* ids, uint count, const struct comm* ranks);

/* One field, interleaved fields, and an array for each field. */
void gs(void* values, gs_dom type, gs_op op, unsigned transpose, struct gs_data* handle,
        buffer* work);
void gs_vec(void* values, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
            struct gs_data* handle, buffer* work);
void gs_many(void* const* arrays, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
             struct gs_data* handle, buffer* work);

/* The same, begun. The values are not the caller's until gs_wait has had the request. */
void igs(void* values, gs_dom type, gs_op op, unsigned transpose, struct gs_data* handle,
         buffer* work, int* request);
void igs_vec(void* values, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
             struct gs_data* handle, buffer* work, int* request);
void igs_many(void* const* arrays, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
              struct gs_data* handle, buffer* work, int* request);
void gs_wait(int request);

/* The handle behind a number from Fortran's gs_setup. */
struct gs_data* gs_hf2c(sint number);

/* How many ranks send values to this one in a call that is not transposed, and how many each. */
void pw_data_nmsg(struct gs_data* handle, int* count);
void pw_data_size(struct gs_data* handle, int* sizes);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
