package main

import (
	"context"
	"fmt"

	"example.com/tenon"
)

// model is an encoder whose outputs are pooled over each text. One program serves every batch size
// and length, and goroutines may run it at once.
type model struct {
	config
	device  *tenon.Device
	weights *tenon.Store
	prefix  string // A checkpoint with a task's head puts this before every name.
	program *tenon.Program
}

// encoder gives [texts, length, width] for rows of token ids, and how many of each row are text.
type encoder func(ids, counts *tenon.Tensor) *tenon.Tensor

// loadModel ends the process if it fails.
func loadModel(device *tenon.Device, folder string) *model {
	m := &model{config: must(loadConfig(folder)), device: device}
	if m.OnnxFile != "" {
		m.compile(onnxEncoder(device, must(tenon.LoadProgram(device, m.OnnxFile)), nil))
		return m
	}
	m.weights = must(tenon.LoadStore(device, folder))
	if !must(m.weights.Has("embeddings.word_embeddings.weight")) {
		m.prefix = "bert."
	}
	m.compile(m.bert)
	return m
}

func (m *model) compile(encode encoder) {
	inputs, vectors := m.record(encode, "length")
	m.program = must(tenon.Compile(inputs, []*tenon.Tensor{vectors}, nil))
}

// record gives placeholders for what `padded` gives, and their texts' vectors.
func (m *model) record(encode encoder, lengthName string) (inputs []*tenon.Tensor, vectors *tenon.Tensor) {
	batch, length := must(tenon.Symbol("batch")), must(tenon.Symbol(lengthName))
	ids, counts := m.device.Placeholder(tenon.I64, batch, length), m.device.Placeholder(tenon.I64, batch)
	positions := m.device.Arange(0, length).Unsqueeze(1)
	texts := encoded{encode(ids, counts), positions, counts.Unsqueeze(1).Unsqueeze(2)}
	return []*tenon.Tensor{ids, counts}, m.pool(texts)
}

func (m *model) bert(ids, counts *tenon.Tensor) *tenon.Tensor {
	positions := m.device.Arange(0, must(ids.Dims())[1])
	// Weights may be halves. Each op promotes them, so all that follows is in f32.
	x := m.weight("embeddings.word_embeddings.weight").Embedding(ids).Cast(tenon.F32).
		Add(m.weight("embeddings.token_type_embeddings.weight").Select(0, 0)).
		Add(m.weight("embeddings.position_embeddings.weight").Embedding(positions))
	x = m.norm(x, "embeddings")
	for i := 0; i < m.Layers; i++ {
		x = m.layer(x, counts, fmt.Sprintf("encoder.layer.%d.", i))
	}
	return x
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

// padded gives the rows of token ids as one tensor, and their lengths as another.
func padded(scope *tenon.Scope, rows [][]int) []*tenon.Tensor {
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
	return []*tenon.Tensor{tenon.FromSlice(scope, ids, len(rows), longest), tenon.FromSlice(scope, counts)}
}

// embed gives a vector for each row of token ids. It gives up its turn, or stops, when ctx is done.
func (m *model) embed(ctx context.Context, rows [][]int) (vectors [][]float32, err error) {
	scope := m.device.NewScope()
	defer scope.Close()
	outputs, err := m.program.RunContext(ctx, padded(scope, rows)...)
	if err != nil {
		return nil, err
	}
	flat, err := tenon.ToSlice[float32](outputs[0])
	for all := len(flat); len(flat) > 0; flat = flat[all/len(rows):] {
		vectors = append(vectors, flat[:all/len(rows)])
	}
	return vectors, err
}
