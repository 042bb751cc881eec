#!/bin/sh
# Runs a rank whose Open MPI uses UCX, which it would otherwise keep for RDMA cards.
export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
exec "$@"
