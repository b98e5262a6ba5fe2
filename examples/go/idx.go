package main

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

var errCutShort = errors.New("the file is cut short")

// readIDX returns the items of path or path.gz, which must each have itemBytes. These are the files
// in which MNIST and Fashion-MNIST come. An error names the file.
func readIDX(path string, itemBytes int) ([]byte, error) {
	contents, err := decompress(path + ".gz")
	if errors.Is(err, os.ErrNotExist) {
		if contents, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	} else {
		path += ".gz"
	}
	if err == nil {
		contents, err = parseIDX(contents, itemBytes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return contents, nil
}

func decompress(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

func parseIDX(contents []byte, itemBytes int) ([]byte, error) {
	if len(contents) < 4 {
		return nil, errCutShort
	}
	word := func(index int) int { return int(binary.BigEndian.Uint32(contents[4*index:])) }
	const unsignedBytes = 0x08
	rank := word(0) & 0xff
	if word(0)>>8 != unsignedBytes || rank == 0 {
		return nil, errors.New("not an IDX file of bytes")
	}
	if len(contents) < 4+4*rank {
		return nil, errCutShort
	}
	foundBytes := 1
	for axis := 1; axis < rank && foundBytes <= itemBytes; axis++ {
		foundBytes *= word(1 + axis)
	}
	items := contents[4+4*rank:]
	switch {
	case foundBytes != itemBytes:
		return nil, errors.New("its items have the wrong size")
	case len(items) < word(1)*itemBytes:
		return nil, errCutShort
	case len(items) > word(1)*itemBytes:
		return nil, errors.New("the file is longer than its header says")
	}
	return items, nil
}
