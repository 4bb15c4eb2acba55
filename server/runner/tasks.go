package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"podium/server/api"
	"podium/store"
)

// tasks holds the work for each kind of task.
var tasks = map[string]taskWork{
	"marking":                taking((*job).mark),
	"comparison":             taking((*job).compareSubmissions),
	"shake_up":               taking((*job).shakeUp),
	"recipe_preview":         taking((*job).previewRecipe),
	"feature_search":         taking((*job).searchFeatures),
	"permutation_importance": taking((*job).rankColumns),
	"adversarial_validation": taking((*job).adversarial),
	api.ScoringTask:          taking((*job).scoreLogged),
	"failures":               inquiring((*inquiry).failures),
	"contrast":               inquiring((*inquiry).contrast),
	"clusters":               inquiring((*inquiry).errorsByCluster),
	"duplicates":             inquiring((*inquiry).duplicates),
	"map":                    inquiring((*inquiry).mapPredictions),
	"row_map":                inquiring((*inquiry).mapRows),
}

type taskWork func(*job, context.Context) (result any, err error)

// taking adapts work to the JSON request that its task holds.
func taking[Request, Result any](work func(*job, context.Context, Request) (Result, error)) taskWork {
	return func(j *job, ctx context.Context) (any, error) {
		var request Request
		if err := json.Unmarshal(j.Request, &request); err != nil {
			return nil, err
		}
		return work(j, ctx, request)
	}
}

func (j *job) doTask(ctx context.Context) (*product, error) {
	work, known := tasks[j.Task]
	if !known {
		return nil, fmt.Errorf("this version of Podium has no task of kind %q", j.Task)
	}
	result, err := work(j, ctx)
	write := asJSON(result)
	if files, several := result.(archive); several {
		write = files.write
	}
	return &product{files: map[string]func(io.Writer) error{store.OutputFile: write}}, err
}

// advance puts the share of the work that is done into the next heartbeat.
func (j *job) advance(done float64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.heartbeat.Done = done
}
