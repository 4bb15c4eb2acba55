package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"podium/trainer/internal/canonical"
)

// A model file is magic, the format's version in 4 big-endian bytes, a storedModel in CBOR,
// and the SHA-256 of all that.
const (
	magic         = "PODIUM MODEL"
	formatVersion = 2
	headerBytes   = len(magic) + 4
)

// Save writes the model, without the features that its trees do not use.
func (m *Model) Save(w io.Writer) error {
	stored := m.file()
	body, err := canonical.Marshal(stored)
	if err != nil {
		return err
	}
	content := append(binary.BigEndian.AppendUint32([]byte(magic), stored.format()), body...)
	checksum := sha256.Sum256(content)
	_, err = w.Write(append(content, checksum[:]...))
	return err
}

// Load reads what Save wrote. It refuses any model that prediction could not run.
func Load(r io.Reader) (*Model, error) {
	header, err := io.ReadAll(io.LimitReader(r, int64(headerBytes)))
	if err != nil {
		return nil, err
	}
	if len(header) < headerBytes || !bytes.HasPrefix(header, []byte(magic)) {
		return nil, errors.New("not a Podium model file")
	}
	if version := binary.BigEndian.Uint32(header[len(magic):]); version > formatVersion {
		return nil, fmt.Errorf("the model file has format %d, and this Podium reads up to %d: use a newer Podium", version, formatVersion)
	}
	content, err := io.ReadAll(io.MultiReader(bytes.NewReader(header), r))
	if err != nil {
		return nil, err
	}
	m, err := decode(content)
	if err != nil {
		return nil, fmt.Errorf("the model file is damaged: %w", err)
	}
	return m, nil
}

func decode(content []byte) (*Model, error) {
	end := max(len(content)-sha256.Size, headerBytes)
	if checksum := sha256.Sum256(content[:end]); !slices.Equal(checksum[:], content[end:]) {
		return nil, errors.New("it is cut short or altered")
	}
	var stored storedModel
	if err := canonical.Unmarshal(content[headerBytes:end], &stored); err != nil {
		return nil, err
	}
	m, err := stored.load()
	if err != nil {
		return nil, err
	}
	return m, m.validate()
}

// Open loads the model in a file.
func Open(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := Load(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}
