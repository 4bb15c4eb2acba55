import { useCompetition } from "../competitions/context";
import { useSearchValue } from "../lib/search";
import { Select } from "../ui/Select";

const counts = ["2", "3", "4", "6", "8", "12", "16", "24"];

/** The clusters that the address asks for: how many, and on all features or on one text. */
export function useClusterChoices() {
  const [clusters, setClusters] = useSearchValue("clusters", "8");
  const [text, setText] = useSearchValue("text");
  const texts = useCompetition().columns.filter(({ kind, role }) => kind === "text" && role === "feature");
  const sources = [
    { value: "", label: "All features" },
    ...texts.map(({ name }) => ({ value: name, label: `Text of ${name}` })),
  ];
  const controls = (
    <>
      {texts.length > 0 && <Select aria-label="Columns" value={text} options={sources} onChange={setText} />}
      <Select
        aria-label="Clusters"
        value={clusters}
        options={counts.map((value) => ({ value, label: `${value} clusters` }))}
        onChange={setClusters}
      />
    </>
  );
  return { body: { clusters: Number(clusters), columns: text ? [text] : undefined }, controls };
}
