#pragma once

namespace weft::comm {

/// Marks a thread that is handling a message under its transport's lock. Data is copied straight to
/// its place there, but the few things that could lead back into the transport put themselves off:
/// sending, fetching or dropping a parcel, and ending an operation.
class InboxScope {
 public:
  InboxScope() { is_inside = true; }
  InboxScope(const InboxScope&) = delete;
  InboxScope& operator=(const InboxScope&) = delete;
  ~InboxScope() { is_inside = false; }

  static bool is_active() { return is_inside; }

 private:
  static inline thread_local bool is_inside = false;
};

}  // namespace weft::comm
