package cpu

import (
	"sync/atomic"
	"unsafe"

	"podium/kernels"
	"podium/kernels/memory"
	"podium/kernels/parallel"
)

// fit implements kernels.Fit. Its methods do their work at once.
type fit struct {
	*kernels.Plan
	device *Device
	loops  *loops
	team   *parallel.Team
	bytes  atomic.Int64 // allocated

	slabs  []*slab
	panels []*panel
	scans  []scan
	homes  []home           // by column
	habits map[int32]*habit // of the sparse columns

	rows         []int32 // those of all chunks
	chunks       []chunk // training rows, then validation rows
	trainChunks  int
	largestChunk int
	leafOf       []uint16

	trial      []float32 // laid out as Scores
	g, h       []float32 // by output, then training row
	magnitudes []kernels.Magnitudes
	rowWeights []float32
	// cells holds the rounded derivatives: packs of cellWidth planes, each pack row by row.
	cells             []kernels.Cell
	planes, cellWidth int

	// pool holds cumulative histograms by slot, panel, plane and bin.
	pool      []binSums
	slotBins  int
	levelGain []gains // a symmetric level's gains so far, by panel, low and bin
	members   []member

	growth
	lookahead
	treeNumber int
	trees      []kernels.Tree
	losses     []kernels.Losses
}

// A member holds what one thread works in.
type member struct {
	histogram      []kernels.Cell // by lane, bin and plane; all zero between jobs
	job            *job           // whose rows the histogram holds
	done           int            // of the job's length
	parts          []part
	partSums       []binSums
	packed         *packedRows
	rows           []int32
	g, h, weights  []float32
	scores         []float32
	cells          []kernels.Cell
	gains          []gains
	counts         []laneCounts
	leafRows       []uint32 // by leaf
	magnitudes     []kernels.Magnitudes
	losses         kernels.Losses
	largestHessian int32
	_              [64]byte // keeps neighbours off this cache line
}

// Load implements kernels.Device.
func (d *Device) Load(plan *kernels.Plan) (kernels.Fit, error) {
	f := &fit{Plan: plan, device: d, loops: d.loops, team: parallel.NewTeam(min(d.threads, usefulThreads(plan))), planes: plan.Planes, habits: map[int32]*habit{}}
	f.treeNumber = plan.FirstRound * plan.TreesPerRound()
	f.layOutRows()
	f.findHabits()
	if f.countsLate() {
		f.planes = f.TreeOutputs
	}
	if f.cellWidth = f.planes; f.planes > 2 {
		f.cellWidth = widestCell
	}
	f.layOutColumns()

	f.leafOf = allocate[uint16](f, f.Rows)
	f.g, f.h = allocate[float32](f, f.Outputs*f.TrainRows), allocate[float32](f, f.Outputs*f.TrainRows)
	f.magnitudes = make([]kernels.Magnitudes, f.Outputs)
	if f.Bootstrap != kernels.NoBootstrap {
		f.rowWeights = allocate[float32](f, f.TrainRows)
	}
	f.cells = allocate[kernels.Cell](f, f.packs()*f.cellWidth*f.TrainRows)
	if f.planes > f.TreeOutputs {
		for row := range f.TrainRows {
			f.planeCells(f.TreeOutputs, row)[0].H = 1
		}
	}
	f.allocateNodes()
	if f.Policy == kernels.Symmetric {
		f.levelGain = allocate[gains](f, 2*f.slotBins)
	}

	slabCells, laneCells := 0, 0
	for _, s := range f.slabs {
		slabCells, laneCells = max(slabCells, s.cells), max(laneCells, s.panels[0].bins)
	}
	f.members = make([]member, f.team.Size())
	for i := range f.members {
		f.members[i] = member{
			histogram:  allocate[kernels.Cell](f, slabCells*f.cellWidth),
			rows:       allocate[int32](f, max(f.largestChunk, 2*batchRows+prefetchRows)),
			packed:     &allocate[packedRows](f, 1)[0],
			g:          make([]float32, spanRows),
			h:          make([]float32, spanRows),
			weights:    make([]float32, spanRows),
			cells:      make([]kernels.Cell, spanRows),
			scores:     make([]float32, f.Outputs*spanRows),
			leafRows:   allocate[uint32](f, f.MaxLeaves),
			counts:     allocate[laneCounts](f, laneCells),
			gains:      allocate[gains](f, laneCells),
			magnitudes: make([]kernels.Magnitudes, f.Outputs, f.Outputs+4),
		}
	}
	d.fits.Add(1)
	return f, nil
}

func (f *fit) allocateNodes() {
	f.planLookahead(f.slotBins * f.planes * int(unsafe.Sizeof(binSums{})))
	f.pool = allocate[binSums](f, (f.Slots+f.spare)*f.slotBins*f.planes)
	nodes := 2 * (f.MaxLeaves + f.spare)
	f.nodes = make([]node, 0, nodes)
	for i := range f.chunks {
		f.chunks[i].drawn, f.chunks[i].others = allocate[segment](f, nodes), allocate[segment](f, nodes)
	}
}

func (f *fit) packs() int { return (f.planes + f.cellWidth - 1) / f.cellWidth }

// planeCells returns the cells from a row's on, of which every cellWidth-th is the plane's.
func (f *fit) planeCells(plane, row int) []kernels.Cell {
	return f.cells[(plane/f.cellWidth*f.TrainRows+row)*f.cellWidth+plane%f.cellWidth:]
}

func (f *fit) Repeat(n int, round func()) {
	for range n {
		round()
	}
}

func (f *fit) Collect() ([]kernels.Tree, []kernels.Losses, error) {
	trees, losses := f.trees, f.losses
	f.trees, f.losses = nil, nil
	return trees, losses, nil
}

func (f *fit) Scores(firstRow int) ([]float32, error) {
	var scores []float32
	for k := range f.Outputs {
		scores = append(scores, f.Plan.Scores[k*f.Rows+firstRow:(k+1)*f.Rows]...)
	}
	return scores, nil
}

func (f *fit) Bytes() int64 { return f.bytes.Load() }

func (f *fit) Close() error {
	f.device.fits.Add(-1)
	f.team.Close()
	return nil
}

func allocate[T any](f *fit, n int) []T {
	f.bytes.Add(int64(n) * int64(unsafe.Sizeof(*new(T))))
	return memory.Make[T](n)
}
