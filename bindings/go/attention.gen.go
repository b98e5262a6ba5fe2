// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// AttentionOptions holds the arguments of Attention that have defaults.
type AttentionOptions struct {
	// Causal is false by default.
	Causal bool
	// Scale is 0 by default.
	Scale float64
	// DropoutProbability is 0 by default.
	DropoutProbability float64
}

// Attention: For each query, the mean of the values, weighted by the softmax of scale times its
// products with the keys. A scale of 0 stands for 1 over the root of the queries' size. Batch axes
// broadcast, and each head of key and value serves an equal run of the heads of t. mask broadcasts
// to [batch..., heads, queries, keys]: a bool is true where a query may see a key, and a float is
// added to the score. validLength holds integers that broadcast to the batch axes, and is read at
// run time: the keys and values from there on are ignored, whatever they hold. If causal, the last
// query sees every valid key, and each query before it sees one fewer. A query that sees no key
// gives zeros, and zero gradients. A dropoutProbability above 0 drops weights as dropout does, and
// needs a dropoutKey. Pass nil for no mask or validLength or dropoutKey.
func (t *Tensor) Attention(key, value, mask, validLength, dropoutKey Operand,
	changes ...func(*AttentionOptions)) *Tensor {
	options := AttentionOptions{Causal: false, Scale: 0, DropoutProbability: 0}
	change(&options, changes)
	c := begin(t, key, value, mask, validLength, dropoutKey)
	defer c.end()
	return c.tensor(C.tn_attention(c.owner(), c.pass(t), c.pass(key), c.pass(value), c.pass(mask),
		c.pass(validLength), c.pass(dropoutKey), flag(options.Causal), C.double(options.Scale),
		C.double(options.DropoutProbability)))
}
