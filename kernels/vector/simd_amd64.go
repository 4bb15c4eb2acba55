package vector

var simd = Loops{
	Squared: squaredAVX2, SquaredToPanels: squaredToPanelsAVX2, SquaredToBox: squaredToBoxAVX2,
	AddScaled: addScaledAVX2, Dots: dotsAVX2, FinishSparse: finishSparseAVX2, Cap: capAtAVX2, Largest: largestAVX2,
	Round: roundAVX2, Bounds: boundsAVX2, FirstAtMost: firstAtMostAVX2, LeastTwo: leastTwoAVX2,
	Roots: rootsAVX2, Pull: pullAVX2, And: andAVX2, CountBoth: countBothAVX2,
}
