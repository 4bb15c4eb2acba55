package api

// A RunChange renames or marks a run. What it leaves out stays as it is.
type RunChange struct {
	Name       *string  `json:"name,omitempty" doc:"An empty string removes the name."`
	Note       *string  `json:"note,omitempty" maxLength:"10000"`
	Starred    *bool    `json:"starred,omitempty"`
	AddTags    []string `json:"add_tags,omitempty" maxItems:"20" doc:"A tag is one word of up to 40 characters."`
	RemoveTags []string `json:"remove_tags,omitempty"`
}

// A RunsChange makes one change to many runs.
type RunsChange struct {
	Runs []int64 `json:"runs"`
	RunChange
}

// NewSavedFilter names a state of the runs table.
type NewSavedFilter struct {
	Name  string `json:"name"`
	Query string `json:"query" maxLength:"10000" doc:"The query of the table's address, such as q=depth>6&sort=score."`
}

// A RunExport chooses the runs of a CSV file.
type RunExport struct {
	Runs []int64 `json:"runs,omitempty" doc:"The default is all."`
}
