package main

import (
	"math"
	"path/filepath"
	"strings"

	"example.com/tenon"
)

var activations = map[string]func(*tenon.Tensor) *tenon.Tensor{
	"gelu":              (*tenon.Tensor).Gelu,
	"gelu_python":       (*tenon.Tensor).Gelu,
	"gelu_fast":         (*tenon.Tensor).GeluTanh,
	"gelu_new":          (*tenon.Tensor).GeluTanh,
	"gelu_pytorch_tanh": (*tenon.Tensor).GeluTanh,
	"relu":              (*tenon.Tensor).Relu,
	"silu":              (*tenon.Tensor).Silu,
	"swish":             (*tenon.Tensor).Silu,
}

// config is the network that a folder describes: an ONNX file or a BERT, then the modules of
// sentence-transformers.
// The settings that it leaves out show in the weights' shapes, or concern only training, other
// heads, or a precision below the f32 that the model computes in.
type config struct {
	OnnxFile             string // If there is one, the next three lines are not set.
	Layers, Heads, Width int
	Epsilon              float64
	Activation           func(*tenon.Tensor) *tenon.Tensor
	MaxLength            int
	// The results of the poolings are joined end to end.
	Poolings   []pooling
	Normalizes bool
}

func loadConfig(path string) (c config, err error) {
	f := &folder{path: path}
	bert := f.required("config.json")
	hasWeights := f.has("model.safetensors") || f.has("model.safetensors.index.json")
	if file, err := findOnnx(path); err == nil && !hasWeights {
		c.OnnxFile = file
	} else {
		c.readEncoder(bert)
	}
	c.readLimit(f, bert.get("max_position_embeddings").atLeast(2))
	c.readModules(f)
	return c, f.err
}

func (c *config) readEncoder(bert setting) {
	bert.get("model_type").require("bert")
	bert.get("position_embedding_type").allow("absolute")
	bert.requireOff("add_cross_attention", "auto_map", "is_causal", "is_decoder", "pruned_heads",
		"quantization_config")
	c.Layers = bert.get("num_hidden_layers").atLeast(0)
	c.Heads = bert.get("num_attention_heads").atLeast(1)
	c.Width = bert.get("hidden_size").atLeast(1)
	if c.Width%c.Heads != 0 {
		bert.get("num_attention_heads").refuse()
	}
	c.Epsilon = valueOr(bert.get("layer_norm_eps"), 1e-12)
	if c.Activation = activations[valueOr(bert.get("hidden_act"), "gelu")]; c.Activation == nil {
		bert.get("hidden_act").refuse()
	}
}

func (c *config) readLimit(f *folder, positions int) {
	limit := f.optional("sentence_bert_config.json").get("max_seq_length")
	if limit.value == nil {
		limit = f.optional("tokenizer_config.json").get("model_max_length")
	}
	// A tokenizer with no limit gives 1e30.
	if c.MaxLength = int(math.Min(valueOr(limit, math.Inf(1)), float64(positions))); c.MaxLength < 2 {
		limit.refuse()
	}
}

func (c *config) readModules(f *folder) {
	whole := f.optional("config_sentence_transformers.json")
	whole.get("model_type").allow("SentenceTransformer")
	whole.requireOff("default_prompt_name", "truncate_dim")
	encoder := f.optional("sentence_bert_config.json")
	encoder.get("transformer_task").allow("feature-extraction")
	encoder.get("module_output_name").allow("token_embeddings")
	encoder.get("modality_config").get("text").get("method_output_name").allow("last_hidden_state")
	encoder.requireOff("config_args", "config_kwargs", "document_length", "model_args", "model_kwargs",
		"processing_kwargs", "processor_kwargs", "query_expansion", "query_length", "tokenizer_args",
		"tokenizer_name_or_path")

	if !f.has("modules.json") {
		c.Poolings, c.Normalizes = readPoolings(f.optional("1_Pooling/config.json")), true
		return
	}
	list := f.required("modules.json")
	for i, module := range list.items() {
		class := valueOr(module.get("type"), "")
		is := func(name string) bool {
			return strings.HasPrefix(class, "sentence_transformers.") && strings.HasSuffix(class, "."+name)
		}
		file := filepath.Join(valueOr(module.get("path"), ""), "config.json")
		switch {
		case i == 0 && is("Transformer"):
			module.get("path").allow("")
		case i == 1 && is("Pooling"):
			c.Poolings = readPoolings(f.required(file))
		case i == 2 && is("Normalize"):
			c.Normalizes = true
			f.optional(file).get("module_input_name").allow("sentence_embedding")
			f.optional(file).get("module_output_name").allow("sentence_embedding")
		default:
			module.get("type").refuse()
		}
	}
	if c.Poolings == nil {
		list.child("the list", list.value).refuse()
	}
}
