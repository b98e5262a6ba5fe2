package main

import (
	"context"
	"fmt"

	"example.com/tenon"
)

// model is a BERT encoder whose outputs are pooled over each text. One program serves every batch
// size and length, and goroutines may run it at once.
type model struct {
	config
	device  *tenon.Device
	weights *tenon.Store
	prefix  string // A checkpoint with a task's head puts this before every name.
	program *tenon.Program
}

// loadModel ends the process if it fails.
func loadModel(device *tenon.Device, folder string) *model {
	m := &model{config: must(loadConfig(folder)), device: device}
	m.weights = must(tenon.LoadStore(device, folder))
	if !must(m.weights.Has("embeddings.word_embeddings.weight")) {
		m.prefix = "bert."
	}

	batch, length := must(tenon.Symbol("batch")), must(tenon.Symbol("length"))
	ids, counts := device.Placeholder(tenon.I64, batch, length), device.Placeholder(tenon.I64, batch)
	positions := device.Arange(0, length)
	// Weights may be halves. Each op promotes them, so all that follows is in f32.
	x := m.weight("embeddings.word_embeddings.weight").Embedding(ids).Cast(tenon.F32).
		Add(m.weight("embeddings.token_type_embeddings.weight").Select(0, 0)).
		Add(m.weight("embeddings.position_embeddings.weight").Embedding(positions))
	x = m.norm(x, "embeddings")
	for i := 0; i < m.Layers; i++ {
		x = m.layer(x, counts, fmt.Sprintf("encoder.layer.%d.", i))
	}
	vectors := m.pool(encoded{x, positions.Unsqueeze(1), counts.Unsqueeze(1).Unsqueeze(2)})
	m.program = must(tenon.Compile([]*tenon.Tensor{ids, counts}, []*tenon.Tensor{vectors}, nil))
	return m
}

func (m *model) pool(texts encoded) *tenon.Tensor {
	var parts []*tenon.Tensor
	for _, pool := range m.Poolings {
		parts = append(parts, pool(texts))
	}
	vectors := tenon.ConcatenateWith(parts, 1)
	if m.Normalizes {
		return vectors.Normalize(1)
	}
	return vectors
}

func (m *model) layer(x, counts *tenon.Tensor, prefix string) *tenon.Tensor {
	heads := func(name string) *tenon.Tensor {
		projected := m.linear(x, prefix+"attention.self."+name)
		return projected.Unflatten(2, m.Heads, m.Width/m.Heads).TransposeWith(1, 2)
	}
	attended := heads("query").Attention(heads("key"), heads("value"), nil, counts, nil)
	x = m.residual(x, attended.TransposeWith(1, 2).FlattenWith(2, 3), prefix+"attention.output")
	return m.residual(x, m.Activation(m.linear(x, prefix+"intermediate.dense")), prefix+"output")
}

func (m *model) residual(x, change *tenon.Tensor, name string) *tenon.Tensor {
	return m.norm(m.linear(change, name+".dense").Add(x), name)
}

func (m *model) linear(x *tenon.Tensor, name string) *tenon.Tensor {
	return x.Linear(m.weight(name+".weight"), m.weight(name+".bias"))
}

func (m *model) norm(x *tenon.Tensor, name string) *tenon.Tensor {
	weight, bias := name+".LayerNorm.weight", name+".LayerNorm.bias"
	if gamma := name + ".LayerNorm.gamma"; must(m.weights.Has(m.prefix + gamma)) {
		weight, bias = gamma, name+".LayerNorm.beta" // As in Google's own checkpoints.
	}
	return x.LayerNormWith(m.weight(weight), m.weight(bias), -1, m.Epsilon)
}

func (m *model) weight(name string) *tenon.Tensor { return must(m.weights.Get(m.prefix + name)) }

// embed gives a vector for each row of token ids. It gives up its turn, or stops, when ctx is done.
func (m *model) embed(ctx context.Context, rows [][]int) (vectors [][]float32, err error) {
	counts, longest := make([]int, len(rows)), 0
	for i, row := range rows {
		if counts[i] = len(row); len(row) > longest {
			longest = len(row)
		}
	}
	ids := make([]int, len(rows)*longest)
	for i, row := range rows {
		copy(ids[i*longest:], row)
	}

	scope := m.device.NewScope()
	defer scope.Close()
	outputs, err := m.program.RunContext(ctx,
		tenon.FromSlice(scope, ids, len(rows), longest), tenon.FromSlice(scope, counts))
	if err != nil {
		return nil, err
	}
	flat, err := tenon.ToSlice[float32](outputs[0])
	for size := m.Width * len(m.Poolings); len(flat) > 0; flat = flat[size:] {
		vectors = append(vectors, flat[:size])
	}
	return vectors, err
}
