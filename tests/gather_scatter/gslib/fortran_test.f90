! gslib's Fortran calls, and the module weft_gs. An argument names a mistake to make.
program fortran_test
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use weft_gs
  implicit none
  include 'mpif.h'

  integer :: rank, ranks, level, status, handle
  integer(int64) :: ids(4)
  integer :: copies(4)
  character(20) :: mistake

  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)
  call get_command_argument(1, mistake)
  ids = [1, 0, 10 + rank, 10 + rank]
  copies = [ranks, 1, 2, 2]

  call fgslib_gs_setup(handle, ids, 4, MPI_COMM_WORLD, ranks)
  call test_calls()
  call test_names_with_no_prefix()
  call test_module()
  call MPI_Finalize(status)  ! With a handle still open, as in Nek5000.

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine test_calls()
    real(real64) :: u(4), v(4), pairs(2, 4)
    integer(int64) :: padded(5, 3)
    integer :: first, second
    u = 1
    call fgslib_gs_op(merge(99, handle, mistake == 'handle'), u, 1, &
                      merge(1 + rank, 1, mistake == 'disagreement'), 0)
    call expect(all(u == copies), 'gs_op')

    pairs = rank
    call fgslib_gs_op_vec(handle, pairs, 2, 1, 4, 0)
    call expect(all(pairs(:, 1) == ranks - 1) .and. all(pairs(:, 2:) == rank), 'gs_op_vec')

    u = 1
    v = 2
    call fgslib_gs_op_many(handle, u, v, u, u, u, u, 2, 1, 1, 0)
    call expect(all(u == copies) .and. all(v == 2 * copies), 'gs_op_many')

    padded = 1
    call fgslib_gs_op_fields(handle, padded, 5, 3, 3, 1, 0)
    call expect(all(padded(:4, :) == spread(copies, 2, 3)) .and. all(padded(5, :) == 1), &
                'gs_op_fields')

    u = 1
    pairs = 3
    call fgslib_igs_op(handle, u, 1, 1, 0, first)
    call fgslib_igs_op_vec(handle, pairs, 2, 1, 1, 0, second)
    call fgslib_gs_op_wait(second)
    call fgslib_gs_op_wait(first)
    call expect(all(u == copies) .and. all(pairs(2, :) == 3 * copies), 'igs_op')
  end subroutine

  subroutine test_names_with_no_prefix()
    integer(int64) :: owned(4)
    integer :: other, counts(4)
    owned = ids
    counts = 1
    call gs_unique(owned, 4, MPI_COMM_WORLD, ranks)
    call gs_setup(other, owned, 4, MPI_COMM_WORLD, ranks)
    call gs_op(other, counts, 2, 1, 1)
    call gs_free(other)
    call expect(all(counts == merge(copies, 1, owned > 0)), 'gs_unique')
  end subroutine

  subroutine test_module()
    integer, parameter :: points = 60000
    type(gs_t) :: small, large
    real(real32) :: fields(2, 2, 3)
    integer, allocatable :: values(:)
    integer(int64), allocatable :: pairs(:)
    integer :: point
    logical :: is_shared(4)

    call small%init(ids, MPI_COMM_WORLD)
    fields = 1
    if (mistake == 'length') call small%op(copies(:3), gs_add)
    call small%op(fields, gs_add)
    call expect(all(reshape(fields, [4, 3]) == spread(copies, 2, 3)), 'gs_t%op')
    call small%shared_points(is_shared)
    call expect(is_shared(1) .and. .not. any(is_shared(2:)), 'gs_t%shared_points')
    call small%free()

    pairs = [(points * (rank + 1) + mod(point, points / 2), point = 1, points - 2), 1, 1]
    allocate(values(points))
    !$omp parallel
    call large%init(pairs, MPI_COMM_WORLD)
    !$omp do
    do point = 1, points
      values(point) = 1
    end do
    !$omp end do nowait
    call large%op(values, gs_add)
    call expect(values(1) == 2 .and. values(points) == 2 * ranks, 'gs_t%op in a team')
    call large%begin(values, gs_add)
    call large%end()
    call expect(all(values(:points / 2 - 2) == 4) .and. values(points) == 4 * ranks**2, 'gs_t%end')
    call large%free()
    !$omp end parallel
  end subroutine

end program
