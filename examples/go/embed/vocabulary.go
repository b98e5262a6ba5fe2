package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// loadTokenizer reads tokenizer.json, or else vocab.txt. As in Transformers, tokenizer_config.json
// has the last word.
func loadTokenizer(path string) (*tokenizer, error) {
	f := &folder{path: path}
	config := f.optional("tokenizer_config.json")
	config.get("tokenizer_class").allow("BertTokenizer", "BertTokenizerFast", "PreTrainedTokenizerFast",
		"TokenizersBackend")
	config.get("do_basic_tokenize").allow(true)
	config.get("truncation_side").allow("right")
	config.requireOff("auto_map", "never_split", "split_special_tokens")

	whole := f.optional("tokenizer.json")
	model, normalizer := whole.get("model"), whole.get("normalizer")
	t := &tokenizer{
		ids:         map[string]int{},
		prefix:      valueOr(model.get("continuing_subword_prefix"), "##"),
		longestWord: int(valueOr(model.get("max_input_chars_per_word"), 100.0)),
	}
	if whole.value != nil {
		t.readWhole(whole)
	} else {
		t.readList(f, config)
	}

	choice := func(name, inNormalizer string, fallback bool) bool {
		return valueOr(config.get(name), valueOr(normalizer.get(inNormalizer), fallback))
	}
	t.lowers = choice("do_lower_case", "lowercase", true)
	t.stripsAccents = choice("strip_accents", "strip_accents", t.lowers)
	t.splitsIdeographs = choice("tokenize_chinese_chars", "handle_chinese_chars", true)
	t.lowers = t.lowers || valueOr(f.optional("sentence_bert_config.json").get("do_lower_case"), false)

	t.readAdded(f, whole, config)
	t.readSpecial(f, whole, config)
	return t, f.err
}

func (t *tokenizer) readWhole(whole setting) {
	whole.get("model").get("type").allow("WordPiece")
	whole.get("normalizer").get("type").require("BertNormalizer")
	whole.get("normalizer").get("clean_text").allow(true)
	whole.get("pre_tokenizer").get("type").require("BertPreTokenizer")
	vocabulary := whole.get("model").get("vocab")
	for piece := range vocabulary.fields() {
		t.ids[piece] = vocabulary.get(piece).atLeast(0)
	}
}

func (t *tokenizer) readList(f *folder, config setting) {
	text, err := os.ReadFile(filepath.Join(f.path, "vocab.txt"))
	if err != nil {
		f.fail(fmt.Errorf("there is no tokenizer.json, and: %w", err))
	}
	for id, piece := range strings.Split(string(text), "\n") {
		t.ids[strings.TrimSuffix(piece, "\r")] = id
	}
	if _, found := t.ids["The"]; found && config.get("do_lower_case").value == nil {
		f.fail(fmt.Errorf("vocab.txt has capitals, so tokenizer_config.json must set do_lower_case"))
	}
}

func (t *tokenizer) readAdded(f *folder, whole, config setting) {
	add := func(token setting, id int) {
		token.requireOff("single_word")
		if text := valueOr(token.get("content"), ""); valueOr(token.get("normalized"), true) {
			t.normalized.add(t.normalize(text), id)
		} else {
			t.verbatim.add(text, id)
		}
	}
	for _, token := range whole.get("added_tokens").items() {
		add(token, token.get("id").atLeast(0))
	}
	described := config.get("added_tokens_decoder")
	for key := range described.fields() {
		id, err := strconv.Atoi(key)
		if err != nil {
			described.refuse()
		}
		add(described.get(key), id)
	}
	if whole.value == nil && described.value == nil {
		listed := f.optional("added_tokens.json")
		for text := range listed.fields() {
			t.normalized.add(t.normalize(text), listed.get(text).atLeast(0))
		}
	}
}

// readSpecial finds the tokens that have roles, which a text may also spell out.
func (t *tokenizer) readSpecial(f *folder, whole, config setting) {
	content := func(token setting, fallback string) string {
		if _, isDescribed := token.value.(map[string]any); isDescribed {
			token = token.get("content")
		}
		return valueOr(token, fallback)
	}
	special := func(text string) (id int, found bool) {
		if id, found = t.verbatim.ids[text]; !found {
			if id, found = t.ids[text]; found {
				t.verbatim.add(text, id)
			}
		}
		return id, found
	}
	roles := f.optional("special_tokens_map.json")
	role := func(name, usual string) string { return content(config.get(name), content(roles.get(name), usual)) }
	required := func(name, usual string) int {
		id, found := special(role(name, usual))
		if !found {
			f.fail(fmt.Errorf("the vocabulary has no %s, which is the %s", role(name, usual), name))
		}
		return id
	}
	opening, closing := readFrame(whole)
	t.opening, t.closing = required("cls_token", opening), required("sep_token", closing)
	t.unknown = required("unk_token", valueOr(whole.get("model").get("unk_token"), "[UNK]"))
	special(role("pad_token", "[PAD]"))
	special(role("mask_token", "[MASK]"))
	for _, file := range []setting{config, roles} {
		for _, token := range file.get("additional_special_tokens").items() {
			special(content(token, ""))
		}
	}
}

// readFrame gives the token that goes before a text, and the one that goes after it.
func readFrame(whole setting) (opening, closing string) {
	processor := whole.get("post_processor")
	if whole.value != nil {
		processor.get("type").require("BertProcessing", "TemplateProcessing")
	}
	template := processor.get("single")
	parts := template.items()
	if len(parts) != 3 || parts[1].get("Sequence").value == nil {
		template.allow()
		return "[CLS]", "[SEP]"
	}
	first, text, last := parts[0].get("SpecialToken"), parts[1].get("Sequence"), parts[2].get("SpecialToken")
	for _, part := range []setting{first, text, last} {
		part.get("type_id").require(0.0)
	}
	return valueOr(first.get("id"), ""), valueOr(last.get("id"), "")
}
