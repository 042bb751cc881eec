/* NPP's version and its stream. Link with -lnppc. */
#ifndef NV_NPPCORE_H
#define NV_NPPCORE_H

#include "nppdefs.h"

#ifdef __cplusplus
extern "C" {
#endif

const NppLibraryVersion* nppGetLibVersion(void);

/* The process has one such stream, which is at first the null stream. */
NppStatus nppSetStream(cudaStream_t stream);
cudaStream_t nppGetStream(void);
/* Describes that stream and the current device. */
NppStatus nppGetStreamContext(NppStreamContext* context);

#ifdef __cplusplus
}
#endif

#endif
