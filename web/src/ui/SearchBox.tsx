import { Search } from "lucide-react";
import styles from "./SearchBox.module.css";

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, placeholder = label, value, onChange }: Props) {
  return (
    <span className={styles.box}>
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        // Enter in a search box must not submit the form around it.
        onKeyDown={(event) => {
          if (event.key === "Enter") event.preventDefault();
        }}
      />
    </span>
  );
}
