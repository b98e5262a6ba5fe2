package tenon

import "sync/atomic"

// rank orders scopes by how soon they are likely to end. A scope outranks those that it is inside.
type rank struct {
	contexts int // How many of it and the scopes around it have one.
	depth    int
	serial   uint64
}

var scopesOpened atomic.Uint64

func (r rank) inner() rank { return rank{r.contexts, r.depth + 1, scopesOpened.Add(1)} }

// deeper returns the scope that owns what is made from both, and whose cancelling stops that work.
// Of two that lie side by side, a request's must win over a model's.
func deeper(a, b *Scope) *Scope {
	if a == nil || b != nil && b.rank.above(a.rank) {
		return b
	}
	return a
}

func (r rank) above(other rank) bool {
	switch {
	case r.contexts != other.contexts:
		return r.contexts > other.contexts
	case r.depth != other.depth:
		return r.depth > other.depth
	}
	return r.serial > other.serial
}

func (s *Scope) isInside(outer *Scope) bool {
	for s != nil && s.depth > outer.depth {
		s = s.scope
	}
	return s == outer
}

// ownerFor returns the scope that a run works for. A program usually outlasts its inputs, however
// deep its scope is and whenever that was opened.
func (p *Program) ownerFor(inputs []*Tensor) *Scope {
	given := deepest(inputs)
	if p == nil || p.scope == nil {
		return given
	}
	if given == nil || p.scope.contexts > given.contexts || p.scope.isInside(given) {
		return p.scope
	}
	return given
}
