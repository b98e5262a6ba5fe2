package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

// folder reads a model's JSON files. It keeps the first error, so its user checks once, at the end.
type folder struct {
	path string
	err  error
}

func (f *folder) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *folder) has(name string) bool {
	_, err := os.Lstat(filepath.Join(f.path, name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (f *folder) required(name string) setting {
	root := setting{folder: f, file: name}
	text, err := os.ReadFile(filepath.Join(f.path, name))
	if err != nil {
		f.fail(err)
	} else if err := json.Unmarshal(text, &root.value); err != nil {
		f.fail(fmt.Errorf("%s: %w", name, err))
	}
	return root
}

// optional is a file that sets nothing if it is absent.
func (f *folder) optional(name string) setting {
	if !f.has(name) {
		return setting{folder: f, file: name}
	}
	return f.required(name)
}

// setting is a value in a file, which knows its name there. The value is nil if it is not set.
type setting struct {
	folder     *folder
	file, name string
	value      any
}

func (s setting) child(name string, value any) setting {
	return setting{s.folder, s.file, strings.TrimPrefix(s.name+"."+name, "."), value}
}

func (s setting) get(name string) setting { return s.child(name, s.fields()[name]) }

func (s setting) fields() map[string]any { return valueOr[map[string]any](s, nil) }

func (s setting) items() (items []setting) {
	for i, value := range valueOr[[]any](s, nil) {
		items = append(items, s.child(strconv.Itoa(i), value))
	}
	return items
}

// oneOrMore is the items of a list, or else the setting itself if it is set.
func (s setting) oneOrMore() []setting {
	if _, isList := s.value.([]any); isList || s.value == nil {
		return s.items()
	}
	return []setting{s}
}

func (s setting) refuse() {
	text, _ := json.Marshal(s.value) // It came from JSON.
	s.folder.fail(fmt.Errorf("%s: %s is %.200s, which this example cannot run", s.file, s.name, text))
}

// valueOr is the value, which must be a T, or fallback if it is not set.
func valueOr[T any](s setting, fallback T) T {
	value, fits := s.value.(T)
	if fits {
		return value
	}
	if s.value != nil {
		s.refuse()
	}
	return fallback
}

// atLeast is a whole number that must be set.
func (s setting) atLeast(least int) int {
	number := valueOr(s, -1.0)
	if number < float64(least) || number != float64(int32(number)) {
		s.refuse()
		return least
	}
	return int(number)
}

// require refuses any value but these.
func (s setting) require(allowed ...any) {
	for _, each := range allowed {
		if s.value == each {
			return
		}
	}
	s.refuse()
}

// allow refuses any value but these, if there is one.
func (s setting) allow(allowed ...any) { s.require(append(allowed, nil)...) }

// requireOff refuses each of the named settings unless it is unset, false, 0 or empty.
func (s setting) requireOff(names ...string) {
	for _, name := range names {
		switch value := reflect.ValueOf(s.get(name).value); {
		case !value.IsValid() || value.IsZero():
		case (value.Kind() == reflect.Map || value.Kind() == reflect.Slice) && value.Len() == 0:
		default:
			s.get(name).refuse()
		}
	}
}
