package tenon

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStoreComesBackFromItsFile(t *testing.T) {
	cpu, path := open(t), filepath.Join(t.TempDir(), "model.safetensors")
	fails(t, errorOf(LoadStore(cpu, path)), ErrFileError)
	store := must(NewStore(cpu))
	succeeds(t, store.Put("weight", FromSlice(cpu, []float32{1, 2})))
	succeeds(t, store.Save(path))

	loaded := must(LoadStore(cpu, path))
	equal(t, must(loaded.Count()), 1)
	equal(t, must(loaded.Name(0)), "weight")
	holds[float32](t, must(loaded.Get("weight")), 1, 2)
	equal(t, must(loaded.Has("bias")), false)
	equal(t, strings.Contains(fmt.Sprint(errorOf(loaded.Get("bias"))), "bias"), true)
}
