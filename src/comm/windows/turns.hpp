#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

namespace weft::comm {

/// Lets copies run side by side, while what depends on them takes effect in their order: a notice
/// counts only when its put and all before it have landed.
class Turns {
 public:
  using Effect = std::function<void()>;

  /// If so, an effect may be had at once.
  [[nodiscard]] bool is_idle() const { return line_->is_idle.load(std::memory_order_acquire); }

  /// Reserves the next turn. The result is to be called once, with that turn's effect.
  std::function<void(Effect)> reserve() {
    const std::scoped_lock hold(line_->mutex);
    line_->is_idle = false;
    return [line = line_, turn = line_->turns.emplace(line_->turns.end())](Effect effect) {
      line->take(turn, std::move(effect));
    };
  }

  template <class Function>
  void after_earlier(Function effect) {
    if (is_idle()) {
      effect();
    } else {
      reserve()(std::move(effect));
    }
  }

 private:
  /// It is shared, since an effect may be the last thing that its owner was waiting for.
  struct Line {
    void take(std::list<Effect>::iterator turn, Effect effect) {
      std::unique_lock hold(mutex);
      *turn = std::move(effect);
      if (turn != turns.begin()) {
        return;
      }
      // A turn stays at the front while it runs, which keeps other threads from running the next.
      for (; !turns.empty() && turns.front(); turns.pop_front()) {
        effect = std::exchange(turns.front(), nullptr);
        hold.unlock();
        std::exchange(effect, nullptr)();
        hold.lock();
      }
      is_idle = turns.empty();
    }

    std::mutex mutex;
    std::list<Effect> turns;
    std::atomic<bool> is_idle = true;
  };

  std::shared_ptr<Line> line_ = std::make_shared<Line>();
};

}  // namespace weft::comm
