package store

import (
	"podium/trainer/join"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// A Survey is what reading a competition's files showed.
type Survey struct {
	Columns           []Column             `json:"columns"`
	Notices           []string             `json:"notices"`
	SubmissionPreview Preview              `json:"submission_preview"`
	Solution          *submission.PartRows `json:"solution,omitempty" doc:"Present if the competition has a solution file."`
	TestOnly          []string             `json:"test_only" doc:"Columns of test that train lacks."`
	NearMatches       []NearMatch          `json:"near_matches" doc:"Columns that train and test seem to spell differently. A rename mends each."`
	Skipped           []string             `json:"skipped" doc:"The first entries of its archives that are not tables, and so were not kept."`
	Versions          []DataVersion        `json:"versions" doc:"Each set of tables that the competition has had, oldest first."`
}

// A Column describes one column of train.
type Column struct {
	Name    string        `json:"name"`
	Kind    table.Kind    `json:"kind" enum:"numeric,categorical,text,date"`
	Role    string        `json:"role" enum:"id,target,feature,left_out"`
	Profile table.Summary `json:"profile"`
	File    string        `json:"file,omitempty" doc:"The file that it was joined from, if any."`
	Test    *ColumnInTest `json:"test,omitempty"`
}

// ColumnInTest compares a feature's values in test with those in train.
type ColumnInTest struct {
	Profile table.Summary `json:"profile"`
	Drift   float64       `json:"drift" doc:"From 0, for the same distribution, to 1, for no overlap."`
	Unseen  float64       `json:"unseen" doc:"The share of test's rows whose category train lacks."`
	// UnseenValues are the commonest of those categories.
	UnseenValues []string `json:"unseen_values,omitempty"`
}

// A NearMatch is a column of train and one of test whose names nearly agree.
type NearMatch struct {
	Train string `json:"train"`
	Test  string `json:"test"`
}

// A DataVersion is one set of a competition's tables.
type DataVersion struct {
	Number  int      `json:"number"`
	Files   []string `json:"files" doc:"The files that went into it."`
	Columns int      `json:"columns"`
	Digest  string   `json:"digest" doc:"The same for the same tables."`
}

// A Preview is the top of a CSV file.
type Preview struct {
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`
}

// A FileSurvey is what became of one file.
type FileSurvey struct {
	Rows    int      `json:"rows,omitempty"`
	Columns []string `json:"columns,omitempty" doc:"Of a file that is joined, or could be."`
	Note    string   `json:"note,omitempty" doc:"How it is used, or why it is not."`
	Join    *Link    `json:"join,omitempty"`
}

// A Link says how a file's rows are matched with train's and test's. As a choice, what it leaves out is inferred.
type Link struct {
	Keys   []join.Key `json:"keys,omitempty"`
	Order  *string    `json:"order,omitempty" doc:"A history's column that orders its rows, or an empty string for the file's order."`
	Before *string    `json:"before,omitempty" doc:"A column of train: each row only sees the history that is earlier. An empty string sets no limit."`
}
