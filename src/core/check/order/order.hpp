#pragma once

/// Finds pairs of commands that share bytes and have no order.
///
/// Each command is given its past: the commands that the program has promised will come before it,
/// through queues, events and graphs, or by seeing them end before it enqueued this one. When its
/// footprint is known, that is compared with those of the commands which its past lacks. So of two
/// that clash, whichever ends later finds the other, and timing decides nothing.
namespace weft::check {

/// What this check knows of one event.
struct Lineage;

/// Does nothing unless the settings ask for this check. It must come before the first command.
void start_checking_order();

/// Whether the host has seen the end of all that led to an event which is done.
bool is_seen(const Lineage& lineage);

}  // namespace weft::check
