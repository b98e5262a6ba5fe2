package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"example.com/tenon"
)

// config is what matters here of a model's two files of settings.
type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Width      int     `json:"hidden_size"`
	Epsilon    float64 `json:"layer_norm_eps"`
	MaxLength  int     `json:"max_seq_length"`
}

// model is a BERT encoder whose outputs are averaged over each text and scaled to length 1. One
// program serves every batch size and length, and goroutines may run it at once.
type model struct {
	config
	device  *tenon.Device
	weights *tenon.Store
	program *tenon.Program
}

// loadModel ends the process if it fails.
func loadModel(device *tenon.Device, folder string) *model {
	m := &model{device: device}
	for _, name := range []string{"config.json", "sentence_bert_config.json"} {
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(folder, name))), &m.config); err != nil {
			check(fmt.Errorf("%s: %w", name, err))
		}
	}
	if m.Type != "bert" || m.Activation != "gelu" || m.Heads < 1 || m.MaxLength < 2 {
		check(fmt.Errorf("%s does not hold a BERT model for sentences", folder))
	}
	m.weights = must(tenon.LoadStore(device, filepath.Join(folder, "model.safetensors")))

	batch, length := must(tenon.Symbol("batch")), must(tenon.Symbol("length"))
	ids, counts := device.Placeholder(tenon.I64, batch, length), device.Placeholder(tenon.I64, batch)
	positions := device.Arange(0, length)
	x := m.weight("embeddings.word_embeddings.weight").Embedding(ids).
		Add(m.weight("embeddings.token_type_embeddings.weight").Select(0, 0)).
		Add(m.weight("embeddings.position_embeddings.weight").Embedding(positions))
	x = m.norm(x, "embeddings")
	for i := 0; i < m.Layers; i++ {
		x = m.layer(x, counts, fmt.Sprintf("encoder.layer.%d.", i))
	}
	isText := positions.Lt(counts.Unsqueeze(1)) // The rest of each row is padding.
	total := x.Mul(isText.Unsqueeze(2)).Sum(1)
	unit := total.Div(total.VectorNorm(1).Unsqueeze(1))
	m.program = must(tenon.Compile([]*tenon.Tensor{ids, counts}, []*tenon.Tensor{unit}, nil))
	return m
}

func (m *model) layer(x, counts *tenon.Tensor, prefix string) *tenon.Tensor {
	heads := func(name string) *tenon.Tensor {
		projected := m.linear(x, prefix+"attention.self."+name)
		return projected.Unflatten(2, m.Heads, m.Width/m.Heads).TransposeWith(1, 2)
	}
	attended := heads("query").Attention(heads("key"), heads("value"), nil, counts, nil)
	x = m.residual(x, attended.TransposeWith(1, 2).FlattenWith(2, 3), prefix+"attention.output")
	return m.residual(x, m.linear(x, prefix+"intermediate.dense").Gelu(), prefix+"output")
}

func (m *model) residual(x, change *tenon.Tensor, name string) *tenon.Tensor {
	return m.norm(m.linear(change, name+".dense").Add(x), name)
}

func (m *model) linear(x *tenon.Tensor, name string) *tenon.Tensor {
	return x.Linear(m.weight(name+".weight"), m.weight(name+".bias"))
}

func (m *model) norm(x *tenon.Tensor, name string) *tenon.Tensor {
	weight, bias := m.weight(name+".LayerNorm.weight"), m.weight(name+".LayerNorm.bias")
	return x.LayerNormWith(weight, bias, -1, m.Epsilon)
}

func (m *model) weight(name string) *tenon.Tensor { return must(m.weights.Get(name)) }

// embed gives a vector for each row of token ids.
func (m *model) embed(rows [][]int) (vectors [][]float32, err error) {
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
	outputs, err := m.program.Run(
		tenon.FromSlice(scope, ids, len(rows), longest), tenon.FromSlice(scope, counts))
	if err != nil {
		return nil, err
	}
	flat, err := tenon.ToSlice[float32](outputs[0])
	for ; len(flat) > 0; flat = flat[m.Width:] {
		vectors = append(vectors, flat[:m.Width])
	}
	return vectors, err
}
