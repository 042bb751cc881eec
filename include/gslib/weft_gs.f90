!> Gather-scatter for Fortran. Compile this file with the program, and link with weft-gslib.
!>
!>     type(gs_t) :: gs
!>     call gs%init(ids, MPI_COMM_WORLD)
!>     call gs%op(u, gs_add)
!>
!> Inside an OpenMP team, every thread makes each call, with the same shared arguments. The team
!> then shares the local work, and only its first thread calls MPI. An error ends the job.
module weft_gs
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  !$ use omp_lib, only: omp_get_num_threads
  implicit none
  private

  integer, parameter, public :: gs_add = 0, gs_mul = 1, gs_min = 2, gs_max = 3
  integer(c_int), parameter :: gs_double = 0, gs_float = 1, gs_int = 2, gs_long_long = 4

  !> `op(u, op, transpose)` takes a contiguous array of any rank, with one or more whole fields that
  !> follow each other. So does `begin`, after which the `shared_points` must stay as they are
  !> until `end`.
  type, public :: gs_t
    private
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: init, free, shared_points
    generic :: op => op_r8, op_r4, op_i4, op_i8
    generic :: begin => begin_r8, begin_r4, begin_i4, begin_i8
    procedure :: end => finish
    procedure, private :: op_r8, op_r4, op_i4, op_i8, begin_r8, begin_r4, begin_i4, begin_i8
  end type

  interface
    type(c_ptr) function weft_gs_init(ids, count, comm) bind(c)
      import
      integer(c_int64_t), intent(in) :: ids(*)
      integer(c_size_t), value :: count
      integer(c_int), value :: comm
    end function
    subroutine weft_gs_begin(handle, values, count, type, op, transpose) bind(c)
      import
      type(c_ptr), value :: handle, values
      integer(c_size_t), value :: count
      integer(c_int), value :: type, op, transpose
    end subroutine
    subroutine weft_gs_help(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
    subroutine weft_gs_end(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
    subroutine weft_gs_shared_points(handle, marks, count) bind(c)
      import
      type(c_ptr), value :: handle
      logical(c_bool), intent(out) :: marks(*)
      integer(c_size_t), value :: count
    end subroutine
    subroutine gslib_gs_free(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
  end interface

contains

  !> A point whose id is 0 takes no part, and a negative id is flagged. `comm` is MPI's integer.
  subroutine init(this, ids, comm)
    class(gs_t), intent(inout) :: this
    integer(int64), intent(in) :: ids(:)
    integer, intent(in) :: comm
    !$omp barrier
    !$omp master
    this%handle = weft_gs_init(ids, size(ids, kind=c_size_t), int(comm, c_int))
    !$omp end master
    !$omp barrier
  end subroutine

  subroutine free(this)
    class(gs_t), intent(inout) :: this
    !$omp barrier
    !$omp master
    if (c_associated(this%handle)) call gslib_gs_free(this%handle)
    this%handle = c_null_ptr
    !$omp end master
    !$omp barrier
  end subroutine

  !> For each point, whether another rank has its id. Any one thread may ask.
  subroutine shared_points(this, is_shared)
    class(gs_t), intent(in) :: this
    logical, intent(out) :: is_shared(:)
    logical(c_bool), allocatable :: marks(:)
    allocate(marks(size(is_shared)))
    call weft_gs_shared_points(this%handle, marks, size(marks, kind=c_size_t))
    is_shared = marks
  end subroutine

  subroutine start(this, u, type, operation, transpose)
    class(gs_t), intent(in) :: this
    type(*), intent(inout), target :: u(..)
    integer(c_int), intent(in) :: type
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    type(c_ptr) :: values
    integer(c_int) :: direction
    values = c_null_ptr
    if (size(u) > 0) then
      if (.not. is_contiguous(u)) error stop 'weft_gs: the array is not contiguous'
      values = c_loc(u)
    end if
    direction = 0
    if (present(transpose)) direction = merge(1, 0, transpose)
    !$omp barrier
    !$omp master
    call weft_gs_begin(this%handle, values, size(u, kind=c_size_t), type, int(operation, c_int), &
                       direction)
    !$omp end master
  end subroutine

  subroutine finish(this)
    class(gs_t), intent(in) :: this
    !$omp barrier
    !$ if (omp_get_num_threads() > 1) call weft_gs_help(this%handle)
    !$omp barrier
    !$omp master
    call weft_gs_end(this%handle)
    !$omp end master
    !$omp barrier
  end subroutine

  subroutine op_r8(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    real(real64), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_double, operation, transpose)
    call finish(this)
  end subroutine

  subroutine op_r4(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    real(real32), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_float, operation, transpose)
    call finish(this)
  end subroutine

  subroutine op_i4(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    integer(int32), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_int, operation, transpose)
    call finish(this)
  end subroutine

  subroutine op_i8(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    integer(int64), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_long_long, operation, transpose)
    call finish(this)
  end subroutine

  subroutine begin_r8(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    real(real64), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_double, operation, transpose)
  end subroutine

  subroutine begin_r4(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    real(real32), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_float, operation, transpose)
  end subroutine

  subroutine begin_i4(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    integer(int32), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_int, operation, transpose)
  end subroutine

  subroutine begin_i8(this, u, operation, transpose)
    class(gs_t), intent(in) :: this
    integer(int64), intent(inout), target :: u(..)
    integer, intent(in) :: operation
    logical, intent(in), optional :: transpose
    call start(this, u, gs_long_long, operation, transpose)
  end subroutine

end module
