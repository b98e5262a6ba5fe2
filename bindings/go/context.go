package tenon

// #include <tenon.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
)

// WithContext opens a scope that is cancelled when ctx is done. Whatever is computing for the scope
// then stops between kernels and changes no variable. Its error satisfies errors.Is for
// [ErrCancelled] and for ctx.Err().
//
// Close the scope when the work is over, which also stops the watch on ctx.
func (s *Scope) WithContext(ctx context.Context) *Scope {
	inner := s.NewScope()
	inner.ctx = ctx
	inner.contexts++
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

// Is makes errors.Is(err, context.Canceled) hold for [ErrCancelled], unless a deadline was the cause.
func (c Code) Is(target error) bool { return c == ErrCancelled && target == context.Canceled }

// deadlinePassed stands in for [ErrCancelled] beneath an error whose context ran out of time.
type deadlinePassed struct{}

func (deadlinePassed) Error() string { return context.DeadlineExceeded.Error() }

func (deadlinePassed) Is(target error) bool {
	return target == ErrCancelled || target == context.DeadlineExceeded
}

func (deadlinePassed) As(target any) bool {
	code, wanted := target.(*Code)
	if wanted {
		*code = ErrCancelled
	}
	return wanted
}

// explain notes in a cancellation whether a deadline caused it, which the library does not know.
func (c *call) explain(err error) error {
	failure, known := err.(*Error)
	if !known || failure.Code != ErrCancelled {
		return err
	}
	for s := c.scope; s != nil; s = s.scope {
		if s.ctx == nil || s.ctx.Err() == nil {
			continue
		}
		if failure.late = s.ctx.Err() == context.DeadlineExceeded; failure.late {
			failure.Message += ": " + context.DeadlineExceeded.Error()
		}
		break
	}
	return err
}

func (c *call) status(outcome C.tn_error, outputs ...C.tn_handle) error {
	return c.explain(status(outcome, outputs...))
}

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
