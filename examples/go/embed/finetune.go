package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/tenon"
)

const (
	pairsAtOnce  = 32
	longestText  = 48 // In tokens. A step's time grows with it.
	learningRate = 1e-4
	sharpness    = 20 // Turns cosines into logits.
)

// pairs holds the token ids of queries, and of the passage that answers each.
type pairs struct{ queries, passages [][]int }

func (p pairs) pick(rows []int) (chosen pairs) {
	for _, row := range rows {
		chosen.queries = append(chosen.queries, p.queries[row])
		chosen.passages = append(chosen.passages, p.passages[row])
	}
	return chosen
}

func readPairs(path string, words *tokenizer, longest int) (p pairs, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return p, err
	}
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		query, passage, found := strings.Cut(line, "\t")
		if !found {
			return p, fmt.Errorf("%s: line %d has no tab between a query and a passage", path, i+1)
		}
		p.queries = append(p.queries, cut(words.encode(query), longest))
		p.passages = append(p.passages, cut(words.encode(passage), longest))
	}
	return p, nil
}

// asVariables makes a variable of each vector and matrix of floats among a model's weights.
func asVariables(device *tenon.Device, file *tenon.Program) (named *tenon.Store, all []*tenon.Variable) {
	weights, named := must(file.Weights()), must(tenon.NewStore(device))
	for i := 0; i < must(weights.Count()); i++ {
		name := must(weights.Name(i))
		if weight := must(weights.Get(name)); must(weight.DType()) == tenon.F32 && must(weight.Rank()) > 0 {
			all = append(all, must(tenon.NewVariable(weight)))
			check(named.PutVariable(name, all[len(all)-1]))
		}
	}
	return named, all
}

// compileStep makes one program for the whole step. Each query must choose its own passage from
// among the batch's.
func (m *model) compileStep(encode encoder, variables []*tenon.Variable) *tenon.Program {
	queryInputs, queries := m.record(encode, "query_length")
	passageInputs, passages := m.record(encode, "passage_length")
	logits := queries.Normalize(1).Linear(passages.Normalize(1), nil).Mul(tenon.Float(sharpness))
	loss := logits.CrossEntropy(m.device.Arange(0, must(logits.Dims())[0]), nil)
	updates := must(tenon.NewUpdates(m.device))
	check(must(tenon.AdamW(variables, tenon.Float(learningRate))).Minimize(loss, updates))
	return must(tenon.Compile(append(queryInputs, passageInputs...), []*tenon.Tensor{loss}, updates))
}

func train(device *tenon.Device, step *tenon.Program, data pairs, steps, seed int) {
	bar := newProgressBar(steps)
	var order []int
	for i := 0; i < steps; i, order = i+1, order[pairsAtOnce:] {
		scope := device.NewScope()
		if len(order) < pairsAtOnce {
			key := scope.RandomKey(seed).RandomFoldIn(tenon.Int(i))
			order = must(tenon.ToSlice[int](key.RandomPermutation(len(data.queries))))
		}
		batch := data.pick(order[:pairsAtOnce])
		outputs := must(step.Run(append(padded(scope, batch.queries), padded(scope, batch.passages)...)...))
		bar.add(must(tenon.Item[float64](outputs[0])))
		scope.Close()
	}
}

// recall is the percentage of queries whose nearest passage is their own.
func (m *model) recall(data pairs) float64 {
	scope := m.device.NewScope()
	defer scope.Close()
	count := len(data.queries)
	vectors := func(rows [][]int) *tenon.Tensor {
		var flat []float32
		for start := 0; start < count; start += pairsAtOnce {
			part := rows[start:]
			if len(part) > pairsAtOnce {
				part = part[:pairsAtOnce]
			}
			for _, vector := range must(m.embed(context.Background(), part)) {
				flat = append(flat, vector...)
			}
		}
		return tenon.FromSlice(scope, flat, count, len(flat)/count).Normalize(1)
	}
	nearest := vectors(data.queries).Linear(vectors(data.passages), nil).Argmax()
	return 100 * must(tenon.Item[float64](nearest.Eq(scope.Arange(0, count)).SumAll())) / float64(count)
}

// copySettings makes `to` a model's folder, but for the ONNX file.
func copySettings(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if kind := filepath.Ext(name); err != nil || entry.IsDir() || (kind != ".json" && kind != ".txt") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(from, name))
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(to, name)), 0o777)
		}
		if err != nil || name == "model.safetensors.index.json" {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), text, 0o666)
	})
}

// finetune trains a folder's ONNX model on pairs of texts, and writes a folder that embed can serve.
func finetune(arguments []string) {
	flags := flag.NewFlagSet("finetune", flag.ExitOnError)
	steps := flags.Int("steps", 200, "how many batches to train on")
	seed := flags.Int("seed", 0, "what decides the batches")
	held := flags.Int("held-out", 1000, "how many of the first pairs only measure the recall")
	if len(arguments) < 3 || flags.Parse(arguments[3:]) != nil || flags.NArg() > 0 || *steps < 1 || *held < 0 {
		check(errors.New("the arguments are the model, the pairs, the new folder and then, if you wish, " +
			"--steps N (1 or more), --seed N and --held-out N (0 or more)"))
	}
	source, output := arguments[0], arguments[2]
	cpu := must(tenon.Open("cpu"))
	m := &model{config: must(loadConfig(source)), device: cpu}
	file := must(tenon.LoadProgram(cpu, must(findOnnx(source))))
	longest := longestText
	if m.MaxLength < longest {
		longest = m.MaxLength
	}
	data := must(readPairs(arguments[1], must(loadTokenizer(source)), longest))
	if len(data.queries)-pairsAtOnce < *held {
		check(fmt.Errorf("there are %d pairs, and training needs %d besides the %d that are held out",
			len(data.queries), pairsAtOnce, *held))
	}
	check(os.MkdirAll(filepath.Join(output, "onnx"), 0o777))
	check(copySettings(source, output))

	weights, variables := asVariables(cpu, file)
	encode := onnxEncoder(cpu, file, weights)
	m.compile(encode) // Each run reads the variables afresh.
	report := func(when string) {
		if *held > 0 {
			fmt.Printf("recall at 1 %s: %.1f%%\n", when, m.recall(pairs{data.queries[:*held], data.passages[:*held]}))
		}
	}
	report("before")
	train(cpu, m.compileStep(encode, variables), pairs{data.queries[*held:], data.passages[*held:]}, *steps, *seed)
	report("after")
	path := filepath.Join(output, "onnx", "model.onnx")
	check(must(file.WithWeights(weights)).Save(path))
	fmt.Println("wrote", path)
}
