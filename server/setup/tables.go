package setup

import (
	"podium/store"
	"podium/trainer/table"
)

// ReadTrain reads a competition's train file. The name is for messages.
func ReadTrain(path, name string, data store.Data) (*table.Table, error) {
	return table.Read(path, table.Options{Name: name, Kinds: data.Kinds, Verbatim: idColumns(data)})
}

// ReadTest reads a competition's test file, with the kinds that its columns have in train.
func ReadTest(path, name string, data store.Data, train *table.Table) (*table.Table, error) {
	kinds := train.Kinds()
	// Test may hold placeholders where the target would be.
	for _, target := range data.Targets {
		kinds[target] = table.Categorical
	}
	return table.Read(path, table.Options{Name: name, Kinds: kinds, Verbatim: idColumns(data)})
}

// ReadExtra reads a competition's extra rows, which have train's features and targets.
func ReadExtra(path, name string, train *table.Table) (*table.Table, error) {
	return table.Read(path, table.Options{Name: name, Kinds: train.Kinds()})
}

func idColumns(data store.Data) []string {
	if data.ID == "" {
		return nil
	}
	return []string{data.ID}
}
