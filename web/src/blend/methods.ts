import type { BlendMethod } from "../api/runs";

export const methods: Record<BlendMethod, { title: string; help: string }> = {
  hill_climbing: {
    title: "Hill climbing",
    help: "Starts from the best run, and mixes in whichever helps the metric most. Suits any number of runs.",
  },
  nelder_mead: { title: "Nelder–Mead", help: "Searches all weights at once, on the metric. Suits a handful of runs." },
  stacking: {
    title: "Stacking",
    help: "Ridge regression on values, or logistic regression on log-odds. Weights may be negative.",
  },
  mean: { title: "Mean", help: "Gives every run the same weight." },
  rank_mean: { title: "Rank mean", help: "Averages ranks, so that runs on different scales count alike. Suits AUC." },
  formula: { title: "Adjusted predictions", help: "A formula of one run's predictions, p." },
};
