/* NVTX, for programs that annotate themselves. No tool listens, so each call does what NVTX says
 * that it then does: nothing. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static __inline__ void nvtxInitialize(const void* reserved) {}
static __inline__ void nvtxMarkA(const char* text) {}
static __inline__ void nvtxMarkW(const wchar_t* text) {}
static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t* event) {}

static __inline__ int nvtxRangePushA(const char* text) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePushW(const wchar_t* text) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t* event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }

static __inline__ nvtxRangeId_t nvtxRangeStartA(const char* text) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartW(const wchar_t* text) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) { return 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) {}

static __inline__ void nvtxNameCategoryA(uint32_t category, const char* text) {}
static __inline__ void nvtxNameCategoryW(uint32_t category, const wchar_t* text) {}
static __inline__ void nvtxNameOsThreadA(uint32_t thread, const char* text) {}
static __inline__ void nvtxNameOsThreadW(uint32_t thread, const wchar_t* text) {}

static __inline__ nvtxDomainHandle_t nvtxDomainCreateA(const char* text) { return NULL; }
static __inline__ nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t* text) { return NULL; }
static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t* event) {}
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                            const nvtxEventAttributes_t* event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                       const nvtxEventAttributes_t* event) {
  return 0;
}
static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}
static __inline__ void nvtxDomainNameCategoryA(nvtxDomainHandle_t domain, uint32_t category,
                                               const char* text) {}
static __inline__ void nvtxDomainNameCategoryW(nvtxDomainHandle_t domain, uint32_t category,
                                               const wchar_t* text) {}
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                               const char* text) {
  return NULL;
}
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain,
                                                               const wchar_t* text) {
  return NULL;
}

#pragma GCC diagnostic pop
