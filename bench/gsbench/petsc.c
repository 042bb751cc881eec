/* As much of gslib's interface as gsbench times, on PETSc's PetscSF: each point with an id is a leaf,
   and its id is its root. A sum is a reduction to the roots and a broadcast back. */

#include <petscsf.h>

/* Last, as it defines macros with short names. */
#include <gslib.h>

#define CHECK(call) PetscCallAbort(MPI_COMM_WORLD, call)

struct gs_data {
  PetscSF forest;
  PetscInt roots;
  double* sums;
};

struct gs_data* gs_setup(const slong* ids, uint count, const struct comm* ranks, int unique,
                         gs_method method, int verbose) {
  if (!PetscInitializeCalled) CHECK(PetscInitializeNoArguments());
  PetscInt *points, *roots, leaves = 0, most = 0;
  CHECK(PetscMalloc2(count, &points, count, &roots));
  for (uint point = 0; point < count; ++point) {
    if (ids[point] == 0) continue;
    points[leaves] = (PetscInt)point;
    roots[leaves++] = (PetscInt)ids[point] - 1;
    most = PetscMax(most, (PetscInt)ids[point]);
  }
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPIU_INT, MPI_MAX, ranks->c);

  struct gs_data* handle;
  PetscLayout layout;
  CHECK(PetscNew(&handle));
  CHECK(PetscLayoutCreateFromSizes(ranks->c, PETSC_DECIDE, most, 1, &layout));
  CHECK(PetscLayoutGetLocalSize(layout, &handle->roots));
  CHECK(PetscMalloc1(handle->roots, &handle->sums));
  CHECK(PetscSFCreate(ranks->c, &handle->forest));
  CHECK(PetscSFSetGraphLayout(handle->forest, layout, leaves, points, PETSC_COPY_VALUES, roots));
  CHECK(PetscSFSetUp(handle->forest));
  CHECK(PetscLayoutDestroy(&layout));
  CHECK(PetscFree2(points, roots));
  return handle;
}

void gs_free(struct gs_data* handle) {
  CHECK(PetscSFDestroy(&handle->forest));
  CHECK(PetscFree(handle->sums));
  CHECK(PetscFree(handle));
}

static void refuse(void) {
  fprintf(stderr, "With PetscSF, gsbench can only time sums of one field of doubles.\n");
  MPI_Abort(MPI_COMM_WORLD, 2);
}

void gs(void* values, gs_dom type, gs_op op, unsigned transpose, struct gs_data* handle,
        buffer* work) {
  if (type != gs_double || op != gs_add) refuse();
  CHECK(PetscArrayzero(handle->sums, handle->roots));
  CHECK(PetscSFReduceBegin(handle->forest, MPI_DOUBLE, values, handle->sums, MPI_SUM));
  CHECK(PetscSFReduceEnd(handle->forest, MPI_DOUBLE, values, handle->sums, MPI_SUM));
  CHECK(PetscSFBcastBegin(handle->forest, MPI_DOUBLE, handle->sums, values, MPI_REPLACE));
  CHECK(PetscSFBcastEnd(handle->forest, MPI_DOUBLE, handle->sums, values, MPI_REPLACE));
}

void gs_vec(void* values, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
            struct gs_data* handle, buffer* work) {
  refuse();
}

void gs_many(void* const* arrays, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
             struct gs_data* handle, buffer* work) {
  refuse();
}

void gs_unique(slong* ids, uint count, const struct comm* ranks) { refuse(); }
