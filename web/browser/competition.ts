export const trainRows = 600;
export const testIds = Array.from({ length: 50 }, (_, index) => String(900 + index).padStart(5, "0"));
/** Must reach the page as text. */
export const markupColumn = "<b>plan</b>";

const plans = ["basic", "plus", "pro"];

/** Evenly scattered from 0 to 1, and the same every time. */
const scatter = (row: number, step: number) => (row * Math.sqrt(step)) % 1;

/** Customers churn mostly when their usage is low. */
export function customer(row: number) {
  const usage = 100 * scatter(row, 2);
  const features = [usage.toFixed(3), Math.floor(60 * scatter(row, 3)), plans[row % plans.length]];
  return { usage, features, churned: usage + 20 * scatter(row, 5) < 55 ? "yes" : "no" };
}

export function csv(name: string, rows: unknown[][]) {
  return { name, mimeType: "text/csv", buffer: Buffer.from(rows.map((row) => `${row.join(",")}\n`).join("")) };
}

const featureNames = ["usage", "tenure", markupColumn];
const train = Array.from({ length: trainRows }, (_, row) => [
  row,
  ...customer(row).features,
  row % 7,
  customer(row).churned,
]);

/** Test lacks train's `refunds`, and the sample names its column otherwise than the target. */
export const files = [
  csv("train.csv", [["id", ...featureNames, "refunds", "churned"], ...train]),
  csv("test.csv", [["id", ...featureNames], ...testIds.map((id) => [id, ...customer(Number(id)).features])]),
  csv("sample_submission.csv", [["id", "risk"], ...testIds.map((id) => [id, 0.5])]),
];
