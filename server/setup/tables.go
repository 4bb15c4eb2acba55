package setup

import (
	"io"

	"podium/store"
	"podium/trainer/join"
	"podium/trainer/table"
)

// ReadTrain reads a competition's train file. The name is for messages.
func ReadTrain(path, name string, data store.Data) (*table.Table, error) {
	return table.Read(path, trainOptions(name, data))
}

// ReadTest reads a competition's test file, with the kinds that its columns have in train.
func ReadTest(path, name string, data store.Data, train *table.Table) (*table.Table, error) {
	return table.Read(path, testOptions(name, data, train))
}

// ReadExtra reads a competition's extra rows, which have train's features and targets.
func ReadExtra(path, name string, train *table.Table) (*table.Table, error) {
	return table.Read(path, table.Options{Name: name, Kinds: train.Kinds()})
}

func trainOptions(name string, data store.Data) table.Options {
	options := table.Options{Name: name, Kinds: data.Kinds}
	if data.ID != "" {
		options.Verbatim = []string{data.ID}
	}
	return options
}

func testOptions(name string, data store.Data, train *table.Table) table.Options {
	data.Kinds = train.Kinds()
	// Test may hold placeholders where the target would be.
	for _, target := range data.Targets {
		data.Kinds[target] = table.Categorical
	}
	return trainOptions(name, data)
}

func (r *reading) storeTable(t *table.Table) (hash string, err error) {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(join.WriteParquet(writer, t)) }()
	hash, _, err = r.keeper.Put(reader)
	return hash, err
}
