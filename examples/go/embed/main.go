// Embed serves sentence embeddings over HTTP, to this machine only.
//
//	embed FOLDER [--port N]
//	embed finetune FOLDER PAIRS OUTPUT [--steps N] [--seed N] [--held-out N]
//	curl localhost:8080/embed -d '{"texts": ["A cat sleeps.", "The kitten naps."]}'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"example.com/tenon"
)

const (
	mostRequestBytes = 16 << 20
	// Longer lists are run in parts, since memory grows with the batch.
	mostTextsAtOnce = 16
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

type reply struct {
	Embeddings [][]float32 `json:"embeddings"`
	// Tokens has each text's ids, as the model saw them.
	Tokens [][]int `json:"tokens"`
	// Truncated has the positions of the texts that were longer than the model reads.
	Truncated []int `json:"truncated"`
}

type service struct {
	tokenizer *tokenizer
	model     *model
}

func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const expected = `POST {"texts": ["some text", ...]}`
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "expected "+expected, http.StatusMethodNotAllowed)
		return
	}
	var request struct{ Texts []string }
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostRequestBytes)).Decode(&request)
	if err == nil && request.Texts == nil {
		err = fmt.Errorf("there is no list of texts")
	}
	if err != nil {
		http.Error(w, fmt.Sprintf("%v; expected %s", err, expected), http.StatusBadRequest)
		return
	}

	answer := s.tokenize(request.Texts)
	for rest := answer.Tokens; len(rest) > 0; {
		part := rest
		if len(part) > mostTextsAtOnce {
			part = part[:mostTextsAtOnce]
		}
		vectors, err := s.model.embed(r.Context(), part)
		if errors.Is(err, context.Canceled) {
			return // The client has gone.
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		answer.Embeddings, rest = append(answer.Embeddings, vectors...), rest[len(part):]
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(answer); err != nil {
		log.Print(err)
	}
}

func (s service) tokenize(texts []string) reply {
	answer := reply{[][]float32{}, [][]int{}, []int{}}
	for i, text := range texts {
		ids := s.tokenizer.encode(text)
		if most := s.model.MaxLength; len(ids) > most {
			ids = cut(ids, most)
			answer.Truncated = append(answer.Truncated, i)
		}
		answer.Tokens = append(answer.Tokens, ids)
	}
	return answer
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("error: ")
	if len(os.Args) > 1 && os.Args[1] == "finetune" {
		finetune(os.Args[2:])
		return
	}
	port := flag.Int("port", 8080, "the port to listen on, or 0 for any that is free")
	if len(os.Args) < 2 || flag.CommandLine.Parse(os.Args[2:]) != nil || flag.NArg() > 0 {
		log.Fatal("the arguments are the model and then, if you wish, --port N")
	}
	folder := os.Args[1]
	cpu := must(tenon.Open("cpu"))
	http.Handle("/embed", service{must(loadTokenizer(folder)), loadModel(cpu, folder)})
	listener := must(net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port)))
	fmt.Printf("listening on http://%s/embed\n", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
