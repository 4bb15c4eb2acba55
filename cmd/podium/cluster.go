package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"podium/kernels/kmeans"
	"podium/trainer/features"
	"podium/trainer/insight"
	"podium/trainer/lab"
	"podium/trainer/neighbors"
	"podium/trainer/params"
)

// idColumn names rows unless --id names another.
const idColumn = "id"

type clustering struct {
	algorithmFlags
	kinds           kindFlags
	settings        kmeans.Options
	scaling         string
	columns, ignore []string
	subject         insight.Subject
	found           *insight.Clustering
}

func newClusterCommand() *cobra.Command {
	var c clustering
	command := &cobra.Command{
		Use:   "cluster TABLE --k K",
		Short: "Cluster a table's rows with k-means",
		Long: "Cluster a table's rows with k-means, and write each row's cluster and its distance to the centre.\n\n" +
			"Numbers and dates are scaled to a standard deviation of 1, categories match or differ, and text is compared\n" +
			"by TF-IDF and cosine distance. Cluster 0 is the largest.",
		Example: "  podium cluster customers.csv --k 8 --id customer --ignore churned --out clusters.csv",
		Args:    exactly("TABLE"),
		RunE: func(command *cobra.Command, args []string) error {
			if c.scaling != neighbors.Standard && c.scaling != neighbors.Unscaled {
				return fmt.Errorf("--scaling must be %s or %s, not %q", neighbors.Standard, neighbors.Unscaled, c.scaling)
			}
			if err := checkStarts(c.settings.Starts); err != nil {
				return err
			}
			return c.run(command, args[0], &c)
		},
	}
	flags := command.Flags()
	flags.IntVar(&c.settings.K, "k", 0, fmt.Sprintf("the number of clusters, at most %d", neighbors.MaxClusters))
	flags.StringVar(&c.subject.ID, "id", "", "the column that names rows: not clustered on, and copied to the result (default one named id)")
	flags.StringSliceVar(&c.columns, "columns", nil, "the columns to cluster on (default all)")
	flags.StringSliceVar(&c.ignore, "ignore", nil, "columns to leave out")
	c.kinds = addKindFlags(flags)
	flags.StringVar(&c.scaling, "scaling", neighbors.Standard, "standard, or none to keep numbers in their own units")
	flags.IntVar(&c.settings.Starts, "starts", 0, "k-means++ starts, of which the best is kept (default 4 up to 20,000 rows, else 1)")
	flags.Uint64Var(&c.settings.Seed, "seed", 0, "the seed of the starts")
	c.add(command)
	_ = command.MarkFlagRequired("k")
	return command
}

func (c *clustering) read(path string) (_ lab.Work, notices []string, _ error) {
	t, err := c.kinds.read(path, c.subject.ID, c.threads, idColumn)
	if err != nil {
		return nil, nil, err
	}
	if c.subject.ID == "" && t.Column(idColumn) != nil {
		c.subject.ID = idColumn
	}
	if _, err := params.Locate(slices.Concat(c.columns, c.ignore), t.Names()); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if c.settings.K > t.Rows {
		return nil, nil, fmt.Errorf("%s has %d rows, which is too few for %d clusters", path, t.Rows, c.settings.K)
	}
	c.subject.Table, c.subject.Rows = t, features.Sequence(t.Rows)
	for _, column := range t.Columns {
		isNamed := func(name string) bool { return t.Column(name) == column }
		if !isNamed(c.subject.ID) && !slices.ContainsFunc(c.ignore, isNamed) && (c.columns == nil || slices.ContainsFunc(c.columns, isNamed)) {
			c.subject.Columns = append(c.subject.Columns, column.Name)
		}
	}
	return insight.ClusterEffort(t.Rows*len(c.subject.Columns), c.settings.K), t.Notices, nil
}

func (c *clustering) work(command *cobra.Command, w *insight.Work) (err error) {
	if c.found, err = w.Cluster(command.Context(), c.subject, c.scaling, c.settings); err != nil {
		return err
	}
	if k := len(c.found.Clusters); k < c.settings.K {
		command.PrintErrf("note: the table has only %d distinct rows, and so %d clusters\n", k, k)
	}
	if w.Mark(c.found, c.subject); !c.asJSON {
		command.PrintErrf("inertia %.6g, on %s\n", c.found.Inertia, english.Plural(len(c.subject.Columns), "column", ""))
		for label, cluster := range c.found.Clusters[:min(len(c.found.Clusters), insight.MostMarkedClusters)] {
			command.PrintErrf("%3d  %s\n", label, cluster)
		}
	}
	return nil
}

func (c *clustering) writeCSV(w io.Writer) error {
	record := []string{"row", "cluster", "distance"}
	if c.subject.ID != "" {
		record[0] = c.subject.Table.Column(c.subject.ID).Name
	}
	// A csv.Writer keeps its first error for Error.
	records := csv.NewWriter(w)
	_ = records.Write(record)
	for row, label := range c.found.Labels {
		distance := strconv.FormatFloat(math.Sqrt(float64(c.found.Squared[row])), 'g', -1, 32)
		_ = records.Write(append(record[:0], c.subject.Name(int32(row)), strconv.Itoa(int(label)), distance))
	}
	records.Flush()
	return records.Error()
}

func (c *clustering) report(timing insight.Timing) any {
	type cluster struct {
		insight.Cluster
		Centre map[string]float64 `json:"centre"`
	}
	var clusters []cluster
	for label, one := range c.found.Clusters {
		clusters = append(clusters, cluster{one, c.found.Space.Numbers(c.found.Centres.Centre(label))})
	}
	return struct {
		insight.Timing
		Rows       int       `json:"rows"`
		Columns    []string  `json:"columns"`
		Inertia    float64   `json:"inertia"`
		Iterations int       `json:"iterations"`
		Clusters   []cluster `json:"clusters"`
		Labels     []int32   `json:"labels"`
	}{timing, len(c.subject.Rows), c.subject.Columns, c.found.Inertia, c.found.Iterations, clusters, c.found.Labels}
}
