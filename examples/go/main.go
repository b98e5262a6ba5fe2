// Fashion trains a 784-256-128-10 network on Fashion-MNIST, and ends with the same bits as the C demo.
//
//	fashion FOLDER
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"example.com/tenon"
)

const (
	pixels      = 28 * 28
	batch       = 128
	epochs      = 5
	weightSeed  = 1
	shuffleSeed = 2
)

var widths = []int{pixels, 256, 128, 10}

// A failure travels on through later ops, so only the end of each chain needs a check.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

type dataset struct {
	count          int
	images, labels *tenon.Tensor
}

func load(device *tenon.Device, folder, part string) dataset {
	images := must(readIDX(filepath.Join(folder, part+"-images-idx3-ubyte"), pixels))
	labels := must(readIDX(filepath.Join(folder, part+"-labels-idx1-ubyte"), 1))
	count := len(labels)
	if len(images) != count*pixels || count < batch {
		log.Fatalf("the %s files must hold the same number of items, at least %d", part, batch)
	}
	return dataset{count, tenon.FromSlice(device, images, count, pixels), tenon.FromSlice(device, labels)}
}

// key is for the draw numbered draw. A key always gives the same numbers.
func key(device *tenon.Device, seed, draw int) *tenon.Tensor {
	return device.RandomKey(seed).RandomFoldIn(tenon.Int(draw))
}

// network is each layer's weight, then its bias.
type network []*tenon.Variable

// newNetwork uses He's initialisation, which keeps the activations' size steady from one relu to
// the next.
func newNetwork(device *tenon.Device) (n network) {
	for layer, outputs := range widths[1:] {
		inputs := widths[layer]
		normal := key(device, weightSeed, layer).RandomNormal(outputs, inputs)
		weight := normal.Mul(tenon.Float(math.Sqrt(2 / float64(inputs))))
		n = append(n, must(tenon.NewVariable(weight)), must(tenon.NewVariable(device.Zeros(outputs))))
	}
	return n
}

func (n network) logits(images *tenon.Tensor) *tenon.Tensor {
	x := images.Cast(tenon.F32).Div(tenon.Float(255))
	for i := 0; i < len(n); i += 2 {
		if i > 0 {
			x = x.Relu()
		}
		x = x.Linear(n[i], n[i+1])
	}
	return x
}

// compileStep makes one program for the whole step. It takes a batch's row numbers, updates the
// network and gives the loss.
func (n network) compileStep(device *tenon.Device, data dataset) *tenon.Program {
	adamw := must(tenon.AdamW(n, tenon.Float(1e-3)))
	rows := device.Placeholder(tenon.I64, batch)
	loss := n.logits(data.images.IndexSelect(rows)).CrossEntropy(data.labels.IndexSelect(rows), nil)
	updates := must(tenon.NewUpdates(device))
	check(adamw.Minimize(loss, updates))
	return must(tenon.Compile([]*tenon.Tensor{rows}, []*tenon.Tensor{loss}, updates))
}

// trainEpoch leaves the few images that do not fill a last batch for another epoch.
func trainEpoch(device *tenon.Device, step *tenon.Program, count, epoch int) {
	order := must(tenon.ToSlice[int](key(device, shuffleSeed, epoch).RandomPermutation(count)))
	bar := startProgress(epoch, epochs, count/batch*batch)
	for ; len(order) >= batch; order = order[batch:] {
		scope := device.NewScope()
		outputs := must(step.Run(tenon.FromSlice(scope, order[:batch])))
		bar.add(batch, must(tenon.Item[float64](outputs[0])))
		scope.Close()
	}
}

// checksum is FNV-1a over the parameters' 32-bit words.
func (n network) checksum() uint32 {
	hash := uint32(2166136261)
	for _, parameter := range n {
		for _, value := range must(tenon.ToSlice[float32](parameter)) {
			hash = (hash ^ math.Float32bits(value)) * 16777619
		}
	}
	return hash
}

func (n network) accuracy(data dataset) float64 {
	right := n.logits(data.images).Argmax().Eq(data.labels).SumAll()
	return 100 * must(tenon.Item[float64](right)) / float64(data.count)
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("error: ")
	if len(os.Args) != 2 {
		log.Fatal("give one argument, the folder that holds Fashion-MNIST's four files")
	}
	cpu := must(tenon.Open("cpu"))
	defer cpu.Close()
	training, test := load(cpu, os.Args[1], "train"), load(cpu, os.Args[1], "t10k")

	network := newNetwork(cpu)
	step := network.compileStep(cpu, training)
	for epoch := 1; epoch <= epochs; epoch++ {
		trainEpoch(cpu, step, training.count, epoch)
	}
	fmt.Printf("weights checksum: %08x\n", network.checksum())
	fmt.Printf("test accuracy: %.1f%%\n", network.accuracy(test))
}
