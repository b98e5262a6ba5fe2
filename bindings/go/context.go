package tenon

// #include <tenon.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
)

// WithContext opens a scope that is cancelled when ctx is done. Whatever is computing for the scope
// then stops between kernels, changes no variable, and returns [ErrCancelled].
//
// Close the scope when the work is over, which also stops the watch on ctx.
func (s *Scope) WithContext(ctx context.Context) *Scope {
	inner := s.NewScope()
	if ctx.Err() != nil {
		cancel(inner.handle)
	} else if ctx.Done() != nil {
		inner.watch = startWatch(ctx.Done(), inner.handle)
	}
	return inner
}

// Close releases the scope and all that it owns. Closing it again does nothing.
func (s *Scope) Close() {
	if s.watch != nil {
		s.watch.stop()
	}
	s.object.Close()
}

// Is makes errors.Is(err, context.Canceled) hold for [ErrCancelled].
func (c Code) Is(target error) bool { return c == ErrCancelled && target == context.Canceled }

// cancel fails only for a scope that has been released, which has no work left to stop.
func cancel(scope C.tn_scope) { C.tn_release(C.tn_scope_cancel(scope)) }

// watch stands for a goroutine that waits on a context. The goroutine refers to neither the watch
// nor its scope, so it also ends if they are collected.
type watch struct {
	stopped chan struct{}
	once    sync.Once
}

func startWatch(done <-chan struct{}, scope C.tn_scope) *watch {
	stopped := make(chan struct{})
	go func() {
		select {
		case <-done:
			cancel(scope)
		case <-stopped:
		}
	}()
	w := &watch{stopped: stopped}
	runtime.SetFinalizer(w, (*watch).stop)
	return w
}

func (w *watch) stop() { w.once.Do(func() { close(w.stopped) }) }
