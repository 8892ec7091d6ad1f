/* The cluster of all the processes that mpirun has started. Only this knows of MPI. */
#ifndef FY_CLI_MPI_TRANSPORT_H
#define FY_CLI_MPI_TRANSPORT_H

#include "base/cluster.h"

/* A failure of MPI itself ends every process. */
const fy_cluster *fy_mpi_start(void);
void fy_mpi_finish(void);

unsigned fy_mpi_processes_on_host(void);
bool fy_mpi_has_traded(void);

#endif
