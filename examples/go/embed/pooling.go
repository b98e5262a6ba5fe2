package main

import (
	"math"

	"example.com/tenon"
)

// encoded is the encoder's output, as [texts, length, width]. The other two broadcast to that.
type encoded struct {
	x         *tenon.Tensor
	positions *tenon.Tensor
	counts    *tenon.Tensor // Of each text's tokens. The rest of its row is padding.
}

// pooling makes one vector of each text's.
type pooling func(encoded) *tenon.Tensor

func (e encoded) isText() *tenon.Tensor { return e.positions.Lt(e.counts) }

func (e encoded) total(weights *tenon.Tensor) *tenon.Tensor { return e.x.Mul(weights).Sum(1) }

func (e encoded) mean(weights *tenon.Tensor) *tenon.Tensor {
	return e.total(weights).Div(weights.Sum(1))
}

func (e encoded) ordinals() *tenon.Tensor { return e.positions.Add(tenon.Int(1)) }

// Older files choose these by flags, and then join them in this order.
var poolings = []struct {
	name, flag string
	pool       pooling
}{
	{"cls", "pooling_mode_cls_token", func(e encoded) *tenon.Tensor { return e.x.Select(1, 0) }},
	{"max", "pooling_mode_max_tokens", func(e encoded) *tenon.Tensor {
		return e.isText().Where(e.x, tenon.Float(math.Inf(-1))).Amax(1)
	}},
	{"mean", "pooling_mode_mean_tokens", meanPooling},
	{"mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens", func(e encoded) *tenon.Tensor {
		return e.total(e.isText()).Div(e.isText().Sum(1).Sqrt())
	}},
	{"weightedmean", "pooling_mode_weightedmean_tokens", func(e encoded) *tenon.Tensor {
		return e.mean(e.ordinals().Mul(e.isText()))
	}},
	{"lasttoken", "pooling_mode_lasttoken", func(e encoded) *tenon.Tensor {
		return e.total(e.ordinals().Eq(e.counts))
	}},
}

func meanPooling(e encoded) *tenon.Tensor { return e.mean(e.isText()) }

// readPoolings gives those that a Pooling module's settings choose, or else the mean.
func readPoolings(module setting) (chosen []pooling) {
	named := map[string]pooling{}
	var flagged []pooling
	for _, each := range poolings {
		named[each.name] = each.pool
		if valueOr(module.get(each.flag), false) {
			flagged = append(flagged, each.pool)
		}
	}
	for _, mode := range module.get("pooling_mode").oneOrMore() {
		pool := named[valueOr(mode, "")]
		if pool == nil {
			mode.refuse()
		}
		chosen = append(chosen, pool)
	}
	switch {
	case chosen != nil:
		return chosen
	case flagged != nil:
		return flagged
	}
	return []pooling{meanPooling}
}
