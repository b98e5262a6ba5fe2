// A circular list that lives inside its elements, so that joining and leaving allocate nothing.
#pragma once

namespace tenon::capi {

// An element, or the head of a list. It starts as a list of its own.
class Link {
 public:
  constexpr Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  bool empty() const { return next_ == this; }
  Link& front() const { return *next_; }
  Link& back() const { return *previous_; }
  // Of an element: the one after it, or the head.
  Link& following() const { return *next_; }

  void push_front(Link& element) { insert(element, element); }

  // Moves all of `other` to the front.
  void splice(Link& other) {
    if (other.empty()) return;
    insert(*other.next_, *other.previous_);
    other.next_ = other.previous_ = &other;
  }

  // Does nothing to an element that is in no list.
  void unlink() {
    previous_->next_ = next_;
    next_->previous_ = previous_;
    next_ = previous_ = this;
  }

 private:
  void insert(Link& first, Link& last) {
    first.previous_ = this;
    last.next_ = next_;
    next_->previous_ = &last;
    next_ = &first;
  }

  Link* previous_ = this;
  Link* next_ = this;
};

}  // namespace tenon::capi
