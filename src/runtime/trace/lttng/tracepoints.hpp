// LTTng reads this file several times, each with its own meaning of these macros.

#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER weft
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "runtime/trace/lttng/tracepoints.hpp"

#if !defined(WEFT_TRACEPOINTS_HPP) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define WEFT_TRACEPOINTS_HPP

#include <lttng/tracepoint.h>

#include "runtime/trace/events.hpp"

// clang-format off
#define WEFT_TRACEPOINT(name, Facts, fields) \
  LTTNG_UST_TRACEPOINT_EVENT(weft, name, \
    LTTNG_UST_TP_ARGS(const weft::trace::Event&, event, const weft::trace::Facts&, facts), \
    LTTNG_UST_TP_FIELDS(fields))
#define WEFT_TEXT(name, view) \
  lttng_ust_field_sequence_text(char, name, (view).data(), uint32_t, (view).size())
#define WEFT_WORD(name) lttng_ust_field_string(name, weft::trace::word_for(facts.name))
#define WEFT_NUMBER(type, name) lttng_ust_field_integer(type, name, facts.name)
#define WEFT_ID lttng_ust_field_integer_hex(uint64_t, id, facts.id)
#define WEFT_TIME lttng_ust_field_integer(int64_t, time, event.time)

WEFT_TRACEPOINT(call_began, CallBegan, WEFT_TEXT(name, event.name))
WEFT_TRACEPOINT(call_ended, CallEnded, )

WEFT_TRACEPOINT(build, Built,
  WEFT_TEXT(name, event.name) WEFT_WORD(origin) WEFT_WORD(ending)
  lttng_ust_field_integer(int64_t, duration, event.time - facts.start))

WEFT_TRACEPOINT(command_queued, CommandQueued,
  WEFT_ID WEFT_WORD(kind) WEFT_TEXT(name, event.name)
  WEFT_TEXT(device, weft::trace::text_in(facts.device))
  WEFT_NUMBER(uint64_t, queue) WEFT_NUMBER(uint64_t, bytes)
  lttng_ust_field_array(uint64_t, groups, facts.groups.data(), 3)
  lttng_ust_field_array(uint32_t, group_shape, facts.group_shape.data(), 3))
WEFT_TRACEPOINT(command_began, CommandBegan, WEFT_ID WEFT_TIME)
WEFT_TRACEPOINT(command_ended, CommandEnded, WEFT_ID WEFT_TIME WEFT_WORD(ending))

WEFT_TRACEPOINT(message_began, MessageBegan,
  WEFT_ID WEFT_TEXT(kind, event.name) WEFT_NUMBER(int32_t, rank) WEFT_NUMBER(int32_t, peer)
  WEFT_NUMBER(int64_t, label) WEFT_NUMBER(uint64_t, bytes) WEFT_TIME)
WEFT_TRACEPOINT(message_ended, MessageEnded,
  WEFT_ID WEFT_WORD(ending) WEFT_NUMBER(int32_t, peer) WEFT_NUMBER(int64_t, label)
  WEFT_NUMBER(uint64_t, bytes))
// clang-format on

#endif

#include <lttng/tracepoint-event.h>
